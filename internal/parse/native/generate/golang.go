package generate

import (
	"slices"

	"sindexer/internal/parse/treesitter/tables"
)

// preferCalls settles Go's commonest ambiguity in the tables. The grammar reads f(x) and p.f(x) both as a call and as
// a conversion, and the call always wins on dynamic precedence, but only after the whole argument is parsed twice.
// Wherever a name may be an expression, this makes the other readings fail at the parenthesis.
func preferCalls(g *tables.Grammar) {
	symbol := func(name string) int { return slices.Index(g.SymbolNames, name) }
	open, dot, identifier, expression := symbol("("), symbol("."), symbol("identifier"), symbol("_expression")
	asExpression := func(a tables.Action) (*tables.Conflict, tables.Action) {
		if !a.IsConflict() {
			return nil, 0
		}
		conflict := &g.Conflicts[a-tables.FirstConflict]
		for _, choice := range conflict.Choices {
			if choice.IsReduce() && int(g.Rules[choice-tables.FirstRule].Symbol) == expression {
				return conflict, choice
			}
		}
		return nil, 0
	}
	redirected := map[*tables.Conflict]bool{}
	for _, state := range statesAfter(g, identifier) {
		// A shift here is no conversion but a type parameter's constraint, as in type T[P (*int),].
		if c, reduce := asExpression(actionRow(g, state)[open]); c != nil && !c.Choices[c.Count-1].IsShift() {
			actionRow(g, state)[open] = reduce
		}
		conflict, _ := asExpression(actionRow(g, state)[dot])
		if conflict == nil || redirected[conflict] || !conflict.Choices[conflict.Count-1].IsShift() {
			continue
		}
		redirected[conflict] = true
		// The states of a qualified type are shared with places that allow only types, so change copies of them.
		afterDot := cloneState(g, conflict.Choices[conflict.Count-1])
		afterName := cloneState(g, actionRow(g, afterDot)[identifier])
		actionRow(g, afterName)[open] = 0
		actionRow(g, afterDot)[identifier] = afterName
		conflict.Choices[conflict.Count-1] = afterDot
	}
}

// statesAfter returns the states that shifting a token leads to.
func statesAfter(g *tables.Grammar, token int) []tables.Action {
	var states []tables.Action
	for state := range g.States {
		if a := actionRow(g, tables.Action(state))[token]; a.IsShift() {
			states = append(states, a)
		}
	}
	slices.Sort(states)
	return slices.Compact(states)
}

func actionRow(g *tables.Grammar, state tables.Action) []tables.Action {
	width := int(g.TokenCount) + 1
	return g.Actions[int(state)*width:][:width]
}

func cloneState(g *tables.Grammar, state tables.Action) tables.Action {
	g.Actions = append(g.Actions, actionRow(g, state)...)
	g.States = append(g.States, g.States[state])
	return tables.Action(len(g.States) - 1)
}
