package graph

import (
	"bytes"
	"slices"
	"strings"

	"sindexer/parse/symbol"
	"sindexer/pipeline/graph/dialect"
)

// Site is a place where a name stands.
type Site struct {
	File *File
	Name symbol.Span
}

// callAt returns the call whose name is at a span. Where the parser reports nothing, as in macros and in languages
// without a grammar, a name in code that a bracket follows is taken for one.
func (f *File) callAt(name symbol.Span) (call symbol.Reference, ok bool) {
	if known := f.referencesIn(name); len(known) > 0 {
		// A conversion or a generic call can look like a type.
		if ref := known[0]; ref.Relation != symbol.TypeUse || !f.opensBracket(name.End) {
			return ref, ref.Relation == symbol.Call && ref.Name.End <= name.End+1 // Ruby's valid? has one byte more
		}
	}
	bare := f.Dialect.Has(dialect.BareCalls) && (!f.Dialect.Has(dialect.Grammar) || f.mayBeBareCall(name))
	if !bare && !f.opensBracket(name.End) || f.ContextOf(name) != InCode {
		return call, false
	}
	return symbol.Reference{Name: name, Qualifier: f.qualifierBefore(name.Start), From: f.Enclosing(name.Start)}, true
}

func (f *File) opensBracket(at uint32) bool {
	rest := bytes.TrimLeft(f.Text[at:], " ")
	return bytes.HasPrefix(rest, []byte("(")) || bytes.HasPrefix(rest, []byte("!(")) || bytes.HasPrefix(rest, []byte("::<"))
}

// mayBeBareCall rules out Ruby's symbols, keys, instance variables and the locals that a method assigns or takes.
func (f *File) mayBeBareCall(name symbol.Span) bool {
	after := f.Text[name.End:min(int(name.End)+2, len(f.Text))]
	if name.Start > 0 && strings.IndexByte(":@$", f.Text[name.Start-1]) >= 0 ||
		bytes.HasPrefix(after, []byte(":")) || bytes.HasPrefix(after, []byte("?")) || bytes.HasPrefix(after, []byte("!")) {
		return false
	}
	from := f.Enclosing(name.Start)
	if from == symbol.NoParent {
		return true
	}
	d := &f.Definitions[from]
	for earlier := range Occurrences(f.Text, f.lookBack(d.Span.Start, name.End), string(name.Of(f.Text))) {
		rest := f.Text[earlier.End:]
		if earlier.Start > d.Name.End && earlier.Start < d.Signature.End || bytes.HasPrefix(rest, []byte(" = ")) || bytes.HasPrefix(rest, []byte("|")) {
			return f.Text[earlier.Start-1] == '@' || f.Text[earlier.Start-1] == '.'
		}
	}
	return true
}

// lookBack bounds a search for a declaration, so that a huge function does not take quadratic time.
func (f *File) lookBack(start, end uint32) symbol.Span {
	const farthest = 16 << 10
	return spanOf(min(max(int(start), int(end)-farthest), int(end)), int(end))
}

// qualifierBefore returns the word, or the closing bracket, that a dot or the like joins to the name at an offset.
func (f *File) qualifierBefore(at uint32) symbol.Span {
	for _, joint := range []string{".", "::", "->"} {
		if before, ok := bytes.CutSuffix(f.Text[:at], []byte(joint)); ok && len(before) > 0 {
			return spanOf(len(before)-max(len(lastWord(before)), 1), len(before))
		}
	}
	return symbol.Span{}
}

// receiver is what the text around a reference says of the thing whose member it names.
type receiver struct {
	form form
	// word is the qualifier's last word.
	word string
	// typeName is the receiver's type if it is known, and module the qualifier of that.
	typeName, module string
}

type form uint8

const (
	bare     form = iota // f()
	self                 // this.f()
	super                // super.f()
	plain                // x.f(), where x may be a module, a type or a variable
	variable             // x.f() where x is declared nearby, and a.x.f() or g().f()
)

func (f *File) receiverOf(ref symbol.Reference) receiver {
	qualifier := ref.Qualifier.Of(f.Text)
	r := receiver{word: string(lastWord(qualifier))}
	switch text := string(qualifier); {
	case text == "":
		r.typeName = f.typeAround(ref.From)
	case slices.Contains([]string{"self", "this", "$this", "Self", "cls", "static", "self.class"}, text):
		r.form, r.typeName = self, f.typeAround(ref.From)
	case text == "super" && f.Dialect.Name != "rust", text == "super()", text == "base" && f.Dialect.Name == "csharp", text == "parent" && f.Dialect.Name == "php":
		r.form, r.typeName = super, f.typeAround(ref.From)
	case r.word == "":
		r.form = variable
		if made := f.referencesIn(ref.Qualifier); len(made) == 1 {
			r.typeName, r.module = f.typeMadeBy(made[0])
		}
	default:
		r.form = plain
		isChain := len(r.word) < len(bytes.TrimLeft(qualifier, "$@"))
		if declared, ok := f.declarationOf(r.word, ref, isChain); ok {
			r.form = variable
			r.typeName, r.module = f.typeAt(declared)
		} else if isChain && f.Dialect.Name == "go" {
			r.form = variable
		}
	}
	return r
}

// typeAround returns the name of the type whose code a definition is part of.
func (f *File) typeAround(definition int32) string {
	for i, depth := definition, 0; i != symbol.NoParent && depth < maxNesting; i, depth = f.Definitions[i].Parent, depth+1 {
		if d := &f.Definitions[i]; !d.Owner.Empty() && !d.Kind.IsType() && d.Kind != symbol.Extension {
			return f.Owner(i)
		} else if d.Kind.IsType() || d.Kind == symbol.Extension || d.Kind == symbol.Module && f.Dialect.Has(dialect.BareCalls) {
			return ParseName(f.Name(i)).Base
		}
	}
	return ""
}

// declarationOf returns where a variable is last declared before a reference: in the function, or as the file's
// only field or variable of that name.
func (f *File) declarationOf(name string, ref symbol.Reference, isField bool) (declared symbol.Span, ok bool) {
	if ref.From != symbol.NoParent && !isField {
		d := &f.Definitions[ref.From]
		for at := range Occurrences(f.Text, f.lookBack(max(d.Span.Start, d.Signature.Start), ref.Qualifier.Start), name) {
			if f.declaresAt(at, ref.Qualifier.Start) {
				declared, ok = at, true
			}
		}
	}
	if ok {
		return declared, true
	}
	for i := range f.Definitions {
		d := &f.Definitions[i]
		if int(d.Name.End-d.Name.Start) != len(name) || string(d.Name.Of(f.Text)) != name || d.Kind < symbol.Variable || d.Kind > symbol.Property ||
			!isField && d.Kind != symbol.Variable && !f.Dialect.Has(dialect.BareMembers) {
			continue
		}
		if ok {
			return symbol.Span{}, isField
		}
		declared, ok = d.Name, true
	}
	return declared, ok
}

// declaresAt reports whether a name is given a type or a value there, in a statement that ends before a use.
func (f *File) declaresAt(name symbol.Span, use uint32) bool {
	if !f.qualifierBefore(name.Start).Empty() || f.regions().At(int(name.Start)) != dialect.Code {
		return false
	}
	line := f.LineSpan(name.Start)
	rest := f.Text[name.End:min(line.End, name.End+longestGap)]
	if f.Dialect.Name == "go" { // there an assignment keeps the type
		rest = bytes.TrimLeftFunc(rest, func(r rune) bool { return r == ',' || r == ' ' || isWordRune(r) })
	} else {
		rest = bytes.TrimLeft(rest, " ")
	}
	assigns := bytes.HasPrefix(rest, []byte(":=")) || f.Dialect.Name != "go" && bytes.HasPrefix(rest, []byte("= "))
	if assigns {
		return line.End < use || bytes.IndexByte(f.Text[name.End:use], ';') >= 0
	}
	typeName, _ := f.typeAt(name)
	return typeName != ""
}

// longestGap bounds the text between a variable and its type.
const longestGap = 80

// typeAt returns the type that stands beside a declared name: x T, x: T, T x, x = new T or x := NewT().
func (f *File) typeAt(name symbol.Span) (typeName, module string) {
	if name.Empty() {
		return "", ""
	}
	line := f.LineSpan(name.Start)
	if before := f.referencesIn(spanOf(max(int(line.Start), int(name.Start)-longestGap), int(name.Start))); len(before) > 0 && f.Dialect.Name != "go" {
		for _, ref := range slices.Backward(before) {
			if ref.Relation == symbol.TypeUse && ref.Name.End <= name.Start && isTypeSuffix(f.Text[ref.Name.End:name.Start]) {
				return f.typeMadeBy(ref)
			}
		}
	}
	after := f.referencesIn(spanOf(int(name.End), int(min(line.End, name.End+longestGap))))
	if len(after) > 1 && after[1].Qualifier.End == after[0].Name.End { // the T of T::new() is a reference too
		after = after[1:]
	}
	if len(after) == 0 {
		return "", ""
	}
	ref, start := after[0], after[0].Name.Start
	if !ref.Qualifier.Empty() {
		start = max(ref.Qualifier.Start, name.End)
	}
	gap := strings.TrimPrefix(string(f.Text[name.End:start]), ", err")
	if !strings.Contains(gap, "=") && ref.Relation != symbol.TypeUse || f.isChained(ref) ||
		!slices.Contains([]string{"", "new", "new(", "mut", "await"}, strings.Trim(gap, " \t:=&*?")) {
		return "", ""
	}
	return f.typeMadeBy(ref)
}

// isChained reports whether a call's result is used at once, as in x = NewT().Name().
func (f *File) isChained(ref symbol.Reference) bool {
	rest := f.Text[ref.Name.End:min(f.LineSpan(ref.Name.Start).End, ref.Name.End+4*longestGap)]
	return ref.Relation == symbol.Call && bytes.Contains(rest, []byte(")."))
}

// isTypeSuffix reports whether a text can stand between a type and the name that it declares.
func isTypeSuffix(gap []byte) bool {
	if bytes.HasPrefix(gap, []byte("<")) && bytes.Count(gap, []byte("<")) == bytes.Count(gap, []byte(">")) {
		gap = gap[bytes.LastIndexByte(gap, '>')+1:]
	}
	return len(gap) > 0 && len(bytes.Trim(gap, " \t*&?$")) == 0
}

// typeMadeBy returns the type that a reference names or, by its name, constructs.
func (f *File) typeMadeBy(ref symbol.Reference) (typeName, module string) {
	name, qualifier := string(ref.Name.Of(f.Text)), string(lastWord(ref.Qualifier.Of(f.Text)))
	switch made, isFactory := strings.CutPrefix(name, "New"); {
	case ref.Relation != symbol.Call:
		return name, qualifier
	case name == "new":
		return qualifier, ""
	case f.Dialect.Name == "go" && isFactory:
		return made, qualifier
	case f.Dialect.Name == "go" && !f.opensBracket(ref.Name.End), f.Dialect.Name != "go" && isCapitalized(name):
		return name, qualifier
	}
	return "", ""
}
