package resolve

import (
	"context"
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// Def is a definition: an index into the Definitions of a file's facts.
type Def struct {
	File  FileID
	Index int32
}

// Resolver answers the questions of one call, and remembers what it has worked out. It is for one goroutine.
type Resolver struct {
	ctx     context.Context
	index   Index
	modules Modules

	files        map[FileID]*facts.File
	definitions  map[facts.Name][]Def
	extensions   map[facts.Name][]Def
	members      map[spaceKey][]Def
	crowds       map[spaceKey]*crowd
	scans        map[FileID]int
	namespaces   map[facts.Name]bool
	imports      map[importKey]value
	included     map[FileID][]FileID
	includeGraph *includeView
	ancestry     map[Def]map[Def]bool
	dialects     map[*lang.Language][]FileID
	memos        map[memoKey]memo

	// depth and steps bound the work on one reference, and cuts counts the times that a cycle or a bound ended it.
	depth, steps, cuts int
}

// New returns a resolver, whose long searches end early once ctx is done.
func New(ctx context.Context, index Index, modules Modules) *Resolver {
	return &Resolver{
		ctx: ctx, index: index, modules: modules,
		files: map[FileID]*facts.File{}, definitions: map[facts.Name][]Def{}, extensions: map[facts.Name][]Def{},
		namespaces: map[facts.Name]bool{}, imports: map[importKey]value{}, included: map[FileID][]FileID{},
		ancestry: map[Def]map[Def]bool{}, crowds: map[spaceKey]*crowd{},
		members: map[spaceKey][]Def{}, scans: map[FileID]int{}, memos: map[memoKey]memo{},
		dialects: map[*lang.Language][]FileID{},
	}
}

func (r *Resolver) facts(file FileID) *facts.File {
	f := r.files[file]
	if f == nil {
		f = r.index.Facts(file)
		r.files[file] = f
	}
	return f
}

func (r *Resolver) library(file FileID) *lang.Library { return r.language(file).Library() }

// language returns the language that a file was read in. An index knows only that of its name.
func (r *Resolver) language(file FileID) *lang.Language {
	named := r.index.Language(file)
	for _, dialect := range named.Library().Dialects {
		marked, known := r.dialects[dialect]
		if !known {
			marked = slices.Sorted(slices.Values(r.index.Files(facts.Defines.Of(dialect.Mark()))))
			r.dialects[dialect] = marked
		}
		if _, found := slices.BinarySearch(marked, file); found {
			for range r.facts(file).BindingsOf(facts.TopLevel, dialect.Mark()) {
				return dialect
			}
		}
	}
	return named
}

// related reports whether code in one file can name what another defines.
func (r *Resolver) related(a, b FileID) bool {
	return r.index.Language(a).Family == r.index.Language(b).Family
}

// Definition returns the facts of a definition.
func (r *Resolver) Definition(d Def) *facts.Definition { return &r.facts(d.File).Definitions[d.Index] }

// Definitions returns every definition of a name. The list is shared.
func (r *Resolver) Definitions(name facts.Name) []Def {
	found, known := r.definitions[name]
	if !known {
		for _, file := range r.index.Files(facts.Defines.Of(name)) {
			found = r.appendDefinitions(found, file, name)
		}
		found = slices.Clip(found)
		r.definitions[name] = found
	}
	return found
}

// DefinitionsIn returns those of a name in a file.
func (r *Resolver) DefinitionsIn(file FileID, name facts.Name) []Def {
	return r.appendDefinitions(nil, file, name)
}

// appendDefinitions appends those of a name in a file. Most files are asked for few names, and reading through them
// costs less than having them sorted.
func (r *Resolver) appendDefinitions(found []Def, file FileID, name facts.Name) []Def {
	const mostScans = 16
	f := r.facts(file)
	if r.scans[file]++; r.scans[file] > mostScans {
		for i := range f.DefinitionsOf(name) {
			found = append(found, Def{file, i})
		}
		return found
	}
	for i := range f.Definitions {
		if f.Definitions[i].Name == name {
			found = append(found, Def{file, int32(i)})
		}
	}
	return found
}

// parent returns the definition around one.
func (r *Resolver) parent(d Def) (Def, bool) {
	d.Index = r.Definition(d).Parent
	return d, d.Index != facts.TopLevel
}

// Caller returns the function around a link's reference, or else the innermost definition.
func (r *Resolver) Caller(l Link) (Def, bool) {
	f := r.facts(l.File)
	if int(l.Ref.From) >= len(f.Definitions) {
		return Def{}, false
	}
	for i := l.Ref.From; i != facts.TopLevel; i = f.Definitions[i].Parent {
		if f.Definitions[i].Kind.IsCallable() {
			return Def{l.File, i}, true
		}
	}
	return Def{l.File, l.Ref.From}, l.Ref.From != facts.TopLevel
}

// holdsMembers reports whether the definitions inside one are members of a type.
func (r *Resolver) holdsMembers(d Def) bool {
	kind := r.Definition(d).Kind
	return kind.IsType() || kind == symbol.Extension || kind == symbol.Module && r.library(d.File).Looks(lang.OpenTypes)
}

// isMember reports whether a definition is reached through a value or a type.
func (r *Resolver) isMember(d Def) bool {
	switch x := r.Definition(d); {
	case x.Kind == symbol.Extension:
		return false
	case x.Owner != 0 || x.Kind == symbol.Method || x.Kind == symbol.Field || x.Kind == symbol.Property:
		return true
	}
	parent, ok := r.parent(d)
	return ok && r.holdsMembers(parent)
}

// A memoKey names a question whose answer is remembered.
type memoKey struct {
	ask
	about    Def
	question question
}

type question uint8

const (
	ofExpr question = iota
	ofFreeName
	ofModuleMember
	ofTypeMember
	ofBases
	ofHeld
	ofShared
)

type memo struct {
	value
	done bool
}

// These bound the work on one reference.
const maxDepth, maxSteps = 150, 20_000

// remember returns the answer to a question, which it works out once. One that depends on itself has no answer there.
func (r *Resolver) remember(key memoKey, work func() value) value {
	m, asked := r.memos[key]
	if m.done {
		return m.value
	} else if r.steps++; asked {
		r.cuts++
		return nil
	} else if r.depth >= maxDepth || r.steps >= maxSteps {
		r.cuts++
		return unknownValue
	}
	r.memos[key] = memo{}
	cuts := r.cuts
	r.depth++
	v := slices.Clip(work())
	r.depth--
	// What was not found while a cycle was open may be found from elsewhere.
	if r.cuts != cuts && r.depth > 0 && !v.isKnown() {
		delete(r.memos, key)
	} else {
		r.memos[key] = memo{v, true}
	}
	return v
}
