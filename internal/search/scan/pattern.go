// Package scan finds every line that matches a literal text or a regular expression, as ripgrep would.
// [Pattern] and [Matcher] work on any text or stream. [Search] applies them to the files that an index cannot rule out.
package scan

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	// prefilters are the clauses to look for first, any one of which will do.
	prefilters []clause
	longestRun *classRun
	// program decides on a line, unless the pattern is one literal, which is then the guide.
	program   *syntax.Prog
	isLiteral bool
	// NamesReturn says that the pattern has \r in it, and is meant for text whose lines still end in CRLF.
	NamesReturn bool
	// MaySpanLines says that a part of the pattern, such as \s, could match a line break.
	MaySpanLines bool
	// SpansLines has [Matcher.Text] and [Matcher.Stream] give matches of any number of lines. It is set for a pattern
	// that names a line break, and by [Pattern.Spanning].
	SpansLines bool

	tree *syntax.Regexp
	// reversed matches the same texts from their end.
	reversed func() *syntax.Prog
}

// Literal returns the pattern for exactly this text.
func Literal(text string) (*Pattern, error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("the text is not valid UTF-8")
	}
	return Regexp(regexp.QuoteMeta(strings.ReplaceAll(text, "\r\n", "\n")))
}

// Word returns the pattern for this text where no letter, digit or underscore adjoins it.
func Word(text string) (*Pattern, error) {
	return Regexp(`(?:^|\W)` + regexp.QuoteMeta(text) + `(?:$|\W)`)
}

// Regexp compiles an expression in RE2 syntax. As in ripgrep, \w, \d, \s and \b know all of Unicode.
func Regexp(expression string) (*Pattern, error) {
	p, err := Compile(expression)
	if err != nil {
		return nil, fmt.Errorf("%w; the syntax is RE2's, without look-around or back-references, and mode exact takes text as it is", err)
	}
	return p, nil
}

// Compile is [Regexp] without advice in its errors.
func Compile(expression string) (*Pattern, error) {
	const flags = syntax.Perl &^ syntax.OneLine
	tree, err := syntax.Parse(expression, flags) // so that an error quotes what the user wrote
	if wide := widenClasses(expression); err == nil && wide != expression {
		tree, err = syntax.Parse(wide, flags)
	}
	if err != nil {
		return nil, err
	}
	return patternOf(tree), nil
}

func patternOf(tree *syntax.Regexp) *Pattern {
	p := &Pattern{
		tree: tree, prefilters: prefiltersOf(tree), longestRun: longestRun(tree), program: programOf(tree),
		NamesReturn: names(tree, '\r'), SpansLines: names(tree, '\n'), MaySpanLines: maySpanLines(tree),
		reversed: sync.OnceValue(func() *syntax.Prog { return programOf(reverse(tree)) }),
	}
	p.isLiteral = tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0 && !p.SpansLines
	return p
}

// Spanning returns the same pattern with SpansLines set.
func (p *Pattern) Spanning() *Pattern {
	spanning := *p
	spanning.SpansLines = true
	return &spanning
}

// Has reports whether any node of the expression passes a test.
func (p *Pattern) Has(test func(*syntax.Regexp) bool) bool { return has(p.tree, test) }

func has(tree *syntax.Regexp, test func(*syntax.Regexp) bool) bool {
	return test(tree) || slices.ContainsFunc(tree.Sub, func(part *syntax.Regexp) bool { return has(part, test) })
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

// names reports whether an expression asks for a control character as such, and not as one of the spaces or
// controls, which take in the form feed too.
func names(tree *syntax.Regexp, r rune) bool {
	return has(tree, func(node *syntax.Regexp) bool {
		return takes(node, r) && (node.Op == syntax.OpLiteral || !takes(node, '\f'))
	})
}

func maySpanLines(tree *syntax.Regexp) bool {
	return has(tree, func(node *syntax.Regexp) bool { return takes(node, '\n') })
}

// MayJoinLines reports whether a line break could fall between two other parts of a match, as in "a\s+b". At the end
// of "a\s" one would only add the lines that end in a.
func (p *Pattern) MayJoinLines() bool {
	takesText := func(part *syntax.Regexp) bool {
		return has(part, func(node *syntax.Regexp) bool { return len(node.Rune) > 0 || takes(node, ' ') })
	}
	return p.Has(func(node *syntax.Regexp) bool {
		for i, part := range node.Sub {
			if node.Op == syntax.OpConcat && maySpanLines(part) &&
				slices.ContainsFunc(node.Sub[:i], takesText) && slices.ContainsFunc(node.Sub[i+1:], takesText) {
				return true
			}
		}
		return false
	})
}

// takes reports whether a node of an expression itself matches a rune.
func takes(node *syntax.Regexp, r rune) bool {
	for i := 0; node.Op == syntax.OpCharClass && i < len(node.Rune); i += 2 {
		if node.Rune[i] <= r && r <= node.Rune[i+1] {
			return true
		}
	}
	return node.Op == syntax.OpAnyChar || node.Op == syntax.OpAnyCharNotNL && r != '\n' ||
		node.Op == syntax.OpLiteral && slices.Contains(node.Rune, r)
}
