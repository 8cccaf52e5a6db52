package tables

import (
	"errors"
	"reflect"
	"testing"
)

func example() *Grammar {
	return &Grammar{
		Header:      Header{TokenCount: 2, Word: 1},
		SymbolNames: []string{"end", "", "é"},
		FieldNames:  []string{""},
		Actions:     []Action{0, 3, Accept},
		Rules:       []Rule{{Symbol: 2, Precedence: -1, Children: 3, Shape: Visible}},
		Keywords:    Lexer{Steps: []Row{{'a': 1 | Skip}}, RangeStarts: []int32{-1}},
	}
}

func TestDecodeUndoesEncode(t *testing.T) {
	if got, err := Decode(example().Encode()); err != nil || !reflect.DeepEqual(got, example()) {
		t.Errorf("decoded %+v, %v", got, err)
	}
}

func TestTruncatedDataIsRefused(t *testing.T) {
	data := example().Encode()
	for size := range data {
		if _, err := Decode(data[:size]); !errors.Is(err, ErrMalformed) {
			t.Fatalf("%d of %d bytes give %v", size, len(data), err)
		}
	}
}
