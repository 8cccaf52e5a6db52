package search

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sindexer/internal/filter"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
	"sindexer/internal/roots"
	"sindexer/internal/search/query"
	"sindexer/internal/search/scan"
)

// searchLines answers the modes in which a hit is a line, or the lines of one match if the pattern names a line break or
// matches no single line. Hits come in the order of folders, paths and lines.
func searchLines(ctx context.Context, registry *roots.Registry, path string, q *Query) (page, error) {
	compile := scan.Regexp
	if q.Mode == ModeExact {
		compile = scan.Literal
	}
	pattern, err := compile(strings.TrimRight(q.Text, "\r\n"))
	if err != nil {
		return page{}, err
	}
	found, err := findLines(ctx, registry, path, q, pattern)
	if err == nil && *found.Total == 0 && !pattern.SpansLines && pattern.MayJoinLines() {
		return findLines(ctx, registry, path, q, pattern.Spanning())
	}
	return found, err
}

func findLines(ctx context.Context, registry *roots.Registry, path string, q *Query, pattern *scan.Pattern) (page, error) {
	folders, err := registry.FoldersOf(path, q.Also)
	if err != nil {
		return page{}, err
	}
	all := page{folder: folders[0], Results: Results{Hits: []Hit{}, Confidence: "none", Total: new(int), Warnings: []string{}}}
	counted := map[string]bool{} // one folder may lie inside another
	for _, f := range folders {
		var found lineSearch
		err := registry.Read(ctx, f.Given, func(v *roots.View) error {
			found = lineSearch{
				View: v, query: q, scan: registry.ScanOf(v, pattern), scanTime: registry.ScanTime,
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
		all.Warnings = slices.DeleteFunc(all.Warnings, func(w string) bool { return w == noFileWarning }) // another folder had some
		all.Confidence = "high"
	}
	if *all.Total > q.Offset+q.Limit {
		all.NextOffset = q.Offset + q.Limit
	}
	return all, nil
}

// lineSearch finds the matching lines of one folder: first their number in each file, then those of the page.
type lineSearch struct {
	*roots.View
	Results
	drafts []draft
	order  roots.Order
	query  *Query
	scan   *scan.Search
	filter *filter.Filter
	// scanTime is how long the counting may take.
	scanTime time.Duration
	// skip is how many of the folder's lines come before the page, and room how many the page can take.
	skip, room, total int
	// files are the absolute paths of those that have matching lines.
	files    []string
	encloser encloser
}

// run searches the folder, but for the files whose lines have been counted in another.
func (s *lineSearch) run(ctx context.Context, counted map[string]bool) (err error) {
	if s.filter, err = filter.New(s.View, s.query.criteria(query.Query{})); err != nil {
		return err
	}
	targets, unsearched := s.scan.Targets(s.filter.PassesFile)
	limited, stop := scan.WithTimeLimit(ctx, s.scanTime)
	defer stop()
	s.scan.Context, s.scan.LineBytes = s.query.Context, render.BytesOfTokens(s.query.MaxTokens)
	if s.filter.LimitsChunks() {
		s.scan.Accepts = s.filter.PassesLine
	}
	tallies, outcome, err := s.scan.Count(limited, targets, s.skip+s.room)
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	s.Texts.Stale = outcome.Stale
	s.EndPhase("scan", slog.Int("files", len(targets)), slog.Bool("timed_out", outcome.Stopped))

	reader := s.scan.Reader(s.Texts)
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
		s.total, s.order = s.total+tally.Count, s.order.Add(file, t.File.Hash+tally.OffsetsHash, tally.Count)
	}
	s.explain(outcome, append(unsearched, outcome.Unsearched...))
	return ctx.Err()
}

func (s *lineSearch) explain(outcome scan.Outcome, unsearched []string) {
	s.Partial = s.Missing > 0 || outcome.Stopped
	if outcome.Stopped {
		s.warn("stopped after %v, so the total is a lower bound; add literal text to the pattern, or narrow it with include", s.scanTime)
	}
	if s.Missing > 0 {
		s.warn(roots.UnfinishedWarning, s.Missing)
	}
	if s.filter.LimitsChunks() { // a file that is changing is read as it is, but has no chunks to judge
		unsearched = append(unsearched, outcome.Stale...)
	}
	s.Warnings = append(s.Warnings, s.filter.Unsearched(filter.Concern{Text: s.query.Text, Large: filter.ScannedLarge, Failed: unsearched})...)
	if s.total == 0 && s.filter.LimitsFiles() && s.filter.MatchesNoFile() {
		s.warn(noFileWarning)
	}
}

func (s *lineSearch) draftOf(t *scan.Target, line scan.Excerpt) draft {
	name, _ := s.Relative(t.File.Path)
	d := draft{text: line.Text, focus: line.Before, column: line.Column, clipped: line.Clipped}
	d.Hit = Hit{
		FilePath: filepath.Join(s.Given, name), RelativePath: name, Language: t.File.Language,
		Kind: symbol.Block.String(), StartLine: line.Number - line.Before,
	}
	if at, ok := s.ChunkAt(t, line.Start, line.End); ok {
		if chunk, text := s.Chunk(at), s.Texts.Chunk(at); text != nil {
			d.ID, chunk.Span = roots.ChunkID(name, &chunk), symbol.Span{End: uint32(len(text))}
			s.encloser.name(&d, s.View, at, &chunk, text)
		}
	}
	return d
}
