package outline

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// These bound how far a pattern or signature reaches, which keeps the work for each line constant.
const (
	maxHeaderBytes = 1500
	maxHeaderLines = 32
)

// cursor reads the statement that starts with one line.
type cursor struct {
	*dialect
	text  []byte
	lines []line
	position
	first int // the index of the first line
	limit int

	name symbol.Span
	// quoted says that the name must not be split into an owner and a member.
	quoted bool
}

type position struct {
	row     int // the index of the line
	at, end int // what is left of its code
}

func (c *cursor) moveTo(row int) {
	l := &c.lines[row]
	c.first, c.limit = row, l.code+maxHeaderBytes
	c.position = position{row, l.code, min(l.end, c.limit)}
}

func (c *cursor) rest() []byte { return c.text[c.at:c.end] }

func (c *cursor) atLineEnd() bool { return chars.SkipSpace(c.text, c.at, c.end) == c.end }

// advance moves to the next byte of code, and reports whether the statement has one.
func (c *cursor) advance() bool {
	for {
		if c.at = chars.SkipSpace(c.text, c.at, c.end); c.at == c.end {
			return c.nextLine()
		}
		t := c.token()
		if isCode(t) {
			return true
		}
		c.at = t.End
	}
}

// token returns the comment or string at the cursor, or an empty token.
func (c *cursor) token() lex.Token {
	if !c.stops[c.text[c.at]] {
		return lex.Token{}
	}
	tokens := c.lexer.Scan(c.text[:c.end])
	return tokenAt(&tokens, c.at)
}

func (c *cursor) nextLine() bool {
	for row := c.row + 1; row < min(len(c.lines), c.first+maxHeaderLines); row++ {
		l := &c.lines[row]
		if l.isComment() {
			continue
		}
		if l.code >= c.limit || !c.continuesOn(l) {
			return false
		}
		c.position = position{row, l.code, min(l.end, c.limit)}
		return true
	}
	return false
}

// continuesOn reports whether the next line of code is part of the statement.
func (c *cursor) continuesOn(l *line) bool {
	indent, first := c.lines[c.first].indent, c.text[l.code]
	return l.indent > indent || l.indent == indent && (first == '{' || bracket(first) < 0)
}

func (c *cursor) skipWord() {
	at := c.at
	for at < c.end && c.nameByte[c.text[at]] {
		at++
	}
	c.at = at
}

// skipTypeArguments moves past the <...> that touches a word.
func (c *cursor) skipTypeArguments() {
	if !c.generics || c.at == c.end || c.text[c.at] != '<' {
		return
	}
	depth := 0
	for i, b := range c.rest()[:min(c.end-c.at, 160)] {
		switch b {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				c.at += i + 1
				return
			}
		}
	}
}

// skipAtom moves past a token or a whole bracketed group. It returns false at a bracket that has no partner.
func (c *cursor) skipAtom() bool {
	for depth := 0; ; {
		if depth += c.skipToken(); depth <= 0 {
			return depth == 0
		}
		if !c.advance() {
			return false
		}
	}
}

// skipToken moves past a word, literal, comment, operator or bracket, and returns the change in depth.
func (c *cursor) skipToken() int {
	if t := c.token(); t.End > c.at {
		c.at = t.End
		return 0
	}
	first := c.text[c.at]
	c.at++
	if c.nameByte[first] {
		c.skipWord()
	} else if isOperator(first) {
		for c.at < c.end && isOperator(c.text[c.at]) {
			c.at++
		}
	}
	return bracket(first)
}

// bracket returns 1 for an opening bracket and -1 for a closing one.
func bracket(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// signatureEnd returns where the header ends whose name the cursor has just passed.
func (c *cursor) signatureEnd() int {
	end := c.at
	for joined := false; ; {
		wraps := c.atLineEnd()
		if !c.advance() || c.startsWith(c.rest(), &c.bodyStarts) > 0 || string(c.rest()) == "{" {
			return end
		}
		joiner := c.startsWith(c.rest(), &c.joiners) > 0
		if wraps && !joined && !joiner {
			return end
		}
		joined = joiner
		row, lineEnd, closing := c.row, c.end, bracket(c.text[c.at]) < 0
		if !c.skipAtom() && !closing {
			return lineEnd
		}
		if c.text[c.at-1] != ',' || c.row > row {
			end = c.at
		}
	}
}
