package syntax

import (
	"strings"

	"sindexer/internal/parse/treesitter"
)

// A selector is a compiled path: a list of alternatives. The nil selector matches the node itself.
type selector [][]step

type step struct {
	test      stepTest
	field     treesitter.FieldID
	symbol    treesitter.Symbol
	onlyFirst bool
	program   *Program
}

type stepTest uint8

const (
	inField stepTest = iota
	ofType
	anyNamed
	toParent
)

// compilePathOrField compiles source or, if that is empty, the path to a field that not every grammar has.
func (p *Program) compilePathOrField(source Path, field string) selector {
	if source != "" {
		return p.compilePath(source)
	}
	if id, ok := p.grammar.Field(field); ok {
		return selector{{{test: inField, field: id, onlyFirst: true}}}
	}
	return selector{}
}

func (p *Program) compilePath(source Path) selector {
	if source == "" {
		return nil
	}
	var compiled selector
	for alternative := range strings.SplitSeq(string(source), "|") {
		var steps []step
		for word := range strings.SplitSeq(alternative, "/") {
			if word != "." {
				steps = append(steps, p.compileStep(word))
			}
		}
		compiled = append(compiled, steps)
	}
	return compiled
}

func (p *Program) compileStep(word string) step {
	word, onlyFirst := strings.CutPrefix(word, "^")
	s, known := step{test: ofType, onlyFirst: onlyFirst}, true
	if word == ".." {
		return step{test: toParent}
	}
	switch word[0] {
	case '*':
		s.test, s.program = anyNamed, p
	case '.':
		s.test = inField
		s.field, known = p.grammar.Field(word[1:])
	case '\'':
		s.symbol, known = p.grammar.Symbol(strings.Trim(word, "'"), false)
	default:
		s.symbol, known = p.grammar.Symbol(word, true)
	}
	if !known {
		p.unknown = append(p.unknown, word)
	}
	return s
}

// appendMatches appends the nodes that s selects from n, in order.
func (s selector) appendMatches(matches []node, n node) []node {
	if s == nil {
		return append(matches, n)
	}
	before := len(matches)
	for _, steps := range s {
		if matches = follow(matches, n, steps); len(matches) > before {
			break
		}
	}
	return matches
}

func follow(matches []node, n node, steps []step) []node {
	if len(steps) == 0 {
		return append(matches, n)
	}
	s := &steps[0]
	if s.test == toParent {
		return follow(matches, n.Parent(), steps[1:])
	}
	if s.onlyFirst && s.test == inField {
		if child := n.ChildByField(s.field); !child.IsZero() {
			return follow(matches, child, steps[1:])
		}
		return matches
	}
	for child := range n.Children() {
		if s.accepts(child) {
			matches = follow(matches, child, steps[1:])
			if s.onlyFirst {
				break
			}
		}
	}
	return matches
}

func (s *step) accepts(n node) bool {
	switch s.test {
	case inField:
		return n.Field() == s.field
	case ofType:
		return n.Symbol() == s.symbol
	default:
		return n.IsNamed() && !n.IsError() && !s.program.roleOf(n).comment
	}
}
