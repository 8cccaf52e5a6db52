//go:build !(amd64 || arm64) || purego

package hnsw

// Without assembly, its names stand for the portable kernels.

func hasSIMD() bool { return false }

func cosinesSIMD(out []float32, query, codes []int8, ids []uint32, scales []float32, queryScale float32) {
	cosinesPortable(out, query, codes, ids, scales, queryScale)
}

func maxMagnitudeSIMD(vector []float32) uint32 { return maxMagnitudePortable(vector) }

func scaleToCodesSIMD(codes []int8, vector []float32, factor float32) {
	scaleToCodesPortable(codes, vector, factor)
}

func prefetchLinks(*uint32) {}
