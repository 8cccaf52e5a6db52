package graph

import (
	"slices"
	"strconv"
	"strings"

	"sindexer/internal/lazy"
)

var (
	// selectorName matches bakeFor:atHeat:, Oven.bakeFor:atHeat: and -[Oven bakeFor:atHeat:].
	selectorName = lazy.Regexp(`^(?:[-+]?\[(\w+)(?:\(\w*\))? +([\w:]+)\]|[-+]? ?(?:(\w+)[.#])?((?:\w+:)+))$`)
	aritySuffix  = lazy.Regexp(`/\d+$`)
	selectorWord = lazy.Regexp(`\w+\s*:`)
	// NS_SWIFT_NAME(bake(for:)) and its like hold colons too.
	innerGroup = lazy.Regexp(`\([^()]*\)`)
)

// readSelector reads the name of a method whose arguments stand between its words.
func readSelector(text string) (name Name, ok bool) {
	parts := selectorName().FindStringSubmatch(text)
	if parts == nil {
		return name, false
	}
	name = Name{Scope: parts[1] + parts[3], Selector: parts[2] + parts[4]}
	name.Base, _, _ = strings.Cut(name.Selector, ":")
	return name, true
}

// takes reports whether the parameters that a text starts with, of which some may have defaults, fit an arity.
func takes(text []byte, arity int) bool {
	if len(text) < 2 || text[0] != '(' || text[1] == ')' {
		return arity == 0
	}
	most, optional := 1, 0
	for i, depth := 1, 1; i < len(text)-1 && depth > 0; i++ {
		switch c, pair := text[i], string(text[i:i+2]); {
		case c == '(' || c == '[' || c == '{' || pair == "<<":
			depth++
		case c == ')' || c == ']' || c == '}' || pair == ">>":
			depth--
		case c == ',' && depth == 1:
			most++
		case pair == `\\` && depth == 1:
			optional++
		}
	}
	return most-optional <= arity && arity <= most
}

// withSelector keeps the definitions whose signatures spell a selector or have an arity, or all if that is empty.
func (g *Graph) withSelector(entries []Entry, selector string) []Entry {
	if selector == "" {
		return entries
	}
	if arity, err := strconv.Atoi(strings.TrimPrefix(selector, "/")); err == nil {
		return Preferring(slices.Clone(entries), func(e Entry) bool {
			s, ok := g.Describe(e)
			return ok && takes(s.Text[min(s.Definition().Name.End, s.Definition().Signature.End):s.Definition().Signature.End], arity)
		})
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		s, ok := g.Describe(e)
		if !ok {
			return true
		}
		signature := s.Definition().Signature.Of(s.Text)
		for innerGroup().Match(signature) {
			signature = innerGroup().ReplaceAll(signature, []byte(" "))
		}
		spelled := strings.Join(strings.Fields(strings.Join(selectorWord().FindAllString(string(signature), -1), "")), "")
		return spelled != selector && (spelled != "" || strings.Contains(selector, ":"))
	})
}
