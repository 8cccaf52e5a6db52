package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/pipeline/query"
	"sindexer/pipeline/rank"
	"sindexer/pipeline/segment"
	"sindexer/pipeline/source"
)

// Search returns the chunks of a folder's files that best answer a query.
func (e *Engine) Search(ctx context.Context, path string, q Query) (Results, error) {
	var results Results
	if err := q.validate(); err != nil {
		return results, err
	}
	q.Limit = cmp.Or(q.Limit, DefaultLimit)
	q.MaxTokens = cmp.Or(q.MaxTokens, DefaultMaxTokens*max(q.Limit, DefaultLimit)/DefaultLimit)
	parsed := query.Parse(q.Text)
	err := e.read(ctx, path, func(v *view) (err error) {
		results, err = v.search(&q, &parsed)
		return err
	})
	return results, err
}

func (q *Query) validate() error {
	switch {
	case strings.TrimSpace(q.Text) == "":
		return errors.New("the query is empty; give words, a name or a piece of code to look for")
	case len(q.Text) > MaxQueryBytes:
		return fmt.Errorf("the query has %d bytes, and the most is %d; keep its most telling part", len(q.Text), MaxQueryBytes)
	case q.Mode != "" && q.Mode != "auto" && q.Mode != "keyword":
		return fmt.Errorf("mode %q is not available; use auto or keyword", q.Mode)
	case q.MaxTokens != 0 && q.MaxTokens < MinTokens:
		return fmt.Errorf("max_tokens is %d; give at least %d", q.MaxTokens, MinTokens)
	}
	return errors.Join(
		inRange("limit", q.Limit, MaxLimit), inRange("offset", q.Offset, MaxOffset), inRange("context", q.Context, MaxContextLines))
}

func inRange(name string, value, most int) error {
	if value < 0 || value > most {
		return fmt.Errorf("%s is %d; give a number up to %d that is not negative", name, value, most)
	}
	return nil
}

func (v *view) search(q *Query, parsed *query.Query) (Results, error) {
	f, err := newFilter(v, q, parsed)
	if err != nil {
		return Results{}, err
	}
	wanted := q.Offset + q.Limit + 1 // one more tells whether there is a next page
	var ranking rank.Ranking
	if parsed.Text == "" && len(parsed.Languages.Any)+len(parsed.Paths.Any) > 0 {
		ranking = rank.Ranking{Hits: f.firstChunks(wanted), Confidence: "high"}
	} else {
		ranking = rank.Rank(rank.Request{Set: &v.Set, Query: *parsed, Allows: f.passes, Text: v.texts.Chunk, Count: wanted})
	}

	results := Results{Hits: []Hit{}, Confidence: Confidence(ranking.Confidence), Partial: v.missing > 0, Warnings: []string{}}
	switch {
	case results.Partial:
		results.warn("indexing is not finished: %d files are not covered yet; search again shortly", v.missing)
	case len(ranking.Hits) > 0:
	case f.matchesNoFile() && f.limitsFiles():
		results.warn("the filters match no file; widen or drop them")
	case f.matchesNoFile():
		results.warn("no file is indexed in this folder; its status lists what was skipped and why")
	case len(bm25.Words(parsed.Text)) == 0:
		results.warn("the query has no word or number to look for")
	}
	page := ranking.Hits[min(q.Offset, len(ranking.Hits)):]
	if len(page) > q.Limit {
		page, results.NextOffset = page[:q.Limit], q.Offset+q.Limit
	}
	drafts := v.drafts(page, q)
	if len(drafts) < len(page) {
		results.warn("%d hits are left out because their files are changing; search again", len(page)-len(drafts))
	}
	results.fill(drafts, ranking.Needles, q)
	return results, nil
}

func (r *Results) warn(format string, arguments ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, arguments...))
}

// firstChunks answers a query that has only filters, with chunks in the order of their paths.
func (f *filter) firstChunks(count int) (hits []rank.Hit) {
	var files []bm25.Address
	for at, file := range f.Files {
		if f.passesFile(file) {
			files = append(files, at)
		}
	}
	slices.SortFunc(files, f.Compare)
	for _, at := range files {
		var end int
		for at.Passage, end = f.Segments[at.Segment].Index.PassagesOf(at.Document); at.Passage < end; at.Passage++ {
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

// chunkID joins a hash of the path and one of the content, so that an outdated id still tells its file.
func chunkID(path string, chunk *segment.Chunk) string {
	return fmt.Sprintf("%08x%08x", uint32(source.Hash([]byte(path))), uint32(chunk.Hash))
}
