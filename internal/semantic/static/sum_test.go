package static

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/semantic/safetensors"
)

func randomRow(random *rand.Rand, elements safetensors.Type, columns int) (row []byte) {
	for range columns {
		switch elements {
		case safetensors.Int8:
			row = append(row, byte(random.Uint32()))
		case safetensors.Float16:
			row = binary.LittleEndian.AppendUint16(row, uint16(random.Uint32())&^0x4000) // below 2, subnormals included
		default:
			row = binary.LittleEndian.AppendUint32(row, math.Float32bits(float32(random.NormFloat64())))
		}
	}
	return row
}

func TestKernelsSumEveryColumn(t *testing.T) {
	types := []safetensors.Type{safetensors.Int8, safetensors.Float16, safetensors.Float32}
	rapid.Check(t, func(t *rapid.T) {
		elements, columns := rapid.SampledFrom(types).Draw(t, "type"), blockColumns*rapid.IntRange(1, 5).Draw(t, "blocks")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		terms := make([]term, rapid.IntRange(1, 40).Draw(t, "terms"))
		want, bulk := make([]float64, columns), make([]float64, columns)
		for i := range terms {
			terms[i] = term{randomRow(random, elements, columns), float32(random.NormFloat64())}
			for column := range columns {
				x := float64(terms[i].factor) * (&safetensors.Tensor{Type: elements, Data: terms[i].row}).At(column)
				want[column], bulk[column] = want[column]+x, bulk[column]+math.Abs(x)
			}
		}
		for _, kernel := range []func(safetensors.Type, []float32, []term){sumRows, sumPortable} {
			got := slices.Repeat([]float32{7}, columns+1)
			kernel(elements, got[:columns], terms)
			for column := range columns {
				if !(math.Abs(float64(got[column])-want[column]) <= 1e-5*bulk[column]) || got[columns] != 7 {
					t.Fatalf("column %d: got %v, want %v and then 7", column, got, want)
				}
			}
		}
	})
}
