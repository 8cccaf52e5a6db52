package paths

import "testing"

func TestPatterns(t *testing.T) {
	dir := t.TempDir()
	folder := Folder{Given: dir, Dir: Resolve(dir)}
	for _, c := range []struct {
		pattern, file string
		want          bool
	}{
		{"*.go", "a/b/c.go", true},
		{"a/*.go", "a/b/c.go", false},
		{"a/**/*.go", "a/b/c.go", true},
		{"b", "a/b/c.go", true},
		{"./b", "a/b/c.go", false},
		{"app/[id]", "app/[id]/page.ts", true},
		{"caf\u00e9", "cafe\u0301/menu.txt", true},
		{dir + "/a", "a/x", true},
	} {
		patterns, err := folder.Patterns([]string{c.pattern})
		if err != nil || patterns[0].Matches(c.file) != c.want {
			t.Errorf("%s on %s: want %v, got error %v", c.pattern, c.file, c.want, err)
		}
	}
	if _, err := folder.Patterns([]string{"../x"}); err == nil {
		t.Error("a pattern may leave the folder")
	}
}
