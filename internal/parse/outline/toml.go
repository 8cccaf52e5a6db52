package outline

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// toml reads tables and their keys. A dotted name is one key, unless it continues the name of an array of tables.
func (t *tree) toml(start int) {
	t.keysRepeat = true
	var array []byte // the name of the array of tables that is open
	for at := t.skipBlank(start, len(t.text), '#'); at < len(t.text); at = t.skipBlank(at, len(t.text), '#') {
		end := chars.LineEnd(t.text, at, len(t.text))
		if t.text[at] == '[' {
			array = t.tomlTable(at, end, array)
		} else if name, value := tomlName(t.text[:end], at, '='); !name.Empty() {
			end = t.tomlKey(at, name, chars.SkipSpace(t.text, value, end))
		}
		at, t.end = end, chars.TrimSpace(t.text, at, end)
	}
}

// tomlTable opens the table of a header, and returns the name of the array of tables that is open then.
func (t *tree) tomlTable(at, end int, array []byte) []byte {
	brackets := run(t.text[at:end], '[')
	name, _ := tomlName(t.text[:end], chars.SkipSpace(t.text, at+brackets, end), ']')
	if name.Empty() {
		return array
	}
	if rest, ok := bytes.CutPrefix(name.Of(t.text), array); ok && array != nil && len(rest) > 1 && rest[0] == '.' {
		t.closeTo(1)
		name.Start += uint32(len(array) + 1)
	} else if t.closeTo(0); brackets > 1 {
		array = name.Of(t.text)
	} else {
		array = nil
	}
	t.openKey(at, name)
	return array
}

// tomlKey reads a key with its value, and returns the end of the value's last line.
func (t *tree) tomlKey(start int, name symbol.Span, value int) int {
	t.openKey(start, name)
	if value < len(t.text) && t.text[value] != '\n' {
		value = t.value(value, len(t.text), '#')
	}
	end := chars.LineEnd(t.text, value, len(t.text))
	t.end = chars.TrimSpace(t.text, start, end)
	t.close()
	return end
}

// tomlName returns the dotted name at an offset of a line, and the offset after the mark that ends it.
// The name is empty if the line has no such mark.
func tomlName(line []byte, start int, mark byte) (name symbol.Span, next int) {
	for at := start; at < len(line); {
		switch line[at] {
		case mark:
			end := chars.TrimSpace(line, start, at)
			if content, stop := scalar(line, start); stop == end {
				return content, at + 1
			}
			return span(start, end), at + 1
		case '"', '\'':
			at = quotedEnd(line, at)
		default:
			at++
		}
	}
	return name, len(line)
}
