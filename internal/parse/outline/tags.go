package outline

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// tag is a start or end tag of XML or HTML, or a comment.
type tag struct {
	start, end int
	name       symbol.Span // empty for a comment
	// closes marks an end tag, and isEmpty a start tag that needs none.
	closes, isEmpty bool
}

// nextTag returns the first tag or comment from an offset on. It passes over CDATA, declarations and any < that
// starts no tag.
func nextTag(text []byte, at int) (found tag, ok bool) {
	for {
		n := bytes.IndexByte(text[at:], '<')
		if n < 0 {
			return tag{}, false
		}
		at += n
		switch rest := text[at:]; {
		case chars.HasPrefix(rest, "<!--"):
			return tag{start: at, end: chars.SkipPast(text, at+len("<!"), len(text), "-->")}, true
		case chars.HasPrefix(rest, "<![CDATA["):
			at = chars.SkipPast(text, at, len(text), "]]>")
		default:
			if found, ok = readTag(text, at); ok {
				return found, true
			}
			at = found.end
		}
	}
}

// readTag reads the tag at an offset. If there is none, the result's end is where to search next.
func readTag(text []byte, start int) (t tag, ok bool) {
	t = tag{start: start, end: start + 1, closes: chars.HasPrefix(text[start:], "</")}
	first := start + 1
	if t.closes {
		first++
	}
	if first == len(text) || !chars.IsLetter(text[first]) && text[first] != '_' && text[first] < 0x80 {
		return t, false
	}
	at := first
	for at < len(text) && !chars.IsSpace(text[at]) && text[at] != '>' && text[at] != '/' && text[at] != '<' {
		at++
	}
	for t.name = span(first, at); at < len(text) && text[at] != '<'; {
		switch text[at] {
		case '>':
			t.end, t.isEmpty = at+1, text[at-1] == '/'
			return t, true
		case '=':
			_, at = attributeValue(text, at+1)
		default:
			at++
		}
	}
	t.end = at
	return t, false
}

// attributeValue reads what follows an equals sign, and returns the value and its end.
func attributeValue(text []byte, at int) (value symbol.Span, end int) {
	if at = chars.SkipSpace(text, at, len(text)); at < len(text) && (text[at] == '"' || text[at] == '\'') {
		if n := bytes.IndexByte(text[at+1:], text[at]); n >= 0 {
			return span(at+1, at+1+n), at + n + 2
		}
	}
	for end = at; end < len(text) && !chars.IsSpace(text[end]) && text[end] != '>' && text[end] != '<'; {
		end++
	}
	return span(at, end), end
}

// attribute returns the value of the first attribute that has one of some names, which are in lower case.
func (t tag) attribute(text []byte, names ...string) symbol.Span {
	text = text[:t.end]
	for at := int(t.name.End); ; {
		n := bytes.IndexByte(text[at:], '=')
		if n < 0 {
			return symbol.Span{}
		}
		name := text[at:chars.TrimSpace(text, at, at+n)]
		name = name[bytes.LastIndexAny(name, " \t\n:")+1:]
		value, end := attributeValue(text, at+n+1)
		for _, wanted := range names {
			if equalFold(name, wanted) {
				return value
			}
		}
		at = end
	}
}

func equalFold(text []byte, word string) bool {
	return len(text) == len(word) && bytes.EqualFold(text, []byte(word))
}

// xml reads elements. One with a name, id or key attribute is named after it, and others that repeat form an array.
func (t *tree) xml(at int) {
	t.keysRepeat, t.elements = true, t.elements[:0]
	for {
		tag, ok := nextTag(t.text, at)
		switch at = tag.end; {
		case !ok:
			t.end = chars.TrimSpace(t.text, 0, len(t.text))
			return
		case tag.name.Empty():
			t.noteComment(tag.start, tag.end)
		case tag.closes:
			t.end = tag.end
			t.closeElement(tag.name.Of(t.text))
		default:
			t.openElement(tag)
		}
	}
}

func (t *tree) openElement(tag tag) {
	if d := t.openKey(tag.start, tag.name); d != nil {
		if name := tag.attribute(t.text, "name", "id", "key"); !name.Empty() && name.End-name.Start <= signatureBytes {
			d.Owner, d.Name = tag.name, name
		}
	}
	if t.end = tag.end; tag.isEmpty {
		t.close()
	} else {
		t.elements = append(t.elements, tag.name)
	}
}

// closeElement closes an element together with the few inside it that lack their end tags.
func (t *tree) closeElement(name []byte) {
	const unclosed = 8
	for depth := len(t.elements) - 1; depth >= max(0, len(t.elements)-1-unclosed); depth-- {
		if bytes.Equal(t.elements[depth].Of(t.text), name) {
			t.elements = t.elements[:depth]
			t.closeTo(depth)
			return
		}
	}
}
