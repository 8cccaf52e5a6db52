package outline

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
)

// line is a line that is not blank, with all the further lines of any comment or literal that starts in it.
type line struct {
	// text[start:stop] is all of it, and text[code:end] what is left without the comments around it.
	start, code, end, stop int
	indent                 int
	afterBlank             bool
	remark                 bool
}

func (l *line) isComment() bool { return l.code == l.end }

// appendLines appends the lines from an offset on, less directives.
func (d *dialect) appendLines(lines []line, text []byte, at int) []line {
	tokens, afterBlank := d.lexer.Scan(text), false
	for ; at < len(text); at++ {
		indent := 0
		for ; at < len(text) && chars.IsSpace(text[at]) && text[at] != '\n'; at++ {
			if indent++; text[at] == '\t' {
				indent = (indent + 7) &^ 7
			}
		}
		if at == len(text) || text[at] == '\n' {
			afterBlank = true
			continue
		}
		lines = append(lines, line{start: at, code: at, end: at, indent: indent, afterBlank: afterBlank})
		var kept bool
		if at, kept = d.scanLine(&tokens, text, &lines[len(lines)-1]); kept {
			afterBlank = false
		} else {
			lines = lines[:len(lines)-1]
		}
	}
	return lines
}

// scanLine completes a line of which the start is known. It returns where it ends, and false for a directive.
func (d *dialect) scanLine(tokens *lex.Scanner, text []byte, l *line) (int, bool) {
	at, run := l.start, l.start // run is where the code after the last comment starts
	for stops := &d.stops; at < len(text) && text[at] != '\n'; {
		next := at + 1
		if d.lexer.Opens(text[at]) {
			t := tokenAt(tokens, at)
			if t.Kind == lex.Directive {
				return t.End, false
			}
			if next = max(next, t.End); !isCode(t) {
				l.addCode(text, run, at)
				run, l.remark = t.End, t.Kind != lex.Comment
			}
		}
		for at = next; at < len(text) && !stops[text[at]]; {
			at++
		}
	}
	l.addCode(text, run, at)
	l.stop = chars.TrimSpace(text, l.start, at)
	return at, true
}

func (l *line) addCode(text []byte, start, end int) {
	if end = chars.TrimSpace(text, start, end); end == start {
		return
	}
	if l.isComment() {
		l.code = chars.SkipSpace(text, start, end)
	}
	l.end = end
}

// tokenAt ignores an opening mark whose token would swallow the rest of the text for want of a closing one.
func tokenAt(tokens *lex.Scanner, at int) lex.Token {
	for {
		if t := tokens.At(at); !t.Unclosed || !tokens.SpansLines(t) {
			return t
		}
	}
}

// isCode reports whether patterns see a token.
func isCode(t lex.Token) bool { return t.Kind == lex.Code || t.Kind == lex.String }
