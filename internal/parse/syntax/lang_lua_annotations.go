package syntax

import "sindexer/internal/parse/symbol"

func isAnnotation(text []byte, n node) bool {
	comment := spanOf(n).Of(text)
	return hasPrefix(comment, "---@") || hasPrefix(comment, "--- @")
}

// readAnnotation reads "---@class Name: Base" with the "---" lines under it, and "---@field", "---@alias", "---@enum".
func readAnnotation(c *collector, n, _ node, d *candidate) bool {
	text, end := c.source, n.EndByte()
	at := skipSpace(text, min(n.StartByte()+uint32(len("---")), end), end)
	tag := wordAt(text, at+1, end)
	d.Name = annotatedName(text, tag.End, end)
	d.lead = span{Start: tag.End, End: d.Name.Start}
	switch string(tag.Of(text)) {
	case "class":
		d.Span.End = annotationEnd(text, end)
		c.referToBases(d.Name.End, end)
	case "alias":
		d.Kind = symbol.Type
	case "enum":
		d.Kind = symbol.Enum
	case "field":
		d.Kind = symbol.Field
	default:
		return false
	}
	d.Name, d.Owner = splitDotted(text, d.Name)
	return true
}

// annotatedName returns the dotted name after an annotation's tag, passing over "(exact)" and "private".
func annotatedName(text []byte, start, end uint32) span {
	if start = skipSpace(text, start, end); hasPrefix(text[start:end], "(") {
		start = skipPast(text, start, end, ")")
	}
	name := wordAt(text, start, end)
	switch string(name.Of(text)) {
	case "public", "protected", "private":
		name = wordAt(text, name.End, end)
	}
	for name.End+1 < end && text[name.End] == '.' && isWordByte(text[name.End+1]) {
		name.End = skipWord(text, name.End+1, end)
	}
	return name
}

// splitDotted splits a.b.c into c and a.b.
func splitDotted(text []byte, dotted span) (name, qualifier span) {
	for i := dotted.End; i > dotted.Start; i-- {
		if text[i-1] == '.' {
			return span{Start: i, End: dotted.End}, span{Start: dotted.Start, End: i - 1}
		}
	}
	return dotted, span{}
}

// annotationEnd returns the end of the "---@field" lines that follow the line ending at end.
func annotationEnd(text []byte, end uint32) uint32 {
	for next := end; next < size(text); {
		start := trimLeft(text, next+1)
		next = lineEnd(text, start, size(text))
		if !hasPrefix(text[start:next], "---") {
			break
		}
		rest := text[skipSpace(text, start+uint32(len("---")), next):next]
		if hasPrefix(rest, "@field") {
			end = next
		} else if hasPrefix(rest, "@") {
			break
		}
	}
	return end
}

// referToBases reads the ": A, B" of a class annotation.
func (c *collector) referToBases(at, end uint32) {
	for separator := ":"; c.withReferences; separator = "," {
		if at = skipSpace(c.source, at, end); !hasPrefix(c.source[at:end], separator) {
			return
		}
		dotted := annotatedName(c.source, at+1, end)
		name, qualifier := splitDotted(c.source, dotted)
		c.refs = append(c.refs, symbol.Reference{Name: name, Qualifier: qualifier, Relation: symbol.Base})
		at = dotted.End
	}
}
