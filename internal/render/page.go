package render

import (
	"fmt"
	"math"
	"strconv"

	"sindexer/internal/limits"
)

// Paging chooses the part of a long answer to return.
type Paging struct {
	// Offset is how many items to pass over.
	Offset int
	// MaxTokens bounds the reply's text; 0 means DefaultMaxTokens.
	MaxTokens int
}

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

// Finish adds the warnings to a reply's text.
func (p *Page) Finish(s *Text) string {
	for _, warning := range p.Warnings {
		s.Line("note: %s", warning)
	}
	return s.Within(p.Paging.Bytes())
}

// PageOf returns the items from the page's offset on that fit its budget beside a frame, but at least one.
// It asks for them in order, and passes over those that cannot be had. Write shows an item after the one before it.
func PageOf[T any](p *Page, frame string, item func(int) (T, bool), write func(s *Text, item, before *T)) []T {
	items, room := []T{}, p.Paging.Bytes()-len(frame)-PositionBytes
	var s Text
	var before T
	next := p.Paging.Offset
	for ; next < p.Total; next++ {
		it, ok := item(next)
		if !ok {
			continue
		}
		if write(&s, &it, &before); s.Len() > room && len(items) > 0 {
			break
		}
		items, before = append(items, it), it
	}
	if next < p.Total || p.AtLeast && next > p.Paging.Offset {
		p.NextOffset = next
	}
	return items
}

// WriteAll writes the items of a page as [PageOf] measured them.
func WriteAll[T any](s *Text, items []T, write func(s *Text, item, before *T)) {
	before := new(T)
	for i := range items {
		write(s, &items[i], before)
		before = &items[i]
	}
}
