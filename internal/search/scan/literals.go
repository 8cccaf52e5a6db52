package scan

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// clause is met by a text that holds one of its literals.
type clause []literal

type literal struct {
	Text string
	// Folded literals match in any case, and have their ASCII letters in lower case.
	Folded bool
}

// then returns the literal followed by another.
func (l literal) then(next literal) literal {
	joined := literal{l.Text + next.Text, l.Folded || next.Folded}
	if joined.Folded {
		joined.Text = string(appendLower(nil, []byte(joined.Text))) // beyond ASCII, the lower case of İ is no case of it
	}
	return joined
}

func literalOf(node *syntax.Regexp) literal {
	return literal{Folded: node.Flags&syntax.FoldCase != 0}.then(literal{Text: string(node.Rune)})
}

// required returns what every match of an expression holds. Neighbouring parts are spelled out together while that
// takes at most so many literals, as a_(b|c) is by a_b and a_c. The parser bounds the depth of the tree.
func required(tree *syntax.Regexp, most int) (clauses []clause) {
	switch tree.Op {
	case syntax.OpLiteral:
		l := literalOf(tree)
		for line := range strings.SplitSeq(l.Text, "\n") { // the index and the prefilter know only lines
			if line != "" {
				clauses = append(clauses, clause{{line, l.Folded}})
			}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if tree.Op != syntax.OpRepeat || tree.Min > 0 {
			return required(tree.Sub[0], most)
		}
	case syntax.OpConcat:
		for parts := tree.Sub; len(parts) > 0; {
			run, length := spellStart(parts, most)
			if length < 2 {
				clauses, length = append(clauses, required(parts[0], most)...), 1
			} else if !slices.ContainsFunc(run, func(l literal) bool { return l.Text == "" }) {
				clauses = append(clauses, run)
			}
			parts = parts[length:]
		}
	case syntax.OpAlternate:
		var either clause
		for _, branch := range tree.Sub {
			one := best(required(branch, most))
			if one == nil {
				return nil
			}
			either = append(either, one...)
		}
		return []clause{either}
	}
	return clauses
}

// spellStart spells as many of some parts, one after another, as it can.
func spellStart(parts []*syntax.Regexp, most int) (run clause, length int) {
	const longest = 64 // more would rule out no more, and take time that grows with the square of a pattern's length
	run = clause{{}}
	for _, part := range parts {
		next := spell(part, most/len(run))
		if next == nil || len(run[0].Text) > longest {
			break
		}
		var joined clause
		for _, start := range run {
			for _, end := range next {
				joined = append(joined, start.then(end))
			}
		}
		run, length = joined, length+1
	}
	return run, length
}

// spell returns all the texts that an expression matches, or nil if they are too many or one has a line break.
func spell(tree *syntax.Regexp, most int) (all clause) {
	switch {
	case most == 0 || takes(tree, '\n'):
		return nil
	case tree.Op == syntax.OpLiteral:
		return clause{literalOf(tree)}
	case tree.Op == syntax.OpEmptyMatch || isWordEdge(tree):
		return clause{{}}
	case tree.Op == syntax.OpCharClass:
		for i := 0; i < len(tree.Rune); i += 2 {
			for r := tree.Rune[i]; r <= tree.Rune[i+1]; r++ {
				if all = append(all, literal{Text: string(r)}); len(all) > most {
					return nil
				}
			}
		}
	case tree.Op == syntax.OpConcat:
		if run, length := spellStart(tree.Sub, most); length == len(tree.Sub) {
			return run
		}
	case tree.Op == syntax.OpCapture, tree.Op == syntax.OpAlternate, tree.Op == syntax.OpQuest:
		if tree.Op == syntax.OpQuest {
			all = clause{{}}
		}
		for _, branch := range tree.Sub {
			more := spell(branch, most-len(all))
			if more == nil {
				return nil
			}
			all = append(all, more...)
		}
	}
	return all
}

// shortest returns the length of a clause's shortest literal.
func (c clause) shortest() int {
	return len(slices.MinFunc(c, func(a, b literal) int { return len(a.Text) - len(b.Text) }).Text)
}

// best returns the clause whose shortest literal is longest, or nil if there is none.
func best(clauses []clause) clause {
	if len(clauses) == 0 {
		return nil
	}
	return slices.MaxFunc(clauses, func(a, b clause) int { return a.shortest() - b.shortest() })
}

// prefiltersOf returns the clauses that are worth looking for before the automaton runs, the most promising first.
func prefiltersOf(tree *syntax.Regexp) []clause {
	// Beyond so many literals, one pass of the automaton costs less. Short ones are found too often.
	const mostShort, mostLong, long, mostTried = 4, 12, 3, 4
	clauses := slices.DeleteFunc(required(tree, 0), func(c clause) bool {
		return len(c) > mostLong || len(c) > mostShort && c.shortest() < long ||
			slices.ContainsFunc(c, func(l literal) bool { return l.Folded && !isASCII(l.Text) })
	})
	slices.SortStableFunc(clauses, func(a, b clause) int { return b.shortest() - a.shortest() })
	return clauses[:min(len(clauses), mostTried)]
}
