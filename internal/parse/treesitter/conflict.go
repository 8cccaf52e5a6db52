package treesitter

import "sindexer/internal/parse/treesitter/tables"

// A choice counts as viable once it has read this many tokens, or the readings it forks into have taken this many steps.
const (
	probeTokens = 8
	probeSteps  = 24
)

// After this many failures in a row to settle a conflict, looking ahead is tried only now and then.
const (
	maxFailures = 2
	retryAfter  = 10
)

// conflictHistory is what the parser has learnt about a conflict in this file.
type conflictHistory struct {
	favourite uint8 // the choice that was right last time
	failures  uint8
}

// settle returns the only choice of a conflict that can work, or zero if the GLR parser has to decide.
func (p *Parser) settle(conflict tables.Action) tables.Action {
	if p.at.pos < p.recovery.exactUntil {
		return 0
	}
	r := &p.conflicts[conflict-tables.FirstConflict]
	if r.failures++; r.failures > maxFailures && r.failures < retryAfter {
		return 0
	}
	choices := p.lang.choices(conflict)
	winner, ok := p.eliminate(choices, int(r.favourite))
	if !ok || winner != len(choices)-1 && !p.keepsToken(choices[winner]) {
		r.failures = min(r.failures, maxFailures)
		return 0
	}
	*r = conflictHistory{favourite: uint8(winner)}
	return choices[winner]
}

// eliminate looks ahead to rule out all choices but one. If that leaves the favourite, it is not checked:
// should it fail too, the text has a syntax error whichever is taken.
func (p *Parser) eliminate(choices []tables.Action, favourite int) (winner int, ok bool) {
	winner = favourite
	for i := range choices {
		if i == favourite || !p.viable(choices, i) {
			continue
		}
		if winner != favourite || p.viable(choices, favourite) {
			return 0, false
		}
		winner = i
	}
	return winner, true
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
