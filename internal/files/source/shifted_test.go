package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadShifted(t *testing.T) {
	const before, wanted = "one\ntwo\n", "three\n\nfour"
	crlf := strings.ReplaceAll(before+wanted, "\n", "\r\n")
	for saved, want := range map[string]string{
		"\uFEFF" + before + wanted: wanted, crlf: wanted, "\uFEFF" + crlf + "\r\nfive": wanted, strings.ToUpper(crlf): "", "": "",
	} {
		r := Reader{Root: t.TempDir()}
		if err := os.WriteFile(filepath.Join(r.Root, "a"), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := r.ReadShifted("a", uint32(len(before)), uint32(len(before+wanted)), 3, Hash([]byte(wanted))); string(got) != want {
			t.Errorf("%q gave %q", saved, got)
		}
	}
}
