// Package lex tells code from comments and strings. A language lists the forms in which they are written (see Form),
// and one scanner serves them all.
package lex

import (
	"bytes"
	"iter"
	"math/bits"
	"slices"

	"sindexer/internal/parse/chars"
)

// Kind says what a token is.
type Kind uint8

// The kinds of token.
const (
	// Code is a piece of code inside which quotes and comment marks mean nothing, such as a quoted name.
	Code Kind = iota
	String
	// Comment may document the next definition, and Remark is a comment that does not.
	Comment
	Remark
	// Annotation is code that may stand wherever a comment may.
	Annotation
	// Directive is a line for a preprocessor.
	Directive
)

// IsComment reports whether the kind is one of the comments.
func (k Kind) IsComment() bool { return k == Comment || k == Remark }

// Token is the part text[Start:End] that one form covers. It is empty where no form applies.
type Token struct {
	Start, End int
	Kind       Kind
	// Unclosed says that the closing mark is missing, so that the token runs to the end of its line or of the text.
	Unclosed bool
	form     uint8
}

const (
	maxForms = 32
	// maxNesting bounds the depth of strings inside interpolations, and with it the recursion.
	maxNesting = 16
)

// Lexer is a language's forms made ready for scanning. It is safe for concurrent use.
type Lexer struct {
	forms []Form
	// opens holds the set of forms that start with each byte, a bit for each.
	opens [256]uint32
}

// New returns the lexer of at most 32 forms. Where several apply, the first wins.
func New(forms []Form) *Lexer {
	if len(forms) > maxForms {
		panic("lex: too many forms")
	}
	x := &Lexer{forms: forms}
	for i, f := range forms {
		x.opens[f.open[0]] |= 1 << i
	}
	return x
}

// Stops returns the set of the bytes that may start a token in mid-line and of those in also, for a caller's own loop.
func (x *Lexer) Stops(also string) (set [256]bool) {
	for _, f := range x.forms {
		set[f.open[0]] = set[f.open[0]] || !f.leading
	}
	for _, b := range []byte(also) {
		set[b] = true
	}
	return set
}

// Opens reports whether a token may start with a byte.
func (x *Lexer) Opens(b byte) bool { return x.opens[b] != 0 }

// CommentMarks returns the marks of the first line comment and the first block comment. Any may be empty.
func (x *Lexer) CommentMarks() (line, open, end string) {
	for _, f := range slices.Backward(x.forms) {
		if f.kind == Comment && f.close != "" {
			open, end = f.open, f.close
		} else if f.kind == Comment && f.delimit == nil {
			line = f.open
		}
	}
	return line, open, end
}

// At returns the token that starts at an offset. To go through a whole text, use a Scanner.
func (x *Lexer) At(text []byte, at int) Token {
	s := x.Scan(text)
	return s.At(at)
}

// Scanner finds the tokens of one text. It remembers the searches that failed, so a pass from start to end takes linear time.
type Scanner struct {
	*Lexer
	text []byte
	// unclosedUntil holds, for each form, the end of its last unclosed token.
	unclosedUntil [maxForms]uint32
	// plainUntil is where the last search for the end of an interpolation gave up.
	plainUntil int
	nesting    int
}

// Scan returns a scanner of a text under 4 GB.
func (x *Lexer) Scan(text []byte) Scanner { return Scanner{Lexer: x, text: text} }

// At returns the token that starts at an offset. A form does not apply again inside a token that it left unclosed, so
// a caller who takes such a token for a stray mark asks again at the same offset.
func (s *Scanner) At(at int) Token {
	for set := s.opens[s.text[at]]; set != 0; set &= set - 1 {
		i := bits.TrailingZeros32(set)
		f := &s.forms[i]
		if !hasMark(s.text[at:], f.open) || at < int(s.unclosedUntil[i]) || f.leading && !startsLine(s.text, at) {
			continue
		}
		if end, closed := s.end(f, at, nil); end > at {
			if !closed {
				s.unclosedUntil[i] = uint32(end)
			}
			return Token{Start: at, End: end, Kind: f.kind, Unclosed: !closed, form: uint8(i)}
		}
	}
	return Token{Start: at, End: at}
}

// hasMark is chars.HasPrefix without the call of memequal, which costs more than a loop over one to three bytes.
func hasMark(text []byte, mark string) bool {
	if len(text) < len(mark) {
		return false
	}
	for i := range len(mark) {
		if text[i] != mark[i] {
			return false
		}
	}
	return true
}

// startsLine takes a byte order mark for the start of a line too.
func startsLine(text []byte, at int) bool {
	return chars.StartsLine(text, at) || string(text[:at]) == "\uFEFF"
}

// SpansLines reports whether the form of a token may go on past the end of a line.
func (x *Lexer) SpansLines(t Token) bool { return x.forms[t.form].multiline }

// Interpolations calls visit with the bounds of each piece of code inside a string, without the marks around it.
func (s *Scanner) Interpolations(t Token, visit func(start, end int)) {
	if t.End == t.Start || s.nesting == maxNesting {
		return
	}
	if f := &s.forms[t.form]; f.interpolation != "" {
		inner := Scanner{Lexer: s.Lexer, text: s.text[:t.End], nesting: s.nesting}
		s.nesting++
		inner.end(f, t.Start, visit)
		s.nesting--
	}
}

// end returns where a token of a form that opens at an offset ends, which is 0 if the form does not apply after all.
func (s *Scanner) end(f *Form, at int, interpolated func(start, end int)) (end int, closed bool) {
	text, closer := s.text, f.close
	switch {
	case f.delimit != nil:
		if at, closer = f.delimit(text, at); at == unclosed {
			return len(text), false
		} else if closer == "" {
			return at, true
		}
	case closer == "":
		return chars.LineEnd(text, at, len(text)), true
	default:
		at += len(f.open)
	}
	a, b, c, d := closer[0], closer[0], closer[0], closer[0] // the bytes that need a look
	if !f.multiline {
		b = '\n'
	}
	if f.escapes {
		c = '\\'
	}
	switch {
	case f.nests != "":
		d = f.nests[0]
	case f.interpolation != "":
		d = f.interpolation[0]
	case f.multiline && !f.escapes:
		if n := bytes.Index(text[at:], []byte(closer)); n >= 0 {
			return at + n + len(closer), true
		}
		return len(text), false
	}
	for depth := 1; ; at++ {
		if at = indexAny(text, at, a, b, c, d); at >= len(text) {
			return len(text), false
		}
		switch rest := text[at:]; {
		case hasMark(rest, closer):
			if at += len(closer) - 1; depth == 1 {
				return at + 1, true
			}
			depth--
		case rest[0] == '\n' && !f.multiline:
			return at, false
		case rest[0] == '\\' && f.escapes:
			at++
		case f.nests != "" && hasMark(rest, f.nests):
			at += len(f.nests) - 1
			depth++
		case f.interpolation != "" && hasMark(rest, f.interpolation):
			if brace := s.closingBrace(at+len(f.interpolation), f.multiline); brace > 0 {
				if interpolated != nil {
					interpolated(at+len(f.interpolation), brace)
				}
				at = brace
			}
		}
	}
}

// indexAny returns the first offset from at of one of four bytes, or at least len(text).
func indexAny(text []byte, at int, a, b, c, d byte) int {
	for ; uint(at) < uint(len(text)); at++ {
		if x := text[at]; x == a || x == b || x == c || x == d {
			break
		}
	}
	return at
}

// closingBrace returns the offset of the brace that ends the interpolated code from an offset, or 0 if there is none.
func (s *Scanner) closingBrace(at int, multiline bool) int {
	if at < s.plainUntil || s.nesting == maxNesting {
		return 0
	}
	s.nesting++
	defer func() { s.nesting-- }()
	// What is left unclosed in code that turns out to be none says nothing about the text around it.
	before := s.unclosedUntil
	for depth := 1; at < len(s.text) && (multiline || s.text[at] != '\n'); at++ {
		switch b := s.text[at]; {
		case b == '{':
			depth++
		case b == '}':
			if depth--; depth == 0 {
				return at
			}
		case s.Opens(b):
			if t := s.At(at); !t.Unclosed {
				at = max(at, t.End-1)
			} else if s.SpansLines(t) {
				at = t.End - 1
			}
		}
	}
	s.unclosedUntil, s.plainUntil = before, at
	return 0
}

// SkipString returns the offset after the Quote whose mark is at start. An unclosed one takes its newline with it.
func SkipString[T chars.Offset](text []byte, start, end T) T {
	s, quote := Scanner{text: text[:end]}, Form{open: `"`, close: string(text[start : start+1]), escapes: true}
	stop, closed := s.end(&quote, int(start), nil)
	if !closed {
		stop++
	}
	return min(T(stop), end)
}

// Tokens yields the comments and strings of a text in order. It takes an opening mark that nothing closes for code,
// and yields a string in pieces around the code that is interpolated in it.
func (x *Lexer) Tokens(text []byte) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s, more := x.Scan(text), true
		s.each(0, len(text), func(t Token) { more = more && (t.Start == t.End || yield(t)) })
	}
}

func (s *Scanner) each(at, end int, visit func(Token)) {
	for ; at < end; at++ {
		if !s.Opens(s.text[at]) {
			continue
		}
		t := s.At(at)
		for t.Unclosed {
			t = s.At(at)
		}
		if t.End == at || t.End > end || t.Kind == Directive {
			continue
		}
		if at = t.End - 1; t.Kind == String || t.Kind.IsComment() {
			s.Interpolations(t, func(start, end int) {
				visit(Token{Start: t.Start, End: start, Kind: t.Kind})
				s.each(start, end, visit)
				t.Start = end
			})
			visit(t)
		}
	}
}
