package walk

import "testing"

func TestCovers(t *testing.T) {
	tr := setUp(t, ".git/HEAD", ".gitignore=out/", ".contextignore=!out/a", "src/.gitignore=gen", "src/lib/a", "src/gen/a",
		"out/a", "dist/x/a", "clone/.git/HEAD", "clone/src/a", "cache/a", "file")
	for dir, want := range map[string]bool{
		".": true, "src": true, "src/lib": true,
		"src/gen": false, "out": false, "dist/x": false, "clone": false, "clone/src": false, "cache": false,
		".git": false, "..": false, "file": false, "missing": false,
	} {
		if got := Covers(tr.root, tr.path(dir), Options{Exclude: tr.path("cache")}); got != want {
			t.Errorf("Covers(%s) = %v", dir, got)
		}
	}
}
