package source

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAStreamHasTheTextOfTheWholeFile(t *testing.T) {
	long := strings.Repeat("größe = 读取(1)\n", WholeBytes/20+1000)
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(long, "\n", "\r\n"))
	latin := "# coding: latin-1\n" + strings.Repeat("caf\xe9\n", WholeBytes/4)
	for name, raw := range map[string]string{
		"lf.txt": long, "crlf.txt": strings.ReplaceAll(long, "\n", "\r\n"), "cr.txt": strings.ReplaceAll(long, "\n", "\r"),
		"lone.txt": "a\rb\r\r\n" + long + "\r", "bom.txt": "\uFEFF" + long, "utf16.txt": utf16, "invalid.txt": long + "\xff\xe8\xaf",
		"latin.py": latin, "nul.c": "int a;\x00\n" + long, "binary.bin": "\x00\x01" + long, "empty.txt": "",
		"key.txt": long + "-----BEGIN PRIVATE" + " KEY-----\n" + strings.Repeat("aZ3kQ9Lm", 8) + "\n-----END PRIVATE KEY-----\n",
	} {
		r := Reader{Root: t.TempDir()}
		if err := os.WriteFile(filepath.Join(r.Root, name), []byte(raw), 0o600); err != nil {
			t.Fatal(err)
		}
		want, _ := r.Read(name)
		stream, err := r.Open(name, StreamOptions{})
		if err != nil || (stream == nil) != (want.Skip != "") {
			t.Fatalf("%s: got %v, %v; read whole it is skipped as %q", name, stream, err, want.Skip)
		} else if stream == nil {
			continue
		}
		got, err := io.ReadAll(stream)
		if stream.Close(); err != nil || string(got) != string(want.Bytes) {
			t.Errorf("%s: got %d bytes, %v, want %d", name, len(got), err, len(want.Bytes))
		}
	}
}
