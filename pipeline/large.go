package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph"
)

// largeTest tells whether a call needs a file of code that is too large for the index.
type largeTest func(file *segment.File, summary segment.Summary) bool

// reach adds to the view the large files of the folder that pass a test, the smallest first and as far as the budget
// goes. It notes the others as left out, and reports whether it met any file for the first time.
func (v *view) reach(needs largeTest) (met bool, err error) {
	var needed []bm25.Address
	for at, file := range v.Flawed {
		if _, inside := v.relative(file.Path); inside && file.Summarized && !v.leftOut[file.Path] &&
			needs(file, v.Segments[at.Segment].Summary(at.Document)) {
			needed = append(needed, at)
		}
	}
	if len(needed) == 0 {
		return false, nil
	}
	slices.SortFunc(needed, func(a, b bm25.Address) int {
		return cmp.Or(cmp.Compare(v.File(a).Size, v.File(b).Size), v.Compare(a, b))
	})
	if v.leftOut == nil {
		v.leftOut = map[string]bool{}
	}
	var fitting []bm25.Address
	for _, at := range needed {
		file := v.File(at)
		v.leftOut[file.Path] = true // which counts only if its summary stays in the view
		if v.reached+int(file.Size) <= live.LargeBudget {
			v.reached, fitting = v.reached+int(file.Size), append(fitting, at)
		}
	}
	wide, stale, err := v.With(fitting)
	if err != nil {
		return false, err
	}
	stale = append(stale, v.texts.Stale...)
	v.Snapshot, v.texts, v.project = wide, wide.Texts(), nil
	v.texts.Stale = stale
	return true, nil
}

// isReached reports whether a chunk lies in a large file that was indexed for this call, and so has no vector.
func (v *view) isReached(at bm25.Address) bool { return at.Segment >= len(v.stored.Segments) }

// namedIn returns the test for a ranked search. A file is needed if it holds an identifier of several parts that the
// query has, or defines the one name that the query is. Plain words are too common to parse megabytes for.
func namedIn(text string) largeTest {
	var compounds []string
	fields := strings.Fields(text)
	for _, field := range fields {
		name := graph.ReadName(strings.Trim(field, "\"'`,.;:?()")).Base
		if words := bm25.Words(name); len(words) > 1 || len(words) == 1 && len(words[0].Parts) > 0 {
			compounds = append(compounds, name)
		}
	}
	var only string
	if len(fields) == 1 {
		only = graph.ReadName(strings.Trim(text, "\"'` ")).Base
	}
	return func(_ *segment.File, summary segment.Summary) bool {
		return only != "" && summary.Defines(only) || slices.ContainsFunc(compounds, summary.Holds)
	}
}

// holdsChunk returns the test for the file that a chunk's id names.
func (v *view) holdsChunk(id string) largeTest {
	return func(file *segment.File, _ segment.Summary) bool {
		return strings.HasPrefix(strings.TrimSpace(id), chunkID(v.shown(file.Path), new(segment.Chunk))[:8])
	}
}
