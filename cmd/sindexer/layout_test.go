package main

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func runGo(t *testing.T, dir string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", arguments...)
	command.Dir = dir
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(arguments, " "), err, &complaints)
	}
	return string(output)
}

// TestImportsPointDown holds the tree and the table of packages in the manual to each other.
func TestImportsPointDown(t *testing.T) {
	table := matches(t, "docs/architecture.md", `(?s)\| Packages \|(.*?)\n\n`)[0]
	rows, used := map[string]int{}, map[string]bool{}
	for row, line := range strings.Split(table, "\n")[2:] {
		for _, name := range regexp.MustCompile("[^`|, ]+").FindAllString(strings.Split(line, "|")[1], -1) {
			rows["sindexer/"+name] = row
		}
	}
	rowOf := func(name string) int {
		for key, dir := name, name; dir != "."; dir, key = path.Dir(dir), path.Dir(dir)+"/..." {
			if row, ok := rows[key]; ok {
				used[key] = true
				return row
			}
		}
		t.Errorf("the table lacks %s", name)
		return 0
	}
	const format = `{{if .Imports}}{{.ImportPath}} {{join .Imports " "}}{{end}}`
	for line := range strings.Lines(runGo(t, checkout, "list", "-f", format, "./...")) {
		names := strings.Fields(line)
		row, isEngine := rowOf(names[0]), rowOf(names[0]) == rows["sindexer/bm25"]
		for _, imported := range names[1:] {
			if strings.HasPrefix(imported, "sindexer/") && (isEngine || rowOf(imported) < row) {
				t.Errorf("%s may not import %s", names[0], imported)
			}
		}
	}
	for name := range rows {
		if !used[name] {
			t.Errorf("the table has %s, which is not in the tree", name)
		}
	}
}

// TestLibraryFromAnotherModule builds and runs the manual's program as a module of its own.
func TestLibraryFromAnotherModule(t *testing.T) {
	dir := t.TempDir()
	clone, _ := filepath.Abs(checkout)
	sums, _ := os.ReadFile(filepath.Join(checkout, "go.sum")) // so that no checksum is looked up
	for name, text := range map[string]string{"main.go": matches(t, "docs/library.md", "(?s)```go\n(.*?)```")[0], "go.sum": string(sums)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range matches(t, "docs/library.md", `(?m)^go (mod (?:init|edit) .*)`) {
		arguments := strings.Fields(line)
		last := &arguments[len(arguments)-1]
		*last = strings.Replace(*last, "../sindexer", clone, 1)
		runGo(t, dir, arguments...)
	}
	t.Setenv("SINDEXER_HOME", t.TempDir())
	// The flag stands in for tidy, which would download what the dependencies' own tests need.
	if got := runGo(t, dir, "run", "-mod=mod", "."); !strings.Contains(got, "main.go main") {
		t.Errorf("the program printed %q", got)
	}
}
