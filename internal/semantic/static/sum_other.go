//go:build !(amd64 || arm64) || purego

package static

import "sindexer/internal/semantic/safetensors"

func sumRows(elements safetensors.Type, sum []float32, terms []term) {
	sumPortable(elements, sum, terms)
}
