package safetensors_test

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"testing"

	"sindexer/internal/semantic/safetensors"
	"sindexer/internal/semantic/static/statictest"
)

func read(content []byte) (safetensors.Tensor, error) {
	file, err := safetensors.Parse(content)
	if err != nil {
		return safetensors.Tensor{}, err
	}
	return file.Tensor("t")
}

func TestEveryTypeIsRead(t *testing.T) {
	for name, c := range map[string]struct {
		elements any
		want     float64
	}{
		"F64": {[]float64{0, -1.5}, -1.5}, "F32": {[]float32{0, -1.5}, -1.5},
		"F16": {[]uint16{0, 0xbe00}, -1.5}, "BF16": {[]uint16{0, 0xbfc0}, -1.5},
		"I8": {[]int8{0, -3}, -3}, "I16": {[]int16{0, -300}, -300}, "I32": {[]int32{0, -1e9}, -1e9},
		"I64": {[]int64{0, -1e12}, -1e12}, "U8": {[]uint8{0, 200}, 200}, "U16": {[]uint16{0, 6e4}, 6e4},
		"U32": {[]uint32{0, 4e9}, 4e9}, "U64": {[]uint64{0, 1e19}, 1e19},
	} {
		tensor, err := read(statictest.Safetensors(
			statictest.Tensor{Name: "before", Type: "U8", Shape: []int{3}, Elements: []byte{1, 2, 3}},
			statictest.Tensor{Name: "t", Type: name, Shape: []int{1, 2}, Elements: c.elements}))
		if err != nil || tensor.Len() != 2 || tensor.At(0) != 0 || tensor.At(1) != c.want {
			t.Errorf("%s: got %v, %v", name, tensor, err)
		}
	}
}

func TestHalfPrecision(t *testing.T) {
	for half, want := range map[uint16]float64{
		0x3c00: 1, 0x7bff: 65504, 0x0400: 0x1p-14, 0x0001: 0x1p-24, 0x83ff: -0x3ffp-24, 0xfc00: math.Inf(-1),
	} {
		if got := safetensors.FromHalf(half); float64(got) != want {
			t.Errorf("%#x is %g, want %g", half, got, want)
		}
	}
	if got := safetensors.FromHalf(0x7e00); !math.IsNaN(float64(got)) {
		t.Errorf("NaN is %g", got)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for header, want := range map[string]string{
		`[`: "not a safetensors file",
		`{"t": {"dtype": "BOOL", "shape": [4], "data_offsets": [0, 4]}}`:                    "unsupported type",
		`{"t": {"dtype": "I8", "shape": [5], "data_offsets": [0, 5]}}`:                      "outside the file",
		`{"t": {"dtype": "I8", "shape": [1], "data_offsets": [3, 2]}}`:                      "outside the file",
		`{"t": {"dtype": "I8", "shape": [3], "data_offsets": [0, 4]}}`:                      "does not fit",
		`{"t": {"dtype": "I8", "shape": [0, -1], "data_offsets": [0, 0]}}`:                  "does not fit",
		`{"t": {"dtype": "I8", "shape": [4294967296, 4294967296], "data_offsets": [0, 0]}}`: "does not fit",
	} {
		content := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+"data"...)
		if _, err := read(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", header, err, want)
		}
	}
	if _, err := read([]byte("version https://git-lfs.github.com/spec/v1\n")); err == nil {
		t.Error("a pointer file was read")
	}
	if _, err := read(statictest.Safetensors()); !errors.Is(err, safetensors.ErrAbsent) {
		t.Errorf("an absent tensor gave %v", err)
	}
}
