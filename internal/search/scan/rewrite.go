package scan

import (
	"regexp/syntax"
	"slices"
)

// NoWordBefore and NoWordAfter may stand in an expression for the two halves of a word boundary, which RE2 lacks.
const (
	NoWordBefore = "(?P<" + noWordBefore + ">)"
	NoWordAfter  = "(?P<" + noWordAfter + ">)"

	noWordBefore, noWordAfter = "no_word_before", "no_word_after"
)

// The bits that package syntax leaves free.
const emptyNoWordBefore, emptyNoWordAfter syntax.EmptyOp = 1 << 6, 1 << 7

var halfBoundaries = map[string]syntax.EmptyOp{noWordBefore: emptyNoWordBefore, noWordAfter: emptyNoWordAfter}

func isWordEdge(node *syntax.Regexp) bool {
	return node.Op == syntax.OpWordBoundary || node.Op == syntax.OpNoWordBoundary || halfBoundaries[node.Name] != 0
}

func programOf(tree *syntax.Regexp) *syntax.Prog {
	program, _ := syntax.Compile(tree.Simplify()) // it never fails
	groups := tree.CapNames()
	for i := range program.Inst {
		if instruction := &program.Inst[i]; instruction.Op == syntax.InstCapture {
			if half, ok := halfBoundaries[groups[instruction.Arg/2]]; ok {
				instruction.Op, instruction.Arg = syntax.InstEmptyWidth, uint32(half)
			}
		}
	}
	return program
}

// rewrite copies an expression, and lets change alter or replace each node after its parts.
func rewrite(tree *syntax.Regexp, change func(*syntax.Regexp) *syntax.Regexp) *syntax.Regexp {
	node := *tree
	node.Sub = make([]*syntax.Regexp, len(tree.Sub))
	for i, part := range tree.Sub {
		node.Sub[i] = rewrite(part, change)
	}
	return change(&node)
}

var (
	oppositeEdges = map[syntax.Op]syntax.Op{
		syntax.OpBeginLine: syntax.OpEndLine, syntax.OpEndLine: syntax.OpBeginLine,
		syntax.OpBeginText: syntax.OpEndText, syntax.OpEndText: syntax.OpBeginText,
	}
	oppositeHalves = map[string]string{noWordBefore: noWordAfter, noWordAfter: noWordBefore}
)

// reverse returns the expression that matches each text of another when it is read backwards.
func reverse(tree *syntax.Regexp) *syntax.Regexp {
	return rewrite(tree, func(node *syntax.Regexp) *syntax.Regexp {
		slices.Reverse(node.Sub)
		node.Name = oppositeHalves[node.Name]
		if opposite, ok := oppositeEdges[node.Op]; ok {
			node.Op = opposite
		} else if node.Op == syntax.OpLiteral {
			node.Rune = slices.Clone(node.Rune)
			slices.Reverse(node.Rune)
		}
		return node
	})
}

// BeforeMasking returns a pattern that matches a text whenever p would match it with some of its bytes turned into
// asterisks. A file that it does not match need not be masked. Using p itself for that would give secrets away:
// `guess|\*{8}` would find a masked line only if the guess were right.
func (p *Pattern) BeforeMasking() *Pattern {
	// An asterisk may have been any byte, or a part of a character that another asterisk accounts for.
	anything := func(takesLineBreak bool) *syntax.Regexp {
		class := &syntax.Regexp{Op: syntax.OpCharClass, Rune: []rune{0, '\n' - 1, '\n' + 1, invalidByte}}
		if takesLineBreak {
			class.Rune = []rune{0, invalidByte}
		}
		return &syntax.Regexp{Op: syntax.OpQuest, Sub: []*syntax.Regexp{class}}
	}
	return patternOf(rewrite(p.tree, func(node *syntax.Regexp) *syntax.Regexp {
		switch {
		case isWordEdge(node):
			return &syntax.Regexp{Op: syntax.OpEmptyMatch}
		case !takes(node, '*'):
			return node
		case node.Op != syntax.OpLiteral:
			return anything(takes(node, '\n'))
		}
		parts, from := &syntax.Regexp{Op: syntax.OpConcat}, 0
		for i, r := range append(slices.Clip(node.Rune), '*') {
			if r != '*' {
				continue
			}
			if from < i {
				parts.Sub = append(parts.Sub, &syntax.Regexp{Op: syntax.OpLiteral, Flags: node.Flags, Rune: node.Rune[from:i]})
			}
			if from = i + 1; i < len(node.Rune) {
				parts.Sub = append(parts.Sub, anything(false))
			}
		}
		return parts
	}))
}
