package navigate

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sindexer/internal/filter"
	"sindexer/internal/index/segment"
	"sindexer/internal/limits"
	"sindexer/internal/navigate/graph/imports"
	"sindexer/internal/render"
	"sindexer/internal/roots"
)

// MaxDepth is the greatest ReferenceQuery.Depth.
const MaxDepth = 10

// ReferenceQuery asks what a name is related to.
type ReferenceQuery struct {
	// Name is as in [SymbolQuery]. For imports and importers it may be a file, a folder or a module instead.
	Name string
	// Relation is one of [Relations]; empty means "uses".
	Relation string
	// Depth is how many steps to follow the relation; 0 means 1. It does not apply to "uses".
	Depth int
	render.Paging
}

// References is the answer to a [ReferenceQuery].
type References struct {
	Name     string      `json:"name"`
	Relation string      `json:"relation"`
	Results  []Reference `json:"results"`
	// Matching says how the results were matched to the name, and so how far to trust them.
	Matching string `json:"matching"`
	// Unresolved lists names and modules that lead to nothing in the folder, such as those of dependencies.
	Unresolved []string `json:"unresolved,omitempty"`
	// Suggestions are close names that are defined, if this one is not and has no results.
	Suggestions []string `json:"suggestions,omitempty"`
	render.Page

	noun string
}

// Reference is a line that refers to a name, or the definition or file that a reference leads to.
type Reference struct {
	RelativePath string `json:"relative_path"`
	StartLine    int    `json:"start_line"`
	// Content is that line without its indentation, or a definition's signature. An ellipsis marks a cut.
	Content string `json:"content"`
	// Symbol is the definition that the line lies in or starts, with its owner.
	Symbol string `json:"symbol,omitempty"`
	// ID is that of the chunk that holds the line.
	ID string `json:"id,omitempty"`
	// Context is "definition", "comment" or "string" for a use that stands in one, and "indirect" for a call
	// of an interface's or ancestor's method.
	Context string `json:"context,omitempty"`
	// NameOnly says that neither scope, imports nor declared types bear the match out.
	NameOnly bool `json:"name_only,omitempty"`
	// Rivals counts the other definitions that the reference may mean just as well.
	Rivals int `json:"rivals,omitempty"`
	// From is the line of the reference, if the result is what that leads to.
	From int `json:"from_line,omitempty"`
	// Depth counts the steps from the name. Via is the definition or file that the last step started from,
	// unless that is plain.
	Depth int    `json:"depth,omitempty"`
	Via   string `json:"via,omitempty"`
}

// relation is one value of ReferenceQuery.Relation.
type relation struct {
	// noun is what one result is called, and matching becomes References.Matching.
	name, noun, matching string
	// find sets the reply's Total and warnings, and returns a function that makes each result, in order.
	find func(*referenceSearch) (result func(i int) (Reference, bool), err error)
}

// relations lists every relation, the default first.
func relations() []relation { return slices.Concat(codeRelations(), unityRelations()) }

// Relations lists the values of ReferenceQuery.Relation.
func Relations() (names []string) {
	for _, r := range relations() {
		names = append(names, r.name)
	}
	return names
}

// referenceSearch is one call of FindReferences.
type referenceSearch struct {
	*navigation
	query ReferenceQuery
	reply *References
	// concern is that of code, unless the relation changes it.
	concern filter.Concern
}

// FindReferences returns what uses, calls, implements or imports a name in a folder, or what it depends on.
func FindReferences(ctx context.Context, registry *roots.Registry, path string, q ReferenceQuery) (reply References, err error) {
	if err := cmp.Or(checkName(q.Name), limits.InRange("depth", q.Depth, MaxDepth)); err != nil {
		return reply, err
	}
	chosen, err := limits.Choose("relation", []string{cmp.Or(q.Relation, Relations()[0])}, Relations)
	if err != nil {
		return reply, err
	}
	r := relations()[chosen[0]]
	q.Name, q.Depth = strings.TrimSpace(q.Name), max(q.Depth, 1)
	err = navigatePage(ctx, registry, path, q, &reply.Page, func(n *navigation, page render.Page) error {
		reply = References{Name: q.Name, Relation: r.name, Matching: r.matching, Page: page, noun: r.noun}
		n.needs = func(file *segment.File, _ segment.Summary) bool { // the name may be a file's
			return strings.Contains(q.Name, imports.Stem(filepath.Base(file.Path))) && strings.HasPrefix(r.name, "import")
		}
		search := &referenceSearch{navigation: n, query: q, reply: &reply, concern: filter.Concern{Text: q.Name, OnlyCode: true, Large: filter.UnsummarizedLarge}}
		result, err := r.find(search)
		reply.Warnings = append(reply.Warnings, filter.UnsearchedUnder(n.View, ".", search.concern)...)
		if err == nil {
			reply.Results = render.PageOf(&reply.Page, reply.Text(), result, writeReference)
		}
		return err
	})
	return reply, err
}

// Text returns the reply as compact text.
func (r References) Text() string {
	var s render.Text
	room := r.Paging.LineBytes()
	s.Line("%s of %s: %s%s", strings.ToUpper(r.Relation[:1])+r.Relation[1:], render.Name(render.Clip(r.Name, 0, room)),
		strings.ToLower(r.Count(r.noun)), r.Position(len(r.Results)))
	render.WriteAll(&s, r.Results, writeReference)
	if len(r.Unresolved) > 0 {
		s.Line("Not resolved to anything in this folder: %s", render.Names(r.Unresolved, 2*room))
	}
	if len(r.Suggestions) > 0 {
		s.Line("Close names: %s", render.Names(r.Suggestions, room))
	}
	s.Line("%s", r.Matching)
	return r.Finish(&s)
}

// writeReference leaves out what the reference before has said.
func writeReference(s *render.Text, r, before *Reference) {
	newStep := r.Via != before.Via || r.Depth != before.Depth
	if newStep && r.Depth > 1 {
		s.Line("Depth %d, of %s:", r.Depth, render.Name(r.Via))
	} else if newStep && r.Via != "" {
		s.Line("Of %s:", render.Name(r.Via))
	}
	label := strconv.Itoa(r.StartLine)
	if r.NameOnly {
		label += "?"
	}
	if r.From > 0 {
		writeDestination(s, r, label)
		return
	}
	newFile := newStep || r.RelativePath != before.RelativePath
	if newFile {
		s.Line("%s", render.Name(r.RelativePath))
	}
	if newFile && r.Symbol != "" || !newFile && r.Symbol != before.Symbol {
		if r.Symbol == "" {
			s.Line(" at the top level")
		} else {
			s.Line("%s", strings.TrimSuffix(" in "+render.Name(r.Symbol)+" id "+r.ID, " id "))
		}
	}
	s.Quote(strings.TrimSpace(label+" "+r.Context), r.Content)
}

// writeDestination shows the definition or file that a reference leads to.
func writeDestination(s *render.Text, r *Reference, label string) {
	remarks := fmt.Sprintf("from line %d", r.From)
	if r.Rivals > 0 {
		remarks += ", or " + render.Count(r.Rivals, "namesake")
	}
	if r.Symbol == "" {
		s.Line("%s (%s)", render.Name(r.RelativePath), remarks)
		return
	}
	s.Line("%s %s id %s (%s)", render.Name(r.RelativePath), render.Name(r.Symbol), r.ID, remarks)
	s.Quote(label, r.Content)
}
