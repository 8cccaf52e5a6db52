package scanners

import "sindexer/internal/parse/treesitter"

// Each kind of interpolating text has two tokens. The second only tells that a variable has just ended.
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
	phpRecovering // valid only after an error, when every token is
)

const phpAfterVariable = 1<<phpStringTextAfterVariable | 1<<phpShellTextAfterVariable | 1<<phpHeredocTextAfterVariable

// PHP returns a scanner for PHP.
func PHP() treesitter.Scanner { return newScanner[php]() }

// php reads the text of strings and heredocs, and implies a semicolon before "?>".
type php struct{ heredocs stack[span] }

func (p *php) scan(in *input, pos int, valid tokenSet) token {
	next := in.skip(pos, space)
	switch {
	case valid.Has(phpRecovering):
		return none()
	case valid.Has(phpSemicolon):
		return emitIf(in.has(next, "?>"), phpSemicolon, pos, pos)
	case valid.Has(phpEOF):
		return emitIf(in.atEnd(next), phpEOF, next, next)
	case valid.Has(phpHeredocStart) && in.startsIdentifier(next):
		label := span{next, in.identifierEnd(next)}
		p.heredocs.push(label)
		return emit(phpHeredocStart, label.start, label.end)
	case valid.Has(phpHeredocEnd) && p.closesAt(in, next) && (valid == 1<<phpHeredocEnd || in.hasNewline(pos, next)):
		p.heredocs.pop()
		return emit(phpHeredocEnd, next, in.identifierEnd(next))
	case valid&phpAfterVariable != 0 && (in.at(pos) == '[' || in.has(pos, "->") && in.startsIdentifier(pos+2)):
		return none() // The index or property is interpolated too.
	case valid.Has(phpStringText):
		return p.text(in, pos, phpStringText, `"\${`)
	case valid.Has(phpShellText):
		return p.text(in, pos, phpShellText, "`\\${")
	case valid.Has(phpHeredocText):
		return p.text(in, pos, phpHeredocText, "\r\n\\${")
	case valid.Has(phpNowdocText):
		return emitText(phpNowdocText, pos, in.until(next, "\r\n"))
	}
	return none()
}

// closesAt reports whether the label of the innermost heredoc is at i.
func (p *php) closesAt(in *input, i int) bool {
	label := p.heredocs.top()
	return label != nil && in.shared(i, *label) == label.len() && in.identifierEnd(i) == i+label.len()
}

// text reads up to the next interpolation, simple escape or end of the string. Each starts with one of stops.
func (p *php) text(in *input, start, kind int, stops string) token {
	for i := in.until(start, stops); !in.atEnd(i); i = in.until(i+1, stops) {
		ends := true
		switch in.at(i) {
		case '$':
			ends = in.at(i+1) == '{' || in.startsIdentifier(i+1)
		case '{':
			ends = in.at(i+1) == '$'
		case '\r', '\n':
			ends = p.closesAt(in, in.skip(in.afterNewline(i), blank))
		case '\\':
			ends = in.atAny(i+1, `nrtvef\$"`)
			i += bit(in.atAny(i+1, "{`")) // These lose their meaning.
		}
		if ends {
			return emitText(kind, start, i)
		}
	}
	return none()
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
