package outline

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// sectionBuilder nests the sections of a document by the levels of their headings.
type sectionBuilder struct {
	*Options
	*Embedding
	text  []byte
	table *symbol.Table
	open  []section
	// The line at hand is text[start:end].
	start, end int
}

type section struct {
	definition int32
	level      int
}

func (b *sectionBuilder) build(findHeadings func(*sectionBuilder), text []byte, start int, into *symbol.Table) {
	b.text, b.table, b.open, b.start, b.end = text, into, b.open[:0], 0, start-1
	findHeadings(b)
	b.closeFrom(0, len(text))
}

// next moves to the next line, and reports whether there is one.
func (b *sectionBuilder) next() bool {
	if b.end+1 >= len(b.text) {
		return false
	}
	b.start = b.end + 1
	b.end = chars.LineEnd(b.text, b.start, len(b.text))
	return true
}

// line returns the line at hand without the spaces at its end.
func (b *sectionBuilder) line() []byte {
	return b.text[b.start:chars.TrimSpace(b.text, b.start, b.end)]
}

// skipThrough moves to the next line that ends a block, or to the last line.
func (b *sectionBuilder) skipThrough(ends func(line []byte) bool) {
	for b.next() {
		if ends(b.line()) {
			return
		}
	}
}

// add starts a section at an offset, with the title text[from:to]. Without a title it adds nothing.
func (b *sectionBuilder) add(level, start, from, to int) {
	from = chars.SkipSpace(b.text, from, to)
	if to = chars.TrimSpace(b.text, from, to); from < to {
		b.addDivision(symbol.Section, level, start, span(from, to))
	}
}

func (b *sectionBuilder) addDivision(kind symbol.Kind, level, start int, name symbol.Span) *symbol.Definition {
	b.closeFrom(level, start)
	index := len(b.table.Definitions)
	b.table.Definitions = append(b.table.Definitions, symbol.Definition{
		Span: span(start, int(name.End)), Name: name, Signature: name, Parent: b.parent(), Kind: kind,
	})
	b.open = append(b.open, section{int32(index), level})
	return &b.table.Definitions[index]
}

// parent returns the innermost open section.
func (b *sectionBuilder) parent() int32 {
	if len(b.open) == 0 {
		return symbol.NoParent
	}
	return b.open[len(b.open)-1].definition
}

// embed adds what a part of the text in another language defines and refers to.
func (b *sectionBuilder) embed(language string, part symbol.Span) {
	text := b.text[part.Start:chars.TrimSpace(b.text, int(part.Start), int(part.End))]
	if language != "" && len(text) > 0 && b.Embedded != nil {
		b.table.Include(b.Embedded(language, text, part.Start), part.Start, b.parent())
	}
}

// closeFrom ends the open sections of a level and deeper before an offset.
func (b *sectionBuilder) closeFrom(level, before int) {
	end := uint32(chars.TrimSpace(b.text, 0, before))
	for n := len(b.open); n > 0 && b.open[n-1].level >= level; n-- {
		b.table.Definitions[b.open[n-1].definition].Span.End = end
		b.open = b.open[:n-1]
	}
}
