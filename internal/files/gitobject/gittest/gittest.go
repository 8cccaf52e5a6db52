// Package gittest makes repositories for tests, with the real git.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Repository is a work tree in a temporary folder.
type Repository struct {
	Dir string // with its symlinks resolved
	T   testing.TB
}

// New runs "git init" with some more arguments. It skips the test if git is not installed.
func New(t testing.TB, arguments ...string) Repository {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := Repository{dir, t}
	r.Git(append([]string{"init", "-q", "-b", "main"}, arguments...)...)
	return r
}

// Git runs git with none of the user's settings, and returns its output.
func (r Repository) Git(arguments ...string) string {
	r.T.Helper()
	return r.GitWith("", arguments...)
}

// GitWith is Git with some input.
func (r Repository) GitWith(input string, arguments ...string) string {
	r.T.Helper()
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always", "-c", "gc.auto=0"}
	var errors strings.Builder
	command := exec.CommandContext(r.T.Context(), "git", append(settings, arguments...)...)
	command.Dir, command.Stdin, command.Stderr = r.Dir, strings.NewReader(input), &errors
	command.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := command.Output()
	if err != nil {
		r.T.Fatalf("git %v: %v: %s", arguments, err, &errors)
	}
	return string(output)
}

// Write writes a file, and the folders on the way to it.
func (r Repository) Write(path, content string) {
	r.T.Helper()
	path = filepath.Join(r.Dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		r.T.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		r.T.Fatal(err)
	}
}

// Commit commits all that is in the work tree.
func (r Repository) Commit(message string) {
	r.T.Helper()
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
}
