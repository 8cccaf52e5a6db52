package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
)

// The start of Hit.Cut for a hit that is only a part of a line, and what a listing then puts after the line's number.
const clippedCut, clippedMark = "line clipped; ", " clipped"

// Text returns the reply as compact text. That keeps to the budget if the query was Compact.
func (r Results) Text() string {
	var s render.Text
	if head := r.head(); head != "" {
		s.Line("%s", head)
	}
	s.Notes(r.Warnings)
	blocks := make([]render.Block, len(r.Hits))
	for i := range r.Hits {
		blocks[i] = r.Hits[i].block(r.Total != nil)
	}
	s.Blocks(blocks)
	return s.String()
}

// longestHead bounds what [Results.head] returns.
const longestHead = len("1000 of 1234567890 lines; for more, offset 1234567890\n")

// head says what the listing itself does not show.
func (r *Results) head() (head string) {
	const countedAtAGlance = 10
	switch {
	case r.Total == nil && r.Count == 0, r.Total != nil && *r.Total == 0:
		head = "No match"
	case r.Total == nil:
		head = "Confidence " + string(r.Confidence)
	case r.Count < *r.Total:
		head = fmt.Sprintf("%d of %s", r.Count, render.Count(*r.Total, "line"))
	case r.Count > countedAtAGlance:
		head = render.Count(r.Count, "line")
	}
	if r.Count == 0 && r.Total == nil && slices.Contains(r.Warnings, noRoomWarning) {
		head = "Nothing shown"
	}
	if r.NextOffset > 0 {
		head += fmt.Sprintf("; for more, offset %d", r.NextOffset)
	}
	return head
}

func (h *Hit) block(isLine bool) render.Block {
	p := render.Block{First: h.StartLine, IsPointer: h.EndLine < h.StartLine}
	p.Source = render.Source{Path: h.RelativePath, Under: h.Symbol, Defines: h.defines, Text: h.Content}
	cut, isClipped := strings.CutPrefix(h.Cut, clippedCut)
	if isClipped {
		p.Label = clippedMark
	}
	if cut != "" && !isLine {
		p.Remark = " (" + cut + ")"
	}
	if h.Kind == symbol.Object.String() && !isLine { // the lines are those of an asset's listing, which only an id reads
		p.Remark += " id " + h.ID
	}
	if h.Explain != nil {
		p.Remark += fmt.Sprintf(" score %.3f:", h.Score)
		for _, signal := range slices.Sorted(maps.Keys(h.Explain)) {
			p.Remark += fmt.Sprintf(" %s %.3f", signal, h.Explain[signal])
		}
	}
	return p
}

// showsItsName reports whether a line that defines a symbol has all of its name, the owner's too.
func showsItsName(line []byte, title string) bool {
	for part := range strings.SplitSeq(title, ".") {
		if !strings.Contains(string(line), part) {
			return false
		}
	}
	return true
}
