//go:build !purego

package kernel

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

func supported() []routines {
	r := simd
	r.name, r.tile = "NEON", tileNEON
	all := []routines{portable, r}
	if cpu.ARM64.HasASIMDDP || runtime.GOOS == "darwin" {
		r.name, r.tile = "NEON with dot products", tileDot
		all = append(all, r)
	}
	return all
}

//go:noescape
func tileNEON(out []float32, stride int, in []byte, depth int, scales []float32, panels []byte)

//go:noescape
func tileDot(out []float32, stride int, in []byte, depth int, scales []float32, panels []byte)
