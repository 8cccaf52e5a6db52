package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

const noticesIntroduction = `sindexer contains the following third-party work, under these terms.
The Go modules are unmodified. The source of each, including those under the Mozilla Public License,
is available with 'go mod download MODULE@VERSION'.
`

// module is what 'go list' says about one.
type module struct {
	Path, Version, Dir string
	Main               bool
}

func (p platform) goCommand(args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=0", "GOWORK=off")
	command.Stderr = os.Stderr
	return command.Output()
}

// noticesFor returns the licences of everything that is linked into some platforms' binaries, and the NOTICE files of
// our own packages, such as that of the grammars.
func noticesFor(platforms ...platform) ([]byte, error) {
	var listing []byte
	goRoot, err := platforms[0].goCommand("env", "GOROOT")
	for _, p := range platforms {
		more, listErr := p.goCommand("list", "-deps", "-json=Dir,Module", program)
		listing, err = append(listing, more...), errors.Join(err, listErr)
	}
	if err != nil {
		return nil, err
	}
	standard := &module{Path: "Go standard library", Dir: string(bytes.TrimSpace(goRoot))}
	paths := map[string]string{} // by heading
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var pkg struct {
			Dir    string
			Module *module
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, err
		}
		pkg.Module = cmp.Or(pkg.Module, standard)
		found := pkg.Module.legalFiles(pkg.Dir)
		if len(found) == 0 && !pkg.Module.Main {
			return nil, fmt.Errorf("no licence found for %s", pkg.Dir)
		}
		maps.Copy(paths, found)
	}
	notices := []byte(noticesIntroduction)
	for _, heading := range slices.Sorted(maps.Keys(paths)) {
		text, err := os.ReadFile(paths[heading])
		if err != nil {
			return nil, err
		}
		notices = fmt.Appendf(notices, "\n======== %s ========\n\n%s", heading, text)
	}
	return notices, nil
}

// legalFiles finds the licences in a package's folder and those above it, since part of a module may have its own.
func (m *module) legalFiles(dir string) map[string]string {
	isLegal := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_.].*)?$`)
	label, paths := m.Path, map[string]string{}
	if m.Version != "" {
		label += "@" + m.Version
	}
	for ; len(dir) > len(m.Dir) || dir == m.Dir && !m.Main; dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(dir) // the caller notices if nothing is found
		for _, entry := range entries {
			if name := entry.Name(); isLegal.MatchString(name) && !entry.IsDir() && filepath.Ext(name) != ".go" {
				path := filepath.Join(dir, name)
				paths[label+": "+filepath.ToSlash(path[len(m.Dir)+1:])] = path
			}
		}
	}
	return paths
}
