package outline

import (
	"bytes"
	"unicode/utf8"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// fencedComponent reads the script between the fences at the top, and the rest like any component.
func (b *sectionBuilder) fencedComponent() {
	start := chars.SkipSpace(b.text, b.end+1, len(b.text))
	if chars.HasPrefix(b.text[start:], "---") {
		end := chars.SkipPast(b.text, start, len(b.text), "\n---")
		b.embed(b.Script, span(start+len("---"), max(start+len("---"), end-len("---"))))
		start = end
	}
	b.componentFrom(start)
}

func (b *sectionBuilder) component() { b.componentFrom(b.end + 1) }

// componentFrom divides a Vue, Svelte or Astro file into scripts, style sheets and the markup between them.
// What a script defines stands at the top level, as it would in a file of its own.
func (b *sectionBuilder) componentFrom(markup int) {
	for at := markup; ; {
		t, ok := nextTag(b.text, at)
		if !ok {
			b.addTemplate(markup, len(b.text))
			return
		}
		at = t.end
		language, body, end, ok := b.embeddedCode(t)
		if !ok {
			continue
		}
		b.addTemplate(markup, t.start)
		known := len(b.table.Definitions)
		if language == b.Style {
			b.add(1, t.start, int(t.name.Start), int(t.name.End))
		}
		if b.embed(language, body); len(b.table.Definitions) == known {
			b.add(1, t.start, int(t.name.Start), int(t.name.End))
		}
		b.closeFrom(0, end)
		markup, at = end, end
	}
}

// addTemplate adds a run of markup, whose use of other components counts as calls.
func (b *sectionBuilder) addTemplate(start, end int) {
	if start = chars.SkipSpace(b.text, start, end); start == end {
		return
	}
	_, width := utf8.DecodeRune(b.text[start:end])
	b.addDivision(symbol.Template, 1, start, span(start, start+width)).Signature = symbol.Span{}
	for t, ok := nextTag(b.text[:end], start); ok && b.References; t, ok = nextTag(b.text[:end], t.end) {
		if name := t.name.Of(b.text); !t.closes && len(name) > 0 && (chars.IsUpper(name[0]) || bytes.IndexByte(name, '-') > 0) {
			b.table.References = append(b.table.References, symbol.Reference{Name: t.name, From: b.parent(), Relation: symbol.Call})
		}
	}
	b.closeFrom(0, end)
}
