// Package scanners recognises the tokens that tree-sitter grammars leave to code: indentation, heredocs, raw
// strings, implied semicolons and the like. A scanner's token constants follow its grammar's externals list.
//
// The aim is that real code gives the same definitions, calls, strings and comments as with the grammar's own
// scanner, which the compare command in internal/parse/native measures. The trees may differ in other ways, such as
// the pieces that a string is cut into.
package scanners

import "sindexer/internal/parse/treesitter"

type (
	token    = treesitter.Token
	tokenSet = treesitter.TokenSet
)

// language is one grammar's share of a scanner. Its scan changes state only when it returns a valid token.
type language interface {
	scan(in *input, pos int, valid tokenSet) token
	AppendState(dst []byte) []byte
	SetState(state []byte)
}

func newScanner[L any, P interface {
	*L
	language
}]() treesitter.Scanner {
	return &scanner{language: P(new(L))}
}

// Some tokens depend on unbounded lookahead, such as the search for a string's end, and a text can ask for it at
// every position. A scanner that has spent its budget of reads finds no more tokens, which keeps its work linear.
const (
	readsPerByte = 64
	readsPerText = 1 << 16
)

// scanner runs a language within the read budget of one text.
type scanner struct {
	language
	in input
}

func (s *scanner) Scan(src []byte, pos int, valid tokenSet) (token, bool) {
	if s.in.reads > readsPerText+readsPerByte*len(src) {
		return token{}, false
	}
	s.in.src = src
	tok := s.scan(&s.in, pos, valid)
	return tok, tok.Kind != noKind && valid.Has(tok.Kind)
}

func (s *scanner) Reset() {
	s.in = input{}
	s.SetState(nil)
}

const noKind = -1

// none is the result of a scan that finds nothing.
func none() token { return token{Kind: noKind} }

func emit(kind, start, end int) token { return token{Kind: kind, Start: start, End: end} }

// emitIf is emit on a condition.
func emitIf(found bool, kind, start, end int) token {
	if !found {
		return none()
	}
	return emit(kind, start, end)
}

// emitText is emit for a token that may not be empty.
func emitText(kind, start, end int) token { return emitIf(end > start, kind, start, end) }
