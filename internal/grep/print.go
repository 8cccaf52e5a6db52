package grep

import (
	"bytes"
	"fmt"
	"strconv"
)

// The colours of a terminal.
const (
	plain       = "\x1b[0m"
	pathColour  = plain + "\x1b[35m"
	lineColour  = plain + "\x1b[32m"
	matchColour = plain + "\x1b[1m\x1b[31m"
)

// show prints some lines, whose matches are s.spans.
func (s *searcher) show(lines span, isMatch bool) {
	number, isFirst := s.lineNumber(lines.start), s.shownTo < 0
	switch {
	case s.Mode == JSON:
		s.printed = s.appendEvent(s.printed, lines, number, isMatch)
	case isFirst && s.Terminal && s.showsPaths:
		s.printed = append(s.appendPath(s.printed), '\n')
	case !isFirst && s.Before+s.After > 0 && s.base+lines.start > s.shownTo:
		s.printed = append(s.printed, "--\n"...)
	}
	if s.shownTo = s.base + lines.end; s.Mode != JSON {
		s.printLines(lines, number, isMatch)
	}
	if len(s.printed) >= outputBytes {
		s.writePart()
	}
}

func (s *searcher) printLines(lines span, number int, isMatch bool) {
	separator := byte('-')
	if isMatch {
		separator = ':'
	}
	for at, spans := lines.start, s.spans; at < lines.end; number++ {
		next := lines.end
		if s.spansLines {
			next = s.nextLine(at)
		}
		line := span{at, at + len(bytes.TrimSuffix(s.text[at:next], []byte("\n")))}
		count := 0
		for count < len(spans) && spans[count].start < next {
			count++
		}
		if !s.OnlyMatching || len(s.spans) == 0 {
			s.printLine(line, spans[:count], number, separator)
		} else {
			for i, match := range spans[:count] {
				if part := match.within(line); part.end > part.start || !s.spansLines || !isMatch {
					s.printLine(part, spans[i:i+1], number, separator)
				}
			}
		}
		for len(spans) > 0 && spans[0].end <= next && spans[0].start < next {
			spans = spans[1:]
		}
		at = next
	}
}

func (a span) within(b span) span { return span{min(max(a.start, b.start), b.end), min(a.end, b.end)} }

func (s *searcher) printLine(line span, matches []span, number int, separator byte) {
	out := s.printed
	if s.showsPaths && !s.Terminal {
		out = append(s.appendPath(out), separator)
	}
	if s.LineNumbers {
		out = append(s.paint(strconv.AppendInt(s.paint(out, lineColour), int64(number), 10), plain), separator)
	}
	at := line.start
	for i := 0; s.Colour && i < len(matches); i++ {
		match := matches[i].within(line)
		for ; i+1 < len(matches) && matches[i+1].start == match.end; i++ {
			match.end = matches[i+1].within(line).end
		}
		if match.end > match.start {
			out = append(append(out, s.text[at:match.start]...), matchColour...)
			out, at = append(append(out, s.text[match.start:match.end]...), plain...), match.end
		}
	}
	s.printed = append(append(out, s.text[at:line.end]...), '\n')
}

func (s *searcher) paint(out []byte, colour string) []byte {
	if s.Colour {
		return append(out, colour...)
	}
	return out
}

func (s *searcher) appendPath(out []byte) []byte {
	return s.paint(append(s.paint(out, pathColour), s.path...), plain)
}

// finish prints what follows a file's lines, and lets its output go.
func (s *searcher) finish() {
	defer s.release()
	if s.Mode == Counts && s.zeroAt >= 0 && !s.named { // the count would be of only a part
		return
	}
	if s.Mode == JSON {
		s.finishJSON()
	}
	if s.taken == 0 {
		return
	}
	switch s.noteMatch(); {
	case s.Quiet:
	case s.Mode == MatchingFiles:
		s.printed = append(s.appendPath(s.printed), '\n')
	case s.Mode == Counts:
		if s.showsPaths {
			s.printed = append(s.appendPath(s.printed), ':')
		}
		if s.countsMatches() {
			s.taken = s.stats.matches
		}
		s.printed = append(strconv.AppendInt(s.printed, int64(s.taken), 10), '\n')
	case s.Mode == Lines && s.zeroAt >= 0:
		if s.showsPaths {
			s.printed = append(s.appendPath(s.printed), ": "...)
		}
		message := "WARNING: stopped searching binary file after match"
		if s.named {
			message = "binary file matches"
		}
		s.printed = fmt.Appendf(s.printed, "%s (found \"\\0\" byte around offset %d)\n", message, s.zeroAt)
	}
}
