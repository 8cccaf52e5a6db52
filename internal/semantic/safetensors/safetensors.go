// Package safetensors reads the tensors of a file in the safetensors format: a little-endian uint64, a JSON header of
// that many bytes, and the data that the header's offsets point into.
package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/bits"
)

// Type is the type of a tensor's elements.
type Type string

// The types that embeddings come in. A [Tensor] can have other number types too.
const (
	Float32 Type = "F32"
	Float16 Type = "F16"
	Int8    Type = "I8"
)

// Size returns the bytes of one element, or 0 for a type that this package cannot read.
func (t Type) Size() int {
	switch t {
	case Int8, "U8":
		return 1
	case Float16, "BF16", "I16", "U16":
		return 2
	case Float32, "I32", "U32":
		return 4
	case "F64", "I64", "U64":
		return 8
	}
	return 0
}

// Tensor is an array of little-endian numbers in row-major order.
type Tensor struct {
	Type  Type
	Shape []int
	Data  []byte
}

// Len returns the number of elements.
func (t *Tensor) Len() int { return len(t.Data) / t.Type.Size() }

// At returns an element, counting through all dimensions.
func (t *Tensor) At(i int) float64 {
	le := binary.LittleEndian
	switch t.Type {
	case Float32:
		return float64(math.Float32frombits(le.Uint32(t.Data[4*i:])))
	case Float16:
		return float64(FromHalf(le.Uint16(t.Data[2*i:])))
	case Int8:
		return float64(int8(t.Data[i]))
	case "F64":
		return math.Float64frombits(le.Uint64(t.Data[8*i:]))
	case "BF16":
		return float64(math.Float32frombits(uint32(le.Uint16(t.Data[2*i:])) << 16))
	}
	var word [8]byte
	size := t.Type.Size()
	copy(word[8-size:], t.Data[size*i:size*(i+1)])
	if t.Type[0] == 'I' {
		return float64(int64(le.Uint64(word[:])) >> (64 - 8*size))
	}
	return float64(le.Uint64(word[:]) >> (64 - 8*size))
}

// Read fills values with the first elements.
func (t *Tensor) Read(values []float32) {
	for i := range values {
		values[i] = float32(t.At(i))
	}
}

// Within reports whether all elements are numbers of at most that magnitude.
func (t *Tensor) Within(magnitude float64) bool {
	for i := range t.Len() {
		if x := t.At(i); math.IsNaN(x) || math.Abs(x) > magnitude {
			return false
		}
	}
	return true
}

// FromHalf returns the number that 16 bits stand for in IEEE 754 half precision.
func FromHalf(half uint16) float32 {
	const exponent = 0x7c00
	moved := uint32(half&0x8000)<<16 | uint32(half&0x7fff)<<13
	if half&exponent == exponent {
		return math.Float32frombits(moved | 0x7f800000)
	}
	return math.Float32frombits(moved) * 0x1p112 // the difference of the two formats' exponent biases
}

// File is the table of contents of a file, and its data.
type File struct {
	entries map[string]json.RawMessage
	data    []byte
}

// ErrAbsent says that a file has no tensor of some name.
var ErrAbsent = errors.New("no such tensor")

// Parse reads the header of a file. The tensors share content's memory.
func Parse(content []byte) (File, error) {
	if len(content) < 8 || binary.LittleEndian.Uint64(content) > uint64(len(content)-8) {
		return File{}, errors.New("not a safetensors file, or only the start of one")
	}
	end := 8 + binary.LittleEndian.Uint64(content)
	file := File{data: content[end:]}
	if err := json.Unmarshal(content[8:end], &file.entries); err != nil {
		return File{}, fmt.Errorf("not a safetensors file: %w", err)
	}
	return file, nil
}

// Tensor returns the tensor of that name, whose data is exactly as long as its shape and type say.
func (f File) Tensor(name string) (Tensor, error) {
	raw, ok := f.entries[name]
	if !ok {
		return Tensor{}, ErrAbsent
	}
	var entry struct {
		Type    Type      `json:"dtype"`
		Shape   []int     `json:"shape"`
		Offsets [2]uint64 `json:"data_offsets"`
	}
	if err := json.Unmarshal(raw, &entry); err != nil {
		return Tensor{}, fmt.Errorf("tensor %q: %w", name, err)
	}
	if entry.Type.Size() == 0 {
		return Tensor{}, fmt.Errorf("tensor %q has the unsupported type %q", name, entry.Type)
	}
	start, end := entry.Offsets[0], entry.Offsets[1]
	if start > end || end > uint64(len(f.data)) {
		return Tensor{}, fmt.Errorf("tensor %q lies outside the file", name)
	}
	if size, ok := sizeOf(entry.Type, entry.Shape); !ok || size != end-start {
		return Tensor{}, fmt.Errorf("tensor %q has %d bytes, which does not fit its shape", name, end-start)
	}
	return Tensor{entry.Type, entry.Shape, f.data[start:end]}, nil
}

func sizeOf(t Type, shape []int) (size uint64, ok bool) {
	size = uint64(t.Size())
	for _, extent := range shape {
		var overflow uint64
		if overflow, size = bits.Mul64(size, uint64(extent)); overflow != 0 || extent < 0 {
			return 0, false
		}
	}
	return size, true
}
