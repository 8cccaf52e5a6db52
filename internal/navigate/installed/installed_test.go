package installed

import (
	"os"
	"path/filepath"
	"testing"
)

// The lookups themselves are tested through the engine, in package pipeline.
func TestOpenKeepsToPackages(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]bool{
		"node_modules/.pnpm/a@1/node_modules/@s/a/lib/x.js":     true,
		"node_modules/.pnpm/a@1/node_modules/@s/a/package.json": false, // It is no code.
		"node_modules/.pnpm/a@1/node_modules/@s/a/.ssh/x.js":    false,
		"node_modules/without-manifest/x.js":                    false,
		"lib/python3/site-packages/no_environment/__init__.py":  false,
		"vendor/example.com/unlisted/x.go":                      false,
		"vendor/without-checksums/src/lib.rs":                   false,
	}
	for file := range files {
		name := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(`{"version": "1.0.0"}`), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for file, want := range files {
		if p, _ := New(t.Context(), root, true, nil).Open(file); (p != nil) != want || want && p.String() != "@s/a@1.0.0" {
			t.Errorf("%s: got the package %v", file, p)
		}
	}
}
