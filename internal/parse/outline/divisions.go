package outline

import "sindexer/internal/parse/symbol"

// divisions finds the pages or cells of extracted text by the lines that open them, and has each cell's code parsed.
func (b *sectionBuilder) divisions(kind symbol.Kind) {
	var language string
	body := 0
	for b.next() {
		line := b.line()
		if number, named, ok := symbol.ReadMarker(line, kind); ok {
			b.embed(language, span(min(body, b.start), b.start))
			b.addDivision(kind, 1, b.start, span(b.start+int(number.Start), b.start+int(number.End))).Signature =
				span(b.start, b.start+len(line))
			language, body = string(named.Of(line)), b.end
		}
	}
	b.embed(language, span(body, len(b.text)))
}

func (b *sectionBuilder) pages() { b.divisions(symbol.Page) }

func (b *sectionBuilder) cells() { b.divisions(symbol.Cell) }
