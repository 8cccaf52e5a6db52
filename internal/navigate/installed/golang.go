package installed

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/internal/files/environ"

	"golang.org/x/mod/module"
)

// goSetting returns a variable of the Go tools, which the user may also have set with "go env -w".
func goSetting(name string) string {
	if value := environ.Get(name); value != "" {
		return value
	}
	settings, _ := os.UserConfigDir()
	for line := range strings.Lines(string(read(settings, "go/env"))) {
		if value, ok := strings.CutPrefix(line, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// cachedModule returns a package of a module in the user's cache.
func (f *Finder) cachedModule(name, version, folder string) *Package {
	if f.confined || module.Check(name, version) != nil {
		return nil
	}
	cache := goSetting("GOMODCACHE")
	if workspaces := filepath.SplitList(goSetting("GOPATH")); cache == "" && len(workspaces) > 0 {
		cache = filepath.Join(workspaces[0], "pkg", "mod")
	} else if cache == "" {
		cache = userFolder("GOMODCACHE", "go/pkg/mod")
	}
	escapedName, _ := module.EscapePath(name) // Both were checked.
	escapedVersion, _ := module.EscapeVersion(version)
	return f.outside(name, version, cache, escapedName+"@"+escapedVersion, folder)
}

// vendoredModule returns a package in a vendor folder, with the version that the folder's list gives.
func (f *Finder) vendoredModule(vendor, imported string) *Package {
	var name, version string
	for line := range strings.Lines(string(f.record(path.Join(vendor, "modules.txt")))) {
		if words := strings.Fields(line); len(words) > 2 && words[0] == "#" {
			name, version = words[1], words[len(words)-1]
		} else if len(words) == 1 && words[0] == imported && isPlain(imported) {
			return f.inside(name, version, path.Join(vendor, imported), ".")
		}
	}
	return nil
}

func (f *Finder) locateGo(from string, _ *Package, imported string) []entry {
	name, source, home := f.modules.GoRequirement(from, imported)
	if name == "" {
		return nil
	}
	p, folder := f.vendoredModule(path.Join(home, "vendor"), imported), "."
	if p == nil {
		folder = path.Clean("." + imported[len(name):])
		p = f.cachedModule(source.Name, source.Version, folder)
	}
	if p == nil {
		return nil
	}
	return []entry{{p, slices.DeleteFunc(slices.Clone(p.files), func(file string) bool {
		return path.Dir(file) != folder || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go")
	})}}
}

func (f *Finder) openGo(shown string) *Package {
	if at := strings.Index("/"+shown, "/vendor/"); at >= 0 {
		if p := f.vendoredModule(shown[:at]+"vendor", path.Dir(shown[at+len("vendor/"):])); p != nil {
			return p
		}
	}
	name, version, file, _ := cutVersioned(shown)
	return f.cachedModule(name, version, path.Dir(file))
}
