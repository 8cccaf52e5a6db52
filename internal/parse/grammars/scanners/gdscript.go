package scanners

import (
	"strings"

	"sindexer/internal/parse/treesitter"
)

// The first five tokens are Python's.
const (
	gdStringEnd = pyStringContent + 1 + iota
	gdStringNameStart
	gdNodePathStart
	gdFirstCloser // the tables recognise gdClosers, and the scanner only asks whether they are valid
	gdBodyEnd     = gdFirstCloser + len(gdClosers)

	gdClosers = "])},"
)

// GDScript returns a scanner for GDScript.
func GDScript() treesitter.Scanner { return newScanner[gdscript]() }

// gdscript has the blocks and quotes of Python. It adds lambdas, whose blocks may end at a bracket or a comma.
type gdscript struct{ python }

func (s *gdscript) scan(in *input, pos int, valid tokenSet) token {
	if valid.Has(gdStringEnd) && len(s.strings) > 0 {
		return s.stringPart(in, pos)
	}
	tok, i := s.layout(in, pos, valid)
	if tok.Kind != noKind {
		return tok
	}
	switch closer := strings.IndexByte(gdClosers, in.at(i)); {
	case closer < 0:
		return s.openString(in, i, valid)
	case valid.Has(pyDedent) && (valid.Has(gdBodyEnd) || !valid.Has(gdFirstCloser+closer)):
		return s.close(pyDedent, pos)
	}
	return emit(gdBodyEnd, pos, pos)
}

func (s *gdscript) openString(in *input, start int, valid tokenSet) token {
	kind, quote, q := pyStringStart, start+1, pyString(0)
	switch in.at(start) {
	case '&':
		kind = gdStringNameStart
	case '^':
		kind = gdNodePathStart
	case 'r':
		q = pyRaw
	default:
		quote = start
	}
	if !valid.Has(kind) || !in.atAny(quote, `"'`) {
		return none()
	}
	if in.at(quote) == '"' {
		q |= pyDouble
	}
	tok := s.openQuotes(in, q, start, quote)
	tok.Kind = kind
	return tok
}

// stringPart reads the closing quotes or a run of plain text. Any string may have several lines.
func (s *gdscript) stringPart(in *input, pos int) token {
	q := *s.strings.top()
	closer := q.closer()
	if in.has(pos, closer) {
		s.strings.pop()
		return emit(gdStringEnd, pos, pos+len(closer))
	}
	for i := in.until(pos, `"'\`); !in.atEnd(i); i = in.until(i+1, `"'\`) {
		if escapes := in.at(i) == '\\'; in.has(i, closer) || escapes && q&pyRaw == 0 {
			return emitText(pyStringContent, pos, i)
		} else if escapes {
			i++
		}
	}
	return none()
}
