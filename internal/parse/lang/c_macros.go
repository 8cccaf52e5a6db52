package lang

import (
	"bytes"
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
)

// This file blanks the macros in C and C++ declarations, such as API in "class API Widget {" and __init in
// "static int __init setup(void)". A declaration has one name and at most one type, so any other word that is not a
// keyword must be a macro. Which words those are is judged from their spelling and their arguments.

// blankMacros is how C and C++ are mended.
func blankMacros(text []byte, attributes []span) []span {
	reader := declarationReader{parameters: new(declarationReader), ownLines: attributes}
	reader.blankMacros(text)
	return reader.ownLines
}

// A word is a name in a declaration, with any qualifiers, type arguments and parenthesized arguments.
type word struct {
	span
	class wordClass
	// arguments is the text between the parentheses that follow, if called.
	arguments span
	called    bool
	// declarator says that a * or & comes before the word, so that it cannot be the type.
	declarator bool
}

type wordClass uint8

const (
	plainWord     wordClass = iota
	macroLike               // spelled like FOO or __foo
	attributeWord           // __attribute__ and its like
	typeKeyword
	tagKeyword
	accessKeyword
	otherKeyword
)

func classifyWord(name []byte) wordClass {
	switch string(name) {
	case "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "_Bool", "auto",
		"decltype", "typeof", "__typeof__":
		return typeKeyword
	case "struct", "class", "union", "enum", "namespace":
		return tagKeyword
	case "public", "private", "protected":
		return accessKeyword
	case "static", "extern", "inline", "const", "volatile", "register", "typedef", "virtual", "explicit", "friend",
		"constexpr", "consteval", "constinit", "mutable", "thread_local", "typename", "template", "using", "noexcept",
		"override", "final", "throw", "requires", "static_assert", "concept", "try":
		return otherKeyword
	case "__attribute__", "__attribute", "__declspec", "alignas", "_Alignas", "asm", "__asm__", "__asm", "_Pragma":
		return attributeWord
	}
	if chars.IsShouted(name) && len(name) > 2 || chars.HasPrefix(name, "__") {
		return macroLike
	}
	return plainWord
}

// A declarationReader splits text into declarations and blanks the macros of each.
type declarationReader struct {
	// words is the declaration being read.
	words []word
	// pointer says that the declaration has had a * or &.
	pointer bool
	// ownLines holds the blanked macros that had a line to themselves.
	ownLines []span
	// parameters reads the parameter lists. It is nil in the reader that does so.
	parameters *declarationReader
}

// blankMacros reads the declarations of text. It passes over function bodies and initializers.
func (m *declarationReader) blankMacros(text []byte) {
	m.words, m.pointer = m.words[:0], false
	typed := false // by the body of a struct or an earlier declarator
	for i := lex.SkipTrivia(text, 0); i < chars.Size(text); i = lex.SkipTrivia(text, i) {
		switch b := text[i]; {
		case chars.HasPrefix(text[i:], "extern template "): // It defines nothing, and the grammar lacks it.
			end := min(lex.SkipUntil(text, i, ";")+1, chars.Size(text))
			chars.Blank(text[i:end])
			i = end
		case chars.IsWordByte(b) || b == '~':
			i = m.readWord(text, i)
		case b == '(' || b == '[':
			i = m.readGroup(text, i)
		case b == '"' || b == '\'':
			i = lex.SkipString(text, i, chars.Size(text))
		case isDelimiter(text[i:]):
			i = m.endDeclaration(text, i, typed)
			m.words, m.pointer, typed = m.words[:0], false, b == '}' || b == ',' && m.parameters != nil
		default:
			m.pointer = m.pointer || b == '*' || b == '&'
			i++
		}
	}
	if m.parameters == nil {
		m.blankSurplus(text, ')', false)
	} else {
		m.blankSurplus(text, '}', typed)
	}
}

// endDeclaration mends the declaration that ends with the delimiter at i, and returns where the next one starts.
func (m *declarationReader) endDeclaration(text []byte, i uint32, typed bool) uint32 {
	isFunction := m.blankSurplus(text, text[i], typed)
	switch b := text[i]; {
	case b == '=':
		end := lex.SkipUntil(text, i, ";,}")
		if m.parameters == nil && chars.HasPrefix(text[chars.SkipSpace(text, i+1, end):], "{") { // the grammar lacks "= {}"
			chars.Blank(text[i:end])
		}
		return end
	case chars.HasPrefix(text[i:], "-> decltype"): // the grammar lacks "decltype(a, b)"
		end := lex.SkipUntil(text, i, ";{}")
		chars.Blank(text[i:end])
		i = end
	case b == '-', b == ':' && !m.endsWithAccess():
		i = lex.SkipUntil(text, i, ";{}")
	}
	if i < chars.Size(text) && text[i] == '{' && isFunction {
		return lex.SkipGroup(text, i)
	}
	return min(i+1, chars.Size(text))
}

func isDelimiter(text []byte) bool {
	return bytes.IndexByte([]byte(";{},=:"), text[0]) >= 0 || chars.HasPrefix(text, "->")
}

func (m *declarationReader) endsWithAccess() bool {
	return len(m.words) > 0 && m.words[len(m.words)-1].class == accessKeyword
}

// readWord reads a word such as size, std::vector<int>::iterator or operator==, and returns its end.
func (m *declarationReader) readWord(text []byte, start uint32) uint32 {
	end := chars.SkipWord(text, start+1, chars.Size(text))
	class, last := classifyWord(text[start:end]), start
parts:
	for next := chars.SkipSpace(text, end, chars.Size(text)); next < chars.Size(text); next = chars.SkipSpace(text, end, chars.Size(text)) {
		switch {
		case string(text[last:end]) == "operator":
			end, class = lex.SkipUntil(text, min(next+2, lex.SkipGroup(text, next)), "(;{"), plainWord
		case text[next] == '<':
			end = lex.SkipTypeArguments(text, next)
		case chars.HasPrefix(text[next:], "::") && class <= macroLike:
			last = chars.SkipSpace(text, next+2, chars.Size(text))
			end, class = chars.SkipWord(text, min(last+1, chars.Size(text)), chars.Size(text)), plainWord
		default:
			break parts
		}
	}
	m.words = append(m.words, word{span: span{Start: start, End: end}, class: class, declarator: m.pointer})
	return end
}

// readGroup passes over brackets. Parentheses hold the arguments of the word before them, or a name if more
// parentheses follow, as in (*f)(void).
func (m *declarationReader) readGroup(text []byte, start uint32) uint32 {
	end := lex.SkipGroup(text, start)
	if text[start] == '[' {
		return end
	}
	next := chars.SkipSpace(text, end, chars.Size(text))
	if last := len(m.words) - 1; last < 0 || chars.HasPrefix(text[next:], "(") && !m.words[last].called {
		m.words = append(m.words, word{span: span{Start: start, End: end}, declarator: true})
		if convention := chars.WordAt(text, start+1, end); chars.HasPrefix(text[chars.SkipSpace(text, convention.End, end):], "*") {
			chars.Blank(convention.Of(text)) // as in (WINAPI *f)
		}
	} else if w := &m.words[last]; !w.called {
		w.End, w.arguments, w.called = end, span{Start: start + 1, End: max(start+1, end-1)}, true
	}
	return end
}

// blankSurplus blanks the words that are neither keyword, type nor name in the declaration that ends with delimiter.
// It reports whether the declaration is of a function.
func (m *declarationReader) blankSurplus(text []byte, delimiter byte, typed bool) bool {
	name := m.findName(text, typed)
	isFunction := name >= 0 && m.words[name].called
	switch {
	case m.endsWithAccess(), delimiter == '}' && !typed && name >= 0 && m.isStray(text, name):
		name = -1
	case delimiter == '{' && name == 1 && m.words[0].called && m.words[1].class == macroLike: // TEST(a, b) NO_CHECKS {
		name, isFunction, typed = 0, true, true
	case m.has(tagKeyword) && !isFunction && (delimiter == '{' || delimiter == ':'):
		name, typed = m.lastBefore(len(m.words)), true
	case isFunction && m.words[name].class == macroLike && !m.has(typeKeyword) && m.lastBefore(name) < 0:
		simplifyMacroHeader(text, m.words[name], delimiter)
		if first := m.words[0].Of(text); delimiter == ';' && string(first) == "static" && bytes.ContainsRune(m.words[name].Of(text), ',') {
			chars.Blank(first) // What is left of "static DEVICE_ATTR(a, 1);" is a call.
		}
	case isFunction && m.parameters != nil:
		m.parameters.blankMacros(m.words[name].arguments.Of(text))
	}
	typeName := -1
	isConstructor := isFunction && delimiter == ':'
	if name >= 0 && !typed && !isConstructor && !m.has(typeKeyword) {
		typeName = m.findType(text, name)
	}
	for i, w := range m.words {
		if w.class <= attributeWord && i != name && i != typeName {
			if m.parameters != nil && chars.HasPrefix(text[w.End:], "\n") && chars.StartsLine(text, w.Start) {
				m.ownLines = append(m.ownLines, w.span)
			}
			chars.Blank(w.Of(text))
		}
	}
	return isFunction
}

func (m *declarationReader) has(class wordClass) bool {
	return slices.ContainsFunc(m.words, func(w word) bool { return w.class == class })
}

// isStray tells a macro such as END_NAMESPACE from the last member of an enum, which is indented or follows a "{".
func (m *declarationReader) isStray(text []byte, i int) bool {
	return m.words[i].class == macroLike && (len(m.words) > 1 || chars.InFirstColumn(text, m.words[i].Start))
}

// simplifyMacroHeader handles a declaration that is all one macro call. It unwraps EXPORT(void f(int)), and leaves
// only the first argument of SYSCALL_DEFINE1(close, int, fd), since the rest is not C.
func simplifyMacroHeader(text []byte, macro word, delimiter byte) {
	arguments := macro.arguments.Of(text)
	switch comma := bytes.IndexByte(arguments, ','); {
	case chars.HasSuffix(arguments, ")") && areParameters(arguments) && (comma < 0 || bytes.IndexByte(arguments, '(') < comma):
		chars.Blank(text[macro.Start:macro.arguments.Start])
		chars.Blank(text[macro.arguments.End:macro.End])
	case delimiter == '{' && comma >= 0 && !isTestMacro(text[macro.Start:macro.arguments.Start]):
		chars.Blank(arguments[comma:])
	}
}

// findType returns the index of the type that goes with a name, or -1. Failing all else it takes a macro that wraps
// the type, as in "PUBLIC(char *) f(void)", and blanks its arguments.
func (m *declarationReader) findType(text []byte, name int) int {
	if i := m.lastBefore(name); i >= 0 || name == 0 {
		return i
	}
	w := m.words[name-1]
	isDestructor := text[m.words[name].Start] == '~'
	if w.class > macroLike || chars.WordAt(text, w.arguments.Start, w.arguments.End).Empty() || isDestructor {
		return -1
	}
	chars.Blank(text[w.arguments.Start-1 : w.End])
	return name - 1
}

// findName returns the index of the word that is being declared, or -1.
func (m *declarationReader) findName(text []byte, typed bool) int {
	plain, last := -1, -1
	for i, w := range m.words {
		if w.class == plainWord && i > 0 && string(m.words[i-1].Of(text)) == "using" {
			return i
		}
		if w.called && (w.class == plainWord || w.class == macroLike && typed && areParameters(w.arguments.Of(text))) {
			if !m.hasPlainCallAfter(i) && (typed || i != 1 || string(m.words[0].Of(text)) != "typedef") {
				return i
			}
			continue
		}
		if w.class == plainWord && typed {
			plain = i
		}
		if w.class <= macroLike && (last < 0 || m.words[last].called || !w.called) {
			last = i
		}
		typed = typed || w.class == typeKeyword || w.class <= macroLike && !w.called
	}
	if plain >= 0 {
		return plain
	}
	return last
}

// hasPlainCallAfter looks a few words ahead for a better name, as in "module_init(a) int b(void)".
func (m *declarationReader) hasPlainCallAfter(i int) bool {
	const lookahead = 8
	for _, w := range m.words[i+1 : min(i+1+lookahead, len(m.words))] {
		if w.called && w.class == plainWord {
			return true
		}
	}
	return false
}

// lastBefore returns the index of the last plain word before end, or else of the last macro-like one, or -1.
func (m *declarationReader) lastBefore(end int) int {
	fallback := -1
	for i := end - 1; i >= 0; i-- {
		switch w := m.words[i]; {
		case w.called, w.declarator:
		case w.class == plainWord:
			return i
		case w.class == macroLike && fallback < 0:
			fallback = i
		}
	}
	return fallback
}

// areParameters tells "int a", "char *" and "void" from the arguments of a macro, such as "1, 2" or "&lock".
func areParameters(text []byte) bool {
	first := chars.WordAt(text, 0, chars.Size(text))
	next := chars.SkipSpace(text, first.End, chars.Size(text))
	if first.Empty() || next == chars.Size(text) {
		return first.Start == chars.Size(text) || classifyWord(first.Of(text)) == typeKeyword
	}
	return chars.IsWordByte(text[next]) || text[next] == '*' || text[next] == '&'
}
