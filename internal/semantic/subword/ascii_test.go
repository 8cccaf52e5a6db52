package subword

import (
	"bytes"
	"testing"
	"unicode"
)

func TestEveryByteIsClassifiedInEveryPlace(t *testing.T) {
	for i := range 256 * window {
		b, place := byte(i), i/256
		text := [window]byte(bytes.Repeat([]byte(" "), window))
		text[place] = b
		var wantLetters, wantMarks uint64
		if r := rune(b); r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) {
			wantLetters = 1 << place
		} else if unicode.IsPunct(r) || unicode.IsSymbol(r) {
			wantMarks = 1 << place
		}
		for _, kernel := range []func(*[window]byte) (uint64, uint64){classify, classifyPortable} {
			letters, marks := kernel(&text)
			if letters != wantLetters || marks != wantMarks || isLetterByte(b) != (letters != 0) {
				t.Fatalf("%q at %d: letters %b, marks %b", b, place, letters, marks)
			}
		}
	}
}

func TestEveryByteIsFoldedInEveryPlace(t *testing.T) {
	for _, lower := range []byte{0, caseBit} {
		slow := newNormalizer(Folding{Lowercase: lower != 0})
		for i := range 256 * window {
			b, place := byte(i), i/256
			text, out := bytes.Repeat([]byte("Zz\t~"), window/4), make([]byte, window)
			text[place] = b
			wantDone := place &^ 7
			if ' ' <= b && b <= '~' || b == '\t' || b == '\n' || b == '\r' {
				wantDone = window
			}
			for _, kernel := range []func(out, text []byte, lower byte) int{foldBlocks, foldBlocksPortable} {
				done := kernel(out, text, lower)
				if done != wantDone || !bytes.Equal(out[:done], slow.appendFolded(nil, text[:done])) {
					t.Fatalf("%q gives %q", text, out[:done])
				}
			}
		}
	}
}
