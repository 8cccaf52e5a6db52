package ignore

import (
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ rules, excluded, spared string }{
		{"*.o", "a.o d/.o d.o/", "a.oo a.O"},
		{"/a", "a a/", "d/a"},
		{"a/", "a/ d/a/", "a"},
		{"a/b", "a/b", "d/a/b a/b/c"},
		{"a/**", "a/b a/b/c/", "a/ b/a/c"},
		{"**/a/**/b", "a/b x/a/y/a/z/b", "a/bb b"},
		{"a**b", "ab axb", "a/b"},
		{"a/*/c", "a/b/c", "a/c a/b/b/c"},
		{"*.c\n!a.c\n/a*", "b.c a.c", "d/a.c"},
		{"[a-c]\n[!a-y]x\n[]]\n[q-]", "b zx ] -", "d ax"},
		{"[[:digit:][:upper:]]\n[[:nope:]]\n[[:x]", "1 A x :", "a n"},
		{"a[/x]b", "axb", "a/b d/axb"},
		{"#a\n\\#b\n\\!c\n\\*", "#b !c *", "#a c"},
		{"[a\nb\\\n/\n!", "", `[a a b b\`},
		{"?", "a", "é"},
		{strings.Repeat("*a", 50) + "b", "", strings.Repeat("a", 200)},
		{strings.Repeat("**/a/", 30) + "b/a", "", strings.Repeat("a/", 200)},
	} {
		list := Parse([]byte(c.rules+"\nunused"), false)
		for want, paths := range map[bool]string{true: c.excluded, false: c.spared} {
			for path := range strings.FieldsSeq(paths) {
				if got := list.Match(strings.CutSuffix(path, "/")) == Excluded; got != want {
					t.Errorf("%q excludes %q: %v", c.rules, path, got)
				}
			}
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, data := range map[string]string{
		"BOM":             "\ufeffa\né",
		"CRLF":            "a\r\né\r\n",
		"trailing spaces": "a  \né \r\n",
		"UTF-16LE":        "\xff\xfea\x00\r\x00\n\x00\xe9\x00",
		"UTF-16BE":        "\xfe\xff\x00a\x00\n\x00\xe9",
		"UTF-16 appended": "é\na\x00\r\x00\n\x00",
	} {
		if list := Parse([]byte(data), false); list.Match("a", false) != Excluded || list.Match("é", false) != Excluded {
			t.Errorf("%s is misread", name)
		}
	}
	list := Parse([]byte("a\\  \nb\\\\ "), false)
	if list.Match("a ", false) != Excluded || list.Match(`b\`, false) != Excluded {
		t.Error("backslashes before trailing spaces are misread")
	}
}

func TestFoldedCase(t *testing.T) {
	list := Parse([]byte("Src/*.O\n[A-C]\nÉ"), true)
	for path, want := range map[string]Verdict{"sRC/a.o": Excluded, "b": Excluded, "B": Excluded, "é": Unmatched} {
		if got := list.Match(path, false); got != want {
			t.Errorf("%s: %v", path, got)
		}
	}
}

func TestIncludesInside(t *testing.T) {
	list := Parse([]byte("!a/*/c\n!d/**/e\n!**/f/g\n!h\ni/j"), false)
	for dir, want := range map[string]bool{
		"a": true, "a/b": true, "d": true, "d/x/y": true, "a/b/c": false, "f": false, "h": false, "i": false,
	} {
		if got := list.IncludesInside(dir); got != want {
			t.Errorf("%s: %v", dir, got)
		}
	}
}
