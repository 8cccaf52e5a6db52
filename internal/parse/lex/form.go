package lex

import "strings"

// Form is one way to write a comment or string.
type Form struct {
	kind Kind
	// An empty close stands for the end of the line.
	open, close string
	// leading says that it opens only at the start of a line.
	leading            bool
	multiline, escapes bool
	// nests is a mark inside that needs a closing mark of its own.
	nests string
	// interpolation opens code inside a string, up to the matching brace.
	interpolation string
	// delimit, if set, reads the marks of a token that opens at an offset. It returns where the body starts and what
	// closes it, or else the end of the token and no closer. That end is 0 if there is no token, and may be unclosed.
	delimit func(text []byte, at int) (body int, closer string)
}

const unclosed = -1

// As returns the form with another kind.
func (f Form) As(kind Kind) Form {
	f.kind = kind
	return f
}

// AtLineStart returns the form that opens only where nothing but indentation precedes it.
func (f Form) AtLineStart() Form {
	f.leading = true
	return f
}

// Interpolating returns the form in which code stands between a mark, such as "${", and the matching brace.
func (f Form) Interpolating(open string) Form {
	f.interpolation = open
	return f
}

// Unescaped returns the form in which a backslash means nothing.
func (f Form) Unescaped() Form {
	f.escapes = false
	return f
}

// LineComment runs to the end of the line.
func LineComment(open string) Form { return Form{kind: Comment, open: open} }

// LeadingComment is a line comment that no code precedes.
func LeadingComment(open string) Form { return LineComment(open).AtLineStart() }

// BlockComment runs to the first closing mark.
func BlockComment(open, end string) Form { return RawQuote(open, end).As(Comment) }

// NestedComment is a block comment that may hold others.
func NestedComment(open, end string) Form {
	return Form{kind: Comment, open: open, close: end, multiline: true, nests: open}
}

// Directives are the lines that start with one of a list of words, separated by spaces.
func Directives(list string) (all []Form) {
	for open := range strings.FieldsSeq(list) {
		all = append(all, LeadingComment(open).As(Directive))
	}
	return all
}

// Quote is a string that ends with its line at the latest, so that a stray one does little harm.
func Quote(mark string) Form { return Form{kind: String, open: mark, close: mark, escapes: true} }

// LongQuote is a string that may span lines.
func LongQuote(mark string) Form {
	return Form{kind: String, open: mark, close: mark, escapes: true, multiline: true}
}

// RawQuote is a string that may span lines and has no escapes.
func RawQuote(open, end string) Form {
	return Form{kind: String, open: open, close: end, multiline: true}
}

// Verbatim is a fixed token that would otherwise be taken for something else.
func Verbatim(token string) Form {
	return Form{open: token, delimit: func(_ []byte, at int) (int, string) { return at + len(token), "" }}
}

// Continuation is a backslash that joins two lines.
func Continuation() Form { return Verbatim("\\\n") }

// RestOfFile runs from a word at the start of a line to the end of the text.
func RestOfFile(word string) Form {
	return Form{kind: Directive, open: word, leading: true, delimit: func(text []byte, _ int) (int, string) { return len(text), "" }}
}

// Slashes returns a language's own forms, and then the comments of C and strings in double quotes.
func Slashes(own ...Form) []Form {
	return append(own, LineComment("//"), BlockComment("/*", "*/"), Quote(`"`))
}

// CStyle is Slashes with strings in single quotes too.
func CStyle(own ...Form) []Form { return append(Slashes(own...), Quote("'")) }

// HashStyle returns a language's own forms, and then # comments and one-line strings.
func HashStyle(own ...Form) []Form { return append(own, LineComment("#"), Quote(`"`), Quote("'")) }
