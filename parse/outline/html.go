package outline

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"sindexer/parse/symbol"
)

// html finds headings, and hands over scripts and style sheets.
func (b *sectionBuilder) html() {
	for at := b.end + 1; ; {
		t, ok := nextTag(b.text, at)
		if !ok {
			return
		}
		at = t.end
		name := t.name.Of(b.text)
		if language, body, end, ok := embeddedCode(b.text, t, "javascript"); ok {
			b.embed(language, body)
			at = end
		} else if !t.closes && len(name) == 2 && name[0]|0x20 == 'h' && name[1] >= '1' && name[1] <= '0'+maxLevel {
			var title symbol.Span
			title, at = headingTitle(b.text, t.end)
			b.add(int(name[1]-'0'), t.start, int(title.Start), int(title.End))
		}
	}
}

// headingTitle returns the longest run of text in the heading that starts at an offset, which leaves out anchors and
// section numbers, and the offset where the heading ends.
func headingTitle(text []byte, at int) (title symbol.Span, end int) {
	const mostTags = 16
	for range mostTags {
		t, ok := nextTag(text, at)
		if !ok {
			break
		}
		from := skipSpace(text, at, t.start)
		if to := trimEnd(text, from, t.start); to-from > len(title.Of(text)) && bytes.ContainsFunc(text[from:to], isWordRune) &&
			!isEntity(text[from:to]) {
			title = span(from, to)
		}
		if name := t.name.Of(text); len(name) == 2 && name[0]|0x20 == 'h' || equalFold(name, "script") {
			return title, t.start
		}
		at = t.end
	}
	return title, at
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isEntity(text []byte) bool { return text[0] == '&' && bytes.IndexByte(text, ';') == len(text)-1 }

// embeddedCode returns the language and the body of the script or style element that a tag starts, if it starts one,
// and the end of the element. The language is empty if the body is data or a template.
func embeddedCode(text []byte, t tag, script string) (language string, body symbol.Span, end int, ok bool) {
	name := t.name.Of(text)
	if t.closes || t.isEmpty || string(name) != "script" && string(name) != "style" && string(name) != "SCRIPT" && string(name) != "STYLE" {
		return "", body, 0, false
	}
	body, end = span(t.end, len(text)), len(text)
	for at := endOf(text, t.end, "</"); at+len(name) <= len(text); at = endOf(text, at, "</") {
		if bytes.EqualFold(text[at:at+len(name)], name) {
			body.End, end = uint32(at-len("</")), endOf(text, at, ">")
			break
		}
	}
	if equalFold(name, "style") {
		return "css", body, end, true
	}
	kind := t.attribute(text, "lang")
	if kind.Empty() {
		kind = t.attribute(text, "type")
	}
	switch string(bytes.TrimPrefix(bytes.TrimPrefix(kind.Of(text), []byte("text/")), []byte("application/"))) {
	case "", "module":
		language = script
	case "js", "jsx", "javascript", "JavaScript", "babel":
		language = "javascript"
	case "ts", "typescript":
		language = "typescript"
	case "tsx":
		language = "tsx"
	}
	return language, body, end, true
}

func (b *sectionBuilder) astro() {
	start := skipSpace(b.text, b.end+1, len(b.text))
	if hasPrefix(b.text[start:], "---") {
		end := endOf(b.text, start, "\n---")
		b.embed("typescript", span(start+len("---"), max(start+len("---"), end-len("---"))))
		start = end
	}
	b.componentFrom(start, "typescript")
}

func (b *sectionBuilder) component() { b.componentFrom(b.end+1, "javascript") }

// componentFrom divides a Vue, Svelte or Astro file into scripts, style sheets and the markup between them.
// What a script defines stands at the top level, as it would in a file of its own.
func (b *sectionBuilder) componentFrom(markup int, script string) {
	for at := markup; ; {
		t, ok := nextTag(b.text, at)
		if !ok {
			b.addTemplate(markup, len(b.text))
			return
		}
		at = t.end
		language, body, end, ok := embeddedCode(b.text, t, script)
		if !ok {
			continue
		}
		b.addTemplate(markup, t.start)
		known := len(b.table.Definitions)
		if language == "css" {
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
	if start = skipSpace(b.text, start, end); start == end {
		return
	}
	_, width := utf8.DecodeRune(b.text[start:end])
	b.addDivision(symbol.Template, 1, start, span(start, start+width)).Signature = symbol.Span{}
	for t, ok := nextTag(b.text[:end], start); ok && b.References; t, ok = nextTag(b.text[:end], t.end) {
		if name := t.name.Of(b.text); !t.closes && len(name) > 0 && name[0] >= 'A' && name[0] <= 'Z' {
			b.table.References = append(b.table.References, symbol.Reference{Name: t.name, From: b.parent(), Relation: symbol.Call})
		}
	}
	b.closeFrom(0, end)
}
