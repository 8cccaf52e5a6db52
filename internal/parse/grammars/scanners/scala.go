package scanners

import "unicode/utf8"

// The keywords are never scanned: they only tell whether a line that starts with one continues the statement.
const (
	scalaSemicolon = iota
	scalaIndent
	scalaOutdent
	scalaStringStart
	scalaStringMiddle
	scalaMultilineStart
	scalaInterpolatedMiddle
	scalaInterpolatedMultilineMiddle
	scalaRawStart
	scalaRawMiddle
	scalaRawMultilineMiddle
	scalaStringEnd
	scalaMultilineEnd
	scalaElse
	scalaCatch
	scalaFinally
	scalaExtends
	scalaDerives
	scalaWith
)

// scala tracks indented blocks, implies semicolons and reads strings.
//
// An outdent takes the line break before it along, so the scanner notes the column that it led to. That line may
// yet close more blocks, and end a statement.
type scala struct {
	indents    stack[int]
	column     int
	mayOutdent bool
	mayEnd     bool
}

func (s *scala) scan(in *input, pos int, valid tokenSet) token {
	i := in.skip(pos, space)
	indent := scalaIndentation(in, pos, i)
	if valid&(1<<scalaIndent|1<<scalaOutdent) != 0 {
		if kind, done := s.layout(in, i, indent, valid); done {
			return emit(kind, i, i)
		}
	}
	var tok token
	if valid.Has(scalaSemicolon) && (indent != notFound || s.mayEnd && scalaIsAtColumn(in, i, s.column)) {
		tok = emitIf(scalaStartsStatement(in, i, valid), scalaSemicolon, i, i)
	} else {
		tok = scalaString(in, i, valid)
	}
	if tok.Kind != noKind && valid.Has(tok.Kind) {
		s.column, s.mayOutdent, s.mayEnd = 0, false, false
	}
	return tok
}

// scalaIndentation returns the width of the last line of the white space src[start:end], or notFound if no line
// starts in it.
func scalaIndentation(in *input, start, end int) int {
	for i := end; i > start; i-- {
		if in.at(i-1) == '\n' {
			return end - i
		}
	}
	return notFound
}

func scalaIsAtColumn(in *input, i, column int) bool {
	for ; i > 0 && column >= 0 && in.at(i-1) != '\n'; i-- {
		column -= bit(utf8.RuneStart(in.at(i - 1)))
	}
	return column == 0
}

// layout opens or closes a block before the text at i. If that text is a comment, the line yields no token at all.
func (s *scala) layout(in *input, i, indent int, valid tokenSet) (kind int, done bool) {
	block := notFound
	if top := s.indents.top(); top != nil {
		block = *top
	}
	canClose := valid.Has(scalaOutdent) && block != notFound
	opens := valid.Has(scalaIndent) && indent > block
	switch {
	case valid.Has(scalaOutdent) && block == notFound && in.atEnd(i):
		return scalaOutdent, true
	case canClose && (in.atEnd(i) || in.atAny(i, ")]}") || s.mayOutdent && s.column < block):
		s.indents.pop()
		return scalaOutdent, true
	case indent == notFound || !opens && (!canClose || indent >= block):
		return noKind, false
	case in.has(i, "//") || in.has(i, "/*"):
		return noKind, true
	case opens:
		s.indents.push(indent)
		s.mayOutdent = false
		return scalaIndent, true
	}
	s.indents.pop()
	s.column, s.mayOutdent, s.mayEnd = indent, true, true
	return scalaOutdent, true
}

// scalaStartsStatement reports whether the line whose text starts at i cannot continue the one before.
func scalaStartsStatement(in *input, i int, valid tokenSet) bool {
	switch {
	case in.at(i) == '.' || in.has(i, "//"):
		return false
	case in.has(i, "/*"):
		return !in.atAny(in.skip(cComment(in, i), blank), "\r\n")
	case valid.Has(scalaElse):
		return !in.hasWord(i, "else")
	}
	for n, keyword := range [...]string{"catch", "finally", "extends", "derives", "with"} {
		if valid.Has(scalaCatch+n) && in.hasWord(i, keyword) {
			return false
		}
	}
	return true
}

func scalaString(in *input, i int, valid tokenSet) token {
	switch {
	case valid.Has(scalaStringEnd):
		return scalaLineString(in, i, valid)
	case valid.Has(scalaMultilineEnd):
		return scalaMultilineString(in, i, valid)
	case in.has(i, `"""`):
		return emit(scalaMultilineStart, i, i+3)
	case in.at(i) == '"':
		return emit(scalaStringStart, i, i+1)
	}
	return emitIf(in.has(i, `raw"`), scalaRawStart, i, i+len("raw"))
}

// scalaLineString reads a one-line string up to an escape or an interpolation, or through its closing quote.
func scalaLineString(in *input, start int, valid tokenSet) token {
	middle, stops := scalaStringMiddle, "\"\\\n$"
	switch {
	case valid.Has(scalaRawMiddle):
		middle = scalaRawMiddle
	case valid.Has(scalaInterpolatedMiddle):
		middle = scalaInterpolatedMiddle
	default:
		stops = "\"\\\n"
	}
	i := in.until(start, stops)
	for middle == scalaRawMiddle && in.at(i) == '\\' {
		i = in.until(i+1+bit(in.atAny(i+1, `"\`)), stops)
	}
	if in.at(i) == '"' {
		return emit(scalaStringEnd, start, i+1)
	}
	return emitIf(in.atAny(i, `\$`), middle, start, i)
}

// scalaMultilineString reads a triple-quoted string up to an interpolation, or through its closing quotes.
func scalaMultilineString(in *input, start int, valid tokenSet) token {
	middle, stops := scalaInterpolatedMultilineMiddle, `"$`
	if valid.Has(scalaRawMultilineMiddle) {
		middle = scalaRawMultilineMiddle
	} else if !valid.Has(middle) {
		stops = `"`
	}
	for i := in.until(start, stops); !in.atEnd(i); i = in.until(i+1, stops) {
		if in.at(i) == '$' {
			return emit(middle, start, i)
		}
		if in.has(i, `"""`) {
			return emit(scalaMultilineEnd, start, i+in.count(i, '"'))
		}
	}
	return none()
}

func (s *scala) AppendState(dst []byte) []byte {
	return appendInts(appendInts(dst, s.column, bit(s.mayOutdent), bit(s.mayEnd)), s.indents...)
}

func (s *scala) SetState(state []byte) {
	r := stateReader(state)
	*s = scala{indents: s.indents[:0], column: r.int(), mayOutdent: r.bool(), mayEnd: r.bool()}
	for r.more() {
		s.indents.push(r.int())
	}
}
