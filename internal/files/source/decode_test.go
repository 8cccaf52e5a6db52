package source

import (
	"math/rand/v2"
	"testing"
)

func TestDeclaredEncodings(t *testing.T) {
	for _, c := range []struct{ path, head, raw, want string }{
		{"a.py", "# -*- coding: latin-1 -*-\n", "gr\xf6\xdfe", "größe"},
		{"a.py", "#!/usr/bin/python\r\n# vim: set fileencoding=cp1251 :\r\n", "\xe4\xe0", "да"},
		{"a.py", "# coding=cp932\n", "\x93\xfa\x96\x7b", "日本"},
		{"a.rb", "# encoding: euc_jp\n", "\xc6\xfc\xcb\xdc", "日本"},
		{"a.pom", "<?xml version='1.0' encoding='ISO-8859-1'?>\n", "Z\xfcrich", "Zürich"},
		{"a.html", `<meta http-equiv="Content-Type" content="text/html; charset=gb2312">`, "\xd6\xd0", "中"},
		{"a.py", "# coding: latin-1\n", "größe", "größe"},
		{"a.py", "\n\n# coding: latin-1\n", "\xf6", "\uFFFD"},
		{"a.c", "# coding: latin-1\n", "\xf6", "\uFFFD"},
		{"a.py", "# coding: unheard-of\n", "\xf6", "\uFFFD"},
		{"a.xml", `<?xml version="1.0" encoding="UTF-16"?>`, "\xf6", "\uFFFD"},
	} {
		got := Decode(c.path, []byte(c.head+c.raw))
		if want := string(Decode(c.path, []byte(c.head)).Bytes) + c.want; string(got.Bytes) != want || got.NotUTF8 != (c.want == "\uFFFD") {
			t.Errorf("%s gave %q, NotUTF8 %v; want %q", c.path, got.Bytes, got.NotUTF8, want)
		}
	}
}

func TestZeroBytes(t *testing.T) {
	noise := make([]byte, 4000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, c := range []struct {
		path, raw string
		binary    bool
	}{
		{"a.js", "a='\x00'", false}, {"a.md", "one line of text\x00\nand another\x00\n", false},
		{"a.bin", "a='\x00'", true}, {"a.c", "i\x00n\x00t\x00", true}, {"film.ts", string(noise), true},
	} {
		if got := Decode(c.path, []byte(c.raw)); (got.Skip == Binary) != c.binary {
			t.Errorf("%s: skipped as %q", c.path, got.Skip)
		}
	}
}
