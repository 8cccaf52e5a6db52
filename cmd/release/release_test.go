package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var sampleProgram = file{"sindexer", 0o755, []byte("#!/bin/sh\necho sindexer 1.0 \"$@\"\nexit ${CODE:-0}\n")}

func TestAWheelListsItsMembers(t *testing.T) {
	r := release{version: "1.0.0-rc.2", paperwork: []file{{"LICENSE", 0o644, []byte("x")}}}
	wheel := must(r.wheel(binary{platform{"darwin", "arm64"}, sampleProgram}))
	archive := must(zip.NewReader(bytes.NewReader(wheel.data), int64(len(wheel.data))))
	record := string(must(fs.ReadFile(archive, "sindexer-1.0.0rc2.dist-info/RECORD")))
	if wheel.name != "sindexer-1.0.0rc2-py3-none-macosx_12_0_arm64.whl" || strings.Count(record, "\n") != len(archive.File) ||
		!strings.Contains(record, "/licenses/LICENSE,sha256=LXEWQrcmsEQBYnyp-6wy9chTD7GQPMTbAiWHF5IaSIE,1\n") {
		t.Errorf("%s has the record\n%s", wheel.name, record)
	}
	if mode := must(fs.Stat(archive, "sindexer-1.0.0rc2.data/scripts/sindexer")).Mode(); mode != 0o755 {
		t.Errorf("the program has the mode %v", mode)
	}
}

func TestTheNpmPackageRunsItsBinary(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil || runtime.GOOS == "windows" {
		t.Skip("it takes Node.js and a shell")
	}
	r, dir := release{version: "1.0.0", binaries: []binary{{platform{runtime.GOOS, runtime.GOARCH}, sampleProgram}}}, t.TempDir()
	unpack := exec.Command("tar", "-xzf", "-", "-C", dir)
	unpack.Stdin = bytes.NewReader(must(r.npmPackage()).data)
	must(unpack.Output())
	t.Setenv("CODE", "3")
	command := exec.Command("node", filepath.Join(dir, "package/bin/sindexer.js"), "a b", "$HOME")
	if output, _ := command.Output(); string(output) != "sindexer 1.0 a b $HOME\n" || command.ProcessState.ExitCode() != 3 {
		t.Errorf("got %q and %v", output, command.ProcessState)
	}
}

func TestNoticesCoverWhatIsLinked(t *testing.T) {
	t.Chdir("../..")
	host := platform{runtime.GOOS, runtime.GOARCH}
	goRoot := strings.TrimSpace(string(must(host.goCommand("env", "GOROOT"))))
	if _, err := os.Stat(filepath.Join(goRoot, "LICENSE")); err != nil {
		t.Skip("this installation of Go keeps its licence elsewhere")
	}
	notices := string(must(noticesFor(host)))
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
	name := "sindexer-v1.0-" + map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] +
		map[string]string{"linux": "-unknown-linux-gnu", "darwin": "-apple-darwin"}[runtime.GOOS]
	dist := t.TempDir()
	archive := filepath.Join(dist, name+".tar.gz")
	if err := publish(dist, must(packTar(name+".tar.gz", under(name, sampleProgram)))); err != nil {
		t.Fatal(err)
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
