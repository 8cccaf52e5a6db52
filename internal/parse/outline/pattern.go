package outline

import (
	"strings"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// step is one word of a pattern. Spaces in the text are passed over, and so is a line break if the statement goes on.
//
//	a|b       one of these words or marks; BAR stands for |
//	NAME      the name: a word, or the inside of quotes
//	OPERATOR  the name: a run of symbols
//	ATOM      any word, literal or bracketed group
//	()        a group in round brackets; likewise [] and {}
//	...       anything up to the next step, outside brackets and before the body
//	LAST      as ..., and the last word passed is the name
//	PHRASE    as ..., and all that is passed is the name
//	$         the end of the line
//
// A ? after a step makes it optional. Matching never goes back on a step.
type step struct {
	op       operation
	words    wordSet
	optional bool
}

type operation uint8

const (
	matchWords operation = iota
	matchName
	matchOperator
	matchAtom
	matchGroup
	matchLineEnd
	skipAny
	skipToName
	skipName
)

func compilePattern(pattern string) (steps []step) {
	for word := range strings.FieldsSeq(pattern) {
		var s step
		if len(word) > 1 {
			word, s.optional = strings.CutSuffix(word, "?")
		}
		switch word {
		case "NAME":
			s.op = matchName
		case "OPERATOR":
			s.op = matchOperator
		case "ATOM":
			s.op = matchAtom
		case "()", "[]", "{}":
			s.op, s.words = matchGroup, newWordSet(word[:1])
		case "$":
			s.op = matchLineEnd
		case "...":
			s.op = skipAny
		case "LAST":
			s.op = skipToName
		case "PHRASE":
			s.op = skipName
		default:
			s.words = newWordSet(strings.NewReplacer("|", " ", "BAR", "|").Replace(word))
		}
		steps = append(steps, s)
	}
	return steps
}

// mayStart reports whether a pattern can match a line with a given first byte.
func (d *dialect) mayStart(steps []step, first byte) bool {
	for _, s := range steps {
		switch {
		case s.op == matchName && !d.nameByte[first] && !isQuote(first):
		case s.op == skipToName && !d.nameByte[first]:
		case s.op != matchWords && s.op != matchGroup, s.words.initial[first]:
			return true
		}
		if !s.optional {
			break
		}
	}
	return false
}

// match reports whether a pattern matches at the cursor, which it moves past the match.
func (c *cursor) match(steps []step) bool {
	for i := 0; i < len(steps); i++ {
		s := &steps[i]
		if s.op >= skipAny {
			if i++; !c.skipTo(&steps[i], s.op) {
				return false
			}
		} else if !c.take(s) && !s.optional {
			return false
		}
	}
	return true
}

// take moves past a match of one step at the cursor. If there is none, it returns false and does not move.
func (c *cursor) take(s *step) bool {
	if s.op == matchLineEnd {
		return c.atLineEnd()
	}
	before := c.position
	if c.advance() && c.takeHere(s) {
		return true
	}
	c.position = before
	return false
}

func (c *cursor) takeHere(s *step) bool {
	switch s.op {
	case matchName:
		return c.takeName()
	case matchOperator:
		return c.takeOperator()
	case matchAtom:
		first := c.text[c.at]
		return !isOperator(first) && first != ';' && first != ',' && c.skipAtom()
	case matchGroup:
		return s.words.initial[c.text[c.at]] && c.skipAtom()
	}
	length := c.startsWith(c.rest(), &s.words)
	c.at += length
	return length > 0
}

func (c *cursor) takeName() bool {
	start := c.at
	if mark := c.text[start]; isQuote(mark) {
		c.at = lex.SkipString(c.text, start, c.end)
		c.name, c.quoted = span(start+1, c.at-1), true
		return c.at-start > 2 && c.text[c.at-1] == mark
	}
	c.skipWord()
	c.name, c.quoted = span(start, c.at), false
	return c.at > start
}

// takeOperator accepts an operator only if a space or bracket follows, so the ! in Haskell's "f !x" is none.
func (c *cursor) takeOperator() bool {
	start := c.at
	for c.at < c.end && isOperator(c.text[c.at]) {
		c.at++
	}
	c.name, c.quoted = span(start, c.at), true
	switch string(c.name.Of(c.text)) {
	case "", "=", "|", "::", "->", "<-":
		return false
	}
	return c.at == c.end || chars.IsSpace(c.text[c.at]) || c.text[c.at] == ')'
}

// skipTo moves past the first match of a step. For LAST and PHRASE it takes the name from the text that it skipped.
func (c *cursor) skipTo(target *step, op operation) bool {
	var passed, word symbol.Span
	for target.op != matchLineEnd || !c.atLineEnd() {
		if !c.advance() {
			return false
		}
		start := c.at
		if target.op != matchLineEnd && c.takeHere(target) {
			break
		}
		if c.at = start; c.startsWith(c.rest(), &c.bodyStarts) > 0 {
			return false
		}
		if c.skipWord(); c.at > start {
			word = span(start, c.at)
			c.skipTypeArguments()
		} else if !c.skipAtom() {
			return false
		}
		if passed.Empty() {
			passed.Start = uint32(start)
		}
		passed.End = uint32(c.at)
	}
	switch op {
	case skipToName:
		c.name, c.quoted = word, false
	case skipName:
		c.name, c.quoted = passed, true
	default:
		return true
	}
	return !c.name.Empty()
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func isOperator(c byte) bool {
	switch c {
	case '!', '#', '$', '%', '&', '*', '+', '.', '/', '<', '=', '>', '?', '@', '\\', '^', '|', '-', '~', ':':
		return true
	}
	return false
}
