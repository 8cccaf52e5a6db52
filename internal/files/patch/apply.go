package patch

import (
	"slices"
	"strings"
)

// Direction says whether hunks are applied or undone. It is the mark of the lines that go.
type Direction byte

// The directions.
const (
	Forward  Direction = '-'
	Backward Direction = '+'
)

// Result is a text after a patch.
type Result struct {
	Text string
	// Matched counts the lines that had to be found, and Drift how far from their stated places they were.
	Matched, Drift int
}

// Apply applies or undoes hunks, each at the nearest place where all its lines are, and reports whether all have one.
// Blanks at the end of a line do not count. Since secrets are masked, a star in the text stands for any byte.
func Apply(text string, hunks []Hunk, direction Direction) (r Result, ok bool) {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	var out strings.Builder
	write := func(lines ...string) {
		for _, line := range lines {
			out.WriteString(line)
			out.WriteByte('\n')
		}
	}
	// The comparisons are bounded, so that a text of equal lines cannot take quadratic time.
	s := search{lines: lines, work: 64 * (len(lines) + 1024)}
	done, shift := 0, 0
	for _, h := range hunks {
		var wanted []string
		for _, line := range h.Lines {
			if line[0] == ' ' || line[0] == byte(direction) {
				wanted = append(wanted, line[1:])
			}
		}
		stated := h.OldStart
		if direction == Backward {
			stated = h.NewStart
		}
		at := s.find(wanted, done, stated+shift)
		if at < 0 {
			return Result{}, false
		}
		r.Matched, r.Drift, shift = r.Matched+len(wanted), r.Drift+max(at-stated-shift, stated+shift-at), at-stated
		write(lines[done:at]...)
		done = at
		for _, line := range h.Lines {
			switch line[0] {
			case ' ':
				write(lines[done])
				done++
			case byte(direction):
				done++
			default:
				write(strings.TrimPrefix(line[1:], "\uFEFF"))
			}
		}
	}
	write(lines[done:]...)
	r.Text = out.String()
	return r, true
}

type search struct {
	lines []string
	work  int
}

// find returns the place of some lines that is nearest to a guess and not before first, or -1.
func (s *search) find(wanted []string, first, guess int) int {
	last := len(s.lines) - len(wanted)
	guess = max(min(guess, last), first)
	for distance := 0; s.work > 0 && (guess-distance >= first || guess+distance <= last); distance++ {
		for _, at := range [...]int{guess - distance, guess + distance} {
			if first <= at && at <= last && slices.EqualFunc(s.lines[at:at+len(wanted)], wanted, s.same) {
				return at
			}
		}
	}
	return -1
}

func (s *search) same(line, wanted string) bool {
	s.work--
	line, wanted = strings.TrimRight(line, " \t\r"), strings.TrimRight(strings.TrimPrefix(wanted, "\uFEFF"), " \t")
	if len(line) != len(wanted) || !strings.Contains(line, "***") {
		return line == wanted
	}
	for i := range len(line) {
		if line[i] != wanted[i] && line[i] != '*' {
			return false
		}
	}
	return true
}
