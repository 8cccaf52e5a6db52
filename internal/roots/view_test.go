package roots_test

import (
	"os"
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

func TestAServedLinkIsFollowedWhenItMoves(t *testing.T) {
	registry, root := rootstest.Open(t, map[string]string{"old/a.txt": "a", "new/a.txt": "a"})
	link := filepath.Join(root, "current")
	confined := registry.Within([]string{link})
	for _, target := range []string{"old", "new"} {
		_ = os.Remove(link)
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
		for _, folder := range []string{"current", "old", "new"} {
			if _, err := confined.ResolveFolder(filepath.Join(root, folder)); (err == nil) != (folder == "current" || folder == target) {
				t.Errorf("with the link at %s, %s gave %v", target, folder, err)
			}
		}
	}
}
