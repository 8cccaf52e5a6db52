package subword

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/rangetable"
)

// inUnicode8 reports whether the tokenizers library knows the category of r. It treats newer characters as letters.
func inUnicode8(r rune) bool { return unicode.Is(rangetable.Assigned("8.0.0"), r) }

func isControl(r rune) bool {
	if r == '\t' || r == '\n' || r == '\r' {
		return false
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && inUnicode8(r)
}

func isAccent(r rune) bool {
	switch r {
	case 0x1734, 0x1885, 0x1886, 0xa9bd, 0x111c9: // their category has changed since
		return r == 0x1734
	}
	return unicode.Is(unicode.Mn, r) && inUnicode8(r)
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return '!' <= r && r <= '~' && !isLetterByte(byte(r))
	}
	return unicode.IsPunct(r) && inUnicode8(r) || r == 0x166d || r == 0x111c9 // these two were punctuation then
}

// isChinese reports whether r is in one of the blocks of ideographs that BERT makes words of their own.
func isChinese(r rune) bool {
	return 0x3400 <= r && r <= 0x4dbf || 0x4e00 <= r && r <= 0x9fff || 0xf900 <= r && r <= 0xfaff ||
		0x20000 <= r && r <= 0x2a6df || 0x2a700 <= r && r <= 0x2b81f || 0x2b920 <= r && r <= 0x2ceaf ||
		0x2f800 <= r && r <= 0x2fa1f
}

// isWordCharacter is \w as Unicode's standard for regular expressions defines it.
func isWordCharacter(r rune) bool {
	return unicode.In(r, unicode.L, unicode.Nd, unicode.Pc, unicode.M, unicode.Nl, unicode.Other_Alphabetic,
		unicode.Join_Control)
}
