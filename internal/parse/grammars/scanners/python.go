package scanners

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

// pyString describes an open string: its quote character in the low byte, and the flags below.
type pyString int

const (
	pyRaw pyString = 1 << (8 + iota)
	pyFormat
	pyBytes
	pyTriple
)

func (s pyString) quote() byte { return byte(s) }

func (s pyString) is(flag pyString) bool { return s&flag != 0 }

// python tracks the indentation of open blocks, and open strings, which nest through f-strings.
type python struct {
	indents stack[int]
	strings stack[pyString]
}

func (p *python) scan(in *input, pos int, valid tokenSet) token {
	if valid.Has(pyStringEnd) {
		return p.insideString(in, pos)
	}
	if valid&(pyLayoutTokens|1<<pyStringStart) == 0 {
		return none()
	}
	next, indent, newLine := pySkipSpace(in, pos)
	if newLine && valid&pyLayoutTokens != 0 {
		if kind := p.layout(in, next, indent, valid); kind != noKind {
			return emit(kind, pos, pos)
		}
	}
	if valid.Has(pyStringStart) {
		return p.openString(in, next)
	}
	return none()
}

// pySkipSpace crosses white space and line continuations. If a line or the text ended on the way, indent is the
// indentation of what follows.
func pySkipSpace(in *input, i int) (next, indent int, newLine bool) {
	for ; !in.atEnd(i); i++ {
		switch in.at(i) {
		case ' ':
			indent++
		case '\t':
			indent += 8
		case '\n':
			indent, newLine = 0, true
		case '\r', '\f':
			indent = 0
		case '\\':
			after := in.afterNewline(i + 1)
			if in.at(after-1) != '\n' && !in.atEnd(after) {
				return i, 0, false
			}
			i = after - 1
		default:
			return i, indent, newLine
		}
	}
	return i, 0, true
}

// layout picks the token for a line break, given where the next line's text starts and how far it is indented.
// Only code opens or closes a block, but a comment that lines up with the block still belongs to it.
func (p *python) layout(in *input, next, indent int, valid tokenSet) int {
	codeIndent, block := indent, 0
	if in.at(next) == '#' {
		_, codeIndent, _ = pySkipSpace(in, in.afterComments(next, hashComment))
	}
	if top := p.indents.top(); top != nil {
		block = *top
	}
	switch {
	case valid.Has(pyIndent) && codeIndent > block:
		p.indents.push(codeIndent)
		return pyIndent
	case valid.Has(pyDedent) && max(indent, codeIndent) < block:
		p.indents.pop()
		return pyDedent
	case valid.Has(pyNewline):
		return pyNewline
	}
	return noKind
}

func (p *python) openString(in *input, start int) token {
	var str pyString
	for i := start; ; i++ {
		switch c := in.at(i); c {
		case 'r', 'R':
			str |= pyRaw
		case 'f', 'F', 't', 'T':
			str |= pyFormat
		case 'b', 'B':
			str |= pyBytes
		case 'u', 'U':
		case '"', '\'', '`':
			if c != '`' && in.at(i+1) == c && in.at(i+2) == c {
				str |= pyTriple
				i += 2
			}
			p.strings.push(str | pyString(c))
			return emit(pyStringStart, start, i+1)
		default:
			return none()
		}
	}
}

func (p *python) insideString(in *input, pos int) token {
	if len(p.strings) == 0 {
		return none()
	}
	str := *p.strings.top()
	if str.is(pyFormat) && (in.has(pos, "{{") || in.has(pos, "}}")) {
		return emit(pyEscapedBrace, pos, pos+2)
	}
	i, hasText := str.textEnd(in, pos)
	quote := str.quote()
	switch {
	case in.atEnd(i) || in.at(i) == '\n':
		return none()
	case in.at(i) != quote:
		return emitIf(hasText, pyStringContent, pos, i)
	}
	closer := 1
	if str.is(pyTriple) {
		closer = 3
		if in.at(i+1) != quote || in.at(i+2) != quote {
			return emit(pyStringContent, pos, i+in.count(i, quote))
		}
	}
	if hasText {
		return emit(pyStringContent, pos, i)
	}
	p.strings.pop()
	return emit(pyStringEnd, pos, i+closer)
}

// textEnd finds the next quote, escape sequence, interpolation or forbidden line break. The escaped quotes of a
// raw string do not count as text: with nothing before them they become part of the closing token.
func (s pyString) textEnd(in *input, i int) (end int, hasText bool) {
	for !in.atEnd(i) {
		switch c := in.at(i); {
		case c == '\\' && s.is(pyRaw):
			i++
			if escaped := in.at(i); escaped == s.quote() || escaped == '\\' {
				i++
			}
			i = in.afterNewline(i)
			continue
		case c == '\\' && s.is(pyBytes) && in.atAny(i+1, "NuU"):
			i += 2 // these are no escapes in bytes
		case c == '\\', c == s.quote(), (c == '{' || c == '}') && s.is(pyFormat), c == '\n' && !s.is(pyTriple):
			return i, hasText
		}
		i, hasText = in.skip(i+1, wordChar|blank), true
	}
	return i, hasText
}

func (p *python) AppendState(dst []byte) []byte {
	dst = appendInts(dst, len(p.strings))
	for _, str := range p.strings {
		dst = appendInts(dst, int(str))
	}
	return appendInts(dst, p.indents...)
}

func (p *python) SetState(state []byte) {
	r := stateReader(state)
	p.strings, p.indents = p.strings[:0], p.indents[:0]
	for range r.int() {
		p.strings.push(pyString(r.int()))
	}
	for r.more() {
		p.indents.push(r.int())
	}
}
