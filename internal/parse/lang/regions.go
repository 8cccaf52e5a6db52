package lang

import (
	"slices"
	"sort"

	"sindexer/internal/parse/lex"
)

// Regions lists the comments and strings of a text, in order.
type Regions []lex.Token

// Regions finds the comments and strings of a text in the language.
func (l *Language) Regions(text []byte) Regions { return slices.Collect(l.Lexer().Tokens(text)) }

// At says what lies at an offset: lex.Code, lex.String or lex.Comment.
func (r Regions) At(offset int) lex.Kind {
	switch i := sort.Search(len(r), func(i int) bool { return r[i].End > offset }); {
	case i == len(r) || r[i].Start > offset:
		return lex.Code
	case r[i].Kind.IsComment():
		return lex.Comment
	}
	return lex.String
}
