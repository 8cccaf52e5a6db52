package lex

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"sindexer/internal/parse/chars"
)

// This file has the forms whose marks are not fixed, or depend on the text around them.

// Character is a literal such as 'x' or '\u{41}' in a language that has other uses for the apostrophe.
func Character() Form {
	const longest = len(`'\u{10FFFF}'`)
	return Form{kind: String, open: "'", delimit: func(text []byte, at int) (int, string) {
		first, width := utf8.DecodeRune(text[at+1:])
		end := at + 1 + width
		if first == '\\' {
			for end++; end < min(len(text), at+longest) && text[end] != '\'' && !chars.IsSpace(text[end]); {
				end++
			}
		}
		if first == '\n' || end >= len(text) || text[end] != '\'' {
			return 0, ""
		}
		return end + 1, ""
	}}
}

// NotAfterOperand returns the form for a language in which its opening mark is also a postfix operator.
func (f Form) NotAfterOperand() Form {
	f.delimit = func(text []byte, at int) (int, string) {
		if at > 0 && (chars.IsWordByte(text[at-1]) || strings.IndexByte(")]}.'", text[at-1]) >= 0) {
			return 0, ""
		}
		for at++; at < len(text) && text[at] != '\n' && (text[at] != f.close[0] || chars.HasPrefix(text[at+1:], f.close)); at++ {
			if text[at] == f.close[0] { // It is doubled.
				at++
			}
		}
		return at, f.close
	}
	return f
}

// Escaped is a prefix that takes the meaning from a quote or comment mark after it, as in Erlang's $".
func Escaped(prefix string) Form {
	return Form{open: prefix, delimit: func(text []byte, at int) (int, string) {
		if at += len(prefix); at < len(text) && text[at] == '\\' && text[at-1] != '\\' {
			at++
		}
		if at < len(text) && strings.IndexByte(`"'#%;\()[]{}`, text[at]) >= 0 && (text[at] != '(' || text[at-1] == '\\') {
			return at + 1, ""
		}
		return 0, ""
	}}
}

// Heredoc runs from <<WORD to a line that holds only WORD.
func Heredoc() Form {
	return Form{kind: String, open: "<<", multiline: true, delimit: func(text []byte, at int) (int, string) {
		rest := bytes.TrimLeft(text[at+2:min(len(text), at+64)], `-~'" \`)
		word := rest[:chars.SkipWord(rest, 0, len(rest))]
		if len(word) < 2 || !chars.IsUpper(word[0]) {
			return 0, ""
		}
		for end := chars.LineEnd(text, at, len(text)); end < len(text); {
			start := end + 1
			if end = chars.LineEnd(text, start, len(text)); bytes.Equal(bytes.TrimSpace(text[start:end]), word) {
				return end, ""
			}
		}
		return unclosed, ""
	}}
}

// Regexp is a regular expression between slashes, where what precedes the first shows that it does not divide.
func Regexp() Form {
	return Form{kind: String, open: "/", escapes: true, delimit: func(text []byte, at int) (int, string) {
		before := text[:at-chars.IndentBefore(text, at)]
		startsOperand := len(before) == 0 || strings.IndexByte("(,=:[!&|?~\n", before[len(before)-1]) >= 0 ||
			chars.HasSuffix(before, "return") || chars.HasSuffix(before, "=>")
		if !startsOperand || chars.HasPrefix(text[at:], "//") || chars.HasPrefix(text[at:], "/*") {
			return 0, ""
		}
		return at + 1, "/"
	}}
}

// Slashy is a string between slashes that may span lines, and in which a backslash escapes only a slash.
func Slashy() Form {
	opening := Regexp().delimit
	return Form{kind: String, open: "/", multiline: true, delimit: func(text []byte, at int) (int, string) {
		if at, _ = opening(text, at); at == 0 {
			return 0, ""
		}
		for at < len(text) && (text[at] != '/' || text[at-1] == '\\') {
			at++
		}
		return at, "/"
	}}
}

// WithClasses returns the form of a regular expression that a slash between square brackets does not end.
func (f Form) WithClasses() Form {
	opening := f.delimit
	f.delimit = func(text []byte, at int) (int, string) {
		at, closer := opening(text, at)
		for inClass := false; at > 0 && at < len(text) && text[at] != '\n' && (inClass || text[at] != '/'); at++ {
			if b := text[at]; b == '\\' {
				at++
			} else if b == '[' || b == ']' {
				inClass = b == '['
			}
		}
		return min(at, len(text)), closer
	}
	return f
}

// DelimitedRawString is C++'s R"tag( ... )tag". Like the next form it starts at its quote, which is rarer than a letter.
func DelimitedRawString() Form {
	const longestTag = 16
	return Form{kind: String, open: `"`, multiline: true, delimit: func(text []byte, at int) (int, string) {
		if chars.HasSuffix(text[:at], "R") {
			tag, _, found := bytes.Cut(text[at+1:min(len(text), at+2+longestTag)], []byte("("))
			if found && !bytes.ContainsAny(tag, " \\)\n\"") {
				return at + len(tag) + 2, ")" + string(tag) + `"`
			}
		}
		return 0, ""
	}}
}

// HashedRawString is Rust's r#" ... "#, with any number of hashes.
func HashedRawString() Form {
	return Form{kind: String, open: `"`, multiline: true, delimit: func(text []byte, at int) (int, string) {
		if start := chars.TrimRight(text, 0, at, "#"); chars.HasSuffix(text[:start], "r") {
			return at + 1, `"` + string(text[start:at])
		}
		return 0, ""
	}}
}

// DoubledQuote is a string without escapes in which two quotes stand for one, as in C#'s @"a ""b""".
func DoubledQuote(open string) Form {
	return Form{kind: String, open: open, multiline: true, delimit: func(text []byte, at int) (int, string) {
		for at += len(open); at < len(text); at++ {
			if text[at] == '"' {
				if at++; !chars.HasPrefix(text[at:], `"`) {
					return at, ""
				}
			}
		}
		return unclosed, ""
	}}
}

// LongBracket is Lua's [==[ ... ]==] after a prefix, with any number of equals signs.
func LongBracket(prefix string) Form {
	return Form{kind: String, open: prefix + "[", multiline: true, delimit: func(text []byte, at int) (int, string) {
		level := text[at+len(prefix)+1:]
		if rest := bytes.TrimLeft(level, "="); chars.HasPrefix(rest, "[") {
			return len(text) - len(rest) + 1, "]" + string(level[:len(level)-len(rest)]) + "]"
		}
		return 0, ""
	}}
}

// DollarQuote is PostgreSQL's $tag$ ... $tag$, which mostly holds the body of a function.
func DollarQuote() Form {
	return Form{open: "$", multiline: true, delimit: func(text []byte, at int) (int, string) {
		end := at + 1
		for end < len(text) && (chars.IsLetter(text[end]) || text[end] == '_') {
			end++
		}
		if !chars.HasPrefix(text[end:], "$") {
			return 0, ""
		}
		mark := text[at : end+1]
		if n := bytes.Index(text[end+1:], mark); n >= 0 {
			return end + 1 + n + len(mark), ""
		}
		return unclosed, ""
	}}
}

// Sigils are Elixir's literals such as ~r/"/ or ~W(a b), of which those with a small letter interpolate. One in
// quotes is left to the forms of strings.
func Sigils() []Form {
	const opens, closes = `/|([{<`, `/|)]}>`
	sigil := func(isName func(byte) bool) Form {
		return Form{kind: String, open: "~", multiline: true, escapes: true, delimit: func(text []byte, at int) (int, string) {
			if at+2 < len(text) && isName(text[at+1]) {
				if i := strings.IndexByte(opens, text[at+2]); i >= 0 {
					return at + 3, closes[i : i+1]
				}
			}
			return 0, ""
		}}
	}
	return []Form{sigil(chars.IsLower).Interpolating("#{"), sigil(chars.IsUpper)}
}

// Metadata is Clojure's ^{...}, ^:private or ^String, which may stand between a keyword and the name that it defines.
func Metadata() []Form {
	word := func(text []byte, at int) (int, string) {
		for at++; at < len(text) && !chars.IsSpace(text[at]) && strings.IndexByte(`()[]{}"`, text[at]) < 0; {
			at++
		}
		return at, ""
	}
	return []Form{
		{kind: Annotation, open: "^{", close: "}", multiline: true, nests: "{"}, {kind: Annotation, open: "^", delimit: word},
	}
}

// QuasiQuote is Haskell's [name| ... |]. Most names of one letter start a list comprehension instead.
func QuasiQuote() Form {
	return Form{kind: String, open: "[", multiline: true, delimit: func(text []byte, at int) (int, string) {
		end := at + 1
		for end < len(text) && chars.IsLetter(text[end]) {
			end++
		}
		if name := string(text[at+1 : end]); !chars.HasPrefix(text[end:], "|") || len(name) < 2 && name != "r" && name != "i" {
			return 0, ""
		}
		return end + 1, "|]"
	}}
}
