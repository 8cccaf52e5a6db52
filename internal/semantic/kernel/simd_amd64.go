//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func supported() []routines {
	const unsigned = 0x80808080
	all, r := []routines{portable}, simd
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return all
	}
	r.name, r.tile = "AVX2", tileAVX2
	all = append(all, r)
	if cpu.X86.HasAVXVNNI {
		r.name, r.tile, r.flip = "AVX-VNNI", tileAVXVNNI, unsigned
		all = append(all, r)
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI {
		r.name, r.tile, r.flip, r.tileColumns, r.product = "AVX-512 VNNI", tileAVX512, unsigned, 4*panelColumns, productAVX512
		all = append(all, r)
	}
	return all
}

//go:noescape
func tileAVX2(out []float32, stride int, in []byte, depth int, scales []float32, panels []byte)

//go:noescape
func tileAVXVNNI(out []float32, stride int, in []byte, depth int, scales []float32, panels []byte)

//go:noescape
func tileAVX512(out []float32, stride int, in []byte, depth int, scales []float32, panels []byte)

//go:noescape
func productAVX512(out, a []float32, rowStep, depthStep int, b []float32)
