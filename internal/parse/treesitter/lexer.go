package treesitter

import (
	"slices"
	"unicode/utf8"

	"sindexer/internal/parse/treesitter/tables"
)

// position is an offset with the scanner's state there. With the parse state, it decides which token comes next.
type position struct {
	pos  uint32
	scan scanState
}

type tokenKind uint8

const (
	plainToken    tokenKind = iota
	keywordToken            // a keyword, which may yet turn out to be an ordinary word
	externalToken           // found by the scanner
	noToken                 // none was read, as the state ends a compound extra
)

// token is a lookahead. Text that is no valid token has the symbol of the action table's empty column.
type token struct {
	symbol uint16
	kind   tokenKind
	start  uint32
	end    position
}

// emptyTokenCost is the work charged for a token that consumes nothing, since a run of them need never end.
const emptyTokenCost = 16

// lex reads the token that follows a position, of those that a parse state allows.
func (p *Parser) lex(t *token, state uint16, at position) {
	l := p.lang
	mode := &l.g.States[state]
	if mode.Lex == tables.EndOfExtra {
		*t = token{kind: noToken, start: at.pos, end: at}
		return
	}
	if mode.Externals != 0 && p.lexExternal(t, TokenSet(l.g.ExternalSets[mode.Externals]), at) {
		return
	}
	symbol, start, end, reached := match(&l.g.Lexer, p.src, int(at.pos), int(mode.Lex))
	t.symbol, t.kind, t.start, t.end.pos, t.end.scan = symbol, plainToken, uint32(start), uint32(end), at.scan
	p.work += reached - int(at.pos)
	switch {
	case symbol == tables.NoToken:
		t.symbol = l.g.TokenCount
	case start == end:
		p.work += emptyTokenCost
	case symbol == l.g.Word:
		if (l.g.KeywordFirst[p.src[start]]&l.g.KeywordLast[p.src[end-1]])>>((end-start)&31)&1 != 0 {
			l.promoteKeyword(t, state, p.src[start:end])
		}
	}
}

// promoteKeyword makes a word a keyword if it is one that the state allows or reserves.
func (l *Language) promoteKeyword(t *token, state uint16, word []byte) {
	steps, at := l.g.Keywords.Steps, 0
	for _, c := range word {
		step := steps[at][c]
		if step == 0 {
			return
		}
		at = step.Target()
	}
	keyword := l.g.Keywords.Accepts[at]
	if keyword != tables.NoToken && (l.action(state, keyword) != 0 || l.isReserved(state, keyword)) {
		t.symbol, t.kind = keyword, keywordToken
	}
}

// demoteKeyword makes a keyword an ordinary word again, if reductions have led to a state that wants one.
func (l *Language) demoteKeyword(t *token, state uint16) bool {
	if t.kind != keywordToken || l.isReserved(state, t.symbol) || l.action(state, l.g.Word) == 0 {
		return false
	}
	t.symbol, t.kind = l.g.Word, plainToken
	return true
}

// stillHolds reports whether a token that was read in one state would also be read in the other, which a reduction
// led to. Tree-sitter reads the token anew for each reading that forks off, and may then find another.
func (l *Language) stillHolds(t *token, from, to uint16) bool {
	before, now := l.g.States[from].Externals, l.g.States[to].Externals
	return t.kind != noToken && l.action(to, t.symbol) != 0 && (before == now || now == 0 && t.kind != externalToken)
}

// match runs a lexer from src[pos], and returns the longest token and how far it had to look.
func match(lexer *tables.Lexer, src []byte, pos, state int) (symbol uint16, start, end, reached int) {
	symbol, start, end = lexer.Accepts[state], pos, pos
	row := &lexer.Steps[state]
	for {
		if uint(pos) >= uint(len(src)) {
			if accepted := lexer.AtEnd[state]; accepted != tables.NoToken {
				symbol, end = accepted, pos
			}
			break
		}
		step := row[src[pos]]
		if step == 0 {
			if src[pos] < utf8.RuneSelf {
				break
			}
			var width int
			if step, width = wideStep(lexer, state, src[pos:]); step == 0 {
				break
			}
			pos += width - 1
		}
		state = step.Target()
		row = &lexer.Steps[state]
		for pos++; uint(pos) < uint(len(src)) && row[src[pos]] == step; {
			pos++
		}
		if step&tables.Skip != 0 {
			start = pos
		}
		if accepted := lexer.Accepts[state]; accepted != tables.NoToken {
			symbol, end = accepted, pos
		}
	}
	if symbol == tables.NoToken {
		end = start
	}
	return symbol, min(start, end), end, pos
}

// wideStep returns the step for a character beyond ASCII, and its width.
func wideStep(lexer *tables.Lexer, state int, text []byte) (tables.Step, int) {
	r, width := utf8.DecodeRune(text)
	if width == 1 {
		r = -1
	}
	i, found := slices.BinarySearch(lexer.RangeStarts, r)
	if !found {
		i--
	}
	return lexer.WideSteps[int(lexer.RangeClass[i])*len(lexer.Steps)+state], width
}
