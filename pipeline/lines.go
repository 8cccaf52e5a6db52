package pipeline

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"path/filepath"
	"sort"
	"strings"
	"time"

	"sindexer/bm25"
	"sindexer/parse/symbol"
	"sindexer/pipeline/graph"
	"sindexer/pipeline/live"
	"sindexer/pipeline/query"
	"sindexer/pipeline/rank"
	"sindexer/pipeline/scan"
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
	all := page{Results: Results{Hits: []Hit{}, Confidence: "none", Total: new(int), Warnings: []string{}}}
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
		*all.Total += found.total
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
	page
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
	limited, stop := context.WithTimeout(ctx, s.scanTime)
	defer stop()
	counts := make([]int, len(targets))
	outcome, err := s.scan.Each(limited, targets, func(m *scan.Matcher, place int, text []byte) {
		for range s.matches(limited, m, &targets[place], text) {
			counts[place]++
		}
	})
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	s.texts.Stale = outcome.Stale

	reader := s.scan.Reader(s.texts)
	for place, count := range counts {
		if count == 0 {
			continue
		}
		file := filepath.Join(s.Reader.Root, targets[place].File.Path)
		if counted[file] {
			continue
		}
		s.files = append(s.files, file)
		if skip := s.skip - s.total; count > skip && len(s.drafts) < s.room {
			s.collect(ctx, reader, &targets[place], skip, count)
		}
		s.total += count
	}
	s.explain(outcome, append(unsearched, outcome.Unsearched...))
	return nil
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
	if unsearched := (pathLister{folder: s.folder}).list(unsearched); unsearched.Count > 0 {
		s.warn("%d files could not be searched, being unreadable, over %d MB or in mid-change: %q",
			unsearched.Count, scan.LargestFile>>20, unsearched.Paths)
	}
	if s.total == 0 && s.filter.limitsFiles() && s.filter.matchesNoFile() {
		s.warn(noFileWarning)
	}
}

// matches yields the matching lines of a file that pass the filter on kinds and tags.
func (s *lineSearch) matches(ctx context.Context, m *scan.Matcher, t *scan.Target, text []byte) iter.Seq2[int, int] {
	if !s.filter.limitsChunks() {
		return m.Lines(ctx, text)
	}
	return func(yield func(start, end int) bool) {
		for start, end := range m.Lines(ctx, text) {
			if at, ok := s.chunkAt(t, start, end); ok && s.filter.passesChunk(at) && !yield(start, end) {
				return
			}
		}
	}
}

// chunkAt returns the first chunk that overlaps a line. A blank line, or one of a file that is not indexed, has none.
func (v *view) chunkAt(t *scan.Target, start, end int) (at bm25.Address, ok bool) {
	if at = t.Address; !t.Indexed {
		return at, false
	}
	first, last := v.Segments[at.Segment].Index.PassagesOf(at.Document)
	at.Passage = first + sort.Search(last-first, func(i int) bool { return int(v.Segments[at.Segment].Chunk(first+i).Span.End) > start })
	return at, at.Passage < last && int(v.Chunk(at).Span.Start) <= end
}

// collect adds a file's first count matching lines to the page, after passing over some.
func (s *lineSearch) collect(ctx context.Context, reader *scan.Reader, t *scan.Target, skip, count int) {
	text, _ := reader.Text(t) // it was read a moment ago
	name, _ := s.relative(t.File.Path)
	line, counted := 1, 0
	for start, end := range s.matches(ctx, reader.Matcher, t, text) {
		if skip, count = skip-1, count-1; skip >= 0 {
			continue
		}
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		d := draft{Hit: Hit{FilePath: filepath.Join(s.given, name), RelativePath: name, Language: t.File.Language, Kind: symbol.Block.String()}}
		d.text, d.focus = live.Widen(text, symbol.Span{Start: uint32(start), End: uint32(end)}, s.query.Context)
		d.StartLine = line - d.focus
		if end-start > leastContent { // it may have to be clipped around the match
			match := s.scan.Locate(text[start:end])
			d.needles = []rank.Needle{{Text: strings.ToLower(string(match[:min(len(match), leastContent/2)])), Weight: 1}}
		}
		if at, ok := s.chunkAt(t, start, end); ok {
			chunk := s.Chunk(at)
			title, kind := graph.Label(&chunk, text, line)
			d.ID, d.Symbol, d.Kind = chunkID(name, &chunk), title, kind.String()
		}
		if s.drafts = append(s.drafts, d); len(s.drafts) == s.room || count == 0 {
			return
		}
	}
}
