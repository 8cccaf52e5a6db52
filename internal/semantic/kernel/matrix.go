package kernel

import (
	"encoding/binary"
	"math"
)

const (
	// TileRows is how many rows are multiplied at once. Outputs need room for a multiple of it.
	TileRows     = 6
	panelColumns = 16
	// A panel ends with three numbers of four bytes for each column, at these offsets.
	correctionsAt, scalesAt, biasesAt, trailerBytes = 0, 64, 128, 192
)

// Matrix is a linear layer with weights of eight bits.
//
// Data is a panel for each 16 outputs. A panel has, for each four inputs, the four weights of each of its outputs.
// Then come for each output -128 times the sum of its weights, which corrects for unsigned inputs, its scale and its bias.
//
// A few of a transformer's activations are far larger than the rest, and would leave those no precision in eight bits.
// So both weights and inputs go through a Hadamard transform of each Block, which spreads them and keeps the product.
type Matrix struct {
	Inputs, Outputs int
	Data            []byte
}

func panelBytes(inputs int) int { return inputs*panelColumns + trailerBytes }

// MatrixBytes returns the length of a matrix's Data.
func MatrixBytes(inputs, outputs int) int { return outputs / panelColumns * panelBytes(inputs) }

// Pack returns the Data of a matrix, given a row of weights and a bias for each output.
func Pack(weights, biases []float32) []byte {
	inputs, le := len(weights)/len(biases), binary.LittleEndian
	data, scratch, row := make([]byte, MatrixBytes(inputs, len(biases))), make([]float32, inputs), make([]byte, inputs)
	for output, bias := range biases {
		scale, sum := quantize(row, weights[output*inputs:][:inputs], scratch, 0), int32(0)
		column := data[output/panelColumns*panelBytes(inputs)+output%panelColumns*4:]
		for i, weight := range row {
			column[i/4*4*panelColumns+i%4] = weight
			sum += int32(int8(weight))
		}
		trailer := column[inputs*panelColumns:]
		le.PutUint32(trailer[correctionsAt:], uint32(-128*sum))
		le.PutUint32(trailer[scalesAt:], math.Float32bits(scale/Block)) // the two transforms multiply by Block
		le.PutUint32(trailer[biasesAt:], math.Float32bits(bias))
	}
	return data
}

// quantize writes the transform of in as bytes, and returns what 1 stands for.
func quantize(out []byte, in, scratch []float32, flip uint32) (scale float32) {
	scratch = scratch[:len(in)]
	largest := max(fastest.spread(scratch, in), 1e-20)
	fastest.round(out[:len(in)], scratch, 127/largest, flip)
	return largest / 127
}

// Rows is the input of a multiplication.
type Rows struct {
	bytes           []byte
	scales, scratch []float32
}

// NewRows returns room for a multiple of TileRows rows of up to width numbers.
func NewRows(count, width int) *Rows {
	return &Rows{make([]byte, count*width), make([]float32, count), make([]float32, width)}
}

// Set stores a row. All rows of one multiplication have the same length.
func (r *Rows) Set(i int, row []float32) {
	r.scales[i] = quantize(r.bytes[i*len(row):], row, r.scratch, fastest.flip)
}

// Apply writes the layer's outputs for the first count rows.
func (m Matrix) Apply(out []float32, in *Rows, count int) {
	columns := fastest.tileColumns
	for column := 0; column < m.Outputs; column += columns {
		panels := m.Data[MatrixBytes(m.Inputs, column):MatrixBytes(m.Inputs, column+columns)]
		for row := 0; row < count; row += TileRows {
			fastest.tile(out[row*m.Outputs+column:][:(TileRows-1)*m.Outputs+columns], m.Outputs,
				in.bytes[row*m.Inputs:][:TileRows*m.Inputs], m.Inputs, in.scales[row:][:TileRows], panels)
		}
	}
}
