// Package rootstest gives tests a registry and a small repository.
package rootstest

import (
	"os"
	"path/filepath"
	"testing"

	"sindexer/internal/config"
	"sindexer/internal/roots"
)

// Open writes some files, by their paths, to a temporary root. It returns that, and a registry with an empty home.
func Open(t testing.TB, files map[string]string) (registry *roots.Registry, root string) {
	t.Helper()
	root = t.TempDir()
	for name, text := range files {
		Write(t, root, name, text)
	}
	registry, err := roots.Open(config.Config{Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = registry.Close() })
	return registry, root
}

// Write saves a file, with the folders above it.
func Write(t testing.TB, root, name, text string) {
	t.Helper()
	file := filepath.Join(root, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
