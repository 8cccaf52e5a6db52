package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/search/query"
	"sindexer/internal/search/rank"
)

// Search returns the chunks of a folder's files that best answer a query.
func (e *Engine) Search(ctx context.Context, path string, q Query) (_ Results, err error) {
	defer shorten(&err)
	if err := q.validate(); err != nil {
		return Results{}, err
	}
	search, limit := e.searchOne, DefaultLimit
	if q.findsLines() {
		search, limit = e.searchLines, DefaultLineLimit
	} else if len(q.Also) > 0 {
		search = e.searchSeveral
	}
	asked := cmp.Or(q.Limit, limit)
	q.Limit = min(asked, MaxLimit)
	p, err := search(ctx, path, &q)
	if err != nil {
		return Results{}, err
	}
	if asked > q.Limit && p.NextOffset > 0 {
		p.warn("a page has at most %d hits; use next_offset for the rest", MaxLimit)
	}
	if q.MaxTokens == 0 {
		q.MaxTokens = DefaultMaxTokens * max(q.Limit, limit) / limit
		for i := range p.drafts { // explanations take nothing from the snippets, unless the caller has set a bound
			q.MaxTokens += p.drafts[i].explanationSize() / BytesPerToken
		}
	}
	e.fillPage(&p, &q)
	return p.Results, nil
}

// page is a reply whose hits have yet to be cut to the budget.
type page struct {
	Results
	drafts []draft
	// folder is the first that was searched.
	folder folder
	order  order
}

func (e *Engine) searchOne(ctx context.Context, path string, q *Query) (p page, err error) {
	err = e.read(ctx, path, func(v *view) error {
		p = page{folder: v.folder, Results: Results{Hits: []Hit{}, Partial: v.missing > 0, Warnings: []string{}}}
		parsed := query.Parse(q.Text)
		f, err := newFilter(v, q, &parsed)
		if err != nil {
			return err
		}
		needs := namedIn(parsed.Text)
		if q.SimilarTo != "" {
			needs = v.holdsChunk(q.SimilarTo)
		}
		if _, err := v.reach(func(file *segment.File, s segment.Summary) bool { return needs(file, s) && f.passesFile(file) }); err != nil {
			return err
		}
		ranking, err := e.rank(ctx, f, q, parsed, &p.Results)
		if err != nil {
			return err
		}
		for i := range ranking.Hits {
			at := ranking.Hits[i].Address
			p.order = p.order.add(v.File(at).Path, v.Chunk(at).Hash, 1)
		}
		hits := ranking.Hits[min(q.Offset, len(ranking.Hits)):]
		if len(hits) > q.Limit {
			hits, p.NextOffset = hits[:q.Limit], q.Offset+q.Limit
		}
		p.Confidence, p.drafts = Confidence(ranking.Confidence), f.drafts(hits, &ranking, q)
		if len(p.drafts) < len(hits) {
			p.warn("%d hits are left out because their files are changing; search again", len(hits)-len(p.drafts))
		}
		return nil
	})
	return p, err
}

func (q *Query) findsLines() bool { return q.Mode == ModeExact || q.Mode == ModeRegex }

func (q *Query) validate() error {
	mostOffset := MaxOffset
	if q.findsLines() {
		mostOffset = math.MaxInt32
	}
	switch hasText := strings.TrimSpace(q.Text) != "" || q.findsLines() && strings.Trim(q.Text, "\r\n") != ""; {
	case !hasText && q.SimilarTo == "":
		return errors.New("the query is empty; give words, a name or a piece of code to look for")
	case q.SimilarTo != "" && (hasText || len(q.Also) > 0 || q.findsLines()):
		return errors.New("similar_to stands in place of a query, in a ranked search of one folder; leave out query, also and mode")
	case len(q.Text) > MaxQueryBytes:
		return fmt.Errorf("the query has %d bytes, and the most is %d; keep its most telling part", len(q.Text), MaxQueryBytes)
	case q.Mode != "" && !slices.Contains(QueryModes(), q.Mode):
		return fmt.Errorf("unknown mode %q; use one of: %s", q.Mode, strings.Join(QueryModes(), ", "))
	case q.Limit < 0:
		return fmt.Errorf("limit is %d; give at least 1", q.Limit)
	}
	if err := checkMaxTokens(q.MaxTokens); err != nil {
		return err
	}
	return errors.Join(
		inRange("offset", q.Offset, mostOffset),
		inRange("context", q.Context, MaxContextLines), inRange("the number of folders in also", len(q.Also), MaxAlso),
		inRange("the number of patterns in include and exclude", len(q.Include)+len(q.Exclude), MaxPatterns))
}

func inRange(name string, value, most int) error {
	if value < 0 || value > most {
		return fmt.Errorf("%s is %d; give a number up to %d that is not negative", name, value, most)
	}
	return nil
}

// rank ranks a view's chunks up to the end of the query's page, and one more to tell whether another page follows.
func (e *Engine) rank(ctx context.Context, f *filter, q *Query, parsed query.Query, results *Results) (ranking rank.Ranking, err error) {
	v := f.view
	request := rank.Request{Set: &v.Set, Query: parsed, Text: v.texts.Chunk, Count: q.Offset + q.Limit + 1}
	if request.Allows = f.passes; q.SimilarTo != "" {
		at, err := v.findChunk(q.SimilarTo)
		if err != nil {
			return ranking, err
		}
		text := string(v.texts.Chunk(at))
		f.except, request.Query = &at, query.Query{Text: text, Free: text}
	}
	if request.Query.Text != "" {
		s, err := e.semanticFor(ctx, v, q, request.Query.Text, f.except, results)
		if err != nil {
			return ranking, err
		}
		if s != nil {
			defer s.release()
			request.Semantic = s.evidence(ctx, f, q.Mode == ModeSemantic, request.Count, results)
		}
		if ranking = rank.Rank(request); q.SimilarTo == "" {
			v.unity().Enrich(&ranking, request)
		}
	} else if ranking.Confidence = "none"; len(f.languages.Any)+len(f.paths.Any) > 0 {
		if ranking.Hits = f.firstChunks(request.Count); len(ranking.Hits) > 0 {
			ranking.Confidence = "high"
		}
	}

	switch {
	case v.missing > 0:
		results.warn(unfinishedWarning, v.missing)
	case len(ranking.Hits) > 0:
	case f.matchesNoFile() && f.limitsFiles():
		results.warn(noFileWarning)
	case f.matchesNoFile():
		results.warn("no file is indexed in this folder; its status lists what was skipped and why")
	case len(bm25.Words(request.Query.Text)) == 0:
		results.warn("the query has no word or number to look for; mode exact finds any text")
	case f.limitsChunks():
		results.warn("no match has the kind and tags asked for; widen or drop them")
	}
	// A ranking claims no total, so files that are too large matter only when it has found nothing good.
	c := concern{text: q.Text, large: neededLarge}
	if ranking.Confidence == "none" || ranking.Confidence == "low" {
		c.large = allLarge
	}
	results.Warnings = append(results.Warnings, f.unsearched(c)...)
	return ranking, nil
}

const (
	unfinishedWarning = "indexing is not finished: %d files are not covered yet; search again shortly"
	noFileWarning     = "the filters match no file; widen or drop them"
)

func (r *Results) warn(format string, arguments ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, arguments...))
}

// firstChunks answers a query that has only filters, with chunks in the order of their paths.
func (f *filter) firstChunks(count int) (hits []rank.Hit) {
	for _, at := range f.filesInOrder() {
		var end int
		for at.Chunk, end = f.Segments[at.Segment].Index.ChunksOf(at.Document); at.Chunk < end; at.Chunk++ {
			if f.passes(at) {
				hits = append(hits, rank.Hit{Address: at, Score: 1 / float64(len(hits)+1)})
			}
			if len(hits) == count {
				return hits
			}
		}
	}
	return hits
}
