package outline

import (
	"bytes"
	"html"
	"strings"
	"unicode"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// html finds headings, and has scripts and style sheets parsed in their own languages.
func (b *sectionBuilder) html() {
	for at := b.end + 1; ; {
		t, ok := nextTag(b.text, at)
		if !ok {
			return
		}
		at = t.end
		name := t.name.Of(b.text)
		if language, body, end, ok := b.embeddedCode(t); ok {
			b.embed(language, body)
			at = end
		} else if !t.closes && len(name) == 2 && name[0]|0x20 == 'h' && name[1] >= '1' && name[1] <= '0'+maxLevel {
			at = b.addHeading(int(name[1]-'0'), t)
		}
	}
}

// addHeading adds the heading that a tag starts, and returns where it ends. Its signature is its markup, and its
// name the run of text in there with the most letters.
func (b *sectionBuilder) addHeading(level int, start tag) (end int) {
	const mostTags = 16
	title, best := symbol.Span{}, 0
	end = start.end
	for range mostTags {
		t, ok := nextTag(b.text, end)
		if !ok {
			break
		}
		from := chars.SkipSpace(b.text, end, t.start)
		if words := span(from, chars.TrimSpace(b.text, from, t.start)); textWeight(words.Of(b.text)) > best {
			title, best = words, textWeight(words.Of(b.text))
		}
		if name := t.name.Of(b.text); len(name) == 2 && name[0]|0x20 == 'h' || equalFold(name, "script") {
			end = t.start
			break
		}
		end = t.end
	}
	if best > 0 {
		b.addDivision(symbol.Section, level, start.start, title).Signature = span(start.start, end)
	}
	return end
}

// textWeight counts a text's letters and, with less weight, its digits. Entities do not count.
func textWeight(text []byte) (rating int) {
	inEntity := false
	for _, r := range string(text) {
		inEntity = r == '&' || inEntity && r != ';' && r != ' '
		if !inEntity && unicode.IsLetter(r) {
			rating += 8
		} else if !inEntity && unicode.IsDigit(r) {
			rating++
		}
	}
	return rating
}

// AppendHeading appends the text of an HTML heading as it reads: without tags, entities or the mark of a link to it.
func AppendHeading(dst, markup []byte) []byte {
	start, at := len(dst), 0
	for t, ok := nextTag(markup, at); ok; t, ok = nextTag(markup, at) {
		dst, at = append(dst, markup[at:t.start]...), t.end
		if equalFold(t.name.Of(markup), "br") {
			dst = append(dst, ' ')
		}
	}
	plain := html.UnescapeString(string(append(dst[start:], markup[at:]...)))
	plain = strings.Trim(strings.Join(strings.Fields(plain), " "), "¶§🔗\u200B ")
	return append(dst[:start], strings.TrimSuffix(plain, " #")...)
}

// embeddedCode returns the language and the body of the script or style element that a tag starts, if it starts one,
// and the end of the element. The language is empty if the body is data or a template.
func (b *sectionBuilder) embeddedCode(t tag) (language string, body symbol.Span, end int, ok bool) {
	text := b.text
	name := t.name.Of(text)
	switch string(name) { // Script and Style are components
	case "script", "style", "SCRIPT", "STYLE":
		ok = !t.closes && !t.isEmpty
	}
	if !ok {
		return "", body, 0, false
	}
	body, end = span(t.end, len(text)), len(text)
	for at := chars.SkipPast(text, t.end, len(text), "</"); at+len(name) <= len(text); at = chars.SkipPast(text, at, len(text), "</") {
		if bytes.EqualFold(text[at:at+len(name)], name) {
			body.End, end = uint32(at-len("</")), chars.SkipPast(text, at, len(text), ">")
			break
		}
	}
	if equalFold(name, "style") {
		return b.Style, body, end, true
	}
	kind := t.attribute(text, "lang")
	if kind.Empty() {
		kind = t.attribute(text, "type")
	}
	kindName := bytes.TrimPrefix(bytes.TrimPrefix(kind.Of(text), []byte("text/")), []byte("application/"))
	if len(kindName) == 0 || string(kindName) == "module" {
		return b.Script, body, end, true
	}
	return b.ScriptOfType(kindName), body, end, true
}
