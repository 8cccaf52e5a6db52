// Package search answers a query with ranked chunks or matching lines, cut to a budget.
package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/files/paths"
	"sindexer/internal/files/role"
	"sindexer/internal/filter"
	"sindexer/internal/index/segment"
	"sindexer/internal/limits"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/render"
	"sindexer/internal/roots"
	"sindexer/internal/search/query"
	"sindexer/internal/search/rank"
)

// Run returns the chunks of a folder's files that best answer a query.
func Run(ctx context.Context, registry *roots.Registry, path string, q Query) (Results, error) {
	if err := q.validate(); err != nil {
		return Results{}, err
	}
	find, limitGiven := searchOne, q.Limit > 0
	if q.findsLines() {
		find = searchLines
	} else if len(q.Also) > 0 {
		find = searchSeveral
	}
	asked := cmp.Or(q.Limit, defaultLimit(&q))
	q.Limit = min(asked, limits.MaxLimit)
	p, err := find(ctx, registry, path, &q)
	if err != nil {
		return Results{}, err
	}
	if asked > q.Limit && p.NextOffset > 0 {
		p.warn("a page has at most %d hits; use next_offset for the rest", limits.MaxLimit)
	}
	if q.hasOwnBudget = q.MaxTokens > 0; !q.hasOwnBudget {
		q.MaxTokens = defaultTokens(&q, limitGiven)
		for i := range p.drafts { // explanations take nothing from the snippets, unless the caller has set a bound
			q.MaxTokens += p.drafts[i].explanationSize() / render.BytesPerToken
		}
		if q.Compact {
			q.MaxTokens = min(q.MaxTokens, render.LongestMaxTokens)
		}
	}
	fillPage(registry, &p, &q)
	return p.Results, nil
}

// page is a reply whose hits have yet to be cut to the budget.
type page struct {
	Results
	drafts []draft
	// folder is the first that was searched.
	folder paths.Folder
	order  roots.Order
}

func searchOne(ctx context.Context, registry *roots.Registry, path string, q *Query) (p page, err error) {
	err = registry.Read(ctx, path, func(v *roots.View) error {
		p = page{folder: v.Folder, Results: Results{Hits: []Hit{}, Partial: v.Missing > 0, Warnings: []string{}}}
		parsed := query.Parse(q.Text)
		f, err := filter.New(v, q.criteria(parsed))
		if err != nil {
			return err
		}
		var needs roots.LargeTest
		switch {
		case q.SimilarTo != "":
			needs = v.HoldsChunk(q.SimilarTo)
		case parsed.Report != nil:
			needs = namedInTitle(parsed.Report[0].Text)
		default:
			needs = namedIn(parsed.Text)
		}
		if _, err := v.Reach(func(file *segment.File, s segment.Summary) bool { return needs(file, s) && f.PassesFile(file) }); err != nil {
			return err
		}
		ranking, err := rankChunks(ctx, registry, f, q, parsed, &p.Results)
		if err != nil {
			return err
		}
		for i := range ranking.Hits {
			at := ranking.Hits[i].Address
			p.order = p.order.Add(v.File(at).Path, v.Chunk(at).Hash, 1)
		}
		hits := ranking.Hits[min(q.Offset, len(ranking.Hits)):]
		if len(hits) > q.Limit {
			hits, p.NextOffset = hits[:q.Limit], q.Offset+q.Limit
		}
		p.Confidence, p.drafts = Confidence(ranking.Confidence), draftsOf(f, hits, &ranking, q)
		if len(p.drafts) < len(hits) {
			p.warn("%d hits are left out because their files are changing; search again", len(hits)-len(p.drafts))
		}
		return nil
	})
	return p, err
}

// rankChunks ranks a view's chunks up to the end of the query's page, and one more to tell whether another page follows.
func rankChunks(ctx context.Context, registry *roots.Registry, f *filter.Filter, q *Query, parsed query.Query, results *Results) (ranking rank.Ranking, err error) {
	v := f.View
	request := rank.Request{Set: &v.Set, Query: parsed, Text: v.Texts.Chunk, Count: q.Offset + q.Limit + 1}
	if request.Allows = f.Passes; q.SimilarTo != "" {
		at, err := v.FindChunk(q.SimilarTo)
		if err != nil {
			return ranking, err
		}
		text := string(v.Texts.Chunk(at))
		f.Except, request.Query = &at, query.Query{Text: text, Free: text}
	}
	if request.Query.Report != nil {
		request.History = registry.HistoryOf(ctx, v.Root)
	}
	if request.Query.Text != "" {
		var s *meaning
		if request.Query.Report == nil || q.Mode == ModeSemantic { // one vector says too little about a whole report
			if s, err = meaningOf(ctx, registry, v, q, request.Query.Text, f.Except, results); err != nil {
				return ranking, err
			}
		}
		if s != nil {
			defer s.release()
			request.Semantic = s.evidence(ctx, f, q.Mode == ModeSemantic, request.Count, results)
		}
		if ranking = rank.Rank(request); q.SimilarTo == "" {
			v.Unity().Enrich(&ranking, request)
		}
		preferVectorsOf(v, ranking.Hits)
	} else if ranking.Confidence = "none"; len(parsed.Languages.Any)+len(parsed.Paths.Any) > 0 {
		if ranking.Hits = firstChunks(f, request.Count); len(ranking.Hits) > 0 {
			ranking.Confidence = "high"
		}
	}

	switch {
	case v.Missing > 0:
		results.warn(roots.UnfinishedWarning, v.Missing)
	case len(ranking.Hits) > 0:
	case f.MatchesNoFile() && f.LimitsFiles():
		results.warn(noFileWarning)
	case f.MatchesNoFile():
		results.warn("no file is indexed in this folder; its status lists what was skipped and why")
	case len(bm25.Words(request.Query.Text)) == 0:
		results.warn("the query has no word or number to look for; mode exact finds any text")
	case f.LimitsChunks():
		results.warn("no match has the kind and tags asked for; widen or drop them")
	}
	// A ranking claims no total, so files that are too large matter only when it has found nothing good.
	c := filter.Concern{Text: q.Text, Large: filter.NeededLarge}
	if ranking.Confidence == "none" || ranking.Confidence == "low" {
		c.Large = filter.AllLarge
	}
	results.Warnings = append(results.Warnings, f.Unsearched(c)...)
	return ranking, nil
}

const noFileWarning = "the filters match no file; widen or drop them"

// firstChunks answers a query that has only filters, with chunks in the order of their paths.
func firstChunks(f *filter.Filter, count int) (hits []rank.Hit) {
	for _, at := range f.FilesInOrder() {
		var end int
		for at.Chunk, end = f.Segments[at.Segment].Index.ChunksOf(at.Document); at.Chunk < end; at.Chunk++ {
			if f.Passes(at) {
				hits = append(hits, rank.Hit{Address: at, Score: 1 / float64(len(hits)+1)})
			}
			if len(hits) == count {
				return hits
			}
		}
	}
	return hits
}

// namedIn returns the test for a ranked search. A file is needed if it holds an identifier of several parts that the
// query has, or defines the one name that the query is. Plain words are too common to parse megabytes for.
func namedIn(text string) roots.LargeTest {
	var compounds []string
	fields := strings.Fields(text)
	for _, field := range fields {
		if field = strings.Trim(field, "\"'`,.;:?()"); isPlainWord(field) {
			continue
		}
		name := graph.ReadName(field).Base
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

// isPlainWord reports whether text has only small letters after its first.
func isPlainWord(text string) bool {
	return text == "" || strings.TrimRight(text[1:], "abcdefghijklmnopqrstuvwxyz") == ""
}

// namedInTitle is [namedIn] for a report, whose body has so many names that every large file would hold one.
// No fix belongs in a generated file.
func namedInTitle(title string) roots.LargeTest {
	named := namedIn(title)
	return func(file *segment.File, summary segment.Summary) bool {
		return file.Role&role.Generated == 0 && named(file, summary)
	}
}

// fillPage cuts a search's page to its budget, and keeps track of its place among the results.
func fillPage(registry *roots.Registry, p *page, q *Query) {
	whole := *q
	whole.Offset, whole.Limit, whole.MaxTokens, whole.Context, whole.Explain = 0, 0, 0, 0, false
	whole.Compact, whole.hasOwnBudget = false, false
	paged := registry.Paged(p.folder, whole)
	if q.Offset > 0 && paged.HasShifted(q.Offset, p.order.Before(q.Offset)) {
		p.Warnings = append([]string{roots.ShiftedWarning}, p.Warnings...) // the last are the first to be cut
	}
	if p.fill(p.drafts, q); p.NextOffset > q.Offset {
		paged.Remember(p.NextOffset, p.order.Before(p.NextOffset))
	}
}
