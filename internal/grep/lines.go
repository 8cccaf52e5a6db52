package grep

import (
	"bytes"
	"iter"
)

// span is a range of the text at hand.
type span struct{ start, end int }

// searchText reports the matches and the context in the text at hand from the start of a line on, and whether the
// search of the file goes on.
func (s *searcher) searchText(from int) bool {
	s.text = s.text[:from+len(s.sniff(s.text[from:], s.base+from))]
	if s.zeroAt >= 0 && s.named && !s.checksLazily() {
		for i := from; i < len(s.text); i++ {
			if s.text[i] == 0 {
				s.text[i] = '\n'
			}
		}
	}
	s.stats.bytesSearched = s.base + len(s.text)
	for lines := range s.selected(from) {
		if !s.showAfter(lines.start) || !s.take(lines) {
			return false
		}
	}
	return s.showAfter(len(s.text)) && !s.isSated() && (s.zeroAt < 0 || s.named)
}

func (s *searcher) isFull() bool { return s.MaxCount != nil && s.taken >= *s.MaxCount }

// isSated reports whether nothing more of the file can be printed.
func (s *searcher) isSated() bool { return s.isFull() && s.afterLeft == 0 }

// selected yields each line to report, with its line break, or each run of lines that matches span.
func (s *searcher) selected(from int) iter.Seq[span] {
	return func(yield func(span) bool) {
		eachLine := func(to int) bool {
			for from < to {
				line := span{from, s.nextLine(from)}
				if from = line.end; !yield(line) {
					return false
				}
			}
			return true
		}
		for lines := range s.matching(from) {
			if s.Invert && !eachLine(lines.start) || !s.Invert && !yield(lines) {
				return
			}
			from = lines.end
		}
		if s.Invert {
			eachLine(len(s.text))
		}
	}
}

func (s *searcher) matching(from int) iter.Seq[span] {
	if s.spansLines {
		return s.matchingRuns
	}
	return func(yield func(span) bool) {
		for start, end := range s.matcher.Lines(s.ctx, s.text[from:]) {
			if !yield(span{from + start, min(from+end+1, len(s.text))}) {
				return
			}
		}
	}
}

// matchingRuns joins the matches whose lines overlap or touch. The text at hand is all of the file.
func (s *searcher) matchingRuns(yield func(span) bool) {
	var lines span
	for at, left := 0, s.matchesLeft(); at < len(s.text) && s.ctx.Err() == nil; {
		start, end := s.matcher.Find(s.text, at)
		if end < 0 {
			break
		}
		if start >= lines.end {
			if first := bytes.LastIndexByte(s.text[:start], '\n') + 1; first > lines.end || left <= 0 {
				if lines.end > lines.start && !yield(lines) {
					return
				}
				lines = span{first, first}
			}
		}
		if last := max(start, end-1); last >= lines.end {
			lines.end = s.nextLine(last)
		}
		if at, left = max(end, start+1), left-1; s.Invert {
			at = lines.end
		} else if left == 0 {
			break
		}
	}
	if lines.end > lines.start {
		yield(lines)
	}
}

func (s *searcher) matchesLeft() int {
	if s.MaxCount == nil || s.Invert {
		return len(s.text) + 1
	}
	return *s.MaxCount
}

// nextLine returns the start of the line after the one that holds an offset.
func (s *searcher) nextLine(at int) int {
	if length := bytes.IndexByte(s.text[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(s.text)
}

// linesBefore goes back some lines from the start of one, but not into those that have been printed.
func (s *searcher) linesBefore(at, count int) int {
	for ; count > 0 && at > max(0, s.shownTo-s.base); count-- {
		at = bytes.LastIndexByte(s.text[:at-1], '\n') + 1
	}
	return at
}

// lineNumber must be asked in rising order.
func (s *searcher) lineNumber(at int) int {
	if s.LineNumbers {
		s.breaks += bytes.Count(s.text[s.counted-s.base:at], []byte("\n"))
	}
	s.counted = s.base + at
	return s.breaks + 1
}

// take reports selected lines, and whether the search goes on.
func (s *searcher) take(lines span) bool {
	if s.isSated() {
		return false
	}
	showsLines := !s.Quiet && (s.Mode == Lines || s.Mode == JSON)
	if showsLines {
		for at := s.linesBefore(lines.start, s.Before); at < lines.start; at = s.nextLine(at) {
			if !s.showContext(span{at, s.nextLine(at)}) && !s.named {
				return false
			}
		}
	}
	hidden := s.hidesAsBinary(lines)
	if hidden && !s.named {
		return false
	}
	if s.isFull() { // it is printed as a match, but only as part of the last one's context
		s.afterLeft--
	} else if showsLines {
		s.afterLeft = s.After
	}
	s.taken++
	s.findSpans(lines, !s.Invert)
	if s.stats.matches += len(s.spans); (s.Quiet || s.Mode == Counts) && len(s.spans) == 0 { // as ripgrep counts
		s.stats.matches++
	}
	if s.Mode == JSON {
		s.stats.matchedLines += bytes.Count(s.text[lines.start:lines.end-1], []byte("\n")) + 1
	}
	if showsLines && !hidden {
		s.show(lines, true)
	}
	return !s.isSated() && (s.Mode == JSON || !s.Quiet && (s.Mode == Counts || s.Mode == Lines && !hidden))
}

// showAfter prints the context that is due, up to an offset, and reports whether the search goes on.
func (s *searcher) showAfter(to int) bool {
	for ; s.afterLeft > 0 && s.shownTo-s.base < to; s.afterLeft-- {
		if at := s.shownTo - s.base; !s.showContext(span{at, s.nextLine(at)}) {
			return false
		}
	}
	return true
}

func (s *searcher) showContext(line span) bool {
	if s.hidesAsBinary(line) {
		return false
	}
	s.findSpans(line, s.Invert)
	s.show(line, false)
	return true
}

// hidesAsBinary reports whether some lines lie in the binary part of a file, and may not be printed for that.
func (s *searcher) hidesAsBinary(lines span) bool {
	if s.zeroAt < 0 && s.checksLazily() {
		if at := bytes.IndexByte(s.text[lines.start:lines.end], 0); at >= 0 {
			s.zeroAt, s.binaryFrom = s.base+lines.start+at, s.base+lines.start
		}
	}
	return s.zeroAt >= 0 && s.base+lines.end > s.binaryFrom && (!s.named || s.Mode != JSON)
}

// countsMatches reports whether a count is of matches, not of lines.
func (s *searcher) countsMatches() bool {
	return s.Mode == Counts && !s.Invert && (s.OnlyMatching || s.spansLines)
}

// findSpans sets s.spans to the matches in some lines, if they have any and the output needs them.
func (s *searcher) findSpans(lines span, mayMatch bool) {
	s.spans = s.spans[:0]
	if !mayMatch || s.Mode != JSON && !s.countsMatches() && (s.Mode != Lines || !s.Colour && !s.OnlyMatching) {
		return
	}
	shift, text := lines.start, bytes.TrimSuffix(s.text[lines.start:lines.end], []byte("\n"))
	if s.spansLines {
		const lookAhead = 128
		shift, text = 0, s.text[:min(len(s.text), lines.end+lookAhead)]
	}
	for start, end := range s.matcher.Spans(text, lines.start-shift) {
		if shift+start >= lines.end {
			break
		}
		s.spans = append(s.spans, span{shift + start, min(shift+end, lines.end)})
	}
}
