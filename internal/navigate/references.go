package navigate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/internal/files/paths"
	"sindexer/internal/filter"
	"sindexer/internal/index/segment"
	"sindexer/internal/limits"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/navigate/modules"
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
	// Include, Exclude and Kinds choose among the results as they do in a search. Depth leads through the others too.
	Include, Exclude, Kinds []string
	// Also names further folders to ask in.
	Also []string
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
	// Files counts those that the whole answer lies in. InTests counts its confirmed results in tests, and Unconfirmed
	// those that are NameOnly. Results come in that order, after the others.
	Files       int `json:"files"`
	InTests     int `json:"in_tests,omitempty"`
	Unconfirmed int `json:"unconfirmed,omitempty"`
	// Elsewhere counts the references to the name that were left out because they mean something else.
	Elsewhere int `json:"elsewhere,omitempty"`
	// Counted sums up the tests and the unconfirmed results, if they do not fit the first page.
	Counted []CountedReferences `json:"counted,omitempty"`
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
	// ID is that of the chunk that holds the line. A result from one of ReferenceQuery.Also has none.
	ID string `json:"id,omitempty"`
	// Context is "definition", "comment" or "string" for a use that stands in one. Among callers it is "value" where
	// a function is handed over, "read" where a property is used, and "indirect" for an interface's or ancestor's method.
	Context string `json:"context,omitempty"`
	// NameOnly says that neither scope, imports nor declared types bear the match out.
	NameOnly bool `json:"name_only,omitempty"`
	// Alternatives counts the other definitions that the reference may mean just as well.
	Alternatives int `json:"rivals,omitempty"`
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
	// find returns the results that pass the filter, and notes in the reply what limits them.
	find func(*referenceSearch) ([]run, error)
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

// referenceSearch is one call of FindReferences in one folder.
type referenceSearch struct {
	*navigation
	query  ReferenceQuery
	filter *filter.Filter
	// reply gathers all but the results.
	reply References
	runs  []run
	// concern is that of code, unless the relation changes it.
	concern filter.Concern
	// undefined says that the folder has no definition of the name, and unknown why it can have no results.
	undefined bool
	unknown   error
	// suggest, if set, finds close names, which takes a pass over much of the dictionary.
	suggest func() []string
}

// FindReferences returns what uses, calls, implements or imports a name in a folder, or what it depends on.
func FindReferences(ctx context.Context, registry *roots.Registry, path string, q ReferenceQuery) (reply References, err error) {
	if err := cmp.Or(checkName(q.Name), limits.InRange("depth", q.Depth, MaxDepth),
		limits.InRange("the number of folders in also", len(q.Also), limits.MaxAlso)); err != nil {
		return reply, err
	}
	chosen, err := limits.Choose("relation", []string{cmp.Or(q.Relation, Relations()[0])}, Relations)
	if err != nil {
		return reply, err
	}
	r := relations()[chosen[0]]
	q.Name, q.Depth = strings.TrimSpace(q.Name), max(q.Depth, 1)
	var also []paths.Folder
	if len(q.Also) > 0 {
		if also, err = registry.FoldersOf(path, q.Also); err != nil {
			return reply, err
		}
		also = also[1:]
	}
	// Every folder's view stays open until the page is made.
	var askIn func(earlier []*referenceSearch) func(*navigation, render.Page) error
	askIn = func(earlier []*referenceSearch) func(*navigation, render.Page) error {
		return func(n *navigation, page render.Page) error {
			s, err := r.search(n, q, page)
			if err != nil {
				return err
			}
			searches := append(slices.Clip(earlier), s)
			if len(earlier) < len(also) {
				return navigate(ctx, registry, also[len(earlier)].Given, q.Paging, askIn(searches))
			}
			reply, err = merge(searches)
			return err
		}
	}
	err = navigatePage(ctx, registry, path, q, &reply.Page, askIn(nil))
	return reply, err
}

func (r relation) search(n *navigation, q ReferenceQuery, page render.Page) (s *referenceSearch, err error) {
	s = &referenceSearch{
		navigation: n, query: q, reply: References{Name: q.Name, Relation: r.name, Matching: r.matching, Page: page, noun: r.noun},
		concern: filter.Concern{Text: q.Name, OnlyCode: true, Large: filter.UnsummarizedLarge},
	}
	if s.filter, err = filter.New(n.View, filter.Criteria{Include: q.Include, Exclude: q.Exclude, Kinds: q.Kinds}); err != nil {
		return nil, err
	}
	n.needs = func(file *segment.File, _ segment.Summary) bool { // the name may be a file's
		return strings.Contains(q.Name, modules.Stem(filepath.Base(file.Path))) && strings.HasPrefix(r.name, "import")
	}
	if s.runs, err = r.find(s); err != nil {
		return nil, err
	}
	if len(s.runs) == 0 && s.filter.LimitsFiles() && s.filter.MatchesNoFile() {
		s.reply.Warn("include, exclude and kind leave no file")
	}
	s.reply.Warnings = append(s.reply.Warnings, s.filter.Unsearched(s.concern)...)
	return s, nil
}

// merge makes the reply of one or more folders. Paths start at the first.
func merge(searches []*referenceSearch) (References, error) {
	first := searches[0]
	reply, runs := first.reply, slices.Clone(first.runs)
	for i, s := range searches[1:] {
		for _, r := range s.runs {
			// One folder may lie inside another.
			if !slices.ContainsFunc(searches[:i+1], func(earlier *referenceSearch) bool { return earlier.hasRunIn(s.Dir, r.path) }) {
				runs = append(runs, r.rebased(first.Folder, s.Folder))
			}
		}
		for _, warning := range s.reply.Warnings {
			reply.Warn("%s: %s", s.Given, warning)
		}
		reply.Partial, reply.AtLeast = reply.Partial || s.reply.Partial, reply.AtLeast || s.reply.AtLeast
		reply.Elsewhere, reply.Unresolved = reply.Elsewhere+s.reply.Elsewhere, append(reply.Unresolved, s.reply.Unresolved...)
	}
	if !slices.ContainsFunc(searches, func(s *referenceSearch) bool { return s.unknown == nil }) {
		return reply, first.unknown
	}
	undefined := !slices.ContainsFunc(searches, func(s *referenceSearch) bool { return !s.undefined })
	if undefined {
		reply.Warn("no definition of this name was found in the folder")
	}
	if first.suggest != nil && (len(runs) == 0 || undefined && graph.ReadName(reply.Name).Scope != "") {
		reply.Suggestions = first.suggest()
	}
	reply.fill(runs)
	return reply, nil
}

// hasRunIn reports whether the search has results in a file of some folder.
func (s *referenceSearch) hasRunIn(dir, file string) bool {
	below, inside := paths.Below(s.Dir, filepath.Join(dir, file))
	return inside && slices.ContainsFunc(s.runs, func(r run) bool { return r.path == below })
}
