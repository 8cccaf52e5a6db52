package installed

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/internal/navigate/modules"
)

type lockedCrate struct {
	Name, Version, Source string
	// Dependencies are names, with the version after a space where the lock has several.
	Dependencies []string
}

// lockedVersion returns the version of a package that another uses, by the nearest Cargo.lock, and that file's folder.
func (f *Finder) lockedVersion(from, user, name string) (version, home string) {
	for home := range modules.Upward(path.Dir(from)) {
		lock := modules.FromTOML[struct{ Package []lockedCrate }](f.record(path.Join(home, "Cargo.lock"))).Package
		for _, crate := range lock {
			if crate.Name == name && crate.Source != "" && version == "" {
				version = crate.Version
			}
		}
		for _, crate := range lock {
			for _, dependency := range crate.Dependencies {
				if words := strings.Fields(dependency); crate.Name == user && len(words) > 1 && words[0] == name {
					version = words[1]
				}
			}
		}
		if lock != nil {
			return version, home
		}
	}
	return "", ""
}

func (f *Finder) locateCrate(from string, via *Package, module string) []entry {
	parts := strings.Split(strings.TrimPrefix(module, "::"), "::")
	user, name := f.modules.CrateRequirement(from, parts[0])
	if via != nil {
		user, name = via.modules.CrateRequirement("Cargo.toml", parts[0])
	}
	if name == "" {
		return nil
	}
	version, home := f.lockedVersion(from, user, name)
	for _, p := range []*Package{
		f.vendoredCrate(path.Join(home, "vendor", name+"-"+version)), f.vendoredCrate(path.Join(home, "vendor", name)), f.cachedCrate(name, version),
	} {
		if p != nil && p.Version == version {
			return []entry{{p, p.modules.CrateModule(parts[1:])}}
		}
	}
	return nil
}

func (f *Finder) vendoredCrate(folder string) *Package {
	if !f.isInRoot(path.Join(folder, ".cargo-checksum.json")) {
		return nil
	}
	crate := modules.FromTOML[struct{ Package lockedCrate }](f.record(path.Join(folder, "Cargo.toml"))).Package
	return f.inside(crate.Name, crate.Version, folder, ".")
}

func (f *Finder) cachedCrate(name, version string) *Package {
	if f.confined {
		return nil
	}
	sources := filepath.Join(userFolder("CARGO_HOME", ".cargo"), "registry", "src")
	for _, registry := range namesIn(sources) {
		if slices.Contains(namesIn(filepath.Join(sources, registry)), name+"-"+version) {
			return f.outside(name, version, filepath.Join(sources, registry), name+"-"+version, ".")
		}
	}
	return nil
}

func (f *Finder) openCrate(shown string) *Package {
	for folder := range modules.Upward(path.Dir(shown)) {
		if p := f.vendoredCrate(folder); p != nil {
			return p
		}
	}
	name, version, _, _ := cutVersioned(shown)
	return f.cachedCrate(name, version)
}
