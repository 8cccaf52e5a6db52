package graph

import (
	"bytes"
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"sindexer/internal/files/role"
	"sindexer/internal/navigate/graph/imports"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// level says how strongly the text around a reference points to a definition.
type level uint8

const (
	impossible level = iota
	byName           // nothing but the name speaks for it
	visible          // it is imported, global or in the same package
	inherited        // it belongs to an ancestor of the receiver's type
	direct           // it belongs to the receiver's type, the named module, or a scope around the reference
)

// resolution is the definitions that a reference may mean.
type resolution struct {
	best  []Entry
	level level
}

// question is a reference whose definition is sought.
type question struct {
	*Graph
	file *File
	ref  symbol.Reference
	receiver
	// through lists the imports that bind the name, its qualifier, or the receiver's type.
	through []*Import
	// selected is the member that a Go receiver has under the name, if selects says that its type is known.
	selected Symbol
	selects  bool
	// shadowed says that the name is that of a variable or field which is no definition.
	shadowed bool
}

func (g *Graph) ask(f *File, ref symbol.Reference) *question {
	q := &question{Graph: g, file: f, ref: ref, receiver: g.receiverOf(f, ref)}
	q.shadowed = ref.Relation == symbol.Call && q.isShadowed()
	switch isGo := f.Dialect.Name == "go"; {
	case q.form == plain:
		q.through = g.binding(f, q.word)
	case q.form == bare && !isGo:
		q.through = g.binding(f, string(ref.Name.Of(f.Text)))
	case q.form == variable && isGo:
		var s Symbol
		if s, q.selects = g.goType(q.is); q.selects {
			q.selected, q.selects = g.selectMember(s, string(ref.Name.Of(f.Text)))
		}
		q.selects = q.selects || q.is.foreign && !q.is.items
	case q.is.file == f:
		q.through = g.binding(f, cmp.Or(q.is.module, q.is.name))
	}
	return q
}

func (q *question) isShadowed() bool {
	f, name := q.file, q.ref.Name
	if f.Dialect.Has(lang.ImplicitReceiver|lang.GlobalNames) || q.form != bare && q.form != self {
		return false
	}
	declared, ok := f.declarationOf(name)
	if q.form == self {
		declared, ok = f.fieldAssignment(name, q.word)
	}
	value, _ := f.valueOf(declared)
	passesOn := bytes.Contains(value.Of(f.Text), name.Of(f.Text)) // as in this.f = this.f.bind(this)
	return ok && f.ContextOf(declared) != InDefinition && !f.importsOnLineOf(declared) &&
		(!passesOn || q.form == self && !bytes.Contains(value.Of(f.Text), []byte(q.word+".")))
}

// resolve returns the definitions at the highest level, and of those the nearest.
func (q *question) resolve(entries []Entry) (r resolution) {
	for i := range entries {
		if l := q.levelOf(&entries[i]); l > r.level {
			r = resolution{append(r.best[:0], entries[i]), l}
		} else if l == r.level && l > impossible {
			r.best = append(r.best, entries[i])
		}
	}
	if len(r.best) > 1 && r.level > byName {
		r.best = q.nearest(r.best)
	}
	// It is imported by name from a module of ours that passes it on.
	if r.level == byName && q.form == bare && Rivals(r.best) == 0 && slices.ContainsFunc(q.through, func(i *Import) bool { return len(q.filesOf(q.file, i)) > 0 }) {
		r.level = visible
	}
	return r
}

// Rivals counts the definitions that are not the first one's overloads, parts, variants or constructors.
func Rivals(entries []Entry) (rivals int) {
	for _, e := range entries {
		if !e.isOneWith(&entries[0]) && (e.Kind != symbol.Constructor || !entries[0].Kind.IsType()) {
			rivals++
		}
	}
	return rivals
}

func (q *question) nearest(entries []Entry) (near []Entry) {
	best, home := math.MinInt, question{Graph: q.Graph, file: q.file}
	if q.form == variable && q.is.file != nil {
		home.file = q.is.file
	}
	for _, e := range entries {
		nearness := 0
		switch {
		case q.leadsTo(q.through, &e):
			nearness = 4
		case q.is.module != "":
		case e.File.Path == home.file.Path && !home.isPackageOf(&e):
			nearness = 3
		case home.isPackageOf(&e):
			nearness = 2
		case home.imports(&e):
			nearness = 1
		}
		if isMember(e.Kind) && q.is.name != "" && e.Owner != hashOf(q.is.name) { // the nearest ancestor's wins
			nearness -= 8 * slices.Index(q.ancestorsOf(q.is.name, q.file.Dialect), e.Owner)
		}
		if nearness > best {
			best, near = nearness, near[:0]
		}
		if nearness == best {
			near = append(near, e)
		}
	}
	return near
}

func (q *question) isPackageOf(e *Entry) bool {
	return q.file.Dialect.Has(lang.FolderPackages) && sameFolder(e.File.Path, q.file.Path)
}

func (q *question) imports(e *Entry) bool { return q.leadsTo(q.importsOf(q.file), e) }

// leadsTo reports whether one of some imports means a definition's file.
func (q *question) leadsTo(through []*Import, e *Entry) bool {
	return slices.ContainsFunc(through, func(i *Import) bool {
		_, found := slices.BinarySearch(q.filesOf(q.file, i), e.File.Path)
		return found
	})
}

// passesOn reports whether the bound name comes from a file, such as index.js, that stands for a definition's folder.
func (q *question) passesOn(e *Entry) bool {
	return slices.ContainsFunc(q.through, func(i *Import) bool {
		return slices.ContainsFunc(q.filesOf(q.file, i), func(file string) bool {
			return imports.IsIndex(imports.File{Path: file, Dialect: q.file.Dialect}) &&
				strings.HasPrefix(e.File.Path, strings.TrimSuffix(file, path.Base(file)))
		})
	})
}

// isForeign reports whether the bound name is imported from outside the repository. In JavaScript that cannot be
// told of a name with a slash, which a bundler may map to any folder.
func (q *question) isForeign() bool {
	return len(q.through) > 0 && !slices.ContainsFunc(q.through, func(i *Import) bool {
		return len(q.filesOf(q.file, i)) > 0 || strings.HasPrefix(i.Module, ".") ||
			q.file.Dialect.Family == "javascript" && strings.ContainsAny(i.Module, "/@~#")
	})
}

func (q *question) levelOf(e *Entry) level {
	d := q.file.Dialect
	switch {
	case q.shadowed || !q.canReach(e):
		return impossible
	case q.selects:
		if s := q.selected; s.File != nil && sameFolder(s.Path, e.File.Path) && s.ownerHash(s.Index) == e.Owner {
			return direct
		}
		return impossible
	case q.form == bare:
		return q.levelOfBare(e)
	case q.form == plain:
		return q.levelOfQualified(e)
	case !isMember(e.Kind) && e.Owner == noOwner:
		if d.Name == "go" || d.Family == "c" || q.form != variable && d.Name != "rust" {
			return impossible
		}
		return byName // an extension, or a module held in a variable
	}
	if d.Name == "go" {
		return byName
	}
	return q.levelOfMember(e)
}

// canReach applies the rules that hold however a reference is written.
func (q *question) canReach(e *Entry) bool {
	d := q.file.Dialect
	switch {
	case e.File.Category != parse.Code || e.Dialect.Family != d.Family:
		return false
	case q.ref.Relation != symbol.Call:
		if !e.Kind.IsType() && e.Kind != symbol.Module && (e.Kind != symbol.Variable || q.ref.Relation != symbol.Base) {
			return false
		}
	case e.Kind == symbol.Extension || e.Kind == symbol.Module,
		d.Name == "rust" && (e.Kind == symbol.Macro) != bytes.HasPrefix(q.file.Text[q.ref.Name.End:], []byte("!")):
		return false
	}
	switch {
	case e.Local:
		return e.File.Path == q.file.Path && (q.form != bare || q.liesIn(e.Owner))
	case e.File.Path == q.file.Path:
		return true
	case d.Name == "go":
		return q.isPackageOf(e) && (!isGoTest(e.File.Path) || isGoTest(q.file.Path)) || !isGoTest(e.File.Path) && e.Traits&symbol.Exported != 0
	case d.Family == "c" && !isMember(e.Kind):
		return e.isPublic() || q.includes(e)
	}
	return d.Name != "assembly"
}

// liesIn reports whether a definition with an owner hash is around the reference.
func (q *question) liesIn(owner uint16) bool {
	for i := q.file.Enclosing(q.ref.Name.Start); i != symbol.NoParent; i = q.file.Definitions[i].Parent {
		if hashOf(q.file.Name(i)) == owner {
			return true
		}
	}
	return false
}

func isGoTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// includes reports whether the file includes a source file of the definition's name.
func (q *question) includes(e *Entry) bool {
	name := path.Base(e.File.Path)
	return slices.ContainsFunc(q.importsOf(q.file), func(i *Import) bool { return strings.HasSuffix(i.Module, name) }) ||
		!strings.HasPrefix(path.Ext(q.file.Path), ".c") && sameFolder(e.File.Path, q.file.Path) // or is included by it
}

// owns compares a name with that of a definition's owner: by its short hash, and in full if the chunk spells it.
func (g *Graph) owns(name string, e *Entry) bool {
	return e.Owner == hashOf(name) && !slices.ContainsFunc(strings.Split(string(g.Chunk(e.At).Symbol), "."), func(part string) bool {
		return ParseName(part).Base != name && hashOf(part) == e.Owner
	})
}

func (q *question) levelOfMember(e *Entry) level {
	switch {
	case q.is.name == "":
	case q.owns(q.is.name, e):
		if q.form == super {
			return byName
		}
		return direct
	case slices.Contains(q.ancestorsOf(q.is.name, q.file.Dialect), e.Owner):
		return inherited
	case q.is.foreign && (q.file.Dialect.Name != "csharp" || e.Traits&symbol.Static == 0): // a static one may be an extension
		return impossible
	case q.form == variable && q.file.Dialect.Name == "c" && e.Kind == symbol.Field &&
		slices.ContainsFunc(q.named(q.is.name), func(t Entry) bool { return t.Kind == symbol.Struct }) && e.Owner != noOwner:
		return impossible // a pointer to a function in another struct
	}
	return byName
}

func (q *question) levelOfBare(e *Entry) level {
	d := q.file.Dialect
	switch {
	case isMember(e.Kind) && !d.Has(lang.ImplicitReceiver):
		return impossible
	case isMember(e.Kind) && d.Family == "c" && q.is.name == "":
		return impossible
	case isMember(e.Kind):
		if l := q.levelOfMember(e); l > byName || e.File.Path != q.file.Path && !q.leadsTo(q.through, e) {
			return l
		}
		return visible // of a class around this one, or imported by name
	case q.isPackageOf(e) || q.leadsTo(q.through, e) || q.passesOn(e):
		return visible
	case e.File.Path == q.file.Path:
		return visible
	case d.Name == "go":
		if slices.ContainsFunc(q.importsOf(q.file), q.file.isDotImport) && q.imports(e) {
			return visible
		}
		return impossible
	case q.isForeign():
		return impossible
	case e.File.Role&^q.role() != 0 && !q.imports(e): // a test's helper, say, or what a vendored library keeps to itself
		return byName
	case d.Name == "csharp" && strings.HasPrefix(q.file.Path, path.Dir(e.File.Path)+"/"): // of a namespace around this one
		return visible
	case d.Has(lang.GlobalNames) && len(q.through) == 0 && (d.Name != "lua" || e.Owner == noOwner), q.imports(e):
		return visible
	}
	return byName
}

// role returns the roles of the reference's file, as far as they make its code other than the project's own.
func (q *question) role() role.Role {
	if at, ok := q.Address(q.file.Path); ok {
		return q.File(at).Role | role.Generated
	}
	return role.Generated
}

func (f *File) isDotImport(i *Import) bool {
	before, _ := f.statementAround(i.Name)
	return strings.HasSuffix(before, `. "`)
}

// levelOfQualified judges x.f where x is no known variable.
func (q *question) levelOfQualified(e *Entry) level {
	isGo, member := q.file.Dialect.Name == "go", isMember(e.Kind)
	switch {
	case q.isForeign():
		return impossible
	case q.owns(q.word, e) && (!isGo || q.isPackageOf(e)):
		if isScript := q.file.Dialect.Family == "javascript" || q.file.Dialect.Family == "python"; isScript && !isCapitalized(q.word) &&
			e.File.Path != q.file.Path && !q.imports(e) {
			return byName // two variables of one name
		}
		return direct
	case q.leadsTo(q.through, e) && (!member || q.file.Dialect.Name == "lua"), !member && q.passesOn(e):
		return direct
	case isGo && len(q.through) > 0:
		return impossible
	case member && isCapitalized(q.word) && slices.Contains(q.ancestorsOf(q.word, q.file.Dialect), e.Owner):
		return inherited
	case member && !isGo && len(q.through) == 0 && isCapitalized(q.word) && strings.ToUpper(q.word) != q.word && len(q.named(q.word)) == 0:
		return impossible // a class from elsewhere, such as Buffer
	case member:
		return byName
	case isGo && !q.imports(e), q.file.Dialect.Name == "c" && e.Owner == noOwner && !isCapitalized(q.word) && q.followsArrowOrDot():
		return impossible
	case !isGo && e.Owner == noOwner && slices.Contains(wordsOf(imports.Stem(e.File.Path)), q.word) &&
		(!q.followsArrowOrDot() || len(q.ref.Qualifier.Of(q.file.Text)) > len(q.word)):
		return visible // by a path such as util::parse or app.util.parse
	}
	return byName
}

func (q *question) followsArrowOrDot() bool {
	return !strings.Contains(string(q.file.Text[q.ref.Qualifier.End:max(q.ref.Qualifier.End, q.ref.Name.Start)]), "::")
}
