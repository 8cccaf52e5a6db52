package outline

import (
	"bytes"
	"strings"
)

// Delimiter describes a kind of comment or literal, inside which keywords mean nothing.
type Delimiter struct {
	Open  string
	Close string // empty for the end of the line
	Role  Role
	// Leading says that it opens only at the start of a line.
	Leading                   bool
	Multiline, Escapes, Nests bool
	// Interpolation opens code inside a string, up to the matching brace.
	Interpolation string
	// measure, if set, replaces close. It is given the text from open on, and returns what length does.
	Measure func(text []byte) int
}

type Role uint8

const (
	literal   Role = iota
	comment        // may document the next definition
	Remark         // a comment that does not
	Directive      // a line that is passed over, such as #if
)

// Unclosed is the length of a token that may span lines and never ends.
const Unclosed = -1

func LineComment(open string) Delimiter { return Delimiter{Open: open, Role: comment} }

func LeadingComment(open string) Delimiter {
	return Delimiter{Open: open, Role: comment, Leading: true}
}

func BlockComment(open, end string) Delimiter {
	return Delimiter{Open: open, Close: end, Role: comment, Multiline: true}
}

func NestedComment(open, end string) Delimiter {
	return Delimiter{Open: open, Close: end, Role: comment, Multiline: true, Nests: true}
}

func Directives(list string) (all []Delimiter) {
	for open := range strings.FieldsSeq(list) {
		all = append(all, Delimiter{Open: open, Role: Directive, Leading: true})
	}
	return all
}

// Quote is a string that ends with its line at the latest, so that a stray one does little harm.
func Quote(mark string) Delimiter { return Delimiter{Open: mark, Close: mark, Escapes: true} }

func LongQuote(mark string) Delimiter {
	return Delimiter{Open: mark, Close: mark, Escapes: true, Multiline: true}
}

func RawQuote(open, end string) Delimiter { return Delimiter{Open: open, Close: end, Multiline: true} }

func (d Delimiter) Interpolating(open string) Delimiter {
	d.Interpolation = open
	return d
}

// Verbatim is a fixed token that would otherwise be taken for something else.
func Verbatim(token string) Delimiter {
	return Delimiter{Open: token, Measure: func([]byte) int { return len(token) }}
}

// Escaped is a prefix that takes the meaning from a quote or comment mark after it, as in Erlang's $".
func Escaped(prefix string) Delimiter {
	return Delimiter{Open: prefix, Measure: func(text []byte) int {
		n := len(prefix)
		if n < len(text) && text[n] == '\\' && prefix[n-1] != '\\' {
			n++
		}
		if n < len(text) && strings.IndexByte(`"'#%;\()[]{}`, text[n]) >= 0 && (text[n] != '(' || text[n-1] == '\\') {
			return n + 1
		}
		return 0
	}}
}

// Character is a literal such as 'x' or '\"' in a language that has other uses for the apostrophe.
func Character() Delimiter {
	return Delimiter{Open: "'", Measure: func(text []byte) int {
		switch {
		case len(text) >= 4 && text[1] == '\\' && text[3] == '\'':
			return 4
		case len(text) >= 3 && text[1] != '\n' && text[2] == '\'':
			return 3
		}
		return 0
	}}
}

// Heredoc runs from <<WORD to a line that holds only WORD.
func Heredoc() Delimiter {
	return Delimiter{Open: "<<", Measure: func(text []byte) int {
		rest := bytes.TrimLeft(text[2:min(len(text), 64)], `-~'" \`)
		n := 0
		for n < len(rest) && (rest[n] >= 'A' && rest[n] <= 'Z' || n > 0 && (rest[n] == '_' || isAlphanumeric(rest[n]))) {
			n++
		}
		if n < 2 {
			return 0
		}
		for end := lineEnd(text, 0); end < len(text); {
			start := end + 1
			if end = lineEnd(text, start); bytes.Equal(bytes.TrimSpace(text[start:end]), rest[:n]) {
				return end
			}
		}
		return Unclosed
	}}
}

// Sigil is an Elixir literal such as ~r/"/ or ~w(a b). One in quotes is left to the rules for strings.
func Sigil() Delimiter {
	const opens, closes = `/|([{<`, `/|)]}>`
	return Delimiter{Open: "~", Measure: func(text []byte) int {
		if len(text) < 3 || !IsLetter(text[1]) {
			return 0
		}
		i := strings.IndexByte(opens, text[2])
		if i < 0 {
			return 0
		}
		body := Delimiter{Open: "~s(", Close: closes[i : i+1], Escapes: true, Multiline: true}
		if text[1] >= 'a' {
			body.Interpolation = "#{"
		}
		return body.enclosedLength(text)
	}}
}

// Length returns the length of the token at the start of a text: 0 if there is none, or unclosed.
func (d *Delimiter) Length(text []byte) int {
	switch {
	case !HasPrefix(text, d.Open):
		return 0
	case d.Measure != nil:
		return d.Measure(text)
	case d.Close == "":
		return lineEnd(text, 0)
	}
	return d.enclosedLength(text)
}

func (d *Delimiter) enclosedLength(text []byte) int {
	stops := [4]byte{d.Close[0], d.Close[0], d.Close[0], d.Close[0]}
	if !d.Multiline {
		stops[1] = '\n'
	}
	if d.Escapes {
		stops[2] = '\\'
	}
	if d.Nests {
		stops[3] = d.Open[0]
	} else if d.Interpolation != "" {
		stops[3] = d.Interpolation[0]
	}
	depth := 1
	for at := indexAny(text, len(d.Open), stops); at < len(text); at = indexAny(text, at+1, stops) {
		switch rest := text[at:]; {
		case HasPrefix(rest, d.Close):
			if at += len(d.Close) - 1; depth == 1 {
				return at + 1
			}
			depth--
		case rest[0] == '\n' && !d.Multiline:
			return at
		case rest[0] == '\\' && d.Escapes:
			at++
		case d.Nests && HasPrefix(rest, d.Open):
			at += len(d.Open) - 1
			depth++
		case d.Interpolation != "" && HasPrefix(rest, d.Interpolation):
			at += closingBrace(rest)
		}
	}
	if d.Multiline {
		return Unclosed
	}
	return len(text)
}

// closingBrace returns the offset of the brace that closes the first one, or 0 if that is not near and on the same line.
func closingBrace(text []byte) int {
	depth := 0
	for at, c := range text[:min(len(text), 160)] {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return at
			}
		case '\n':
			return 0
		}
	}
	return 0
}

// indexAny returns the first offset from at on of one of four bytes, or at least len(text).
func indexAny(text []byte, at int, of [4]byte) int {
	a, b, c, d := of[0], of[1], of[2], of[3]
	for ; at < len(text); at++ {
		if x := text[at]; x == a || x == b || x == c || x == d {
			break
		}
	}
	return at
}

func HasPrefix(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) { // quicker than a call of memequal, at these lengths
		if text[i] != prefix[i] {
			return false
		}
	}
	return true
}

// lineEnd returns the offset of the first newline from at on, or len(text).
func lineEnd(text []byte, at int) int {
	if n := bytes.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}
