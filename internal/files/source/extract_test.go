package source

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnLFSPointerIsNotCalledDamaged(t *testing.T) {
	reader := Reader{Root: t.TempDir(), MaxFileSize: 1 << 20}
	for _, name := range []string{"a.pdf", "b.docx"} {
		pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"
		if err := os.WriteFile(filepath.Join(reader.Root, name), []byte(pointer), 0o600); err != nil {
			t.Fatal(err)
		}
		text, err := reader.Load(t.Context(), name, func(uint64) (Text, bool) { return Text{}, false })
		if err != nil || text.Skip != LFSPointer {
			t.Errorf("%s gave %q, %v", name, text.Skip, err)
		}
	}
}
