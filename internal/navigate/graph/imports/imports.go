// Package imports resolves what a file imports to the files of its repository, by rules that all languages share.
//
// An import becomes a list of guesses, from the most to the least certain: a path from the importing file, a path
// from the root of a package that a manifest names, and the end of a path anywhere. The first guess that fits wins.
package imports

import (
	"path"
	"slices"
	"strings"

	"sindexer/internal/parse/lang"
)

// File is a file of the repository.
type File struct {
	Path    string
	Dialect *lang.Language
}

// Tree is a repository.
type Tree interface {
	// Named returns files among which are all that have a name in their path.
	Named(name string) []File
	// Read returns a file's text, or nil.
	Read(path string) []byte
}

// Import is an imported module or file, as it is written.
type Import struct {
	Module string
	// Local says that the module is looked for beside the importer first, as with #include "x.h".
	Local bool
}

// Resolver resolves the imports of one state of a tree. It is for one goroutine.
type Resolver struct {
	tree     Tree
	matches  map[guess][]string
	packages map[string][]root
}

// NewResolver returns a resolver of a tree.
func NewResolver(tree Tree) *Resolver {
	return &Resolver{tree, map[guess][]string{}, map[string][]root{}}
}

// guess is where a module may be: a whole path, or the end of one, with or without its extension.
type guess struct {
	path    string
	dialect *lang.Language
	place   place
}

type place uint8

const (
	exactly place = iota
	underSourceRoot
	anywhere
)

// Resolve returns the files that an import means, in order: several for a package, and none for a module
// from outside the repository.
func (r *Resolver) Resolve(from File, i Import) []string {
	for _, g := range r.guesses(from, i) {
		found := slices.DeleteFunc(slices.Clone(r.matching(g)), func(file string) bool { return file == from.Path })
		if len(found) > 1 && !from.Dialect.Has(lang.FolderPackages) {
			found = nearest(from.Path, found)
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func (r *Resolver) matching(g guess) []string {
	found, ok := r.matches[g]
	if ok {
		return found
	}
	var inFolder []string
	for _, file := range r.tree.Named(path.Base(Stem(g.path))) {
		kin := file.Dialect.Family == g.dialect.Family
		switch {
		case g.dialect.Name != "go" && (g.dialect.Separator == "" || kin) && r.fits(g, file.Path),
			g.dialect.Name != "go" && kin && r.fits(g, Stem(file.Path)):
			found = append(found, file.Path)
		case kin && standsForFolder(file) && r.fits(g, path.Dir(file.Path)):
			inFolder = append(inFolder, file.Path)
		}
	}
	if len(found) == 0 {
		found = inFolder
	}
	slices.Sort(found)
	r.matches[g] = found
	return found
}

func standsForFolder(file File) bool {
	return file.Dialect.Has(lang.FolderPackages) && !strings.HasSuffix(file.Path, "_test.go") || IsIndex(file)
}

// IsIndex reports whether a file is what an import of its folder means, as index.js is.
func IsIndex(file File) bool {
	return file.Dialect.IsIndexFile(path.Base(Stem(file.Path)))
}

// Stem returns a path without its extension.
func Stem(file string) string {
	if stem := strings.TrimSuffix(strings.TrimSuffix(file, ".d.ts"), path.Ext(file)); stem != "" {
		return stem
	}
	return file
}

// sourceRoots are the folders that projects put on the search path.
const sourceRoots = " . lib src lua include test tests spec Sources vendor "

func (r *Resolver) fits(g guess, name string) bool {
	if g.place == exactly {
		return name == g.path
	}
	if g.dialect.Has(lang.RootNamespace) { // a folder such as Acme.Billing holds two parts of a namespace
		name = strings.ReplaceAll(name, ".", "/")
	}
	above, ok := strings.CutSuffix(name, g.path)
	if !ok || above != "" && above[len(above)-1] != '/' {
		return false
	}
	if g.dialect.Name == "python" { // what lies in a package is imported by the package's name
		return len(r.matching(guess{path.Join(above, "__init__"), g.dialect, exactly})) == 0
	}
	return g.place == anywhere || strings.Contains(sourceRoots, " "+path.Base(above)+" ")
}

// nearest keeps the files that share most folders with the importer, and of those the shallowest.
func nearest(from string, files []string) []string {
	rank := func(file string) int { return SharedFolders(from, file)<<10 - strings.Count(file, "/") }
	best := rank(slices.MaxFunc(files, func(a, b string) int { return rank(a) - rank(b) }))
	return slices.DeleteFunc(files, func(file string) bool { return rank(file) < best })
}

// SharedFolders counts the leading folders that two paths have in common.
func SharedFolders(a, b string) (shared int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	return shared
}
