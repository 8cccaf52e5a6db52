package static

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"sindexer/internal/semantic/safetensors"
)

// maxMagnitude is far beyond any trained weight, and keeps every weighted sum within a float32.
const maxMagnitude = 1e12

func (c *compiler) tensors(data []byte) error {
	file, err := safetensors.Parse(data)
	if err != nil {
		return err
	}
	rows, err := c.rows(file)
	if err != nil {
		return err
	}
	if err := c.mapping(file, rows); err != nil {
		return err
	}
	return c.weights(file)
}

// rows compiles the embedding matrix, and returns its height.
func (c *compiler) rows(file safetensors.File) (int, error) {
	matrix, err := file.Tensor("embeddings")
	if errors.Is(err, safetensors.ErrAbsent) {
		matrix, err = file.Tensor("embedding.weight") // its name in sentence-transformers
	}
	switch {
	case errors.Is(err, safetensors.ErrAbsent):
		return 0, fmt.Errorf("%w: it has no tensor \"embeddings\"", ErrNotModel2Vec)
	case err != nil:
		return 0, err
	case len(matrix.Shape) != 2 || matrix.Len() == 0:
		return 0, errors.New("the embeddings are not a matrix")
	case !matrix.Within(maxMagnitude):
		return 0, errors.New("an embedding is huge or not a number")
	}
	if matrix.Type != safetensors.Float16 && matrix.Type != safetensors.Int8 {
		matrix = toFloat32(matrix)
	}
	c.Type, c.Dimensions = matrix.Type, matrix.Shape[1]
	size, padded := c.Dimensions*c.Type.Size(), matrix.Data
	if stride := c.columns() * c.Type.Size(); stride != size {
		padded = make([]byte, stride*matrix.Shape[0])
		for row := range matrix.Shape[0] {
			copy(padded[row*stride:], matrix.Data[row*size:][:size])
		}
	}
	c.content[rowsSection] = [][]byte{padded}
	return matrix.Shape[0], nil
}

// mapping compiles the rows of a model whose tokens share them, which model2vec calls vocabulary quantization.
func (c *compiler) mapping(file safetensors.File, rows int) error {
	mapping, err := c.perToken(file, "mapping")
	if errors.Is(err, safetensors.ErrAbsent) {
		if rows != c.Tokenizer.Tokens {
			return fmt.Errorf("there are %d embeddings for %d tokens", rows, c.Tokenizer.Tokens)
		}
		return nil
	}
	if err != nil {
		return err
	}
	var table []byte
	for token := range mapping.Len() {
		row := mapping.At(token)
		if row < 0 || row >= float64(rows) || row != math.Trunc(row) {
			return fmt.Errorf("token %d is mapped to row %v of %d", token, row, rows)
		}
		table = binary.LittleEndian.AppendUint32(table, uint32(row))
	}
	c.content[mappingSection] = [][]byte{table}
	return nil
}

func (c *compiler) weights(file safetensors.File) error {
	weights, err := c.perToken(file, "weights")
	switch {
	case errors.Is(err, safetensors.ErrAbsent):
		return nil
	case err != nil:
		return err
	case !weights.Within(maxMagnitude):
		return errors.New("a weight is huge or not a number")
	}
	c.content[weightsSection] = [][]byte{toFloat32(weights).Data}
	return nil
}

// perToken returns a tensor that must have one element for each token.
func (c *compiler) perToken(file safetensors.File, name string) (safetensors.Tensor, error) {
	tensor, err := file.Tensor(name)
	if err == nil && tensor.Len() != c.Tokenizer.Tokens {
		err = fmt.Errorf("tensor %q has %d elements for %d tokens", name, tensor.Len(), c.Tokenizer.Tokens)
	}
	return tensor, err
}

func toFloat32(tensor safetensors.Tensor) safetensors.Tensor {
	if tensor.Type == safetensors.Float32 {
		return tensor
	}
	data := make([]byte, 0, 4*tensor.Len())
	for i := range tensor.Len() {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(tensor.At(i))))
	}
	return safetensors.Tensor{Type: safetensors.Float32, Shape: tensor.Shape, Data: data}
}
