package navigate

import (
	"fmt"
	"strconv"

	"sindexer/internal/render"
)

// Review is the answer to a [ChangeQuery].
type Review struct {
	// Against says what the working tree was compared with, or "the diff".
	Against string `json:"against"`
	// Pending says that some of a diff is not applied. Changed definitions then have the lines that they will have.
	Pending bool `json:"pending,omitempty"`
	// Files, Definitions and Dangling count those of the whole answer.
	Files       int `json:"files"`
	Definitions int `json:"definitions"`
	Dangling    int `json:"dangling"`
	// Results start with the dangling references, and end with the callers of what has changed only in its body.
	Results []ReviewItem `json:"results"`
	// Tests are on the first page: those that are changed, and then the others, the likeliest first.
	Tests []TestToRun `json:"tests"`
	render.Page
}

// ReviewItem is a file or definition that a change touches, or a line outside the change that it affects.
type ReviewItem struct {
	RelativePath string `json:"relative_path"`
	// Change is "added", "changed", "removed", "renamed" or "moved"; or, for a line, "dangling", "overrider" or "caller".
	Change string `json:"change"`
	// Symbol is the definition, or the one that the line lies in.
	Symbol string `json:"symbol,omitempty"`
	// Kind is that of the definition, or "file".
	Kind string `json:"kind,omitempty"`
	// StartLine and EndLine of a removed definition are those that it had.
	StartLine int `json:"start_line,omitempty"`
	EndLine   int `json:"end_line,omitempty"`
	// Content is the line. For a definition whose signature has changed it is the new one, and OldContent the old.
	Content    string `json:"content,omitempty"`
	OldContent string `json:"old_content,omitempty"`
	// Was is the earlier name, or the file that a definition was moved from.
	Was string `json:"was,omitempty"`
	// Of is the definition or file that affects the line, and Unlisted counts the further such lines that no page lists.
	Of       string `json:"of,omitempty"`
	Unlisted int    `json:"unlisted,omitempty"`
	// NameOnly is as in [Reference].
	NameOnly bool `json:"name_only,omitempty"`
}

// The values of a ReviewItem that are not those of package changes.
const (
	dangling  = "dangling"
	overrider = "overrider"
	caller    = "caller"
	wholeFile = "file"
)

// TestToRun is a file of tests.
type TestToRun struct {
	RelativePath string `json:"relative_path"`
	// Names are its likeliest tests, and Unlisted counts the others that bear on the change.
	Names    []string `json:"names"`
	Unlisted int      `json:"unlisted,omitempty"`
	// Changed says that the file is part of the change.
	Changed bool `json:"changed,omitempty"`
}

// Text returns the reply as compact text.
func (r Review) Text() string {
	s, scope := r.Paging.Begin(), "against "+r.Against
	if r.Against == againstDiff {
		if scope = "in the diff"; r.Pending {
			scope += " (not applied)"
		}
	}
	if r.Files == 0 {
		s.Line("No changes %s", scope)
		return r.Finish(s)
	}
	s.Line("Changes %s: %s, %s, %s%s", scope, render.Count(r.Files, "file"), render.Count(r.Definitions, "definition"),
		render.Count(r.Dangling, "dangling reference"), r.Position(len(r.Results)))
	render.WriteAll(s, r.Results, writeReviewItem)
	if len(r.Tests) > 0 {
		s.Line("Tests, likeliest first:")
	} else if r.Paging.Offset == 0 {
		s.Line("No test was found to bear on it.")
	}
	for i := range r.Tests {
		writeTest(s, &r.Tests[i])
	}
	return r.Finish(s)
}

const againstDiff = "the diff"

var affectedHeadings = map[string]string{dangling: "Dangling references to", overrider: "Overriders of", caller: "Callers of"}

func writeReviewItem(s *render.Text, item, before *ReviewItem) {
	if item.Of == "" {
		writeChanged(s, item, before)
		return
	}
	if item.Of != before.Of || item.Change != before.Change {
		unlisted := ""
		if item.Unlisted > 0 {
			unlisted = fmt.Sprintf(" (%d more by find_references)", item.Unlisted)
		}
		s.Line("%s %s%s:", affectedHeadings[item.Change], render.Name(item.Of), unlisted)
	}
	label := strconv.Itoa(item.StartLine)
	if item.NameOnly {
		label += "?"
	}
	s.Source(render.Source{Path: item.RelativePath, Under: item.Symbol, Label: label, Text: item.Content})
}

func writeChanged(s *render.Text, item, before *ReviewItem) {
	if before.Of != "" {
		s.Line("Changed:")
	}
	was := ""
	if item.Was != "" {
		was = " from " + render.Name(item.Was)
	}
	if item.Kind == wholeFile {
		s.Line("%s %s%s", render.Path(item.RelativePath), item.Change, was)
		return
	}
	if before.Of != "" || item.RelativePath != before.RelativePath {
		s.Line("%s", render.Path(item.RelativePath))
	}
	lines := strconv.Itoa(item.StartLine)
	if item.EndLine > item.StartLine {
		lines += "-" + strconv.Itoa(item.EndLine)
	}
	s.Line(" %s %s%s %s", item.Change, render.Name(item.Symbol), was, lines)
	if item.Content != "" {
		s.Quote(" was", item.OldContent)
		s.Quote(" now", item.Content)
	}
}

func writeTest(s *render.Text, t *TestToRun) {
	line := render.Path(t.RelativePath)
	if t.Changed {
		line += " (changed)"
	}
	if len(t.Names) > 0 {
		line += ": " + render.Names(t.Names, 1<<10)
	}
	if t.Unlisted > 0 && len(t.Names) > 0 {
		line += fmt.Sprintf(" (%d more)", t.Unlisted)
	}
	s.Line("%s", line)
}
