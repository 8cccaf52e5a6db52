package graph

import (
	"slices"
)

// Link is one answer to a question about references.
type Link struct {
	// Site is the reference.
	Site Site
	// Symbol or File is set if the answer is not the reference, but the definition or file at its other end.
	Symbol Symbol
	File   string
	// Rivals counts the other definitions that the reference may mean just as well.
	Rivals int
	Match  Match
}

// Found is the links of one question, and what limits them.
type Found struct {
	Links []Link
	// Unresolved lists the names that lead to nothing in the repository.
	Unresolved []string
	// Unread counts the files that may hold more links, and Elsewhere the references left out for meaning
	// something else of the name.
	Unread, Elsewhere int
	// Mentions are some of the uses in code that are no calls.
	Mentions []Site
}

const mostMentions = 5

func (found *Found) addUnresolved(name string) {
	const most = 200
	if len(found.Unresolved) < most && !slices.Contains(found.Unresolved, name) {
		found.Unresolved = append(found.Unresolved, name)
	}
}

// Place identifies a name in a file.
type Place struct {
	path   string
	offset uint32
}

// Place returns where the site is.
func (s Site) Place() Place { return Place{s.File.Path, s.Name.Start} }

// Place returns where the answer is.
func (l Link) Place() Place {
	if l.Symbol.File != nil {
		return l.Symbol.site().Place()
	} else if l.File != "" {
		return Place{path: l.File}
	}
	return l.Site.Place()
}

// Add adds what limits another answer, but not its links. Only that of a first step counts what was left out.
func (found *Found) Add(other Found, isFirst bool) {
	found.Unread += other.Unread
	if isFirst {
		found.Elsewhere, found.Mentions = found.Elsewhere+other.Elsewhere, append(found.Mentions, other.Mentions...)
		for _, name := range other.Unresolved {
			found.addUnresolved(name)
		}
	}
}

// AtMostAsSureAs returns the answer as one that was reached over a link.
func (found Found) AtMostAsSureAs(link Link) Found {
	for i := range found.Links {
		found.Links[i].Match = min(found.Links[i].Match, link.Match)
	}
	return found
}
