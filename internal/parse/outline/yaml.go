package outline

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// block is an open key or element of YAML's block style.
type block struct {
	column int
	isItem bool
}

// yaml reads the block style by its indentation. The keys of several documents follow one another.
func (t *tree) yaml(start int) {
	t.blocks = t.blocks[:0]
	for at := start; at < len(t.text); {
		end := chars.LineEnd(t.text, at, len(t.text))
		first := chars.SkipSpace(t.text, at, end)
		switch line := t.text[first:end]; {
		case len(line) == 0:
		case line[0] == '#':
			t.noteComment(first, end)
		case first == at && (hasWord(line, "---") || hasWord(line, "...")):
			t.closeBlocks(0, false)
			t.end, t.nodes[0].items = end, 0
		case chars.HasPrefix(line, "{{"): // a template's directive, whose indentation means nothing
			t.end = chars.TrimSpace(t.text, first, end)
		default:
			end = t.yamlLine(at, first, end)
		}
		at = end + 1
	}
}

// hasWord reports whether a line starts with a word that a space or the end follows.
func hasWord(line []byte, word string) bool {
	return chars.HasPrefix(line, word) && (len(line) == len(word) || chars.IsSpace(line[len(word)]))
}

// closeBlocks closes what cannot hold a key or element in a column. A list may stand in the column of its key.
func (t *tree) closeBlocks(column int, isItem bool) {
	for n := len(t.blocks); n > 0; n-- {
		if top := t.blocks[n-1]; top.column < column || top.column == column && isItem && !top.isItem {
			return
		}
		t.blocks = t.blocks[:n-1]
		t.close()
	}
}

// yamlLine reads the line text[start:end] from its first content, and returns the end of the last line that it took.
func (t *tree) yamlLine(start, at, end int) int {
	for at < end && hasWord(t.text[at:end], "-") {
		t.closeBlocks(at-start, true)
		t.blocks = append(t.blocks, block{at - start, true})
		t.openItem(at)
		at = chars.SkipSpace(t.text, at+1, end)
	}
	if name, value := yamlKey(t.text[:end], t.skipProperties(at, end)); !name.Empty() {
		t.closeBlocks(at-start, false)
		t.blocks = append(t.blocks, block{at - start, false})
		t.openKey(at, name)
		at = chars.SkipSpace(t.text, value, end)
	}
	if at = t.skipProperties(at, end); at < end && t.text[at] != '#' && len(t.blocks) > 0 {
		end = t.indentedEnd(end, t.blocks[len(t.blocks)-1].column)
		if c := t.text[at]; (c == '[' || c == '{') && !chars.HasPrefix(t.text[at:], "{{") {
			t.value(at, end, '#')
		}
	}
	t.end = chars.TrimSpace(t.text, start, end)
	return end
}

// skipProperties moves past anchors and tags.
func (t *tree) skipProperties(at, end int) int {
	for at < end && (t.text[at] == '&' || t.text[at] == '!') {
		for at < end && !chars.IsSpace(t.text[at]) {
			at++
		}
		at = chars.SkipSpace(t.text, at, end)
	}
	return at
}

// indentedEnd returns the end of the last of the lines after end that are indented beyond a column:
// the rest of a value, however much it looks like keys.
func (t *tree) indentedEnd(end, column int) int {
	for at := end + 1; at < len(t.text); {
		first := at + run(t.text[at:], ' ')
		if first < len(t.text) && !chars.IsSpace(t.text[first]) && first-at <= column {
			break
		}
		stop := chars.LineEnd(t.text, first, len(t.text))
		if chars.SkipSpace(t.text, first, stop) < stop {
			end = stop
		}
		at = stop + 1
	}
	return end
}

// yamlKey returns the key at an offset of a line, if there is one, and the offset after its colon.
func yamlKey(line []byte, at int) (name symbol.Span, value int) {
	if at == len(line) {
		return name, at
	}
	switch line[at] {
	case '"', '\'':
		quoted, end := scalar(line, at)
		if colon := chars.SkipSpace(line, end, len(line)); chars.HasPrefix(line[colon:], ":") {
			return quoted, colon + 1
		}
	case '[', '{', '#', '|', '>':
	default:
		for i := at; i < len(line) && (line[i] != '#' || !chars.IsSpace(line[i-1])); i++ {
			if line[i] == ':' && hasWord(line[i:], ":") {
				return span(at, chars.TrimSpace(line, at, i)), i + 1
			}
		}
	}
	return name, at
}
