// Package generate turns the parser.c of a pinned grammar into the runtime's tables.
package generate

import (
	"fmt"
	"math"
	"slices"

	"sindexer/internal/parse/native/source"
	"sindexer/internal/parse/treesitter/tables"
)

// Tables returns the tables of a grammar. The result depends on nothing but the pinned package.
func Tables(g source.Grammar) (*tables.Grammar, error) {
	d, err := readDump(g)
	if err != nil {
		return nil, err
	}
	b := builder{dump: d, out: new(tables.Grammar)}
	b.addSymbols()
	b.addStates()
	b.addTokenSets()
	b.out.Lexer = buildLexer(d.Lexer, d.points)
	b.out.Keywords = buildLexer(d.Keywords, d.points)
	addKeywordFilter(b.out)
	if g.Name == "go" {
		preferCalls(b.out)
	}
	b.checkSizes()
	if b.err != nil {
		return nil, fmt.Errorf("grammar %s: %w", g.Name, b.err)
	}
	return b.out, nil
}

type builder struct {
	*dump
	out       *tables.Grammar
	rules     map[dumpAction]tables.Action
	conflicts interner[tables.Conflict]
	gotoRows  map[string]int32
	err       error
}

// interner numbers distinct values in the order in which they appear.
type interner[T comparable] map[T]int

func (in *interner[T]) intern(value T) (id int, isNew bool) {
	if id, ok := (*in)[value]; ok {
		return id, false
	}
	if *in == nil {
		*in = interner[T]{}
	}
	id = len(*in)
	(*in)[value] = id
	return id, true
}

func (b *builder) limit(what string, count, most int) {
	if count > most {
		b.err = fmt.Errorf("it has %d %s, and the tables hold at most %d", count, what, most)
	}
}

func (b *builder) checkSizes() {
	g := b.out
	b.limit("states", len(g.States), int(tables.FirstRule))
	b.limit("rules", len(g.Rules), int(tables.FirstConflict-tables.FirstRule))
	b.limit("conflicts", len(g.Conflicts), int(tables.ShiftExtra-tables.FirstConflict))
	b.limit("labels", len(g.Labels), math.MaxUint16)
	b.limit("fields", len(g.FieldNames), math.MaxUint8)
	b.limit("tokens", b.TokenCount, 64*len(tables.TokenSet{}))
	b.limit("external tokens", len(g.Externals), 64)
	b.limit("sets of external tokens", len(g.ExternalSets), math.MaxUint8)
	b.limit("sets of reserved words", len(g.ReservedSets), math.MaxUint8)
	b.limit("lexer states", max(len(g.Lexer.Steps), len(g.Keywords.Steps)), int(tables.Skip)-1)
}

func (b *builder) addSymbols() {
	g := b.out
	g.TokenCount, g.Word = uint16(b.TokenCount), tables.NoToken
	if b.Word != 0 {
		g.Word = uint16(b.Word)
	}
	g.SymbolNames, g.FieldNames, g.Externals = b.SymbolNames, b.FieldNames, b.Externals
	for i, public := range b.Public {
		g.Symbols = append(g.Symbols, tables.Symbol{Public: public, Visible: b.Visible[i] != 0, Named: b.Named[i] != 0})
	}
}

func (b *builder) addTokenSets() {
	g := b.out
	for valid := range slices.Chunk(b.ValidExternals, max(1, len(b.Externals))) {
		var set uint64
		for i, bit := range valid {
			set |= uint64(bit) << i
		}
		g.ExternalSets = append(g.ExternalSets, set)
	}
	g.ReservedSets = make([]tables.TokenSet, 1+len(b.Reserved)/max(1, b.ReservedSetSize))
	for i, word := range b.Reserved {
		if word != 0 {
			g.ReservedSets[i/b.ReservedSetSize][word/64] |= 1 << (word % 64)
		}
	}
}
