package walk

import "testing"

func TestHoldsSecrets(t *testing.T) {
	tr := setUp(t, ".git/HEAD", ".git/modules/m/config", ".git/trees/w/.git=gitdir: elsewhere", ".Secrets/sub/a", "secrets/a")
	for dir, want := range map[string]bool{
		".": false, "secrets": false, ".git/trees/w": false, ".git": true, ".git/modules/m": true, ".Secrets": true, ".Secrets/sub": true,
	} {
		if got := HoldsSecrets(tr.path(dir)); got != want {
			t.Errorf("HoldsSecrets(%s) = %v", dir, got)
		}
	}
}

func TestCovers(t *testing.T) {
	tr := setUp(t, ".git/HEAD", ".gitignore=out/", ".contextignore=!out/a", "src/.gitignore=gen", "src/lib/a", "src/gen/a",
		"out/a", "dist/x/a", "package.json", "clone/.git/HEAD", "clone/src/a", "cache/a", "file")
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
