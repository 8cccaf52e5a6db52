package modules

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sindexer/internal/lazy"
	"sindexer/internal/parse/facts"
)

// rust resolves the declaration of a module, or a path as far as its parts are modules with files of their own.
func (r *Resolver) rust(q request) target {
	if q.kind == facts.Submodule && strings.HasSuffix(q.module, ".rs") {
		return found(r.first(path.Join(q.folder(), q.module), ""))
	} else if q.kind == facts.Submodule {
		return found(r.childModule(q.from, strings.ReplaceAll(q.module, "::", "/")))
	}
	file, isUnsure := q.from, false
	for i, part := range strings.Split(strings.TrimPrefix(q.module, "::"), "::") {
		switch child := r.childModule(file, part); {
		case part == "self":
		case part == "crate" || part == "$crate":
			file = r.crateRoot(file)
		case part == "super":
			file = r.parentModule(file)
		case child != "" && (i > 0 || q.kind != facts.Implied):
			file = child
		case i > 0:
			return target{Files: []string{file}, Unsure: isUnsure}
		default:
			if file, isUnsure = r.crateNamed(q.folder(), part); file == "" {
				return target{}
			}
		}
		if file == "" {
			return found()
		}
	}
	return target{Files: []string{file}, Unsure: isUnsure}
}

// moduleFolder is where the modules lie that a file declares.
func (r *Resolver) moduleFolder(file string) string {
	if path.Base(file) == "mod.rs" || slices.Contains(r.crateRootsIn(path.Dir(file)), file) {
		return path.Dir(file)
	}
	return Stem(file)
}

func (r *Resolver) childModule(file, name string) string {
	type key struct{ file, name string }
	return remember(r, key{file, name}, func() string {
		if child := r.first(path.Join(r.moduleFolder(file), strings.TrimPrefix(name, "r#")), ".rs", "/mod.rs"); child != file {
			return child
		}
		return ""
	})
}

// crateRootsIn returns the files of a folder at which crates start.
func (r *Resolver) crateRootsIn(folder string) []string {
	type key struct{ folder string }
	return remember(r, key{folder}, func() []string {
		roots := []string{r.first(folder, "/lib.rs"), r.first(folder, "/main.rs")}
		if home, ok := r.nearest(folder, "Cargo.toml"); ok {
			manifest := r.settings(path.Join(home, "Cargo.toml"))
			for _, t := range slices.Concat([]any{manifest["lib"]}, listAt(manifest, "bin"), listAt(manifest, "test"), listAt(manifest, "example"), listAt(manifest, "bench")) {
				roots = append(roots, r.first(path.Join(home, textAt(t, "path")), ""))
			}
			if roots = append(roots, r.first(home, "/build.rs")); isSearched(manifest, below(home, folder)) {
				roots = append(roots, r.filesIn(folder, ".rs")...)
			}
		}
		return slices.DeleteFunc(roots, func(root string) bool { return root == "" || path.Dir(root) != folder })
	})
}

// isSearched reports whether Cargo takes each file in a package's folder for the root of a crate.
func isSearched(manifest map[string]any, folder string) bool {
	setting := map[string]string{"src/bin": "autobins", "tests": "autotests", "examples": "autoexamples", "benches": "autobenches"}[folder]
	return setting != "" && dig(manifest, "package", setting) != false
}

var moduleDeclaration = lazy.Regexp(`\bmod\s+(?:r#)?(\w+)`)

type declaredModules map[string]bool

func readDeclaredModules(text []byte) declaredModules {
	names := declaredModules{}
	for _, match := range moduleDeclaration().FindAllSubmatch(text, -1) {
		names[string(match[1])] = true
	}
	return names
}

// parentModule returns the file that declares a module, or "" for the root of a crate.
func (r *Resolver) parentModule(file string) string {
	type key struct{ file string }
	return remember(r, key{file}, func() string {
		if slices.Contains(r.crateRootsIn(path.Dir(file)), file) {
			return ""
		}
		// A folder without a file is a module that is written out in its parent.
		for module := r.moduleFolder(file); module != path.Dir(module); module = path.Dir(module) {
			roots := r.crateRootsIn(path.Dir(module))
			for _, root := range roots {
				if len(roots) == 1 || load(r, root, readDeclaredModules)[path.Base(module)] {
					return root
				}
			}
			if parent := r.first(path.Dir(module), "/mod.rs", ".rs"); parent != "" {
				return parent
			} else if len(roots) > 0 {
				return roots[0]
			}
		}
		return ""
	})
}

func (r *Resolver) crateRoot(file string) string {
	for parent := r.parentModule(file); parent != ""; parent = r.parentModule(file) {
		file = parent
	}
	if slices.Contains(r.crateRootsIn(path.Dir(file)), file) {
		return file
	}
	return ""
}

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// library returns the name and the root of the library of the package in a folder.
func (r *Resolver) library(home string) (name, root string) {
	manifest := r.settings(path.Join(home, "Cargo.toml"))
	name = cmp.Or(textAt(manifest, "lib", "name"), textAt(manifest, "package", "name"))
	return crateName(name), r.first(path.Join(home, cmp.Or(textAt(manifest, "lib", "path"), "src/lib.rs")), "")
}

// crateDependency is a package that another depends on. Its folder is empty if it comes from elsewhere.
type crateDependency struct {
	name, folder string
	isForTests   bool
}

// crateDependencies returns those of the package in a folder, by the names that its code uses.
func (r *Resolver) crateDependencies(home string) map[string]crateDependency {
	type key struct{ home string }
	return remember(r, key{home}, func() map[string]crateDependency {
		manifest, top := r.settings(path.Join(home, "Cargo.toml")), home
		for above := range Upward(home) {
			if r.settings(path.Join(above, "Cargo.toml"))["workspace"] != nil {
				top = above
				break
			}
		}
		workspace, all := r.settings(path.Join(top, "Cargo.toml")), map[string]crateDependency{}
		for _, section := range append(slices.Collect(maps.Values(tableAt(manifest, "target"))), manifest) {
			for _, kind := range []string{"build-dependencies", "dev-dependencies", "dependencies"} {
				for name, written := range tableAt(section, kind) {
					base := home
					if dig(written, "workspace") == true {
						base, written = top, dig(workspace, "workspace", "dependencies", name)
					}
					d := crateDependency{name: cmp.Or(textAt(written, "package"), name), isForTests: kind == "dev-dependencies"}
					if folder := textAt(written, "path"); folder != "" {
						d.folder = path.Join(base, folder)
					} else if folder := textAt(workspace, "patch", "crates-io", d.name, "path"); folder != "" {
						d.folder = path.Join(top, folder)
					}
					if library, _ := r.library(d.folder); d.folder != "" && d.name == name {
						name = cmp.Or(library, name)
					}
					all[crateName(name)] = d
				}
			}
		}
		return all
	})
}

// crateNamed returns the root of the repository's library that a name means in a folder, or "".
func (r *Resolver) crateNamed(folder, name string) (root string, isUnsure bool) {
	home, ok := r.nearest(folder, "Cargo.toml")
	if !ok {
		return "", false
	}
	if own, root := r.library(home); own == name {
		return root, false
	}
	d, isDeclared := r.crateDependencies(home)[name]
	if d.folder != "" {
		_, root = r.library(d.folder)
		return root, false
	}
	if isDeclared { // It may be a published copy of one of the repository's packages.
		for _, file := range r.tree.Named("Cargo.toml") {
			if textAt(r.settings(file), "package", "name") == d.name {
				_, root = r.library(path.Dir(file))
				return root, true
			}
		}
	}
	return "", false
}

// MayUse is false if Cargo's manifests show that no chain of dependencies leads from one file to another.
func (r *Resolver) MayUse(from, other string) bool {
	home, ok := r.nearest(path.Dir(from), "Cargo.toml")
	theirs, known := r.nearest(path.Dir(other), "Cargo.toml")
	return !ok || !known || r.cratesUsedBy(home)[theirs]
}

// cratesUsedBy returns the folders of a package and of those that it depends on, at any distance.
func (r *Resolver) cratesUsedBy(home string) map[string]bool {
	type key struct{ home string }
	return remember(r, key{home}, func() map[string]bool {
		used := map[string]bool{home: true}
		for queue := []string{home}; len(queue) > 0; queue = queue[1:] {
			for name, d := range r.crateDependencies(queue[0]) {
				if d.isForTests && queue[0] != home {
					continue
				}
				root, _ := r.crateNamed(queue[0], name)
				if folder, ok := r.nearest(path.Dir(root), "Cargo.toml"); root != "" && ok && !used[folder] {
					used[folder], queue = true, append(queue, folder)
				}
			}
		}
		return used
	})
}
