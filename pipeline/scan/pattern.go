// Package scan finds every line that matches a literal text or a regular expression, as ripgrep would,
// in the files that the index cannot rule out.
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

// Pattern is a compiled pattern for single lines. It is safe for concurrent use.
type Pattern struct {
	// A matching line holds, for each clause, one of its literals.
	clauses []clause
	// guide is the clause to look for first, or nil if none is worth it.
	guide clause
	// program decides on a line. It is nil if holding the guide is enough.
	program *syntax.Prog
	locator func() *regexp.Regexp
}

type clause []literal

type literal struct {
	text string
	// folded literals match in any case, and are in lower case.
	folded bool
}

var errMultiline = errors.New("a match cannot span lines; search for one of the lines")

// Literal returns the pattern for exactly this text.
func Literal(text string) (*Pattern, error) {
	if !utf8.ValidString(text) {
		return nil, errors.New("the text is not valid UTF-8")
	}
	return Regexp(regexp.QuoteMeta(text))
}

// Word returns the pattern for this text where no letter, digit or underscore adjoins it.
func Word(text string) (*Pattern, error) {
	return Regexp(`(?:^|\W)` + regexp.QuoteMeta(text) + `(?:$|\W)`)
}

// Regexp compiles an expression in RE2 syntax. As in ripgrep, \w, \d, \s and \b know all of Unicode.
func Regexp(expression string) (*Pattern, error) {
	_, err := syntax.Parse(expression, syntax.Perl) // so that an error quotes what the user wrote
	var tree *syntax.Regexp
	if err == nil {
		expression = widenClasses(expression)
		tree, err = syntax.Parse(expression, syntax.Perl)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; the syntax is RE2's, without look-around or back-references, and mode exact takes text as it is", err)
	}
	p := &Pattern{clauses: required(tree), locator: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
	if slices.ContainsFunc(slices.Concat(p.clauses...), func(l literal) bool { return strings.Contains(l.text, "\n") }) {
		return nil, errMultiline
	}
	const mostAlternatives = 4 // beyond that, one pass of the automaton costs less
	p.guide = best(slices.DeleteFunc(slices.Clone(p.clauses), func(c clause) bool {
		return len(c) > mostAlternatives || slices.ContainsFunc(c, func(l literal) bool { return l.folded && !isASCII(l.text) })
	}))
	if tree.Op != syntax.OpLiteral || tree.Flags&syntax.FoldCase != 0 {
		p.program, err = syntax.Compile(tree.Simplify())
	}
	return p, err
}

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

// Locate returns the first match in a line, or nil.
func (p *Pattern) Locate(line []byte) []byte { return p.locator().Find(line) }

// required returns what every match of an expression holds. The parser bounds the depth of the tree.
func required(tree *syntax.Regexp) (clauses []clause) {
	switch tree.Op {
	case syntax.OpLiteral:
		l := literal{text: string(tree.Rune), folded: tree.Flags&syntax.FoldCase != 0}
		if l.folded {
			l.text = strings.ToLower(l.text)
		}
		return []clause{{l}}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		for _, part := range tree.Sub {
			if tree.Op != syntax.OpRepeat || tree.Min > 0 {
				clauses = append(clauses, required(part)...)
			}
		}
	case syntax.OpAlternate:
		var either clause
		for _, branch := range tree.Sub {
			one := best(required(branch))
			if one == nil {
				return nil
			}
			either = append(either, one...)
		}
		return []clause{either}
	}
	return clauses
}

// best returns the clause whose shortest literal is longest, or nil if there is none.
func best(clauses []clause) clause {
	if len(clauses) == 0 {
		return nil
	}
	byLength := func(a, b literal) int { return len(a.text) - len(b.text) }
	return slices.MaxFunc(clauses, func(a, b clause) int { return byLength(slices.MinFunc(a, byLength), slices.MinFunc(b, byLength)) })
}

var unicodeClasses = map[byte]string{'w': `\pL\pM\p{Nd}\p{Nl}\p{Pc}`, 'd': `\p{Nd}`, 's': `\t-\r\x{85}\pZ`}

// widenClasses spells \w, \d and \s and their opposites in Unicode's classes, where Go means only ASCII.
// An opposite inside brackets cannot be spelled so, and stays.
func widenClasses(expression string) string {
	var wide strings.Builder
	for rest, inClass := expression, false; rest != ""; {
		size := 1
		switch c := rest[0]; {
		case strings.HasPrefix(rest, `\Q`):
			quoted, _, _ := strings.Cut(rest, `\E`)
			size = len(quoted)
		case c == '\\' && len(rest) > 1:
			size = 2
			if class, ok := unicodeClasses[rest[1]|0x20]; ok && rest[1] >= 'A' && (rest[1] >= 'a' || !inClass) {
				switch {
				case inClass:
					wide.WriteString(class)
				case rest[1] >= 'a':
					wide.WriteString("[" + class + "]")
				default:
					wide.WriteString("[^" + class + "]")
				}
				rest = rest[size:]
				continue
			}
		case inClass && strings.HasPrefix(rest, "[:") && strings.Contains(rest, ":]"):
			size = strings.Index(rest, ":]") + 2
		case inClass:
			inClass = c != ']'
		case c == '[': // a bracket that comes first in a class is a member of it
			inClass, size = true, len(rest)-len(strings.TrimPrefix(strings.TrimPrefix(rest[1:], "^"), "]"))
		}
		wide.WriteString(rest[:size])
		rest = rest[size:]
	}
	return wide.String()
}
