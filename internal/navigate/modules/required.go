package modules

import (
	"path"
	"slices"
	"strings"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

// GoRequirement returns the module that holds a package, as a file's go.mod names it and as it is to be had, and the
// folder of that go.mod. The name is empty if none is required.
func (r *Resolver) GoRequirement(from, imported string) (name string, source Requirement, home string) {
	home, _ = r.nearest(path.Dir(from), "go.mod")
	manifest := r.goManifest(home, "go.mod")
	for module, version := range manifest.required {
		if holds(module, imported) && len(module) > len(name) {
			name, source = module, Requirement{module, version}
		}
	}
	work, _ := r.nearest(home, "go.work")
	for _, m := range []goManifest{manifest, r.goManifest(work, "go.work")} {
		if by, ok := m.replaced[name]; ok {
			source = by
		}
	}
	return name, source, home
}

// CrateRequirement returns the package of a file, and the one that the name of a crate means there, or "".
func (r *Resolver) CrateRequirement(from, crate string) (own, required string) {
	home, ok := r.nearest(path.Dir(from), "Cargo.toml")
	if !ok {
		return "", ""
	}
	return textAt(r.settings(path.Join(home, "Cargo.toml")), "package", "name"), r.crateDependencies(home)[crate].name
}

// CrateModule returns the file that a path leads to in the library at the top of the tree.
func (r *Resolver) CrateModule(parts []string) []string {
	_, root := r.library(".")
	if root == "" {
		return nil
	}
	return r.Resolve(root, facts.Import{Path: strings.Join(slices.Concat([]string{"self"}, parts), "::")}).Files
}

// Submodule returns the files of a module in a package, where that needs no declaration to be a member of it.
func (r *Resolver) Submodule(file, name string) []string {
	if language := r.tree.Language(file); language.Modules.Scheme != lang.PythonPath || !language.IsIndexFile(path.Base(Stem(file))) {
		return nil
	}
	return r.PythonModule(path.Join(path.Dir(file), name)).Files
}
