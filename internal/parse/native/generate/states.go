package generate

import (
	"fmt"
	"slices"

	"sindexer/internal/parse/treesitter/tables"
)

func (b *builder) addStates() {
	g := b.out
	b.gotoRows, b.rules = map[string]int32{}, map[dumpAction]tables.Action{}
	g.Rules = make([]tables.Rule, tables.UnitRules)
	for i, lex := range b.LexStates {
		row := b.row(i)
		for _, entry := range row[:b.TokenCount] {
			g.Actions = append(g.Actions, b.action(int(entry)))
		}
		g.Actions = append(g.Actions, 0)
		state := tables.State{Gotos: b.addGotos(row), Lex: uint16(lex), Externals: uint8(b.ExternalStates[i])}
		if b.ReservedSets != nil {
			state.Reserved = uint8(b.ReservedSets[i])
		}
		g.States = append(g.States, state)
	}
}

// addGotos stores the used part of a row once. A parser never looks up an empty goto, so rows may overlap there.
func (b *builder) addGotos(row []uint16) int32 {
	first, end := b.TokenCount, len(row)
	for first < end && row[first] == 0 {
		first++
	}
	for first < end && row[end-1] == 0 {
		end--
	}
	key := fmt.Sprint(row[first:end])
	offset, ok := b.gotoRows[key]
	if !ok {
		offset = int32(len(b.out.Gotos))
		b.gotoRows[key] = offset
		b.out.Gotos = append(b.out.Gotos, row[first:end]...)
	}
	return offset - int32(first)
}

// action converts a list of tree-sitter's actions, less those that serve only its recovery and incremental parsing.
func (b *builder) action(entry int) tables.Action {
	var choices []tables.Action
	for _, a := range b.Actions[entry+1:][:b.Actions[entry].Count] {
		switch {
		case a.Type == reduceAction:
			choices = append(choices, b.rule(a))
		case a.Type == acceptAction:
			choices = append(choices, tables.Accept)
		case a.Type == shiftAction && a.Extra != 0:
			choices = append(choices, tables.ShiftExtra)
		case a.Type == shiftAction && a.Repetition == 0:
			choices = append(choices, tables.Action(a.State))
		}
	}
	switch len(choices) {
	case 0:
		return 0
	case 1:
		return choices[0]
	}
	conflict := tables.Conflict{Count: uint16(len(choices))}
	b.limit("actions in one conflict", len(choices), copy(conflict.Choices[:], choices))
	id, isNew := b.conflicts.intern(conflict)
	if isNew {
		b.out.Conflicts = append(b.out.Conflicts, conflict)
	}
	return tables.FirstConflict + tables.Action(id)
}

func (b *builder) rule(a dumpAction) tables.Action {
	if known, ok := b.rules[a]; ok {
		return known
	}
	g, labels := b.out, b.labels(a)
	rule := tables.Rule{
		Symbol: uint16(a.Symbol), Public: b.Public[a.Symbol], Precedence: a.Precedence,
		FirstLabel: uint16(len(g.Labels)), EndLabel: uint16(len(g.Labels) + len(labels)), Children: uint8(a.Children),
	}
	g.Labels = append(g.Labels, labels...)
	symbol, isPlain := g.Symbols[a.Symbol], a.Children == 1 && len(labels) == 0
	switch {
	case symbol.Visible && isPlain:
		rule.Shape = tables.Wrapper
	case symbol.Visible:
		rule.Shape = tables.Visible
	case symbol.IsList() && a.Children == 2:
		rule.Shape = tables.List
	}
	if isPlain && !symbol.Visible && a.Symbol < tables.UnitRules && g.Rules[a.Symbol].Children == 0 {
		g.Rules[a.Symbol], b.rules[a] = rule, tables.FirstRule+tables.Action(a.Symbol)
	} else {
		g.Rules, b.rules[a] = append(g.Rules, rule), tables.FirstRule+tables.Action(len(g.Rules))
	}
	return b.rules[a]
}

func (b *builder) labels(a dumpAction) []tables.Label {
	var labels []tables.Label
	for child := range a.Children {
		label := tables.Label{Child: uint8(child)}
		if alias := b.Aliases[a.Production*b.MaxChildren+child]; alias != 0 {
			label.Alias = b.Public[alias]
		}
		for _, f := range b.Fields[b.FieldStarts[a.Production]:][:b.FieldCounts[a.Production]] {
			if f.Child == label.Child && f.Inherited == 0 && label.Field == 0 {
				label.Field = f.Field
			}
		}
		if label.Alias != 0 || label.Field != 0 {
			labels = append(labels, label)
		}
	}
	slices.Reverse(labels)
	return labels
}
