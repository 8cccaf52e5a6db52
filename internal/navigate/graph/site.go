package graph

import (
	"bytes"
	"strings"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// Site is a place where a name stands.
type Site struct {
	File *File
	Name symbol.Span
}

// referenceAt returns what the parser reports of a name, or else takes it for a call.
func (f *File) referenceAt(name symbol.Span) (ref symbol.Reference, known bool) {
	if refs := f.referencesIn(name); len(refs) > 0 {
		return refs[0], true
	}
	return symbol.Reference{Name: name, Qualifier: f.qualifierBefore(name.Start), From: f.Enclosing(name.Start)}, false
}

// callAt returns the call whose name is at a span. Where the parser reports nothing, as in macros and in languages
// without a grammar, a name in code that a bracket follows is taken for one.
func (f *File) callAt(name symbol.Span) (call symbol.Reference, ok bool) {
	call, known := f.referenceAt(name)
	if known {
		ok = call.Relation == symbol.Call && call.Name.End <= name.End+1 || // Ruby's valid? is a word and a byte
			call.Relation == symbol.TypeUse && f.opensBracket(name.End) // a conversion or a generic call can look like a type
	} else if f.opensBracket(name.End) || f.Dialect.Family == "javascript" && f.isApplied(name.End) || f.Dialect.Has(lang.BareCalls) && f.mayBeBareCall(name) {
		ok = f.ContextOf(name) == InCode && !f.isFurtherClause(name) && !f.isInGoInterface(name)
	}
	call.Relation = symbol.Call
	return call, ok
}

// isCertain reports whether a reference is known to be one, and is not just a word in a language without a grammar.
func (f *File) isCertain(ref symbol.Reference) bool {
	return f.Dialect.HasGrammar() || ref.Relation == symbol.Call && f.opensBracket(ref.Name.End)
}

func (f *File) opensBracket(at uint32) bool {
	if f.Dialect.Name == "go" && bytes.HasPrefix(f.Text[at:], []byte("[")) { // type arguments, which look like an index
		at = max(at, uint32(f.partner(int(at))+1))
	}
	rest := bytes.TrimLeft(f.Text[at:], " ")
	return bytes.HasPrefix(rest, []byte("(")) || f.Dialect.Name == "rust" && (bytes.HasPrefix(rest, []byte("!(")) || bytes.HasPrefix(rest, []byte("::<")))
}

func (f *File) isApplied(at uint32) bool {
	return bytes.HasPrefix(f.Text[at:], []byte(".call(")) || bytes.HasPrefix(f.Text[at:], []byte(".apply("))
}

// isFurtherClause reports whether a line only goes on with the definition of a name, as in Elixir and Haskell.
func (f *File) isFurtherClause(name symbol.Span) bool {
	lead := func(name symbol.Span) string { return string(f.Text[f.LineSpan(name.Start).Start:name.Start]) }
	if f.Dialect.HasGrammar() || name.Start-f.LineSpan(name.Start).Start > longestGap {
		return false
	}
	switch strings.TrimSpace(lead(name)) {
	case "def", "defp", "defmacro", "defmacrop", "@spec", "@callback", "-spec":
		return true
	}
	from := f.Enclosing(name.Start)
	return from != symbol.NoParent && f.Name(from) == string(name.Of(f.Text)) && lead(name) == lead(f.Definitions[from].Name)
}

// isInGoInterface reports whether a name that the parser takes for no call is a method of an interface without a name.
func (f *File) isInGoInterface(name symbol.Span) bool {
	before := f.lookBack(max(name.Start, 4*longestGap)-4*longestGap, name.Start).Of(f.Text)
	open := bytes.LastIndexByte(before, '{')
	return f.Dialect.Name == "go" && open > bytes.LastIndexByte(before, '}') && bytes.HasSuffix(bytes.TrimSpace(before[:open]), []byte("interface"))
}

// mayBeBareCall rules out symbols, keys, instance variables and the locals that a method or block assigns or takes.
func (f *File) mayBeBareCall(name symbol.Span) bool {
	if name.Start > 0 && strings.IndexByte(":@$", f.Text[name.Start-1]) >= 0 && !f.follows(name, "::") ||
		int(name.End) < len(f.Text) && strings.IndexByte(":?!", f.Text[name.End]) >= 0 {
		return false
	}
	from := f.Enclosing(name.Start)
	if from == symbol.NoParent || !f.Dialect.HasGrammar() {
		return true
	}
	d := &f.Definitions[from]
	for earlier := range Occurrences(f.Text, f.lookBack(d.Span.Start, name.End), string(name.Of(f.Text))) {
		afterList := bytes.TrimLeftFunc(f.Text[earlier.End:], isInList)
		if earlier.Start > d.Name.End && earlier.Start < d.Signature.End || bytes.HasPrefix(f.Text[earlier.End:], []byte(" = ")) ||
			bytes.HasPrefix(afterList, []byte("|")) && bytes.HasSuffix(bytes.TrimRightFunc(f.Text[:earlier.Start], isInList), []byte("|")) {
			return earlier.Start > 0 && strings.IndexByte("@.", f.Text[earlier.Start-1]) >= 0
		}
	}
	return true
}

// isInList reports whether a character may be part of a list of names, such as "a, b".
func isInList(r rune) bool { return r == ',' || r == ' ' || isWordRune(r) }

// lookBack bounds a search for a declaration, so that a huge function does not take quadratic time.
func (f *File) lookBack(start, end uint32) symbol.Span {
	const farthest = 16 << 10
	return spanOf(min(max(int(start), int(end)-farthest), int(end)), int(end))
}

// qualifierBefore returns the word, or the closing bracket, that a dot or the like joins to the name at an offset.
func (f *File) qualifierBefore(at uint32) symbol.Span {
	for _, joint := range []string{".", "::", "->"} {
		if before, ok := bytes.CutSuffix(f.Text[:at], []byte(joint)); ok && !bytes.HasSuffix(before, []byte(".")) {
			if before = bytes.TrimRight(before, " \t\n?!"); len(before) > 0 {
				return spanOf(len(before)-max(len(lastWord(before)), 1), len(before))
			}
		}
	}
	return symbol.Span{}
}

// partner returns the offset of the bracket that pairs with the one at an offset, or -1 if that is not near.
func (f *File) partner(at int) int {
	const pairs, farthest = "()[]{}", 4 << 10
	kind, depth := strings.IndexByte(pairs, f.Text[at]), 0
	for i := at; kind >= 0 && i >= max(0, at-farthest) && i < min(len(f.Text), at+farthest); i += 1 - 2*(kind&1) {
		if c := f.Text[i]; c != pairs[kind] && c != pairs[kind^1] || f.regions().At(i) != lex.Code {
			continue
		} else if c == pairs[kind] {
			depth++
		} else if depth--; depth == 0 {
			return i
		}
	}
	return -1
}

// typeAround returns the name of the type whose code a definition is part of.
func (f *File) typeAround(definition int32) string {
	for i, depth := definition, 0; i != symbol.NoParent && depth < maxNesting; i, depth = f.Definitions[i].Parent, depth+1 {
		if d := &f.Definitions[i]; !d.Owner.Empty() && !d.Kind.IsType() && d.Kind != symbol.Extension {
			return f.Owner(i)
		} else if d.Kind.IsType() || d.Kind == symbol.Extension || d.Kind == symbol.Module && f.Dialect.Has(lang.BareCalls) {
			return ParseName(f.Name(i)).Base
		}
	}
	return ""
}
