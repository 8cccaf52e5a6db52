package secret

import (
	"bytes"

	"sindexer/internal/lazy"
)

// indentAt returns how far the line that holds a place is indented.
func (m *masker) indentAt(at int) int {
	start := m.skipBack(at, inLine)
	return m.skip(start, blanks) - start
}

// linesBelow calls visit with the bounds of each line, less its indentation, that is nested in the line at a place.
func (m *masker) linesBelow(at int, visit func(start, end int)) {
	outer := m.indentAt(at)
	for end := m.skip(at, inLine); end < at+maxValue; {
		start := m.skip(end, whitespace)
		if start == end || start >= len(m.text) || m.indentAt(start) <= outer {
			return
		}
		end = m.skip(start, inLine)
		visit(start, end)
	}
}

// hideLinesBelow masks a value that YAML has on the lines below its name.
func (m *masker) hideLinesBelow(at int, least grade) {
	first, secret := true, false
	m.linesBelow(at, func(start, end int) {
		if m.has(start, "- ") { // each item of a list stands for itself
			m.hideIf(start+len("- "), end, max(least, scrambled))
			first = false
		} else if line := m.text[start:end]; first {
			first, secret = false, line[0] != '-' && line[0] != '$' && line[len(line)-1] != ':' && gradeOf(line) >= least
		}
		if secret {
			m.hide(start, end)
		}
	})
}

var (
	secretKind = lazy.Regexp(`^\s*(- )?"?kind"?: *["']?Secret["']?,?\s*$`)
	dataField  = lazy.Regexp(`(?m)^[ \t]*"?(data|stringData)"?:`)
	entryName  = lazy.Regexp(`^["']?[\w.-]+["']?: +`)
)

// kubernetesSecret masks the data of the Secret whose kind is at a place, whatever its entries are called.
func (m *masker) kubernetesSecret(at int) {
	if !m.has(at, "Secret") || inLine[m.at(at+len(`Secret",`))] && !whitespace[m.at(at+len("Secret"))] {
		return
	}
	lineStart := m.skipBack(at, inLine)
	line := m.text[lineStart:m.skip(at, inLine)]
	if !contains(line, "kind") || !secretKind().Match(line) {
		return
	}
	indent := len(line) - len(bytes.TrimLeft(line, " \t-"))
	// Tools write fields in alphabetical order, so the data may come first.
	start, end := lineStart, lineStart+len(line)
	for !contains(m.ahead(start, indent), "-") && start > max(0, at-reach/4) {
		above := bytes.LastIndexByte(m.text[max(0, start-reach/4):start-1], '\n') + 1 + max(0, start-reach/4)
		if m.endsObject(above, indent) && !contains(m.ahead(above, indent), "- ") {
			break
		}
		start = above
	}
	for end < min(len(m.text), at+reach/4) {
		below := m.skipBack(m.skip(end, whitespace), inLine)
		if m.endsObject(below, indent) {
			break
		}
		end = m.skip(max(below, end+1), inLine)
	}
	for _, field := range dataField().FindAllIndex(m.text[start:end], -1) {
		m.hideEntries(start + field[1])
	}
}

// endsObject reports whether a line is outside the object whose fields are indented by so much.
func (m *masker) endsObject(line, indent int) bool {
	text := m.skip(line, blanks)
	return (m.has(text, "---") || m.has(text, "kind:")) && text-line <= indent || m.has(text, "```") ||
		text-line < indent && inLine[m.at(text)] && m.at(text) != '#'
}

func (m *masker) hideEntries(at int) {
	entryIndent := -1
	m.linesBelow(at, func(start, end int) {
		indent := m.indentAt(start)
		if entryIndent < 0 {
			entryIndent = indent
		}
		name := entryName().Find(m.text[start:end])
		if indent > entryIndent || name == nil { // an embedded file is left to the other rules
			return
		}
		start += len(name)
		if from, to, ok := m.quoted(start); ok {
			m.hideIf(from, to, plain)
		} else if m.at(start) == '|' || m.at(start) == '>' {
			m.hideLinesBelow(start, scrambled)
		} else {
			m.hideIf(start, m.skip(start, bareBytes), plain)
		}
	})
}
