package source

import (
	"bytes"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Root returns the folder of the grammar's package, which is downloaded and checked on first use.
func (g Grammar) Root() (string, error) {
	switch {
	case strings.HasPrefix(g.Sum, "h1:"):
		return g.downloadModule()
	case strings.HasPrefix(g.Sum, "sha256:"):
		return g.cached("package", g.unpackCrate)
	}
	return g.cached("package", g.unpackNPM)
}

func (g Grammar) downloadModule() (string, error) {
	// Outside any module, so that no go.sum gains a line.
	out, err := run(os.TempDir(), "go", "mod", "download", "-json", g.Package)
	if err != nil {
		return "", err
	}
	var module struct{ Dir, Sum string }
	if err := json.Unmarshal(out, &module); err != nil {
		return "", fmt.Errorf("download %s: %w", g.Package, err)
	}
	return module.Dir, g.checkSum(module.Sum)
}

func (g Grammar) unpackNPM(dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	out, err := run(dir, "npm", "pack", "--silent", "--ignore-scripts", g.Package)
	if err != nil {
		return err
	}
	archive := filepath.Join(dir, strings.TrimSpace(string(out)))
	data, err := os.ReadFile(archive)
	if err != nil {
		return err
	}
	sum := sha512.Sum512(data)
	if err := g.checkSum("sha512-" + base64.StdEncoding.EncodeToString(sum[:])); err != nil {
		return err
	}
	_, err = run(dir, "tar", "-xzf", archive, "--strip-components=1", "--exclude=prebuilds")
	return err
}

func (g Grammar) unpackCrate(dir string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	// Cargo has no command that only downloads, but "info" leaves the crate in its cache.
	home := dir + "-cargo"
	if _, err := run(dir, "env", "CARGO_HOME="+home, "cargo", "info", "--quiet", g.Package); err != nil {
		return err
	}
	archives, _ := filepath.Glob(filepath.Join(home, "registry", "cache", "*", "*.crate"))
	if len(archives) != 1 {
		return fmt.Errorf("cargo left %d crates for %s", len(archives), g.Package)
	}
	data, err := os.ReadFile(archives[0])
	if err != nil {
		return err
	}
	if err := g.checkSum(fmt.Sprintf("sha256:%x", sha256.Sum256(data))); err != nil {
		return err
	}
	_, err = run(dir, "tar", "-xzf", archives[0], "--strip-components=1")
	return err
}

func (g Grammar) checkSum(got string) error {
	if got != g.Sum {
		return fmt.Errorf("%s has checksum %s, but %s is pinned", g.Package, got, g.Sum)
	}
	return nil
}

// cached returns the path of a file or folder in the user's cache, which create makes if it is not there yet.
func (g Grammar) cached(name string, create func(path string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "sindexer-grammars", g.Name+"-"+digest(g.Sum))
	path := filepath.Join(dir, name)
	if exists(path) {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(dir, "staging")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, name)
	if err := create(staged); err != nil {
		return "", err
	}
	if err := os.Rename(staged, path); err != nil && !exists(path) { // another process may have been first
		return "", err
	}
	return path, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:4])
}

func run(dir, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &stderr)
	}
	return out, nil
}
