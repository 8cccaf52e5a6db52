// Package installed finds definitions in the dependencies that are installed for a repository.
//
// A repository's files choose only a package's name and version. The places that are searched are fixed: folders of
// installed packages inside the root, and the caches and environment that the user's own variables name. No link,
// .pth file or setting of the repository leads anywhere else. Nothing that is read here enters an index.
package installed

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sindexer/internal/files/environ"
	"sindexer/internal/files/paths"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
)

// Finder looks at the dependencies of one root, for one call.
type Finder struct {
	ctx  context.Context
	root string
	// confined keeps the finder inside the root.
	confined bool
	modules  *modules.Resolver
	packages map[string]*Package
	parser   *parse.Parser
}

// New returns the finder of a root, an absolute path with its links resolved.
func New(ctx context.Context, root string, confined bool, resolver *modules.Resolver) *Finder {
	return &Finder{ctx, root, confined, resolver, map[string]*Package{}, parse.NewParser(parse.Options{Facts: parse.AllFacts})}
}

// entry is a module in a package.
type entry struct {
	*Package
	files []string
}

// An ecosystem is how one package manager lays out what it installs.
type ecosystem struct {
	// locate finds the module that is imported by a file of the repository or, if via is set, by a package that it uses.
	locate func(f *Finder, from string, via *Package, module string) []entry
	// open finds the package that holds a path as replies show it.
	open func(f *Finder, shown string) *Package
}

func ecosystems() map[lang.Scheme]ecosystem {
	return map[lang.Scheme]ecosystem{
		lang.Node:       {(*Finder).locateNode, (*Finder).openNode},
		lang.PythonPath: {(*Finder).locatePython, (*Finder).openPython},
		lang.GoModules:  {(*Finder).locateGo, (*Finder).openGo},
		lang.Cargo:      {(*Finder).locateCrate, (*Finder).openCrate},
		lang.Composer:   {(*Finder).locateComposer, (*Finder).openComposer},
	}
}

// Supports reports whether the dependencies of a language can be found.
func Supports(language *lang.Language) bool {
	return ecosystems()[language.Modules.Scheme].locate != nil
}

// Open returns the package and the text of a file of code whose path is as a [Found] gives it, or nil.
func (f *Finder) Open(shown string) (*Package, []byte) {
	e, ok := ecosystems()[lang.OfPath(shown).Modules.Scheme]
	if !ok || !isPlain(shown) {
		return nil, nil
	}
	p := e.open(f, shown)
	if p == nil {
		return nil, nil
	}
	file, ok := strings.CutPrefix(shown, p.shown+"/")
	if text := p.Read(file); ok && text != nil {
		return p, text
	}
	return nil, nil
}

// isPlain reports whether a name from a repository or a caller stays below any folder that it is joined to.
func isPlain(name string) bool {
	return fs.ValidPath(name) && filepath.IsLocal(name) && !strings.Contains(name, `\`)
}

// inRoot returns a path of the root with its links resolved, unless it is not there or they lead out of the root.
func (f *Finder) inRoot(name string) (string, bool) {
	if !isPlain(name) {
		return "", false
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(f.root, name))
	if err != nil {
		return "", false
	}
	return paths.Below(f.root, resolved)
}

// isInRoot reports whether a path is there and passes through no link.
func (f *Finder) isInRoot(name string) bool {
	resolved, ok := f.inRoot(name)
	return ok && resolved == name
}

// maxFileBytes is the size of the largest file that is read.
const maxFileBytes = 16 << 20

// read returns the text of a file below a folder, without its secrets, or nil.
func read(folder, file string) []byte {
	reader := source.Reader{Root: folder, MaxFileSize: maxFileBytes}
	text, err := reader.Read(file)
	if err != nil || text.Skip != "" {
		return nil
	}
	return text.Bytes
}

// record returns the text of a package manager's file in the root, or nil.
func (f *Finder) record(file string) []byte {
	if !f.isInRoot(file) {
		return nil
	}
	return read(f.root, file)
}

// namesIn lists a folder.
func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, e := range entries {
		if e.Type()&fs.ModeSymlink == 0 {
			names = append(names, e.Name())
		}
	}
	return names
}

// inside returns the package in a folder of the root.
func (f *Finder) inside(name, version, folder, part string) *Package {
	if !f.isInRoot(folder) {
		return nil
	}
	return f.list(&Package{Name: name, Version: version, shown: folder}, f.root, folder, part)
}

// outside returns the package in a folder of a cache or an environment of the user's.
func (f *Finder) outside(name, version, store, folder, part string) *Package {
	if f.confined || !filepath.IsAbs(store) || !isPlain(folder) {
		return nil
	}
	store = paths.Resolve(store)
	if resolved, err := filepath.EvalSymlinks(filepath.Join(store, folder)); err != nil || resolved != filepath.Join(store, folder) {
		return nil
	}
	return f.list(&Package{Name: name, Version: version, shown: name + "@" + version, IsOutside: true}, store, folder, part)
}

// maxFiles bounds the listing of a package.
const maxFiles = 100_000

// list finds the files of a package that lie in a part of its folder. It passes over links and other packages.
func (f *Finder) list(p *Package, top, folder, part string) *Package {
	p.dir, p.texts = filepath.Join(top, folder), map[string][]byte{}
	key := filepath.Join(p.dir, part)
	if known, ok := f.packages[key]; ok {
		return known
	}
	isForbidden := walk.Forbidden(top)
	if info, err := os.Lstat(key); err == nil && info.Mode()&fs.ModeSymlink == 0 && paths.Resolve(key) == key && isPlain(part) {
		_ = fs.WalkDir(os.DirFS(p.dir), part, func(file string, e fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case len(p.files) >= maxFiles || f.ctx.Err() != nil:
				return fs.SkipAll
			case e.IsDir() && file != part && (e.Name() == nodeModules || e.Name()[0] == '.'):
				return fs.SkipDir
			case e.Type().IsRegular() && !isForbidden(path.Join(folder, file)):
				p.files = append(p.files, file)
			}
			return nil
		})
	}
	if p = p.finish(); p == nil || f.ctx.Err() == nil {
		f.packages[key] = p
	}
	return p
}

// cutVersioned splits a path of the form name@version/file.
func cutVersioned(shown string) (name, version, file string, ok bool) {
	name, rest, _ := strings.Cut(shown, "@")
	version, file, ok = strings.Cut(rest, "/")
	return name, version, file, ok
}

// userFolder returns the folder that a variable names, or else one in the user's home.
func userFolder(variable string, inHome string) string {
	if folder := environ.Get(variable); folder != "" {
		return folder
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, inHome)
}
