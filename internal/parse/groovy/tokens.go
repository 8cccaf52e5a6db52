package groovy

import (
	"strings"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
)

type tokenKind uint8

const (
	none tokenKind = iota // what follows the last token of a group
	word
	number
	quoted  // a string, whose group holds the code in it
	bracket // an opening one, or the start of code in a string
	mark
)

// A token may start a group, whose tokens follow it. Closing brackets are no tokens.
type token struct {
	text string
	// start and end enclose the whole group, and next is the index of the token after it.
	start, end uint32
	next       int32
	kind       tokenKind
	// startsLine is false inside round and square brackets, where a line break means nothing.
	startsLine, unclosed bool
}

// A tokenizer cuts a text into nested groups of tokens.
type tokenizer struct {
	source  string
	text    []byte
	scanner lex.Scanner
	tokens  []token
	open    []int32
	// floor is how many open groups the code being read cannot close, since they lie outside its string.
	floor int
}

// longMarks are those that the parser tells from their parts, longest first.
var longMarks = strings.Fields("??. ... ..< -> :: .. ?. *. .& .@ ?: == =~ ++ -- && ||")

func (z *tokenizer) read(at, end int) {
	for startsLine := z.floor == 0; at < end; {
		c := z.text[at]
		if chars.IsSpace(c) || c == '\\' {
			startsLine = startsLine || c == '\n' && (at == 0 || z.text[at-1] != '\\')
			at++
			continue
		}
		form := z.scanner.At(at)
		if form.End = min(form.End, end); form.End > at && form.Kind.IsComment() {
			startsLine, at = startsLine || strings.Contains(z.source[at:form.End], "\n"), form.End
			continue
		}
		if (c == ')' || c == ']' || c == '}') && z.close(c, at) {
			startsLine, at = false, at+1
			continue
		}
		kind, after := quoted, form.End
		if form.End == at {
			kind, after = z.measure(at, end)
		}
		z.add(kind, z.source[at:after], at, after, startsLine)
		if kind == quoted {
			z.readString(form)
		}
		startsLine, at = false, after
	}
	for len(z.open) > z.floor {
		z.pop(end, true)
	}
}

func (z *tokenizer) measure(at, end int) (tokenKind, int) {
	switch c := z.text[at]; {
	case chars.IsDigit(c):
		at = chars.SkipWord(z.text, at, end)
		if at+1 < end && z.text[at] == '.' && chars.IsDigit(z.text[at+1]) {
			at = chars.SkipWord(z.text, at+1, end)
		}
		return number, at
	case chars.IsWordByte(c) || c == '$':
		for at < end && (chars.IsWordByte(z.text[at]) || z.text[at] == '$') {
			at++
		}
		return word, at
	case c == '(' || c == '[' || c == '{':
		return bracket, at + 1
	}
	for _, long := range longMarks {
		if long[0] == z.text[at] && strings.HasPrefix(z.source[at:end], long) {
			return mark, at + len(long)
		}
	}
	return mark, at + 1
}

func (z *tokenizer) add(kind tokenKind, text string, start, end int, startsLine bool) {
	index := int32(len(z.tokens))
	startsLine = startsLine && (len(z.open) == 0 || z.innermost() == "{")
	z.tokens = append(z.tokens, token{text: text, start: uint32(start), end: uint32(end), next: index + 1, kind: kind, startsLine: startsLine})
	if kind == bracket || kind == quoted {
		z.open = append(z.open, index)
	}
}

func (z *tokenizer) innermost() string { return z.tokens[z.open[len(z.open)-1]].text }

func (z *tokenizer) readString(form lex.Token) {
	floor := z.floor
	z.scanner.Interpolations(form, func(start, end int) {
		z.add(bracket, "{", start-1, start, false)
		z.floor = len(z.open)
		z.read(start, end)
		z.pop(end+1, false)
	})
	z.floor = floor
	z.pop(form.End, form.Unclosed)
}

// close ends the group that a bracket closes, if there is one. A brace also ends the other brackets inside it.
func (z *tokenizer) close(closer byte, at int) bool {
	for closer == '}' && len(z.open) > z.floor && z.innermost() != "{" {
		z.pop(at, true)
	}
	if len(z.open) == z.floor || z.innermost()[0] != "([{"[strings.IndexByte(")]}", closer)] {
		return false
	}
	z.pop(at+1, false)
	return true
}

func (z *tokenizer) pop(end int, unclosed bool) {
	t := &z.tokens[z.open[len(z.open)-1]]
	t.end, t.next, t.unclosed = max(t.end, uint32(end)), int32(len(z.tokens)), unclosed
	z.open = z.open[:len(z.open)-1]
}
