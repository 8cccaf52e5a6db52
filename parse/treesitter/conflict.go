package treesitter

import "sindexer/parse/treesitter/tables"

// A choice that outlives this many tokens, or this many steps of the readings it forks into, counts as viable.
const (
	probeTokens = 8
	probeSteps  = 24
)

// settle looks ahead to rule out all choices of a conflict but one, and returns the action to go on with.
// It returns zero if the GLR parser has to decide. The last choice standing is not checked: if it fails too,
// the text has a syntax error whichever is taken.
func (p *Parser) settle(conflict tables.Action) tables.Action {
	choices := p.lang.choices(conflict)
	favourite := &p.favourites[conflict-tables.FirstConflict]
	winner := int(*favourite)
	for i := range choices {
		if i == int(*favourite) || !p.viable(choices, i) {
			continue
		}
		if winner != int(*favourite) || p.viable(choices, winner) {
			return 0
		}
		winner = i
	}
	*favourite = uint8(winner)
	if action := choices[winner]; winner == len(choices)-1 || p.keepsToken(action) {
		return action
	}
	return 0
}

// keepsToken reports whether the lookahead stays as it is after a reduction that forks off.
func (p *Parser) keepsToken(reduction tables.Action) bool {
	rule := p.lang.rule(reduction)
	next := p.lang.after(p.stack[len(p.stack)-1-int(rule.Children)].state, rule.Symbol)
	return p.lang.stillHolds(&p.token, p.top().state, next)
}

// viable reports whether the next few tokens fit choice i.
func (p *Parser) viable(choices []tables.Action, i int) bool {
	r := &p.recognizer
	r.cells, r.threads = r.cells[:0], r.threads[:0]
	t := thread{r.cell(frameRef(len(p.stack) - 1)), p.at}
	tok, result := p.token, advanced
	if i == len(choices)-1 || p.keepsToken(choices[i]) {
		result = r.consume(&t, &tok, choices[i])
	} else {
		r.reduce(&t, p.lang.rule(choices[i]), tok.kind == noToken)
	}
	for steps, run := 0, 0; result != accepted && steps < probeSteps && run < probeTokens; steps++ {
		if run++; result == failed {
			last := len(r.threads) - 1
			if last < 0 {
				return false
			}
			t, r.threads, run = r.threads[last], r.threads[:last], 0
		}
		result = r.step(&t, &tok)
	}
	return true
}
