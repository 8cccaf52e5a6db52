package installed

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"sindexer/internal/navigate/modules"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// Found is a definition in a package.
type Found struct {
	*Package
	// Path is from the root or, for a package outside it, starts with name@version.
	Path string
	Text []byte
	// Index is that of the definition among its file's.
	Index int32
	// ByName says that the package's exports did not lead to it, and that it only has the name.
	ByName bool

	kind symbol.Kind
	// owner is the name of the type that it is a method of.
	owner facts.Name
}

// Search looks for one name, by way of the files of the repository that import it.
type Search struct {
	*Finder
	// Found holds each definition once, and Missing the modules that the name comes from but that are not installed.
	Found   []Found
	Missing []string
	// Unread counts the files of packages that were left out for lack of time or for their size.
	Unread int

	owner, name string
	from        string
	files       map[location]*facts.File
	seen        map[visit]bool
	scanned     map[*Package]bool
	// hits counts the definitions that were reached, even if not for the first time.
	hits int
	// guessing is above zero under an import of all names, which need not have this one.
	guessing int
	// unnamed says that no import has the name, so that only a definition with just its qualifier counts.
	unnamed bool
}

// location is a file of a package or, without one, of the repository.
type location struct {
	*Package
	file string
}

type visit struct {
	location
	names facts.Name
}

// Search starts a search for a name, which may have a qualifier: its type, module or variable.
func (f *Finder) Search(qualifier, name string) *Search {
	return &Search{Finder: f, owner: qualifier, name: name, files: map[location]*facts.File{}, seen: map[visit]bool{}, scanned: map[*Package]bool{}}
}

// Follow adds what the name means in a file of the repository.
func (s *Search) Follow(file string, text []byte) {
	f, here := s.parser.Parse(file, text).Facts, location{file: file}
	if f == nil {
		return
	}
	s.from, s.files[here] = file, f
	name, owner, lines := facts.Named(s.name), facts.Named(s.owner), bytes.Split(text, []byte("\n"))
	before := s.hits
	for _, ref := range f.Refs {
		var names []facts.Name
		switch {
		case ref.Name == name && (s.owner == "" || hasWord(string(lines[min(int(ref.Line), len(lines))-1]), s.owner)):
			names = []facts.Name{name}
		case ref.Name == owner && s.owner != "":
			names = []facts.Name{owner, name}
		default:
			continue
		}
		switch ref.Form {
		case facts.Selected:
			s.value(here, ref.On, names, 0)
		case facts.Bare:
			s.wildcards(here, names, 0)
		default:
		}
	}
	for _, i := range f.Imports {
		switch {
		case s.hits > before:
		case s.owner != "" && hasWord(i.Path, s.owner):
			s.module(here, i, []facts.Name{name}, 0)
		case s.owner == "" && i.Kind != facts.Implied && slices.Contains(wordsOf(i), s.name):
			s.module(here, i, nil, 0)
		}
	}
}

func wordsOf(i facts.Import) []string {
	words := i.Words()
	return words[:]
}

func hasWord(text, word string) bool {
	return slices.Contains(strings.FieldsFunc(text, func(c rune) bool { return c < '0' && c != '$' || strings.ContainsRune(`:;<=>?@[\]{|}`, c) }), word)
}

// maxSteps bounds a chain of exports and aliases.
const maxSteps = 24

// value follows an expression, and then some members of it.
func (s *Search) value(at location, id facts.ExprID, names []facts.Name, steps int) {
	f := s.files[at]
	if steps++; steps > maxSteps || len(names) > maxSteps || s.ctx.Err() != nil {
		return
	}
	switch e := f.Expr(id); e.Op {
	case facts.Module:
		s.module(at, f.Imports[e.N], names, steps)
	case facts.Member:
		s.value(at, e.A, slices.Concat([]facts.Name{e.Name}, names), steps)
	case facts.Free:
		before := s.hits
		if s.export(at, slices.Concat([]facts.Name{e.Name}, names), steps); s.hits == before {
			s.value(at, e.B, names, steps)
		}
	case facts.Enclosing:
		s.export(at, names, steps)
	case facts.Defined:
		s.definition(at, e.N, names, steps)
	case facts.Either, facts.List:
		s.value(at, e.A, names, steps)
		s.value(at, e.B, names, steps)
	case facts.Object:
		s.value(at, e.A, names, steps)
	case facts.Field:
		if len(names) > 0 && names[0] == e.Name {
			s.value(at, e.A, names[1:], steps)
		}
	case facts.Call, facts.Instance, facts.TypeOf, facts.Await, facts.Function, facts.Part:
		if len(names) > 0 { // What a class makes has the members of that class.
			s.value(at, e.A, names, steps)
		}
	default:
	}
}

// module follows an import, into another package if need be.
func (s *Search) module(at location, i facts.Import, names []facts.Name, steps int) {
	resolver := s.modules
	if at.Package != nil {
		resolver = at.modules
	}
	t := resolver.Resolve(at.file, i)
	if isOurs := t.Files != nil || t.Folder != ""; at.Package == nil && isOurs != t.Unsure {
		return // The repository's own file is followed in its turn, if it has the name.
	}
	entries := []entry{{at.Package, t.Files}}
	// Code and the declarations of its types each have their own chain of exports.
	if alike := slices.DeleteFunc(slices.Clone(t.Files), func(file string) bool { return modules.IsDeclarations(file) != modules.IsDeclarations(at.file) }); len(alike) > 0 {
		entries[0].files = alike
	}
	if locate := ecosystems()[lang.OfPath(s.from).Modules.Scheme].locate; locate != nil && (at.Package == nil || t.Files == nil || t.Unsure) {
		module := i.Path
		if entries = locate(s.Finder, s.from, at.Package, module); entries == nil && i.Item != "" {
			// The path may be of a namespace, which no one package has.
			if entries = locate(s.Finder, s.from, at.Package, module+lang.OfPath(s.from).Separator+i.Item); entries != nil && len(names) > 0 {
				names = names[1:]
			}
		}
	}
	isNamed := at.Package == nil && s.guessing == 0
	if entries == nil && isNamed && i.Kind != facts.Implied && !slices.Contains(s.Missing, i.Path) {
		s.Missing = append(s.Missing, i.Path)
	}
	before := s.hits
	for _, e := range entries {
		for _, file := range e.files {
			s.export(location{e.Package, file}, names, steps)
		}
	}
	for _, e := range entries {
		if isNamed && (s.hits == before || s.lacksCode(e.Package)) {
			s.scan(e, s.hits == before)
		}
	}
}

// lacksCode reports whether a function or class has been found only among the declarations of types.
func (s *Search) lacksCode(p *Package) bool {
	return slices.ContainsFunc(s.Found, func(f Found) bool { return f.kind.IsCallable() || f.kind == symbol.Class }) &&
		!slices.ContainsFunc(s.Found, func(f Found) bool { return f.Package == p && !modules.IsDeclarations(f.Path) })
}

func (s *Search) factsOf(at location) *facts.File {
	f, ok := s.files[at]
	if !ok {
		if f = s.parser.Parse(at.file, at.Read(at.file)).Facts; f == nil {
			f = new(facts.File)
		}
		s.files[at] = f
	}
	return f
}

// export follows a name at the top of a file, and then some members of it. Without a name it follows the file's default.
func (s *Search) export(at location, names []facts.Name, steps int) {
	if len(names) == 0 {
		names = []facts.Name{facts.Default}
	}
	for _, word := range []string{"crate", "super"} { // A path may start from a module around this one.
		if names[0] == facts.Named(word) && len(names) > 1 {
			s.module(at, facts.Import{Path: word, Kind: facts.Implied}, names[1:], steps+1)
			return
		}
	}
	key := visit{location: at}
	for _, name := range names {
		key.names = key.names.Join(name)
	}
	if hit, ok := s.seen[key]; ok {
		if hit {
			s.hits++
		}
		return
	}
	before := s.hits
	s.seen[key] = false
	defer func() { s.seen[key] = s.hits > before }()
	f := s.factsOf(at)
	for b := range f.BindingsOf(facts.TopLevel, names[0]) {
		s.value(at, b.Value, names[1:], steps)
	}
	for i := range f.DefinitionsOf(names[0]) {
		if d := &f.Definitions[i]; d.Parent == facts.TopLevel && d.Owner == 0 && d.Kind != symbol.Extension {
			s.definition(at, i, names[1:], steps)
		}
	}
	if at.Package != nil && len(names) > 1 && at.words[names[0]] != "" && s.hits == before {
		for _, file := range at.modules.Submodule(at.file, at.words[names[0]]) {
			s.export(location{at.Package, file}, names[1:], steps+1)
		}
	}
	if s.hits == before {
		s.wildcards(at, names, steps)
	}
	if s.hits == before && at.Package != nil && len(names) > 1 && names[0] == facts.Default { // A CommonJS module is its own default.
		s.export(at, names[1:], steps+1)
	}
}

func (s *Search) wildcards(at location, names []facts.Name, steps int) {
	s.guessing++
	defer func() { s.guessing-- }()
	for b := range s.files[at].BindingsOf(facts.TopLevel, 0) {
		s.value(at, b.Value, names, steps+1)
	}
}

// definition takes a definition or, if there are names left, follows its members and then its type or bases.
func (s *Search) definition(at location, index int32, names []facts.Name, steps int) {
	f := s.files[at]
	before, d := s.hits, &f.Definitions[index]
	if len(names) == 0 {
		if d.Kind.IsData() && (f.Expr(d.Type).Op == facts.Module || f.LastName(d.Type) == d.Name) { // It may only pass a function or class on.
			s.value(at, d.Type, nil, steps)
		}
		if s.hits == before {
			s.add(at, index, false)
		}
		return
	}
	for i := range f.DefinitionsOf(names[0]) {
		if member := &f.Definitions[i]; member.Parent == index || ownerOf(f, member) == d.Name {
			s.definition(at, i, names[1:], steps)
		}
	}
	if s.hits == before {
		s.value(at, d.Type, names, steps)
	}
}

// ownerOf returns the name of what a definition belongs to, or zero.
func ownerOf(f *facts.File, d *facts.Definition) facts.Name {
	if d.Owner != 0 {
		return f.OwnerName(d)
	} else if d.Parent != facts.TopLevel {
		return f.Definitions[d.Parent].Name
	}
	return 0
}

func (s *Search) add(at location, index int32, byName bool) {
	if at.Package == nil {
		return
	}
	s.hits++
	d := &s.files[at].Definitions[index]
	found := Found{Package: at.Package, Path: path.Join(at.shown, at.file), Text: at.Read(at.file), Index: index, ByName: byName, kind: d.Kind}
	if d.Kind == symbol.Method {
		found.owner = ownerOf(s.files[at], d)
	}
	if i := slices.IndexFunc(s.Found, func(f Found) bool { return f.Path == found.Path && f.Index == index }); i < 0 {
		s.Found = append(s.Found, found)
	} else if !byName {
		s.Found[i].ByName = false
	}
}
