package graph

import (
	"slices"
	"strings"
)

var (
	// selectorName matches bakeFor:atHeat:, Oven.bakeFor:atHeat: and -[Oven bakeFor:atHeat:].
	selectorName = lazily(`^(?:[-+]?\[(\w+)(?:\(\w*\))? +([\w:]+)\]|[-+]? ?(?:(\w+)[.#])?((?:\w+:)+))$`)
	selectorWord = lazily(`\w+\s*:`)
	// NS_SWIFT_NAME(bake(for:)) and its like hold colons too.
	innerGroup = lazily(`\([^()]*\)`)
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

// withSelector keeps the definitions whose signatures spell a selector, or all if that is empty.
func (g *Graph) withSelector(entries []Entry, selector string) []Entry {
	if selector == "" {
		return entries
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
