package outline

import (
	"strings"
	"unicode/utf8"
)

// lexicon tells code from comments and literals.
type lexicon struct {
	delimiters []Delimiter
	// opensLeading and opensInline hold the set of delimiters that start with a byte, a bit each.
	opensLeading, opensInline [256]uint32
	nameByte                  [256]bool
	ignoreCase                bool
}

// newline is a bit of opensInline that no delimiter has, so that one look-up finds all that stops a scan.
const newline = 1 << 31

func newLexicon(l Rules) lexicon {
	x := lexicon{delimiters: l.Delimiters, ignoreCase: l.IgnoreCase}
	for i, d := range l.Delimiters {
		x.opensLeading[d.Open[0]] |= 1 << i
		if !d.Leading {
			x.opensInline[d.Open[0]] |= 1 << i
		}
	}
	x.opensInline['\n'] = newline
	for b := range x.nameByte {
		c := byte(b)
		x.nameByte[b] = isAlphanumeric(c) || c == '_' || c >= utf8.RuneSelf || strings.IndexByte(l.NameBytes, c) >= 0
	}
	return x
}

// line is a line that is not blank, with all the further lines of any comment or literal that starts in it.
type line struct {
	// text[start:stop] is all of it, and text[code:end] what is left without the comments around it.
	start, code, end, stop int
	indent                 int
	afterBlank             bool
	remark                 bool
}

func (l *line) isComment() bool { return l.code == l.end }

// lexer splits one text into lines.
type lexer struct {
	*lexicon
	text []byte
	// broken holds the delimiters that were left unclosed. Looking for their ends again would take quadratic time.
	broken uint32
}

// appendLines appends the lines from an offset on, less directives.
func (s *lexer) appendLines(lines []line, at int) []line {
	text, afterBlank := s.text, false
	for ; at < len(text); at++ {
		indent := 0
		for ; at < len(text) && IsSpace(text[at]) && text[at] != '\n'; at++ {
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
		if at, kept = s.scanLine(&lines[len(lines)-1]); kept {
			afterBlank = false
		} else {
			lines = lines[:len(lines)-1]
		}
	}
	return lines
}

// scanLine completes a line of which the start is known. It returns where it ends, and false for a directive.
func (s *lexer) scanLine(l *line) (int, bool) {
	text, inline := s.text, &s.opensInline
	at, run := l.start, l.start // run is where the code after the last comment starts
	for opens := s.opensLeading[text[at]]; opens != newline; {
		d, length := s.token(text[at:], opens)
		if d != nil && d.Role == Directive {
			return at + length, false
		}
		if d != nil && d.Role != literal {
			l.addCode(text, run, at)
			run, l.remark = at+length, d.Role == Remark
		}
		at += max(length, 1)
		for at < len(text) && inline[text[at]] == 0 {
			at++
		}
		if at == len(text) {
			break
		}
		opens = inline[text[at]]
	}
	l.addCode(text, run, at)
	l.stop = trimEnd(text, l.start, at)
	return at, true
}

func (l *line) addCode(text []byte, start, end int) {
	if end = trimEnd(text, start, end); end == start {
		return
	}
	if l.isComment() {
		l.code = skipSpace(text, start, end)
	}
	l.end = end
}

// token returns the first of a set of delimiters that opens a token at the start of a text, and the token's length.
func (s *lexer) token(text []byte, opens uint32) (*Delimiter, int) {
	for i, rest := 0, opens&^(s.broken|newline); rest != 0; i, rest = i+1, rest>>1 {
		if rest&1 == 0 {
			continue
		}
		if length := s.delimiters[i].Length(text); length > 0 {
			return &s.delimiters[i], length
		} else if length == Unclosed {
			s.broken |= 1 << i
		}
	}
	return nil, 0
}

func skipSpace(text []byte, start, end int) int {
	for start < end && IsSpace(text[start]) {
		start++
	}
	return start
}

func trimEnd(text []byte, start, end int) int {
	for end > start && IsSpace(text[end-1]) {
		end--
	}
	return end
}
