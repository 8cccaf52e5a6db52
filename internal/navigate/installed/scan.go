package installed

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"sindexer/internal/files/role"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// maxScanBytes bounds how much of one package is parsed in search of a name.
const maxScanBytes = 32 << 20

// ScanImports adds the definitions of the name in the packages that a file of the repository imports. It is for a name
// that the file does not spell, such as the class of a value that a library makes.
func (s *Search) ScanImports(file string, text []byte) {
	f, locate := s.parser.Parse(file, text).Facts, ecosystems()[lang.OfPath(file).Modules.Scheme].locate
	if f == nil || locate == nil {
		return
	}
	s.from, s.unnamed = file, true
	for _, i := range f.Imports {
		if t := s.modules.Resolve(file, i); t.Unsure || t.Files == nil && t.Folder == "" {
			for _, e := range locate(s.Finder, file, nil, i.Path) {
				s.scan(e, true)
			}
		}
	}
}

// scan finds the definitions of the name anywhere in a package, for when its exports are made by code that runs. It
// prefers those whose owner is the qualifier, then functions and types, then those in the module's own files,
// and then those in a file that is named for them.
func (s *Search) scan(e entry, withDeclarations bool) {
	if s.scanned[e.Package] || len(e.files) == 0 {
		return
	}
	s.scanned[e.Package] = true
	type candidate struct {
		location
		index  int32
		rank   int
		isSure bool
	}
	var all []candidate
	family, left := lang.OfPath(s.from).Family, maxScanBytes
	for _, file := range e.Package.files {
		if language := lang.OfPath(file); language.Family != family || !language.HasGrammar() || !withDeclarations && modules.IsDeclarations(file) {
			continue
		} else if left < 0 || s.ctx.Err() != nil {
			s.Unread++
			continue
		}
		text := read(e.dir, file)
		if !bytes.Contains(text, []byte(s.name)) || s.unnamed && !bytes.Contains(text, []byte(s.owner)) || role.Of(file, text, false)&role.Test != 0 {
			continue
		}
		left, e.texts[file] = left-len(text), text
		f := s.factsOf(location{e.Package, file})
		for i := range f.DefinitionsOf(facts.Named(s.name)) {
			d, rank := &f.Definitions[i], 0
			if d.Local || d.Kind == symbol.Extension || d.Kind.IsType() && d.Parent != facts.TopLevel && f.Definitions[d.Parent].Kind == symbol.Extension {
				continue
			}
			if !withDeclarations && !slices.ContainsFunc(s.Found, func(declared Found) bool { return declared.owner == ownerOf(f, d) }) {
				continue
			}
			isOwned := s.owner != "" && ownerOf(f, d) == facts.Named(s.owner)
			if s.unnamed && !isOwned && (s.owner != "" || d.Parent != facts.TopLevel) {
				continue
			}
			for _, merit := range []bool{isOwned, !d.Kind.IsData(), slices.Contains(e.files, file), strings.EqualFold(path.Base(modules.Stem(file)), cmp.Or(s.owner, s.name))} {
				if rank <<= 1; merit {
					rank++
				}
			}
			all = append(all, candidate{location{e.Package, file}, i, rank, isOwned || s.unnamed || s.owner == "" && slices.Contains(e.files, file)})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(b.rank-a.rank, modules.SharedFolders(b.file, e.files[0])-modules.SharedFolders(a.file, e.files[0]))
	})
	for _, c := range all {
		if c.rank == all[0].rank {
			s.add(c.location, c.index, !c.isSure)
		}
	}
}
