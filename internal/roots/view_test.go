package roots_test

import (
	"path/filepath"
	"slices"
	"testing"

	"sindexer/internal/roots"
	"sindexer/internal/roots/rootstest"
)

func TestASubfolderIsReadFromTheCurrentIndexOfItsRoot(t *testing.T) {
	registry, root := rootstest.Open(t, map[string]string{"top.txt": "top", "sub/a.txt": "a"})
	expect := func(dir, prefix string, want ...string) {
		t.Helper()
		var got []string
		err := registry.Read(t.Context(), dir, func(v *roots.View) error {
			got = []string{v.Prefix}
			for _, at := range v.FilesInOrder() {
				got = append(got, v.Shown(v.File(at).Path))
			}
			return nil
		})
		if err != nil || !slices.Equal(got, append([]string{prefix}, want...)) {
			t.Errorf("%s gave %q, %v", dir, got, err)
		}
	}
	expect(root, "", "sub/a.txt", "top.txt")
	rootstest.Write(t, root, "sub/b.txt", "b")
	expect(filepath.Join(root, "sub"), "sub/", "a.txt", "b.txt")
}
