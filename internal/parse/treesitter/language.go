// Package treesitter parses source code with the tables of tree-sitter grammars, in pure Go.
//
// A plain LR parser does nearly all the work, and writes visible nodes straight into one flat array. Where the tables
// offer several actions, a short look ahead usually rules out all but one; otherwise a GLR parser takes over until one
// reading is left. After a syntax error, the parser inserts a token or sets a few aside as an error node, and goes on.
package treesitter

import (
	"slices"

	"sindexer/internal/parse/treesitter/tables"
)

// Symbol is the type of a node.
type Symbol uint16

// FieldID names the role that a node has in its parent. Zero means none.
type FieldID uint16

// Language is a grammar, ready for parsing. It is safe for concurrent use.
type Language struct {
	g          tables.Grammar
	rowWidth   int
	errorNode  Symbol
	newScanner func() Scanner
	// supplied holds the symbols of the tokens that recovery may insert.
	supplied []uint16
	// byHand, if set, parses in the place of the tables.
	byHand *byHand
}

// NewLanguage joins a grammar's tables with its external scanner, which is nil for a grammar without external tokens.
func NewLanguage(g *tables.Grammar, newScanner func() Scanner) *Language {
	l := &Language{g: *g, rowWidth: int(g.TokenCount) + 1, errorNode: Symbol(len(g.Symbols)), newScanner: newScanner}
	l.g.Symbols = append(slices.Clip(g.Symbols), tables.Symbol{Public: uint16(l.errorNode), Visible: true, Named: true})
	l.g.SymbolNames = append(slices.Clip(g.SymbolNames), "ERROR")
	for _, name := range supplied {
		if symbol := slices.Index(g.SymbolNames[:g.TokenCount], name); symbol > 0 {
			l.supplied = append(l.supplied, uint16(symbol))
		}
	}
	return l
}

// SymbolCount returns a number above every symbol, the one of error nodes included.
func (l *Language) SymbolCount() int { return len(l.g.Symbols) }

// Symbol returns the symbol that nodes of the given type have.
func (l *Language) Symbol(name string, named bool) (Symbol, bool) {
	for i, s := range l.g.Symbols {
		if s.Visible && s.Named == named && l.g.SymbolNames[i] == name {
			return Symbol(s.Public), true
		}
	}
	return 0, false
}

// SymbolName returns the name of a symbol.
func (l *Language) SymbolName(s Symbol) string { return l.g.SymbolNames[s] }

// Field returns the field with the given name.
func (l *Language) Field(name string) (FieldID, bool) {
	if i := slices.Index(l.g.FieldNames, name); i > 0 {
		return FieldID(i), true
	}
	return 0, false
}

// FieldNames returns the names of all fields. The list is shared.
func (l *Language) FieldNames() []string { return l.g.FieldNames }

// FieldName returns the name of a field, which is empty for field zero.
func (l *Language) FieldName(f FieldID) string { return l.g.FieldNames[f] }

func (l *Language) action(state, token uint16) tables.Action {
	return l.g.Actions[int(state)*l.rowWidth+int(token)]
}

// after returns the state that follows a nonterminal.
func (l *Language) after(state, symbol uint16) uint16 {
	return l.g.Gotos[int(l.g.States[state].Gotos)+int(symbol)]
}

func (l *Language) rule(a tables.Action) *tables.Rule { return &l.g.Rules[a-tables.FirstRule] }

func (l *Language) choices(a tables.Action) []tables.Action {
	conflict := &l.g.Conflicts[a-tables.FirstConflict]
	return conflict.Choices[:conflict.Count]
}

func (l *Language) isReserved(state, keyword uint16) bool {
	return l.g.ReservedSets[l.g.States[state].Reserved].Has(keyword)
}
