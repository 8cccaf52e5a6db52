package render

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"sindexer/internal/limits"
)

// Paging chooses the part of a long answer to return.
type Paging struct {
	// Offset is how many items to pass over.
	Offset int
	// MaxTokens bounds the reply's text; 0 means DefaultMaxTokens.
	MaxTokens int
	// ShowIDs has the text give the ids of chunks. Without them, a path and a line say what to read next.
	ShowIDs bool
}

// Begin returns an empty text for a reply.
func (p Paging) Begin() *Text { return &Text{ids: p.ShowIDs} }

// Check refuses an offset or a budget that is out of range.
func (p Paging) Check() error {
	if err := CheckMaxTokens(p.MaxTokens); err != nil {
		return err
	}
	return limits.InRange("offset", p.Offset, math.MaxInt32)
}

// Bytes returns the budget.
func (p Paging) Bytes() int { return BytesOfTokens(p.MaxTokens) }

// LineBytes is the most of one line that is shown.
func (p Paging) LineBytes() int { return min(200, p.Bytes()/8) }

// Page says how much of an answer a reply holds. The reply's Text method gives it as compact text within the budget.
type Page struct {
	Total int `json:"total"`
	// AtLeast says that Total is a lower bound, because the search stopped early. Warnings says why.
	AtLeast bool `json:"total_is_lower_bound,omitempty"`
	// NextOffset is the offset of the next page, or 0 when there is none.
	NextOffset int `json:"next_offset,omitempty"`
	// Partial is set while indexing is under way and some files are not yet covered.
	Partial  bool     `json:"partial"`
	Warnings []string `json:"warnings"`

	// Paging is what was asked for.
	Paging Paging `json:"-"`
}

// Warn adds a warning.
func (p *Page) Warn(format string, arguments ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, arguments...))
}

// Count gives the total with its noun.
func (p *Page) Count(noun string) string {
	if p.AtLeast {
		return "At least " + Count(p.Total, noun)
	}
	return Count(p.Total, noun)
}

// PositionBytes is what a page keeps free for its position.
const PositionBytes = len("; showing 1000000-1000000; for more, offset 1000000")

// Position says which items a page shows, unless that is all of them.
func (p *Page) Position(shown int) (position string) {
	switch offset := p.Paging.Offset; {
	case shown == 0 && offset > 0:
		return "; none at offset " + strconv.Itoa(offset)
	case shown > 0 && shown < p.Total:
		position = fmt.Sprintf("; showing %d-%d", offset+1, offset+shown)
	}
	if p.NextOffset > 0 {
		position += "; for more, offset " + strconv.Itoa(p.NextOffset)
	}
	return position
}

// Finish adds the warnings to a reply's text. They follow its first line, so that a reader knows what is missing
// before relying on the rest.
func (p *Page) Finish(s *Text) string {
	head := bytes.IndexByte(s.text, '\n') + 1
	if s.headless {
		head = 0
	}
	whole := Text{text: slices.Clone(s.text[:head])}
	whole.Notes(p.Warnings)
	whole.text = append(whole.text, s.text[head:]...)
	return whole.Within(p.Paging.Bytes())
}

// Notes writes warnings.
func (s *Text) Notes(warnings []string) {
	for _, warning := range warnings {
		s.Line("note: %s", warning)
	}
}

// PageOf returns the items from the page's offset on that fit its budget beside a frame, but at least one.
// It asks for them in order, and passes over those that cannot be had. Write shows an item after the one before it.
func PageOf[T any](p *Page, frame string, item func(int) (T, bool), write func(s *Text, item, before *T)) []T {
	items, places, s := []T{}, []int(nil), p.Paging.Begin()
	costs := func(yield func(Cost) bool) {
		var before T
		for i := p.Paging.Offset; i < p.Total; i++ {
			it, ok := item(i)
			if !ok {
				continue
			}
			start := s.Len()
			write(s, &it, &before)
			if items, places, before = append(items, it), append(places, i), it; !yield(Cost{Frame: s.Len() - start}) {
				return
			}
		}
	}
	// One item more than fits is always asked for, to know where the next page starts.
	kept := CountFitting(costs, p.Paging.Bytes()-len(frame)-PositionBytes)
	switch {
	case kept == 0 && len(items) > 0:
		if kept = 1; places[0]+1 < p.Total || p.AtLeast {
			p.NextOffset = places[0] + 1
		}
	case kept < len(items):
		p.NextOffset = places[kept]
	case p.AtLeast && p.Total > p.Paging.Offset:
		p.NextOffset = p.Total
	}
	return items[:kept]
}

// WriteAll writes the items of a page as [PageOf] measured them.
func WriteAll[T any](s *Text, items []T, write func(s *Text, item, before *T)) {
	before := new(T)
	for i := range items {
		write(s, &items[i], before)
		before = &items[i]
	}
}
