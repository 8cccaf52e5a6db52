package pipeline

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"sort"
	"strings"
	"time"

	"sindexer/bm25"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/search/query"
	"sindexer/internal/search/scan"
)

// scanTime bounds an exact or regex search of one folder, and a navigation call.
const scanTime = 10 * time.Second

// searchLines answers the modes in which a hit is a line. Hits come in the order of folders, paths and lines.
func (e *Engine) searchLines(ctx context.Context, path string, q *Query) (page, error) {
	compile := scan.Regexp
	if q.Mode == ModeExact {
		compile = scan.Literal
	}
	pattern, err := compile(strings.TrimRight(q.Text, "\r\n"))
	if err != nil {
		return page{}, err
	}
	folders, err := e.foldersOf(path, q.Also)
	if err != nil {
		return page{}, err
	}
	all := page{folder: folders[0], Results: Results{Hits: []Hit{}, Confidence: "none", Total: new(int), Warnings: []string{}}}
	counted := map[string]bool{} // one folder may lie inside another
	for _, f := range folders {
		var found lineSearch
		err := e.read(ctx, f.given, func(v *view) error {
			found = lineSearch{
				view: v, query: q, scan: e.scanOf(v, pattern), scanTime: e.scanTime,
				skip: max(0, q.Offset-*all.Total), room: q.Limit - len(all.drafts),
			}
			return found.run(ctx, counted)
		})
		if err != nil {
			return page{}, err
		}
		for _, d := range found.drafts {
			d.rebase(folders[0], f)
			d.place, d.Score = len(all.drafts), 1/float32(1+q.Offset+len(all.drafts))
			all.drafts = append(all.drafts, d)
		}
		for _, file := range found.files {
			counted[file] = true
		}
		*all.Total, all.order = *all.Total+found.total, append(all.order, found.order...)
		all.Partial, all.Warnings = all.Partial || found.Partial, append(all.Warnings, found.Warnings...)
	}
	if *all.Total > 0 {
		all.Confidence = "high"
	}
	if *all.Total > q.Offset+q.Limit {
		all.NextOffset = q.Offset + q.Limit
	}
	return all, nil
}

// scanOf prepares a scan of a view's files, those too large for the index included.
func (e *Engine) scanOf(v *view, pattern *scan.Pattern) *scan.Search {
	s := &scan.Search{Pattern: pattern, Snapshot: v.Snapshot, Oversize: v.index.Oversize(), Workers: e.shared.Workers}
	if v.index.scans.Add(1) > 1 { // a process that scans only once would sketch in vain
		s.Sketches = &v.index.sketches
	}
	return s
}

// lineSearch finds the matching lines of one folder: first their number in each file, then those of the page.
type lineSearch struct {
	*view
	Results
	drafts []draft
	order  order
	query  *Query
	scan   *scan.Search
	filter *filter
	// scanTime is how long the counting may take.
	scanTime time.Duration
	// skip is how many of the folder's lines come before the page, and room how many the page can take.
	skip, room, total int
	// files are the absolute paths of those that have matching lines.
	files []string
}

// run searches the folder, but for the files whose lines have been counted in another.
func (s *lineSearch) run(ctx context.Context, counted map[string]bool) (err error) {
	if s.filter, err = newFilter(s.view, s.query, new(query.Query)); err != nil {
		return err
	}
	targets, unsearched := s.scan.Targets(s.filter.passesFile)
	limited, stop := scan.WithTimeLimit(ctx, s.scanTime)
	defer stop()
	s.scan.Context, s.scan.LineBytes = s.query.Context, bytesOfTokens(cmp.Or(s.query.MaxTokens, DefaultMaxTokens))
	if s.filter.limitsChunks() {
		s.scan.Accepts = s.passesLine
	}
	tallies, outcome, err := s.scan.Count(limited, targets, s.skip+s.room)
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	s.texts.Stale = outcome.Stale

	reader := s.scan.Reader(s.texts)
	for place := range tallies {
		t, tally := &targets[place], &tallies[place]
		if tally.Count == 0 {
			continue
		}
		file := filepath.Join(s.Reader.Root, t.File.Path)
		if counted[file] {
			continue
		}
		s.files = append(s.files, file)
		if skip := max(0, s.skip-s.total); tally.Count > skip && len(s.drafts) < s.room {
			for _, line := range reader.Excerpts(ctx, t, tally, skip, s.room-len(s.drafts)) {
				s.drafts = append(s.drafts, s.draftOf(t, line))
			}
		}
		s.total, s.order = s.total+tally.Count, s.order.add(file, t.File.Hash+tally.Places, tally.Count)
	}
	if s.total == 0 && s.scan.MaySpanLines && !outcome.Stopped && len(counted) == 0 {
		if err := s.explainSpanning(limited, targets); err != nil {
			return err
		}
	}
	s.explain(outcome, append(unsearched, outcome.Unsearched...))
	return ctx.Err()
}

// explainSpanning says so if a pattern that matches no line would match across lines.
func (s *lineSearch) explainSpanning(ctx context.Context, targets []scan.Target) error {
	const advice = "a match cannot span lines, so search for one of the lines, with context"
	t, line, err := s.scan.Across(ctx, targets)
	if t != nil {
		s.warn("the pattern matches only across lines, as up to line %d of %q; %s", line, s.shown(t.File.Path), advice)
	} else if ctx.Err() != nil {
		s.warn("the pattern may match across lines; %s", advice)
	}
	return err
}

func (s *lineSearch) explain(outcome scan.Outcome, unsearched []string) {
	s.Partial = s.missing > 0 || outcome.Stopped
	if outcome.Stopped {
		s.warn("stopped after %v, so the total is a lower bound; add literal text to the pattern, or narrow it with include", s.scanTime)
	}
	if s.missing > 0 {
		s.warn(unfinishedWarning, s.missing)
	}
	if s.filter.limitsChunks() { // a file that is changing is read as it is, but has no chunks to judge
		unsearched = append(unsearched, outcome.Stale...)
	}
	s.Warnings = append(s.Warnings, s.filter.unsearched(concern{text: s.query.Text, large: scannedLarge, failed: unsearched})...)
	if s.total == 0 && s.filter.limitsFiles() && s.filter.matchesNoFile() {
		s.warn(noFileWarning)
	}
}

// passesLine reports whether a line passes the filter on kinds and tags.
func (s *lineSearch) passesLine(t *scan.Target, m *scan.Match) bool {
	at, ok := s.chunkAt(t, m.Start, m.End)
	return ok && s.filter.passesChunk(at)
}

// chunkAt returns the first chunk that overlaps a line. A blank line, or one of a file that is not indexed, has none.
func (v *view) chunkAt(t *scan.Target, start, end int) (at bm25.Address, ok bool) {
	if at = t.Address; !t.Indexed {
		return at, false
	}
	first, last := v.Segments[at.Segment].Index.ChunksOf(at.Document)
	at.Chunk = first + sort.Search(last-first, func(i int) bool { return int(v.Segments[at.Segment].Chunk(first+i).Span.End) > start })
	return at, at.Chunk < last && int(v.Chunk(at).Span.Start) <= end
}

func (s *lineSearch) draftOf(t *scan.Target, line scan.Excerpt) draft {
	name, _ := s.relative(t.File.Path)
	d := draft{text: line.Text, focus: line.Before, column: line.Column, clipped: line.Clipped}
	d.Hit = Hit{
		FilePath: filepath.Join(s.given, name), RelativePath: name, Language: t.File.Language,
		Kind: symbol.Block.String(), StartLine: line.Number - line.Before,
	}
	if at, ok := s.chunkAt(t, line.Start, line.End); ok {
		if chunk, text := s.Chunk(at), s.texts.Chunk(at); text != nil {
			d.ID, chunk.Span = chunkID(name, &chunk), symbol.Span{End: uint32(len(text))}
			title, kind := graph.Label(&chunk, text, line.Number)
			d.Symbol, d.Kind = title, kind.String()
		}
	}
	return d
}
