package navigate

import (
	"cmp"
	"slices"

	"sindexer/internal/filter"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
	"sindexer/internal/search/scan"
)

// leastUseBytes is the least that a use takes of a page.
const leastUseBytes = 4

// uses finds every line that holds the name as a whole word: first their number in each file, then those of the page.
func (s *referenceSearch) uses() ([]run, error) {
	word, subject := s.query.Name, s.subject()
	if s.awaitsLarge() {
		return nil, nil
	}
	if len(subject.entries) > 0 && subject.Scope+subject.File != "" {
		return s.memberUses(subject)
	} else if len(subject.entries) > 0 {
		word = subject.Base
	}
	pattern, err := scan.Word(word)
	if err != nil {
		return nil, err
	}
	search := s.engine.ScanOf(s.View, pattern)
	targets, unsearched := search.Targets(s.filter.PassesFile)
	if s.filter.LimitsChunks() {
		search.Accepts = s.filter.PassesLine
	}
	slices.SortStableFunc(targets, func(a, b scan.Target) int { // the project's own code first
		return cmp.Or(cmp.Compare(a.File.Category, b.File.Category), cmp.Compare(a.File.Role, b.File.Role))
	})
	search.LineBytes = 4 * s.query.Bytes()
	most := s.query.Bytes()/leastUseBytes + 1
	tallies, outcome, err := search.Count(s.ctx, targets, s.query.Offset+most)
	if err != nil {
		return nil, err
	}
	s.Texts.Stale = append(s.Texts.Stale, outcome.Stale...)
	unsearched = slices.Concat(unsearched, outcome.Unsearched, outcome.Stale)
	if s.reply.AtLeast = outcome.Stopped || len(unsearched) > 0; outcome.Stopped {
		s.reply.Warn("stopped after %v; ask in a smaller folder", s.engine.ScanTime)
	}
	s.concern = filter.Concern{Text: s.query.Name, Large: filter.ScannedLarge, Failed: unsearched}

	var runs []run
	reader := search.Reader(s.Texts)
	for place, tally := range tallies {
		if tally.Count == 0 {
			continue
		}
		t, first, lines := &targets[place], -1, []Reference(nil)
		runs = append(runs, run{s.Shown(t.File.Path), groupOf(t.File, true), tally.Count, func(i int) (Reference, bool) {
			if first < 0 {
				first, lines = i, s.usesIn(reader, t, word, reader.Excerpts(s.call, t, &tallies[place], i, most))
			}
			if i-first >= len(lines) {
				return Reference{}, false
			}
			return lines[i-first], true
		}})
	}
	if len(runs) == 0 {
		s.suggest = func() []string { return s.graph.Suggest(subject.Name) }
	}
	return runs, nil
}

// usesIn describes some lines of a file that hold a word.
func (s *referenceSearch) usesIn(reader *scan.Reader, t *scan.Target, word string, lines []scan.Excerpt) (uses []Reference) {
	const mostParsed = 8 << 20
	var f *graph.File
	if t.Indexed {
		f = s.graph.OpenWithTests(t.Address)
	} else if text := reader.Text(t, mostParsed); text != nil {
		f = graph.Parse(t.File.Path, text)
	}
	for _, line := range lines {
		text, span := line.Text, symbol.Span{End: uint32(len(line.Text))}
		isParsed := f != nil && line.End <= len(f.Text)
		if isParsed {
			text, span = f.Text, symbol.Span{Start: uint32(line.Start), End: uint32(line.End)}
		}
		use, name := Reference{RelativePath: s.Shown(t.File.Path), StartLine: line.Number}, symbol.Span{Start: span.Start, End: span.Start}
		for name = range graph.Occurrences(text, span, word) { // a use in code counts for more than one in a comment beside it
			if !isParsed {
				break
			}
			if use.Context = string(f.ContextOf(name)); use.Context == string(graph.InCode) || use.Context == string(graph.InDefinition) {
				break
			}
		}
		if use.Content = render.Excerpt(text, span, name.Start, s.query.LineBytes()); isParsed {
			use.Symbol = render.Clip(f.Title(f.Enclosing(name.Start)), 0, s.query.LineBytes())
		}
		if t.Indexed && isParsed {
			use.ID = s.IDAt(t.Address, name)
		}
		uses = append(uses, use)
	}
	return uses
}
