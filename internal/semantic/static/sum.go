package static

import (
	"encoding/binary"
	"math"

	"sindexer/internal/semantic/safetensors"
)

// blockColumns is how many sums the assembly keeps in registers while it goes through the rows.
const blockColumns = 64

// term is a row of the embedding matrix, and what to multiply it by.
type term struct {
	row    []byte
	factor float32
}

// sumPortable sets sum to the sum of the terms, whose rows are as long as it is.
func sumPortable(elements safetensors.Type, sum []float32, terms []term) {
	clear(sum)
	for _, t := range terms {
		switch elements {
		case safetensors.Int8:
			for i := range sum {
				sum[i] += t.factor * float32(int8(t.row[i]))
			}
		case safetensors.Float16:
			for i := range sum {
				sum[i] += t.factor * safetensors.FromHalf(binary.LittleEndian.Uint16(t.row[2*i:]))
			}
		default:
			for i := range sum {
				sum[i] += t.factor * math.Float32frombits(binary.LittleEndian.Uint32(t.row[4*i:]))
			}
		}
	}
}
