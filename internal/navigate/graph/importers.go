package graph

import (
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph/imports"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// Imports returns the files that a file imports, in the order of its imports, and the modules that are not in the
// repository. Of a package it keeps the files that define a name which the importer holds.
func (g *Graph) Imports(f *File) (found Found) {
	held := map[uint32]bool{}
	for word := range eachWord(f.Text, f.whole()) {
		held[segment.NameHash(word.Of(f.Text))] = true
	}
	for _, i := range g.importsOf(f) {
		files := slices.DeleteFunc(slices.Clone(g.filesOf(f, i)), func(file string) bool { return !strings.HasPrefix(file, g.prefix) })
		if len(files) == 0 {
			found.addUnresolved(i.Module)
		}
		if f.Dialect.Has(lang.FolderPackages) {
			if used := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !g.definesAny(file, held) }); len(used) > 0 {
				files = used
			}
		}
		for _, file := range files {
			found.Links = append(found.Links, Link{Site: Site{f, i.Name}, File: file, Match: Sure})
		}
	}
	return found
}

func (g *Graph) definesAny(file string, names map[uint32]bool) bool {
	at, end := g.addresses[file], 0
	for at.Chunk, end = g.Segments[at.Segment].Index.ChunksOf(at.Document); at.Chunk < end; at.Chunk++ {
		for e := range g.entriesAt(at) {
			if names[e.Name] && !isMember(e.Kind) && e.Kind != symbol.Module && e.Kind != symbol.Constructor {
				return true
			}
		}
	}
	return false
}

// Importers returns the imports that mean one of some files, or if there are none, that name a module.
// It may stop once it has the wanted number.
func (g *Graph) Importers(files []bm25.Address, module string, wanted int) (found Found) {
	targets, near := map[string]bool{}, ""
	for _, at := range files {
		near = g.File(at).Path
		targets[near] = true
	}
	means := func(f *File, i *Import) bool {
		if len(files) == 0 {
			rest, ok := strings.CutPrefix(i.Module, module)
			return ok && (rest == "" || strings.ContainsAny(rest[:1], `./:\`))
		}
		return slices.ContainsFunc(g.filesOf(f, i), func(file string) bool { return targets[file] })
	}
	candidates := g.mayImport(files, module)
	g.sortNear(candidates, near)
	found.Unread = g.inBatches(slices.Compact(candidates), nil, func(batch []*File) bool {
		for _, f := range batch {
			for _, i := range g.importsOf(f) {
				if means(f, i) {
					found.Links = append(found.Links, Link{Site: Site{f, i.Name}, Match: Sure})
				}
			}
		}
		return len(found.Links) >= wanted
	})
	return found
}

// mayImport returns the files that hold a word by which one of some files could be imported.
func (g *Graph) mayImport(files []bm25.Address, module string) (candidates []bm25.Address) {
	names, below := []string{}, []string{}
	if len(files) == 0 {
		names = append(names, module)
	}
	for _, at := range files {
		file := imports.File{Path: g.File(at).Path, Dialect: lang.Named(g.File(at).Language)}
		if file.Dialect.Name != "go" {
			names = append(names, path.Base(imports.Stem(file.Path)))
		}
		if imports.IsIndex(file) || file.Dialect.Has(lang.FolderPackages) {
			names = append(append(names, path.Base(path.Dir(file.Path))), g.resolver.PackageNames(file)...)
		}
		if imports.IsIndex(file) { // as by "..", which names nothing
			below = append(below, strings.TrimSuffix(file.Path, path.Base(file.Path)))
		}
		if f := g.Open(at); f != nil && (file.Dialect.Has(lang.RootNamespace|lang.FolderPackages) || !file.Dialect.HasGrammar()) && file.Dialect.Name != "go" {
			if namespace := g.namespaceOf(at); namespace != "" {
				names = append(names, namespace)
			}
			for i, d := range f.Definitions {
				if d.Parent == symbol.NoParent && (d.Kind == symbol.Module || file.Dialect.HasGrammar()) {
					names = append(names, ParseName(f.Name(int32(i))).Base)
				}
			}
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name != "." {
			candidates = append(candidates, g.holders(name, nil)...)
		}
	}
	for at, file := range g.Files {
		if len(below) == 0 {
			break
		}
		if g.inside(file) && slices.ContainsFunc(below, func(folder string) bool { return strings.HasPrefix(file.Path, folder) }) {
			candidates = append(candidates, at)
		}
	}
	return candidates
}
