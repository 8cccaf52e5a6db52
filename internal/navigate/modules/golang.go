package modules

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// goManifest is a go.mod or a go.work.
type goManifest struct {
	module string
	// required gives each dependency's version, and uses the folders of a workspace.
	required map[string]string
	replaced map[string]Requirement
	uses     []string
}

// Requirement is a version of a package. Without a version, the name is a folder's path.
type Requirement struct{ Name, Version string }

func readGoManifest(text []byte) goManifest {
	m := goManifest{module: modfile.ModulePath(text), required: map[string]string{}, replaced: map[string]Requirement{}}
	var replacements []*modfile.Replace
	if file, err := modfile.Parse("go.mod", text, nil); err == nil {
		for _, required := range file.Require {
			m.required[required.Mod.Path] = required.Mod.Version
		}
		replacements = file.Replace
	} else if work, err := modfile.ParseWork("go.work", text, nil); err == nil {
		for _, use := range work.Use {
			m.uses = append(m.uses, use.Path)
		}
		replacements = work.Replace
	}
	for _, replacement := range replacements {
		m.replaced[replacement.Old.Path] = Requirement{replacement.New.Path, replacement.New.Version}
	}
	return m
}

func (r *Resolver) goManifest(folder, name string) goManifest {
	return load(r, path.Join(folder, name), readGoManifest)
}

// goModule is a module whose source is in the repository.
type goModule struct {
	name, folder string
	// isLinked is false if the importer's module would be built with a published copy.
	isLinked bool
}

// goModules returns the repository's modules as one of them sees them, the longest names first.
func (r *Resolver) goModules(own string) []goModule {
	type key struct{ own string }
	return remember(r, key{own}, func() (all []goModule) {
		work, _ := r.nearest(own, "go.work")
		workspace := r.goManifest(work, "go.work")
		for _, use := range workspace.uses {
			all = append(all, goModule{r.goManifest(path.Join(work, use), "go.mod").module, path.Join(work, use), true})
		}
		for _, folder := range [][2]string{{work, "go.work"}, {own, "go.mod"}} {
			for name, by := range r.goManifest(folder[0], folder[1]).replaced {
				if isRelative(by.Name) {
					all = append(all, goModule{name, path.Join(folder[0], by.Name), true})
				}
			}
		}
		all = append(all, goModule{r.goManifest(own, "go.mod").module, own, true})
		for _, file := range r.tree.Named("go.mod") {
			name := r.goManifest(path.Dir(file), "go.mod").module
			all = append(all, goModule{name, path.Dir(file), name == "std"})
		}
		slices.SortStableFunc(all, func(a, b goModule) int { return len(b.name) - len(a.name) })
		return all
	})
}

func (r *Resolver) goPackage(q request) target {
	if isRelative(q.module) {
		return r.goFolder(path.Join(q.folder(), q.module))
	}
	type key struct{ own, module string }
	own, hasManifest := r.nearest(q.folder(), "go.mod")
	return remember(r, key{own, q.module}, func() target {
		if !hasManifest { // The name of the tree's top is not known, so any end of the path may start there.
			for rest, ok := q.module, true; ok; _, rest, ok = strings.Cut(rest, "/") {
				if t := r.goFolder(rest); t.Files != nil {
					return doubted(t)
				}
			}
			return target{}
		}
		isOurs := false
		for _, m := range r.goModules(own) {
			folder := path.Join(m.folder, q.module) // The standard library's packages go without its name.
			if m.name != "" && holds(m.name, q.module) {
				folder, isOurs = path.Join(m.folder, below(m.name, q.module)), isOurs || m.isLinked
			} else if m.name != "std" {
				continue
			}
			if t := r.goFolder(folder); t.Files != nil {
				t.Unsure = !m.isLinked
				return t
			}
		}
		if t := r.goFolder(path.Join(own, "vendor", q.module)); t.Files != nil {
			return t
		}
		return target{Unsure: isOurs}
	})
}

func (r *Resolver) goFolder(folder string) target {
	files := slices.DeleteFunc(slices.Clone(r.filesIn(folder, ".go")), func(file string) bool { return strings.HasSuffix(file, "_test.go") })
	if len(files) == 0 {
		return target{}
	}
	return target{Files: files, Folder: folder}
}
