package source

import (
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestDecode(t *testing.T) {
	const clean = "größe\n日本\n"
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for _, c := range []struct {
		raw, text         string
		verbatim, notUTF8 bool
	}{
		{raw: clean, text: clean, verbatim: true},
		{raw: "\uFEFF" + clean, text: clean},
		{raw: "größe\r\n日本\r\n", text: clean},
		{raw: utf16(unicode.LittleEndian, "größe\r\n日本\r\n"), text: clean},
		{raw: "größe\r日本\r", text: clean},
		{raw: "a\rb\n", text: "a\rb\n", verbatim: true},
		{raw: utf16(unicode.BigEndian, clean), text: clean},
		{raw: "caf\xe9 x\n", text: "caf\uFFFD x\n", notUTF8: true},
	} {
		got := Decode("a.bin", []byte(c.raw))
		if string(got.Bytes) != c.text || got.Verbatim != c.verbatim || got.NotUTF8 != c.notUTF8 || got.Skip != "" {
			t.Errorf("Decode(%q) = %+v", c.raw, got)
		}
	}
	if got := Decode("a.bin", []byte("\x7fELF\x00\x01")); got.Skip != Binary || got.Bytes != nil {
		t.Errorf("a binary file gave %+v", got)
	}
}
