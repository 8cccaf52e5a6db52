package syntax

import "bytes"

// This file blanks the macros in C and C++ declarations, such as API in "class API Widget {" and __init in
// "static int __init setup(void)". A declaration has one name and at most one type, so any other word that is not a
// keyword must be a macro. Which words those are is judged from their spelling and their arguments.

// A word is a name in a declaration, with any qualifiers, type arguments and parenthesized arguments.
type word struct {
	span
	class wordClass
	// arguments is the text between the parentheses that follow, if called.
	arguments span
	called    bool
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
	if isShouted(name) && len(name) > 2 || hasPrefix(name, "__") {
		return macroLike
	}
	return plainWord
}

// blankMacros reads the declarations of text. It passes over function bodies and initializers.
func (m *mender) blankMacros(text []byte) {
	m.words = m.words[:0]
	typed := false // by the body of a struct, just before
	for i := skipTrivia(text, 0); i < size(text); i = skipTrivia(text, i) {
		b := text[i]
		switch {
		case isWordByte(b) || b == '~':
			i = m.readWord(text, i)
			continue
		case b == '(' || b == '[':
			i = m.readGroup(text, i)
			continue
		case b == '"' || b == '\'':
			i = skipString(text, i, size(text))
			continue
		case !isDelimiter(text[i:]):
			i++
			continue
		}
		isFunction := m.blankSurplus(text, b, typed)
		switch {
		case b == '=':
			i = skipUntil(text, i, ";,}")
		case b == '-', b == ':' && !m.endsWithAccess():
			i = skipUntil(text, i, ";{}")
		}
		if i < size(text) && text[i] == '{' && isFunction {
			i = skipGroup(text, i)
		} else {
			i++
		}
		m.words, typed = m.words[:0], b == '}' || b == ','
	}
	m.blankSurplus(text, '}', false)
}

func isDelimiter(text []byte) bool {
	return bytes.IndexByte([]byte(";{},=:"), text[0]) >= 0 || hasPrefix(text, "->")
}

func (m *mender) endsWithAccess() bool {
	return len(m.words) > 0 && m.words[len(m.words)-1].class == accessKeyword
}

// readWord reads a word such as size, std::vector<int>::iterator or operator==, and returns its end.
func (m *mender) readWord(text []byte, start uint32) uint32 {
	end := skipWord(text, start+1, size(text))
	class, last := classifyWord(text[start:end]), start
	for next := skipSpace(text, end, size(text)); next < size(text); next = skipSpace(text, end, size(text)) {
		switch {
		case string(text[last:end]) == "operator":
			end, class = skipUntil(text, min(next+2, skipGroup(text, next)), "(;{"), plainWord
		case text[next] == '<':
			end = skipTypeArguments(text, next)
		case hasPrefix(text[next:], "::") && class <= macroLike:
			last = skipSpace(text, next+2, size(text))
			end, class = skipWord(text, min(last+1, size(text)), size(text)), plainWord
		default:
			m.words = append(m.words, word{span: span{Start: start, End: end}, class: class})
			return end
		}
	}
	m.words = append(m.words, word{span: span{Start: start, End: end}, class: class})
	return end
}

// readGroup passes over brackets. Parentheses are the arguments of the word before them, or hold a name, as in (*f).
func (m *mender) readGroup(text []byte, start uint32) uint32 {
	end := skipGroup(text, start)
	if text[start] == '[' {
		return end
	}
	if len(m.words) == 0 || hasPrefix(text[start:], "(*") && !m.words[len(m.words)-1].isMacroAt(start) {
		m.words = append(m.words, word{span: span{Start: start, End: end}})
	} else if w := &m.words[len(m.words)-1]; !w.called {
		w.End, w.arguments, w.called = end, span{Start: start + 1, End: max(start+1, end-1)}, true
	}
	return end
}

func (w *word) isMacroAt(offset uint32) bool { return w.class == macroLike && w.End == offset }

// blankSurplus blanks the words that are neither keyword, type nor name in the declaration that ends with delimiter.
// It reports whether the declaration is of a function.
func (m *mender) blankSurplus(text []byte, delimiter byte, typed bool) (isFunction bool) {
	name, isFunction := m.findName(text, typed)
	tagged := false
	for _, w := range m.words {
		tagged = tagged || w.class == tagKeyword
		typed = typed || w.class == typeKeyword
	}
	switch {
	case m.endsWithAccess(), delimiter == '}' && name >= 0 && m.words[name].class == macroLike && len(m.words) > 1:
		name = -1
	case tagged && !isFunction && (delimiter == '{' || delimiter == ':'):
		name, typed = m.lastBefore(len(m.words)), true
	case len(m.words) == 1:
		if w := m.words[0]; delimiter == '{' && w.class == macroLike && !isTestMacro(text[w.Start:max(w.Start, w.arguments.Start)]) {
			// Only the first argument of SYSCALL_DEFINE1(close, int, fd) matters, and the rest is not C.
			if comma := bytes.IndexByte(w.arguments.Of(text), ','); comma >= 0 {
				blank(w.arguments.Of(text)[comma:])
			}
		}
		return isFunction || m.words[0].called
	}
	typeName := -1
	if !typed && name >= 0 {
		typeName = m.lastBefore(name)
	}
	for i, w := range m.words {
		if w.class <= attributeWord && i != name && i != typeName {
			if hasPrefix(text[w.End:], "\n") && startsLine(text, w.Start) {
				m.attributes = append(m.attributes, w.span)
			}
			blank(w.Of(text))
		}
	}
	return isFunction || name >= 0 && m.words[name].called
}

// findName returns the index of the word that is being declared, or -1.
func (m *mender) findName(text []byte, typed bool) (name int, isFunction bool) {
	plain, last := -1, -1
	for i, w := range m.words {
		if w.called && (w.class == plainWord || w.class == macroLike && typed && areParameters(w.arguments.Of(text))) {
			if !m.hasPlainCallAfter(i) {
				return i, true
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
		return plain, false
	}
	return last, false
}

// hasPlainCallAfter looks a few words ahead for a better name, as in "module_init(a) int b(void)".
func (m *mender) hasPlainCallAfter(i int) bool {
	const lookahead = 8
	for _, w := range m.words[i+1 : min(i+1+lookahead, len(m.words))] {
		if w.called && w.class == plainWord {
			return true
		}
	}
	return false
}

// lastBefore returns the index of the last plain word before end, or else of the last macro-like one, or -1.
func (m *mender) lastBefore(end int) int {
	fallback := -1
	for i := end - 1; i >= 0; i-- {
		switch w := m.words[i]; {
		case w.called:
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
	first := wordAt(text, 0, size(text))
	next := skipSpace(text, first.End, size(text))
	if first.Empty() || next == size(text) {
		return first.Start == size(text) || classifyWord(first.Of(text)) == typeKeyword
	}
	return isWordByte(text[next]) || text[next] == '*' || text[next] == '&'
}
