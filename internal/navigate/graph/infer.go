package graph

import (
	"bytes"
	"slices"
	"strings"

	"sindexer/internal/parse/symbol"
)

// The type of a receiver is read from the text, from the end of the expression back: a variable has the type that it
// is declared with or that of its value, and a field or call has the one in its definition.

// typed is a type as some file names it. The zero value is a type that is not known.
type typed struct {
	name, module string
	file         *File
	// foreign says that it is known to come from outside the repository, and items that the value is a list or map of it.
	foreign, items bool
}

// receiver is what the text around a reference says of the thing whose member it names.
type receiver struct {
	form form
	// word is the qualifier's last word.
	word string
	is   typed
}

type form uint8

const (
	bare     form = iota // f()
	self                 // this.f()
	super                // super.f()
	plain                // x.f(), where x may be a module, a type or a variable
	variable             // x.f() where x is known to be a value, and g().f()
)

func (g *Graph) receiverOf(f *File, ref symbol.Reference) receiver {
	qualifier := ref.Qualifier.Of(f.Text)
	r, language := receiver{word: string(lastWord(qualifier))}, f.Dialect.Name
	switch text := strings.TrimPrefix(string(qualifier[:min(len(qualifier), longestGap)]), "$"); {
	case text == "":
	case language != "go" && slices.Contains([]string{"self", "this", "Self", "cls", "static", "self.class"}, text):
		r.form = self
	case text == "super" && language != "rust" && language != "go", text == "super()", text == "base" && language == "csharp", text == "parent" && language == "php":
		r.form = super
	default:
		var isValue bool
		if r.is, isValue = g.typeOf(f, int(ref.Qualifier.End), 0); isValue {
			r.form = variable
		} else {
			r.form = plain
		}
		return r
	}
	r.is = typed{name: f.typeAround(ref.From), file: f}
	return r
}

// typeOf returns the type of the expression that ends at an offset, or of one of its results, and whether that is
// known to be a value, and not a module or a type.
func (g *Graph) typeOf(f *File, end, result int) (t typed, isValue bool) {
	const deepest = 32
	end = len(bytes.TrimRight(f.Text[:end], " \t\n?!"))
	if end == 0 || g.nesting == deepest {
		return t, true
	}
	g.nesting++
	defer func() { g.nesting-- }()
	word := spanOf(end-len(lastWord(f.Text[:end])), end)
	if !word.Empty() {
		return g.typeOfName(f, word)
	}
	open := f.partner(end - 1)
	if open <= 0 || open > end {
		return t, true
	}
	word = spanOf(open-len(lastWord(f.Text[:open])), open)
	switch ref, known := f.referenceAt(word); {
	case f.Text[open] == '[':
		if t, _ = g.typeOf(f, open, 0); t.items && !bytes.Contains(f.Text[open:end], []byte(":")) {
			t.items = false
			return t, true
		}
	case f.Dialect.Name == "go" && (f.Text[open-1] == '.' || slices.Contains([]string{"new", "make"}, string(word.Of(f.Text)))):
		return g.typeWritten(f, spanOf(open+1, end)), true
	case f.Text[open] == '(' && word.Empty() && strings.IndexByte(")]>}", f.Text[open-1]) < 0:
		t, _ = g.typeOf(f, end-1, 0)
		return t, true
	case f.Text[open] == '{':
		if start := startOf(ref); known && (start == 0 || strings.IndexByte("]*", f.Text[start-1]) < 0) && (f.Dialect.Name == "go" || isCapitalized(string(word.Of(f.Text)))) {
			return g.typeWritten(f, spanOf(int(start), open)), true
		}
	case !word.Empty():
		return g.typeOfCall(f, ref, result), true
	}
	return typed{}, true
}

func (g *Graph) typeOfName(f *File, word symbol.Span) (t typed, isValue bool) {
	ref, _ := f.referenceAt(word)
	name := string(word.Of(f.Text))
	if ref.Qualifier.Empty() {
		if (name == "self" || name == "this") && f.Dialect.Name != "go" {
			return typed{name: f.typeAround(ref.From), file: f}, true
		} else if declared, ok := f.declarationOf(word); ok && !f.importsOnLineOf(declared) {
			return g.typeDeclared(f, declared), true
		} else if len(g.binding(f, name)) > 0 && f.Dialect.Name == "go" {
			return t, false
		}
	} else if name == "await" || name == "new" && f.Dialect.Name == "ruby" {
		if t, isValue = g.typeOf(f, int(ref.Qualifier.End), 0); !isValue {
			t = typed{name: string(lastWord(ref.Qualifier.Of(f.Text))), file: f}
		}
		return t, true
	}
	ref.Relation = symbol.Call // which may mean a field or variable too
	q := g.ask(f, ref)
	if s, ok := q.only(); ok && s.Definition().Kind.IsData() {
		return g.typeDeclared(s.File, s.Definition().Name), true
	}
	if q.form == self {
		if assigned, ok := f.fieldAssignment(word, q.word); ok {
			return g.typeDeclared(f, assigned), true
		}
	}
	return typed{foreign: q.leavesRepository()}, q.form == self || q.form == variable || f.Dialect.Name == "go" && q.leavesRepository()
}

func (g *Graph) typeOfCall(f *File, ref symbol.Reference, result int) typed {
	ref.Relation = symbol.Call
	q, name := g.ask(f, ref), string(ref.Name.Of(f.Text))
	s, ok := q.only()
	switch {
	case q.is.foreign && slices.Contains([]string{"String", "StringBuilder", "StringBuffer"}, q.is.name): // their long chains never lead to ours
		return q.is
	case f.Dialect.Name != "go" && name == "new" && q.form == plain:
		return typed{name: q.word, file: f}
	case ok && s.Definition().Kind.IsType(), !ok && f.Dialect.Name != "go" && isCapitalized(name) && q.form != variable:
		return g.typeWritten(f, spanOf(int(startOf(ref)), int(ref.Name.End)))
	case ok && s.Definition().Kind == symbol.Constructor:
		return typed{name: s.Owner(s.Index), file: s.File}
	case ok && s.Definition().Kind.IsCallable():
		return g.typeWritten(s.File, s.resultType(result))
	}
	return typed{foreign: q.leavesRepository() && !slices.Contains([]string{"slices", "maps", "cmp", "lo"}, q.word)} // these return what they are given
}

// leavesRepository reports whether a Go name is one of a package or type from elsewhere.
func (q *question) leavesRepository() bool {
	return q.file.Dialect.Name == "go" && (q.is.foreign || q.form == plain && q.isForeign())
}

// only returns the definition that a reference means, if more than its name says so.
func (q *question) only() (Symbol, bool) {
	const mostNamesakes = 2000
	all := q.named(string(q.ref.Name.Of(q.file.Text)))
	if len(all) > mostNamesakes {
		return Symbol{}, false
	}
	r := q.resolve(all)
	if r.level <= byName || Rivals(r.best) > 0 {
		return Symbol{}, false
	}
	return q.Load(r.best[0])
}

// typeDeclared returns the type of the variable or field whose name is declared at a span.
func (g *Graph) typeDeclared(f *File, name symbol.Span) typed {
	place := Site{f, name}.Place()
	t, known := g.declared[place]
	if known {
		return t
	}
	g.declared[place] = t // which ends a cycle
	if beside := f.typeBeside(name); !beside.Empty() {
		t = g.typeWritten(f, beside)
	} else if value, ok := f.valueOf(name); ok {
		lead := f.Text[len(bytes.TrimRightFunc(f.Text[:name.Start], isInList)):name.Start]
		place, text := bytes.Count(lead, []byte(",")), value.Of(f.Text)
		t, _ = g.typeOf(f, int(value.End), place)
		switch isLoop := bytes.HasPrefix(text, []byte(" range ")); {
		case isLoop && t.items && place == 1:
			t.items = false
		case isLoop, bytes.HasPrefix(text, []byte(" <-")), place > 0 && (!bytes.HasSuffix(text, []byte(")")) || bytes.HasPrefix(f.Text[value.End:], []byte(","))):
			t = typed{}
		}
	}
	g.declared[place] = t
	return t
}

var (
	// A written type: Go's list or map of it, the wrappers that pass calls on, its module, its name, and any arguments.
	writtenType = lazily(`^(\[\w*\]|map\[[\w.]+\])?\*?(?:(?:\w+::)?(?:Box|Arc|Rc|Pin|unique_ptr|shared_ptr|Optional|Promise)[<\[](?:dyn |const )?)*` +
		`\\?(?:(\w+)(?:\.|::|\\))*(\w+)(\[)?`)
)

// typeWritten reads the type at the start of a span.
func (g *Graph) typeWritten(f *File, at symbol.Span) (t typed) {
	if at.Empty() {
		return t
	}
	parts := writtenType().FindSubmatch(at.Of(f.Text))
	if parts == nil {
		return t
	}
	t = typed{name: string(parts[3]), module: string(parts[2]), file: f, items: len(parts[1]) > 0}
	if t.name == "Self" || t.name == "self" || t.name == "static" {
		t.name = f.typeAround(f.Enclosing(at.Start))
	}
	if f.Dialect.Name != "go" {
		t.foreign = g.isForeignClass(t)
	} else if len(parts[4]) == 0 { // a generic type may hand back one of ours
		through := g.binding(f, t.module)
		t.foreign = t.module == "" && isGoBuiltIn(t.name) || len(through) > 0 && len(g.filesOf(f, through[0])) == 0
	}
	return t
}

// standIns are the types from elsewhere whose values may be of any class.
const standIns = " Any Union Annotated Final ClassVar Type Partial Readonly Required Pick Omit ReturnType InstanceType Awaited NonNullable "

// isForeignClass reports whether a type comes from outside the repository, and so has none of its methods. That cannot
// be said in languages where extensions, traits or smart pointers add methods to a type.
func (g *Graph) isForeignClass(t typed) bool {
	f := t.file
	if !slices.Contains([]string{"java", "csharp", "php", "python", "javascript", "typescript", "tsx"}, f.Dialect.Name) ||
		len(t.name) < 3 || !isCapitalized(t.name) || strings.Contains(standIns, " "+t.name+" ") || len(g.named(t.name)) > 0 {
		return false
	}
	isParameter := indexWord(f.Text, t.name+" extends", 0) >= 0 || indexWord(f.Text, "where "+t.name, 0) >= 0
	return !isParameter && !slices.ContainsFunc(g.binding(f, t.name), func(i *Import) bool { return len(g.filesOf(f, i)) > 0 })
}

// binding returns the imports of a file that bring a name into scope.
func (g *Graph) binding(f *File, name string) (through []*Import) {
	if name == "" || f.Dialect.Family == "c" {
		return nil
	}
	for _, i := range g.importsOf(f) {
		if slices.Contains(i.binds, name) {
			through = append(through, i)
		}
	}
	return through
}

// goType returns the definition of a Go type, if it is in the repository and at the top level.
func (g *Graph) goType(t typed) (s Symbol, ok bool) {
	if t.file == nil || t.foreign || t.items || !t.file.Dialect.HasGrammar() {
		return s, false
	}
	q := question{Graph: g, file: t.file}
	through := g.binding(t.file, t.module)
	for _, e := range g.named(t.name) {
		if e.Kind.IsType() && !e.Local && (t.module == "" && q.isPackageOf(&e) || q.leadsTo(through, &e)) && (!ok || e.File.Path == t.file.Path) {
			s, ok = g.Load(e)
		}
	}
	return s, ok
}
