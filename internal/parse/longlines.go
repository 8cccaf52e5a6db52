package parse

import (
	"sort"
	"unicode/utf8"

	"sindexer/internal/parse/symbol"
)

// Minified code and data have many definitions on one line, so their chunks go by offsets where others go by lines.

// startedBy returns how many definitions start at or before an offset.
func (c *chunker) startedBy(offset int) int {
	return sort.Search(len(c.definitions), func(i int) bool { return int(c.definitions[i].Span.Start) > offset })
}

// definitionBetween returns the start of the last outermost definition that starts after low and up to high, or 0.
func (c *chunker) definitionBetween(low, high int) int {
	first, i := int32(c.startedBy(low)), int32(c.startedBy(high)-1)
	if i < first {
		return 0
	}
	for parent := c.definitions[i].Parent; parent >= first && parent < i; parent = c.definitions[i].Parent {
		i = parent
	}
	if start := int(c.definitions[i].Span.Start); low < start && start <= high && utf8.RuneStart(c.text[start]) {
		return start
	}
	return 0
}

// nameCutLines gives each chunk that is part of a line the innermost definition that covers most of it.
// A range of elements counts only if the next one does not start in the chunk too.
func (c *chunker) nameCutLines() {
	for n := range c.chunks {
		chunk := &c.chunks[n]
		start, end := chunk.Span.Start, chunk.Span.End
		if int(start) == c.start(int(chunk.StartLine-1)) && int(end) == c.stop(int(chunk.EndLine-1)) {
			continue
		}
		chunk.Definition = symbol.NoParent
		for i, inner := int32(c.startedBy(int(start+end)/2)-1), int32(len(c.definitions)); i >= 0 && i < inner; {
			d := &c.definitions[i]
			if d.Span.End > start && min(d.Span.End, end)-max(d.Span.Start, start) > (end-start)/2 &&
				!c.continuesBefore(int(i), end) {
				chunk.Definition = i
				break
			}
			i, inner = d.Parent, i
		}
	}
}

func (c *chunker) continuesBefore(definition int, end uint32) bool {
	next := definition + 1
	return next < len(c.definitions) && c.isPartOfArray(next) && c.definitions[next].Span.Start < end &&
		c.definitions[next].Parent == c.definitions[definition].Parent
}
