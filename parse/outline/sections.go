package outline

import "sindexer/parse/symbol"

// sectionBuilder nests the sections of a document by the levels of their headings.
type sectionBuilder struct {
	text        []byte
	definitions []symbol.Definition
	open        []section
	// The line at hand is text[start:end].
	start, end int
}

type section struct {
	definition int32
	level      int
}

// documentFormat returns the function that adds the headings of a document, or nil for any other language.
func documentFormat(language string) func(*sectionBuilder) {
	switch language {
	case "markdown":
		return (*sectionBuilder).markdown
	case "rst":
		return (*sectionBuilder).restructuredText
	case "tex":
		return (*sectionBuilder).tex
	case "asciidoc":
		return (*sectionBuilder).asciidoc
	case "org":
		return (*sectionBuilder).org
	}
	return nil
}

func (b *sectionBuilder) build(
	findHeadings func(*sectionBuilder), text []byte, start int, definitions []symbol.Definition,
) []symbol.Definition {
	*b = sectionBuilder{text: text, definitions: definitions, open: b.open[:0], end: start - 1}
	findHeadings(b)
	b.closeFrom(0, len(text))
	return b.definitions
}

// next moves to the next line, and reports whether there is one.
func (b *sectionBuilder) next() bool {
	if b.end+1 >= len(b.text) {
		return false
	}
	b.start = b.end + 1
	b.end = lineEnd(b.text, b.start)
	return true
}

// line returns the line at hand without the spaces at its end.
func (b *sectionBuilder) line() []byte { return b.text[b.start:trimEnd(b.text, b.start, b.end)] }

// skipThrough moves to the next line that ends a block, or to the last line.
func (b *sectionBuilder) skipThrough(ends func(line []byte) bool) {
	for b.next() {
		if ends(b.line()) {
			return
		}
	}
}

// add starts a section at an offset, with the title text[from:to]. One without a title is left to the section before.
func (b *sectionBuilder) add(level, start, from, to int) {
	from = skipSpace(b.text, from, to)
	if to = trimEnd(b.text, from, to); from == to {
		return
	}
	b.closeFrom(level, start)
	parent := int32(symbol.NoParent)
	if len(b.open) > 0 {
		parent = b.open[len(b.open)-1].definition
	}
	b.open = append(b.open, section{int32(len(b.definitions)), level})
	b.definitions = append(b.definitions, symbol.Definition{
		Span: span(start, to), Name: span(from, to), Signature: span(from, to), Parent: parent, Kind: symbol.Section,
	})
}

// closeFrom ends the open sections of a level and deeper before an offset.
func (b *sectionBuilder) closeFrom(level, before int) {
	end := uint32(trimEnd(b.text, 0, before))
	for n := len(b.open); n > 0 && b.open[n-1].level >= level; n-- {
		b.definitions[b.open[n-1].definition].Span.End = end
		b.open = b.open[:n-1]
	}
}
