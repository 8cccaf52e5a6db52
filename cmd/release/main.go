// Command release builds every package of a release into dist. It needs GoReleaser, and runs from the top of the checkout:
//
//	go run ./cmd/release [-url URL] [-with-model] TAG
package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

const (
	program     = "./cmd/sindexer"
	description = "Code search and navigation for AI coding agents: an MCP server and a command line"
	dist        = "dist"
	modelFolder = "internal/semantic/models/builtin"
	noticesName = "THIRD-PARTY-NOTICES.txt"
)

// platform is a target as Go names it.
type platform struct{ os, arch string }

// binary is the program for one platform.
type binary struct {
	platform
	file
}

// release is what the packages are made from.
type release struct {
	version  string
	binaries []binary
	// paperwork is the licence and the notices.
	paperwork []file
}

func main() {
	log.SetFlags(0)
	here, _ := filepath.Abs(dist) // a folder that cannot be named fails further on
	address := flag.String("url", (&url.URL{Scheme: "file", Path: filepath.ToSlash(here)}).String(),
		"the `URL` under which the files will lie, for Homebrew and Scoop")
	withModel := flag.Bool("with-model", false, "also make archives whose binary holds the model in "+modelFolder)
	flag.Parse()
	tag := regexp.MustCompile(`^v(\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)\.\d+)?)$`).FindStringSubmatch(flag.Arg(0))
	if tag == nil || flag.NArg() > 1 {
		log.Fatal("usage: go run ./cmd/release [-url URL] [-with-model] TAG, with a tag such as v0.2.0 or v0.2.0-rc.1")
	}
	if err := run(tag[1], *address, *withModel); err != nil {
		log.Fatal(err)
	}
}

func run(version, address string, withModel bool) error {
	notices, err := noticesFor(platform{"linux", "amd64"}, platform{"darwin", "arm64"}, platform{"windows", "amd64"})
	licence, readErr := os.ReadFile("LICENSE")
	if err := errors.Join(err, readErr, os.RemoveAll(dist), os.Mkdir(dist, 0o755)); err != nil {
		return err
	}
	if withModel {
		terms, err := os.ReadFile(filepath.Join(modelFolder, "LICENSE"))
		if err != nil {
			return fmt.Errorf("%w; docs/semantic.md says how to fetch the model", err)
		}
		notices = fmt.Appendf(notices, "\n======== The model, in the archives named with_model ========\n\n%s", terms)
	}
	if err := os.WriteFile(filepath.Join(dist, noticesName), notices, 0o644); err != nil {
		return err
	}
	r := release{version: version, paperwork: []file{{"LICENSE", 0o644, licence}, {noticesName, 0o644, notices}}}
	packages, err := r.runGoReleaser(address, withModel)
	if err != nil {
		return err
	}
	makers := []func() (file, error){r.npmPackage}
	for _, b := range r.binaries {
		makers = append(makers, func() (file, error) { return r.wheel(b) }, func() (file, error) { return r.bundle(b) })
	}
	for _, build := range makers {
		made, err := build()
		if err != nil {
			return err
		}
		packages = append(packages, made)
	}
	for _, made := range packages {
		if err := publish(dist, made); err != nil {
			return err
		}
		fmt.Println(filepath.Join(dist, made.name))
	}
	return os.RemoveAll(filepath.Join(dist, "work"))
}

// runGoReleaser sets the binaries, and returns the archives, the system packages, the formula and the Scoop manifest.
// A snapshot needs no tag in git, and uploads nothing.
func (r *release) runGoReleaser(address string, withModel bool) (packages []file, err error) {
	command := exec.Command("goreleaser", "release", "--snapshot")
	command.Env = append(os.Environ(), "RELEASE_VERSION="+r.version, "RELEASE_URL="+address, "RELEASE_DESCRIPTION="+description,
		"RELEASE_WITH_MODEL="+strconv.FormatBool(withModel))
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("goreleaser: %w", err)
	}
	var artifacts []struct {
		Path, Type, Goos, Goarch string
		Extra                    struct{ ID string }
	}
	listing, err := os.ReadFile(filepath.Join(dist, "work", "artifacts.json"))
	if err := errors.Join(err, json.Unmarshal(listing, &artifacts)); err != nil {
		return nil, err
	}
	for _, a := range artifacts {
		if a.Type == "Metadata" || a.Type == "Binary" && a.Extra.ID != "plain" {
			continue
		}
		data, err := os.ReadFile(a.Path)
		if err != nil {
			return nil, err
		}
		if name := filepath.Base(a.Path); a.Type == "Binary" {
			r.binaries = append(r.binaries, binary{platform{a.Goos, a.Goarch}, file{name, 0o755, data}})
		} else {
			packages = append(packages, file{name, 0o644, data})
		}
	}
	return packages, nil
}

// publish writes a file, and beside it a checksum for 'sha256sum -c'.
func publish(dir string, f file) error {
	path, checksum := filepath.Join(dir, f.name), fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(f.data), f.name)
	return errors.Join(os.WriteFile(path, f.data, f.mode), os.WriteFile(path+".sha256", checksum, f.mode))
}
