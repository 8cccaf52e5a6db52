// Command release builds the release archives and their checksums. Run it from the top of the checkout:
//
//	go run ./cmd/release [-o dist] TAG [TARGET...]
//
// The same source, tag and Go version give the same bytes.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const program = "./cmd/sindexer"

// platform is a target as Go names it.
type platform struct{ os, arch string }

// targets have the names of the Rust sindexer's archives, so that scripts that fetch those need only a new address.
var targets = map[string]platform{
	"x86_64-unknown-linux-gnu":  {"linux", "amd64"},
	"aarch64-unknown-linux-gnu": {"linux", "arm64"},
	"x86_64-apple-darwin":       {"darwin", "amd64"},
	"aarch64-apple-darwin":      {"darwin", "arm64"},
	"x86_64-pc-windows-msvc":    {"windows", "amd64"},
}

func main() {
	log.SetFlags(0)
	out := flag.String("o", "dist", "the `folder` for the archives")
	flag.Parse()
	if !regexp.MustCompile(`^v\d[\w.+-]*$`).MatchString(flag.Arg(0)) {
		log.Fatal("usage: go run ./cmd/release [-o dist] TAG [TARGET...], with a tag such as v0.1.0")
	}
	chosen := flag.Args()[1:]
	if len(chosen) == 0 {
		chosen = slices.Sorted(maps.Keys(targets))
	}
	for _, target := range chosen {
		path, err := release(*out, flag.Arg(0), target)
		if err != nil {
			log.Fatalf("%s: %v", target, err)
		}
		fmt.Println(path)
	}
}

// release builds one archive, and returns its path.
func release(out, tag, target string) (string, error) {
	p, known := targets[target]
	if !known {
		return "", fmt.Errorf("unknown target; use any of: %s", strings.Join(slices.Sorted(maps.Keys(targets)), " "))
	}
	binary, err := p.build(strings.TrimPrefix(tag, "v"))
	if err != nil {
		return "", err
	}
	files, err := p.paperwork()
	if err != nil {
		return "", err
	}
	return writeArchive(out, "sindexer-"+tag+"-"+target, p.os == "windows", append(files, binary))
}

// goCommand runs the go command for the platform, free of the caller's own build settings.
func (p platform) goCommand(args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=0",
		"GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly", "GOWORK=off", "GOEXPERIMENT=")
	command.Stderr = os.Stderr
	return command.Output()
}

func (p platform) build(version string) (binary file, err error) {
	dir, err := os.MkdirTemp("", "sindexer-release")
	if err != nil {
		return binary, err
	}
	defer os.RemoveAll(dir)
	binary = file{name: "sindexer", mode: 0o755}
	if p.os == "windows" {
		binary.name += ".exe"
	}
	path := filepath.Join(dir, binary.name)
	_, err = p.goCommand("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X main.version="+version, "-o", path, program)
	if err == nil {
		binary.data, err = os.ReadFile(path)
	}
	return binary, err
}

// paperwork returns the manual, the licence and the notices of what the platform's binary holds.
func (p platform) paperwork() ([]file, error) {
	notices, err := p.notices()
	files := []file{{"THIRD-PARTY-NOTICES.txt", 0o644, notices}}
	pages, _ := filepath.Glob("docs/*.*") // the pattern is well formed
	for _, path := range append([]string{"LICENSE", "README.md", "CHANGELOG.md"}, pages...) {
		data, readErr := os.ReadFile(path)
		files, err = append(files, file{filepath.ToSlash(path), 0o644, data}), errors.Join(err, readErr)
	}
	return files, err
}
