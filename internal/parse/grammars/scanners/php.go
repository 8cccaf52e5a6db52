package scanners

import "unicode/utf8"

// Each kind of interpolating text has two tokens. The second is for text right after a variable.
const (
	phpSemicolon = iota
	phpStringText
	phpStringTextAfterVariable
	phpShellText
	phpShellTextAfterVariable
	phpHeredocText
	phpHeredocTextAfterVariable
	phpEOF
	phpHeredocStart
	phpHeredocEnd
	phpNowdocText
)

// php reads the text of strings and heredocs, and implies a semicolon before "?>".
type php struct{ heredocs stack[span] }

func (p *php) scan(in *input, pos int, valid tokenSet) token {
	switch {
	case valid.Has(phpSemicolon):
		return emitIf(in.has(in.nextCode(pos, slashComment), "?>"), phpSemicolon, pos, pos)
	case valid.Has(phpStringText):
		return phpText(in, pos, pos, phpStringText, valid)
	case valid.Has(phpShellText):
		return phpText(in, pos, pos, phpShellText, valid)
	case valid.Has(phpHeredocText):
		if i, closes := p.skipLabel(in, in.skip(pos, blank)); !closes {
			return phpText(in, pos, i, phpHeredocText, valid)
		}
	case valid.Has(phpNowdocText):
		if i, closes := p.skipLabel(in, in.skip(pos, space)); !closes {
			end := in.until(i, "\r\n")
			return emitIf(end > pos && !in.atEnd(end), phpNowdocText, pos, end)
		}
	case valid.Has(phpHeredocEnd):
		label := phpLabel(in, pos)
		if open := p.heredocs.top(); open != nil && string(in.text(*open)) == string(in.text(label)) {
			p.heredocs.pop()
			return emit(phpHeredocEnd, label.start, label.end)
		}
	case valid.Has(phpHeredocStart):
		if label := phpLabel(in, pos); label.len() > 0 {
			p.heredocs.push(label)
			return emit(phpHeredocStart, pos, label.end)
		}
	case valid.Has(phpEOF):
		return emitIf(in.atEnd(in.nextCode(pos, slashComment)), phpEOF, pos, pos)
	}
	return none()
}

func phpIsNameByte(c byte) bool { return wordChar.has(c) || c >= utf8.RuneSelf }

// phpLabel returns the name that follows the white space at i.
func phpLabel(in *input, i int) span {
	start := in.skip(i, space)
	end := start
	for phpIsNameByte(in.at(end)) {
		end++
	}
	return span{start, end}
}

// skipLabel steps over as much of the open heredoc's label as stands at i, and tells whether it ends the heredoc.
func (p *php) skipLabel(in *input, i int) (next int, closes bool) {
	label := p.heredocs.top()
	if label == nil {
		return i, false
	}
	n := in.shared(i, *label)
	if n < label.len() {
		return i + n, false
	}
	next = in.skip(i+n, blank)
	return next, in.atAny(next, ";,)\r\n")
}

// phpText reads text from start to the next escape, interpolation or end, none of which lies before i.
func phpText(in *input, start, i, kind int, valid tokenSet) token {
	stops := `\${"`
	switch kind {
	case phpShellText:
		stops = "\\${`"
	case phpHeredocText:
		stops = "\\${\r\n"
	}
	result := kind
	if valid.Has(kind + 1) {
		result++
		if in.at(i) == '[' || in.has(i, "->") && phpIsNameByte(in.at(i+2)) {
			return emitText(result, start, i)
		}
	}
	for i = in.until(i, stops); !in.atEnd(i); i = in.until(i, stops) {
		plain := phpPlainBytes(in, i, kind)
		if plain == 0 {
			return emitText(result, start, i)
		}
		i += plain
	}
	return none()
}

// phpPlainBytes tells how many bytes at i, where something special could start, are text after all.
func phpPlainBytes(in *input, i, kind int) int {
	next := in.at(i + 1)
	switch in.at(i) {
	case '$':
		return bit(next != '{' && (!phpIsNameByte(next) || digit.has(next)))
	case '{':
		return bit(next != '$')
	case '\\':
		switch {
		case next == '{', next == '\\' && kind == phpHeredocText:
			return 2
		case next == '`':
			return bit(kind != phpShellText)
		case next == 'x':
			return bit(!in.atAny(i+2, "0123456789abcdefABCDEF"))
		}
		return bit(!in.atAny(i+1, `nrtvefu\$"01234567`))
	}
	return 0
}

func (p *php) AppendState(dst []byte) []byte {
	for _, label := range p.heredocs {
		dst = appendInts(dst, label.start, label.end)
	}
	return dst
}

func (p *php) SetState(state []byte) {
	p.heredocs = p.heredocs[:0]
	for r := stateReader(state); r.more(); {
		p.heredocs.push(r.span())
	}
}
