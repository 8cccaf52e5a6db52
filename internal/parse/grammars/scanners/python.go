package scanners

import "sindexer/internal/parse/treesitter"

const (
	pyNewline = iota
	pyIndent
	pyDedent
	pyStringStart
	pyStringContent
	pyEscapedBrace
	pyStringEnd

	pyLayoutTokens = 1<<pyNewline | 1<<pyIndent | 1<<pyDedent
)

// pyString describes an open string by its prefix and its quotes.
type pyString int

const (
	pyRaw pyString = 1 << iota
	pyBytes
	pyFormat
	pyDouble
	pyTriple
	pyBackquote // Python 2's repr, which the grammar takes for a string
)

func (q pyString) closer() string {
	quotes := `'''`
	switch {
	case q&pyBackquote != 0:
		return "`"
	case q&pyDouble != 0:
		quotes = `"""`
	}
	if q&pyTriple == 0 {
		return quotes[:1]
	}
	return quotes
}

// Python returns a scanner for Python.
func Python() treesitter.Scanner { return newScanner[python]() }

// python tracks the open blocks, and the open strings, which nest through interpolations.
type python struct {
	indents
	strings stack[pyString]
}

func (s *python) AppendState(dst []byte) []byte {
	dst = appendInts(dst, len(s.strings))
	for _, q := range s.strings {
		dst = appendInts(dst, int(q))
	}
	return s.indents.AppendState(dst)
}

func (s *python) SetState(state []byte) {
	r := stateReader(state)
	s.strings = s.strings[:0]
	for range r.int() {
		s.strings.push(pyString(r.int()))
	}
	s.indents.SetState(r)
}

func (s *python) scan(in *input, pos int, valid tokenSet) token {
	if valid.Has(pyStringEnd) && len(s.strings) > 0 {
		return s.stringPart(in, pos)
	}
	tok, i := s.layout(in, pos, valid)
	if tok.Kind != noKind || !valid.Has(pyStringStart) {
		return tok
	}
	return s.openString(in, i)
}

// layout returns the token that the white space at pos stands for, if any, and where that space ends.
func (s *python) layout(in *input, pos int, valid tokenSet) (tok token, next int) {
	next = in.skip(pos, inlineSpace)
	if end := afterJoinedBlanks(in, next); in.at(end) == '\n' || in.atEnd(end) {
		if next = in.skip(end, space); valid&pyLayoutTokens != 0 {
			return s.lineBreak(in, pos, next, valid), next
		}
	}
	return none(), next
}

// lineBreak finds what the line break between pos and next stands for. Its tokens are empty, so that the same break
// can end a statement and then any number of blocks.
func (s *python) lineBreak(in *input, pos, next int, valid tokenSet) token {
	width := in.indentation(in.nextCode(next, hashComment))
	switch {
	case valid.Has(pyIndent) && width > s.current():
		return s.open(pyIndent, pos, width)
	case valid.Has(pyNewline):
		return emit(pyNewline, pos, pos)
	case valid.Has(pyDedent) && max(width, in.indentation(next)) < s.current():
		// A block keeps the comments that are indented as far as its code.
		return s.close(pyDedent, pos)
	}
	return none()
}

func (s *python) openString(in *input, start int) token {
	const longestPrefix = 2
	var q pyString
	for i := start; i <= start+longestPrefix; i++ {
		switch in.at(i) {
		case 'r', 'R':
			q |= pyRaw
		case 'b', 'B':
			q |= pyBytes
		case 'f', 'F', 't', 'T':
			q |= pyFormat
		case 'u', 'U':
		case '\'':
			return s.openQuotes(in, q, start, i)
		case '"':
			return s.openQuotes(in, q|pyDouble, start, i)
		case '`':
			return s.openQuotes(in, q|pyBackquote, start, i)
		default:
			return none()
		}
	}
	return none()
}

func (s *python) openQuotes(in *input, q pyString, start, quote int) token {
	if in.has(quote, (q|pyTriple).closer()) && q&pyBackquote == 0 {
		q |= pyTriple
	}
	s.strings.push(q)
	return emit(pyStringStart, start, quote+len(q.closer()))
}

// stringPart reads the innermost string's closing quotes, a doubled brace, or a run of its plain text.
func (s *python) stringPart(in *input, pos int) token {
	q := *s.strings.top()
	switch closer := q.closer(); {
	case in.has(pos, closer):
		s.strings.pop()
		return emit(pyStringEnd, pos, pos+len(closer))
	case q&pyFormat != 0 && (in.has(pos, "{{") || in.has(pos, "}}")):
		return emit(pyEscapedBrace, pos, pos+2)
	}
	return emitText(pyStringContent, pos, q.textEnd(in, pos))
}

// textEnd returns where the plain text at i gives way to an escape, a brace or the closing quotes. It returns notFound
// if the string is left open.
func (q pyString) textEnd(in *input, i int) int {
	start, src := i, in.src
	defer func() { in.reads += i - start }()
	for ; i < len(src); i++ {
		switch src[i] {
		case '"', '\'', '`':
			if in.has(i, q.closer()) {
				return i
			}
		case '{', '}':
			if q&pyFormat != 0 {
				return i
			}
		case '\n':
			if q&pyTriple == 0 {
				return notFound
			}
		case '\\':
			if q&pyRaw == 0 && (q&pyBytes == 0 || !in.atAny(i+1, "NuU")) {
				return i
			}
			// Even where it starts no escape, a backslash keeps a quote or a line break from ending the string.
			i = max(i+bit(in.atAny(i+1, `"'\`)), in.afterNewline(i+1)-1)
		}
	}
	return notFound
}
