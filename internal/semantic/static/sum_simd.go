//go:build (amd64 || arm64) && !purego

package static

import (
	"runtime"

	"golang.org/x/sys/cpu"

	"sindexer/internal/semantic/safetensors"
)

// hasSIMD tells whether this processor runs the assembly. Every arm64 processor does.
func hasSIMD() bool {
	return runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasF16C
}

// sumRows is sumPortable for at least one term and a positive multiple of blockColumns.
func sumRows(elements safetensors.Type, sum []float32, terms []term) {
	switch {
	case !hasSIMD():
		sumPortable(elements, sum, terms)
	case elements == safetensors.Int8:
		sumInt8(sum, terms)
	case elements == safetensors.Float16:
		sumFloat16(sum, terms)
	default:
		sumFloat32(sum, terms)
	}
}

//go:noescape
func sumFloat32(sum []float32, terms []term)

//go:noescape
func sumFloat16(sum []float32, terms []term)

//go:noescape
func sumInt8(sum []float32, terms []term)
