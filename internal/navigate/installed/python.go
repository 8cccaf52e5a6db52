package installed

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/internal/files/environ"
	"sindexer/internal/navigate/modules"
)

// site is a folder of installed distributions: a path in the root or, if store is set, in that folder of the user's.
type site struct{ store, folder string }

// sitesOf returns the folders for packages in an environment.
func sitesOf(top, environment string) (folders []string) {
	for _, version := range namesIn(filepath.Join(top, environment, "lib")) {
		if strings.HasPrefix(version, "py") {
			folders = append(folders, path.Join(environment, "lib", version, "site-packages"))
		}
	}
	return append(folders, path.Join(environment, "Lib", "site-packages"))
}

// isEnvironment reports whether a folder of the root is a virtual environment or one of Conda's.
func (f *Finder) isEnvironment(folder string) bool {
	return f.isInRoot(path.Join(folder, "pyvenv.cfg")) || f.isInRoot(path.Join(folder, "conda-meta"))
}

// activeSites returns those of the environment that the user has activated.
func (f *Finder) activeSites() (sites []site) {
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		if store := environ.Get(variable); store != "" && !f.confined {
			for _, folder := range sitesOf(store, ".") {
				sites = append(sites, site{store, folder})
			}
		}
	}
	return sites
}

// locatePython looks in the environments that lie in a folder around the importer, and then in the active one.
func (f *Finder) locatePython(from string, _ *Package, module string) []entry {
	var sites []site
	for folder := range modules.Upward(path.Dir(from)) {
		for _, name := range namesIn(filepath.Join(f.root, folder)) {
			if environment := path.Join(folder, name); !strings.HasSuffix(name, path.Ext(from)) && f.isEnvironment(environment) {
				for _, folder := range sitesOf(f.root, environment) {
					sites = append(sites, site{folder: folder})
				}
			}
		}
	}
	name := strings.ReplaceAll(module, ".", "/")
	for _, s := range append(sites, f.activeSites()...) {
		if p := f.distribution(s, name); p != nil {
			return []entry{{p, p.modules.PythonModule(name).Files}}
		}
	}
	return nil
}

func (f *Finder) openPython(shown string) *Package {
	if folder, file, ok := strings.Cut(shown, "/site-packages/"); ok {
		if lib := path.Dir(folder); f.isEnvironment(lib) || f.isEnvironment(path.Dir(lib)) {
			return f.distribution(site{folder: folder + "/site-packages"}, modules.Stem(file))
		}
	} else if _, _, file, ok := cutVersioned(shown); ok {
		for _, s := range f.activeSites() {
			if p := f.distribution(s, modules.Stem(file)); p != nil {
				return p
			}
		}
	}
	return nil
}

// distribution returns the package that holds a module, given as a path, if an installer has recorded it in a site.
func (f *Finder) distribution(s site, module string) *Package {
	top := s.store
	if top == "" {
		top = f.root
	}
	if !isPlain(module) || s.store == "" && !f.isInRoot(s.folder) {
		return nil
	}
	folder := filepath.Join(top, s.folder)
	own, listed := outermostModule(folder, module)
	if own == "" {
		return nil
	}
	// A distribution is mostly named as its package is, which spares reading the records of others.
	records := slices.DeleteFunc(namesIn(folder), func(name string) bool { return !strings.HasSuffix(name, ".dist-info") })
	if at := slices.IndexFunc(records, func(name string) bool {
		return strings.HasPrefix(strings.ToLower(name), strings.ToLower(modules.Stem(own))+"-")
	}); at > 0 {
		records[0], records[at] = records[at], records[0]
	}
	for _, record := range records {
		if !bytes.Contains(append([]byte("\n"), read(folder, record+"/RECORD")...), []byte("\n"+listed+",")) {
			continue
		}
		name, version, _ := strings.Cut(strings.TrimSuffix(record, ".dist-info"), "-")
		if s.store == "" {
			return f.inside(name, version, s.folder, own)
		}
		return f.outside(name, version, s.store, s.folder, own)
	}
	return nil
}

// outermostModule returns the folder or file that a module lies in, past the namespaces that distributions share, and
// the file that stands for it.
func outermostModule(site, module string) (own, file string) {
	for part := range strings.SplitSeq(module, "/") {
		own = path.Join(own, part)
		for _, suffix := range []string{"/__init__.py", "/__init__.pyi", ".py", ".pyi"} {
			if _, err := os.Lstat(filepath.Join(site, own+suffix)); err != nil {
				continue
			} else if suffix[0] == '/' {
				return own, own + suffix
			}
			return own + suffix, own + suffix
		}
	}
	return "", ""
}
