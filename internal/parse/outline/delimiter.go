package outline

import (
	"bytes"
	"strings"
)

// delimiter describes a kind of comment or literal, inside which keywords mean nothing.
type delimiter struct {
	open  string
	close string // empty for the end of the line
	role  role
	// leading says that it opens only at the start of a line.
	leading                   bool
	multiline, escapes, nests bool
	// interpolation opens code inside a string, up to the matching brace.
	interpolation string
	// measure, if set, replaces close. It is given the text from open on, and returns what length does.
	measure func(text []byte) int
}

type role uint8

const (
	literal   role = iota
	comment        // may document the next definition
	remark         // a comment that does not
	directive      // a line that is passed over, such as #if
)

// unclosed is the length of a token that may span lines and never ends.
const unclosed = -1

func lineComment(open string) delimiter { return delimiter{open: open, role: comment} }

func leadingComment(open string) delimiter {
	return delimiter{open: open, role: comment, leading: true}
}

func blockComment(open, end string) delimiter {
	return delimiter{open: open, close: end, role: comment, multiline: true}
}

func nestedComment(open, end string) delimiter {
	return delimiter{open: open, close: end, role: comment, multiline: true, nests: true}
}

func directives(list string) (all []delimiter) {
	for open := range strings.FieldsSeq(list) {
		all = append(all, delimiter{open: open, role: directive, leading: true})
	}
	return all
}

// quote is a string that ends with its line at the latest, so that a stray one does little harm.
func quote(mark string) delimiter { return delimiter{open: mark, close: mark, escapes: true} }

func longQuote(mark string) delimiter {
	return delimiter{open: mark, close: mark, escapes: true, multiline: true}
}

func rawQuote(open, end string) delimiter { return delimiter{open: open, close: end, multiline: true} }

func (d delimiter) interpolating(open string) delimiter {
	d.interpolation = open
	return d
}

// verbatim is a fixed token that would otherwise be taken for something else.
func verbatim(token string) delimiter {
	return delimiter{open: token, measure: func([]byte) int { return len(token) }}
}

// escaped is a prefix that takes the meaning from a quote or comment mark after it, as in Erlang's $".
func escaped(prefix string) delimiter {
	return delimiter{open: prefix, measure: func(text []byte) int {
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

// character is a literal such as 'x' or '\"' in a language that has other uses for the apostrophe.
func character() delimiter {
	return delimiter{open: "'", measure: func(text []byte) int {
		switch {
		case len(text) >= 4 && text[1] == '\\' && text[3] == '\'':
			return 4
		case len(text) >= 3 && text[1] != '\n' && text[2] == '\'':
			return 3
		}
		return 0
	}}
}

// heredoc runs from <<WORD to a line that holds only WORD.
func heredoc() delimiter {
	return delimiter{open: "<<", measure: func(text []byte) int {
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
		return unclosed
	}}
}

// sigil is an Elixir literal such as ~r/"/ or ~w(a b). One in quotes is left to the rules for strings.
func sigil() delimiter {
	const opens, closes = `/|([{<`, `/|)]}>`
	return delimiter{open: "~", measure: func(text []byte) int {
		if len(text) < 3 || !isLetter(text[1]) {
			return 0
		}
		i := strings.IndexByte(opens, text[2])
		if i < 0 {
			return 0
		}
		body := delimiter{open: "~s(", close: closes[i : i+1], escapes: true, multiline: true}
		if text[1] >= 'a' {
			body.interpolation = "#{"
		}
		return body.enclosedLength(text)
	}}
}

// length returns the length of the token at the start of a text: 0 if there is none, or unclosed.
func (d *delimiter) length(text []byte) int {
	switch {
	case !hasPrefix(text, d.open):
		return 0
	case d.measure != nil:
		return d.measure(text)
	case d.close == "":
		return lineEnd(text, 0)
	}
	return d.enclosedLength(text)
}

func (d *delimiter) enclosedLength(text []byte) int {
	stops := [4]byte{d.close[0], d.close[0], d.close[0], d.close[0]}
	if !d.multiline {
		stops[1] = '\n'
	}
	if d.escapes {
		stops[2] = '\\'
	}
	if d.nests {
		stops[3] = d.open[0]
	} else if d.interpolation != "" {
		stops[3] = d.interpolation[0]
	}
	depth := 1
	for at := indexAny(text, len(d.open), stops); at < len(text); at = indexAny(text, at+1, stops) {
		switch rest := text[at:]; {
		case hasPrefix(rest, d.close):
			if at += len(d.close) - 1; depth == 1 {
				return at + 1
			}
			depth--
		case rest[0] == '\n' && !d.multiline:
			return at
		case rest[0] == '\\' && d.escapes:
			at++
		case d.nests && hasPrefix(rest, d.open):
			at += len(d.open) - 1
			depth++
		case d.interpolation != "" && hasPrefix(rest, d.interpolation):
			at += closingBrace(rest)
		}
	}
	if d.multiline {
		return unclosed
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

func hasPrefix(text []byte, prefix string) bool {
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
