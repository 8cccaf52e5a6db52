//go:build (amd64 || arm64) && !purego

package hnsw

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// hasSIMD tells whether this processor runs the assembly. Every arm64 processor has NEON.
func hasSIMD() bool { return runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 }

//go:noescape
func cosinesSIMD(out []float32, query, codes []int8, ids []uint32, scales []float32, queryScale float32)

// maxMagnitudeSIMD takes a positive multiple of floatBlock components.
//
//go:noescape
func maxMagnitudeSIMD(vector []float32) uint32

// scaleToCodesSIMD takes a positive multiple of floatBlock components.
//
//go:noescape
func scaleToCodesSIMD(codes []int8, vector []float32, factor float32)

// prefetchLinks starts loading a list of links into the cache.
//
//go:noescape
func prefetchLinks(first *uint32)
