package main

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sampleFiles() []file {
	return []file{{"sindexer", 0o755, []byte("#!/bin/sh\necho sindexer 1.0\n")}, {"docs/a.md", 0o644, []byte("a")}}
}

func TestArchivesDependOnContentAlone(t *testing.T) {
	reversed := sampleFiles()
	slices.Reverse(reversed)
	for _, asZip := range []bool{false, true} {
		first, second := must(writeArchive(t.TempDir(), "x", asZip, sampleFiles())), must(writeArchive(t.TempDir(), "x", asZip, reversed))
		if !bytes.Equal(must(os.ReadFile(first)), must(os.ReadFile(second))) {
			t.Errorf("%s differs from %s", first, second)
		}
	}
	archive := must(zip.OpenReader(must(writeArchive(t.TempDir(), "x", true, sampleFiles()))))
	defer archive.Close()
	if info := must(must(archive.Open("x/docs/a.md")).Stat()); info.Size() != 1 || info.ModTime().Year() != 2000 {
		t.Errorf("the member is %v", info)
	}
}

func TestNoticesCoverWhatIsLinked(t *testing.T) {
	t.Chdir("../..")
	host := platform{runtime.GOOS, runtime.GOARCH}
	goRoot := strings.TrimSpace(string(must(host.goCommand("env", "GOROOT"))))
	if _, err := os.Stat(filepath.Join(goRoot, "LICENSE")); err != nil {
		t.Skip("this installation of Go keeps its licence elsewhere")
	}
	notices := string(must(host.notices()))
	for _, want := range []string{"The PDFium Authors", "Go standard library: LICENSE", "github.com/spf13/cobra@v", "zstd/internal/xxhash/LICENSE.txt", "tree-sitter-bash"} {
		if !strings.Contains(notices, want) {
			t.Errorf("the notices lack %s", want)
		}
	}
	if strings.Contains(notices, "pgregory.net/rapid") || strings.Contains(notices, must(os.Getwd())) {
		t.Error("the notices name a module that only tests use, or a local path")
	}
}

func TestInstallScript(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the script is for Linux and macOS")
	}
	dist, archive := t.TempDir(), ""
	for target, p := range targets {
		if p == (platform{runtime.GOOS, runtime.GOARCH}) {
			archive = must(writeArchive(dist, "sindexer-v1.0-"+target, false, sampleFiles()))
		}
	}
	install := func(installs bool, want string, args ...string) {
		t.Helper()
		dir := filepath.Join(t.TempDir(), "my bin")
		script := exec.Command("sh", append([]string{"../../install.sh"}, args...)...)
		script.Env = []string{"PATH=" + os.Getenv("PATH"), "SINDEXER_INSTALL_DIR=" + dir}
		output, err := script.CombinedOutput()
		_, statErr := os.Stat(filepath.Join(dir, "sindexer"))
		if (err == nil) != installs || (statErr == nil) != installs || !strings.Contains(string(output), want) {
			t.Errorf("install.sh %q: %v, %v\n%s", args, err, statErr, output)
		}
	}
	install(true, "Installed sindexer 1.0", dist)
	install(false, "v2.0", dist, "v2.0")
	if _, err := exec.LookPath("curl"); err == nil {
		site := httptest.NewServer(http.FileServer(http.Dir(dist)))
		defer site.Close()
		install(true, "Installed sindexer 1.0", site.URL+"/", "v1.0")
	}
	if err := os.WriteFile(archive, append(must(os.ReadFile(archive)), 0), 0o644); err != nil {
		t.Fatal(err)
	}
	install(false, "checksum", dist)
}
