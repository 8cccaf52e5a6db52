package syntax

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
)

// A indentScanner finds the bodies of Python functions that define nothing, less their docstrings.
type indentScanner struct {
	text   []byte
	tokens lex.Scanner
	stops  *[256]bool
	blanks []span
	// open is the function being read. It is left unblanked if another function starts inside it.
	open struct {
		active bool
		// indent is that of its header, and bodyIndent that of its statements, or 0 before the first.
		indent, bodyIndent uint32
		// rest runs from its first statement after any docstring to the end of its last.
		rest span
	}
}

func (s *indentScanner) findBlanks(p *Program, text []byte) []span {
	s.text, s.blanks, s.open.active = text, s.blanks[:0], false
	s.tokens, s.stops = p.lexer.Scan(text), &p.stops
	for line := uint32(0); line < chars.Size(text); {
		start := line
		for start < chars.Size(text) && (text[start] == ' ' || text[start] == '\t') {
			start++
		}
		end, next, whole := s.statementAt(start, start-line)
		switch f := &s.open; {
		case end > start:
			s.take(span{Start: start, End: end}, start-line)
			f.active = f.active && whole
		case chars.HasPrefix(text[start:], "#") && start-line > f.bodyIndent:
			// Whether a last, deeper comment is part of the function depends on the statement above it, which must stay.
			f.rest.End = 0
		}
		line = next
	}
	s.finish()
	return s.blanks
}

// take reads the next statement, which may start, extend or end the open function.
func (s *indentScanner) take(statement span, indent uint32) {
	f, code := &s.open, statement.Of(s.text)
	if indent <= f.indent {
		s.finish()
	}
	switch keyword := code[:chars.SkipWord(code, 0, chars.Size(code))]; {
	case string(keyword) == "def", chars.HasPrefix(code, "async def"):
		f.active, f.indent, f.bodyIndent, f.rest = chars.HasSuffix(code, ":"), indent, 0, span{}
	case string(keyword) == "class", chars.HasPrefix(code, "type "), namesLambda(code), indent < f.bodyIndent:
		f.active = false
	case f.bodyIndent == 0 && bytes.ContainsAny(code[:min(len(code), 3)], `"'`):
		f.bodyIndent = indent
	case f.rest.Start == 0:
		f.active = f.active && (f.bodyIndent == 0 || f.bodyIndent == indent)
		f.bodyIndent, f.rest = indent, statement
	default:
		f.rest.End = statement.End
	}
}

// finish blanks the open function's body, unless a yield in it is what makes the function a generator.
func (s *indentScanner) finish() {
	if f := &s.open; f.active && f.rest.End > f.rest.Start {
		if !bytes.Contains(f.rest.Of(s.text), []byte("yield")) {
			s.blanks = append(s.blanks, f.rest)
		}
	}
	s.open.active = false
}

// namesLambda reports whether a statement may assign a lambda, as opposed to passing it as "key=lambda" or by position.
func namesLambda(code []byte) bool {
	before, _, found := bytes.Cut(code, []byte("lambda"))
	return found && (bytes.Contains(code, []byte("= lambda")) || bytes.Count(before, []byte("(")) == bytes.Count(before, []byte(")")))
}

// statementAt returns where the code of the logical line at start ends, and where the next line starts. The statement
// is not whole if a line inside its brackets is indented less than it, which may mean that a bracket is missing.
func (s *indentScanner) statementAt(start, indent uint32) (end, next uint32, whole bool) {
	text, stops, depth := s.text, s.stops, 0
	for i := start; i < chars.Size(text); i++ {
		if !stops[text[i]] {
			continue
		}
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '\\':
			i++
		case '"', '\'':
			t := s.tokens.At(int(i))
			if i = max(i, uint32(t.End-1)); t.Unclosed {
				return i + 1, min(i+2, chars.Size(text)), false
			}
		default:
			end, i = chars.TrimSpace(text, start, i), chars.LineEnd(text, i, chars.Size(text))
			if next = min(i+1, chars.Size(text)); depth <= 0 {
				return end, next, depth == 0
			}
			if first := chars.TrimLeft(text, next); first-next < indent && first < chars.Size(text) && chars.IsWordByte(text[first]) {
				return end, next, false
			}
		}
	}
	return chars.TrimSpace(text, start, chars.Size(text)), chars.Size(text), depth == 0
}
