package chars

import (
	"testing"
	"unicode"
)

func TestClassesAgreeWithUnicode(t *testing.T) {
	for i := range 256 {
		b, r, ascii := byte(i), rune(i), i <= unicode.MaxASCII
		got := [...]bool{IsUpper(b), IsLower(b), IsLetter(b), IsDigit(b), IsSpace(b), IsWordByte(b)}
		want := [...]bool{
			ascii && unicode.IsUpper(r), ascii && unicode.IsLower(r), ascii && unicode.IsLetter(r), unicode.IsDigit(r),
			ascii && unicode.IsSpace(r), !ascii || b == '_' || unicode.IsLetter(r) || unicode.IsDigit(r),
		}
		if got != want {
			t.Errorf("%q: got %v, want %v", b, got, want)
		}
	}
}

func TestMovesStopAtTheirBounds(t *testing.T) {
	text := []byte("ab_1 \t\n  c */")
	got := [...]int{
		SkipWord(text, 0, 13), SkipWord(text, 0, 2), SkipSpace(text, 4, 13), SkipSpace(text, 4, 5), TrimSpace(text, 0, 9), TrimSpace(text, 5, 9),
		LineEnd(text, 0, 13), LineEnd(text, 7, 13), SkipPast(text, 0, 13, "c"), SkipPast(text, 0, 12, "*/"), IndentBefore(text, 9),
	}
	if want := [...]int{4, 2, 9, 5, 4, 5, 6, 13, 10, 12, 2}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
