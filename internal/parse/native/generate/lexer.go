package generate

import (
	"fmt"
	"unicode/utf8"

	"sindexer/internal/parse/treesitter/tables"
)

func buildLexer(states []dumpLexState, points []int32) tables.Lexer {
	var lexer tables.Lexer
	for i, state := range states {
		var row tables.Row
		for c := range utf8.RuneSelf {
			row[c] = convertStep(state.Steps[c])
		}
		lexer.Steps = append(lexer.Steps, row)
		lexer.Accepts = append(lexer.Accepts, uint16(state.Accept))
		lexer.AtEnd = append(lexer.AtEnd, tokenAtEnd(states, i))
	}
	var classes interner[string]
	previous := -1
	for i := utf8.RuneSelf; i < len(points); i++ {
		column := make([]tables.Step, len(states))
		for j, state := range states {
			column[j] = convertStep(state.Steps[i])
		}
		class, isNew := classes.intern(fmt.Sprint(column))
		if isNew {
			lexer.WideSteps = append(lexer.WideSteps, column...)
		}
		if class != previous {
			lexer.RangeStarts = append(lexer.RangeStarts, points[i])
			lexer.RangeClass = append(lexer.RangeClass, uint16(class))
		}
		previous = class
	}
	return lexer
}

func convertStep(step int) tables.Step {
	if step < 0 {
		return 0
	}
	return tables.Step(step/2+1) | tables.Step(step%2)*tables.Skip
}

// tokenAtEnd follows the steps that a lexer takes at the end of input, where they consume nothing.
func tokenAtEnd(states []dumpLexState, state int) uint16 {
	token := uint16(tables.NoToken)
	for range states {
		if states[state].EndStep < 0 {
			break
		}
		state = states[state].EndStep / 2
		if accept := states[state].Accept; accept >= 0 {
			token = uint16(accept)
		}
	}
	return token
}

// addKeywordFilter records the first and last bytes that keywords of each length have.
func addKeywordFilter(g *tables.Grammar) {
	if len(g.Keywords.Steps) == 0 {
		return
	}
	type visit struct {
		state       int
		length      uint8 // modulo 32, so that a keyword with a loop in it is visited a finite number of times
		first, last byte
	}
	seen := map[visit]bool{}
	var queue []visit
	follow := func(from visit, isStart bool) {
		for c, step := range g.Keywords.Steps[from.state] {
			to := visit{step.Target(), (from.length + 1) % 32, from.first, byte(c)}
			if isStart {
				to.first = to.last
			}
			if step != 0 && step&tables.Skip == 0 && !seen[to] {
				seen[to] = true
				queue = append(queue, to)
			}
		}
	}
	for follow(visit{}, true); len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if g.Keywords.Accepts[at.state] != tables.NoToken {
			g.KeywordFirst[at.first] |= 1 << at.length
			g.KeywordLast[at.last] |= 1 << at.length
		}
		follow(at, false)
	}
}
