package search

import (
	"bytes"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/roots"
)

// encloser names the definitions that matching lines lie in. The index knows where a definition starts but not where
// it ends. Indentation settles that for most lines, and only for the others is the file parsed.
type encloser struct {
	parsed *graph.File
}

// name sets the symbol and kind of a hit on a line of a chunk, whose span covers its own text.
func (e *encloser) name(d *draft, v *roots.View, at bm25.Address, chunk *segment.Chunk, text []byte) {
	line := d.StartLine + d.focus
	title, kind := graph.Label(chunk, text, line)
	d.Symbol, d.Kind = title, kind.String()
	lines, own := bytes.Split(text, []byte("\n")), line-chunk.StartLine
	if title == "" || kind > symbol.Macro || own < 0 || own >= len(lines) {
		return
	}
	start, name := -1, segment.NameHash([]byte(title))
	for definition := range chunk.Definitions() {
		if i := definition.Line - chunk.StartLine; definition.Name == name && (start < 0 || i <= own) {
			start = i
		}
	}
	switch {
	case start == own:
		d.signatureLine = line
		return
	case start < 0 && kind.IsCallable() && indentOf(lines[own]) > 0, start >= 0 && start < own && isBody(lines[start:own+1]):
		return
	case start > own && indentOf(lines[own]) == 0 && hasBlank(lines[own:min(start, len(lines))]):
		d.Symbol, d.Kind = "", symbol.Block.String()
		return
	}
	if path := v.File(at).Path; e.parsed == nil || e.parsed.Path != path {
		e.parsed = graph.Parse(path, v.Texts.Whole(at))
	}
	offset := int(v.Chunk(at).Span.Start) + len(bytes.Join(lines[:own+1], []byte("\n"))) - len(lines[own]) + max(indentOf(lines[own]), 0)
	around := e.parsed.Enclosing(uint32(offset))
	for around != symbol.NoParent && e.parsed.Definitions[around].Kind.IsData() && e.parsed.Definitions[around].Parent != symbol.NoParent {
		around = e.parsed.Definitions[around].Parent
	}
	if d.Symbol, d.Kind = e.parsed.Title(around), symbol.Block.String(); around != symbol.NoParent {
		d.Kind = e.parsed.Definitions[around].Kind.String()
	}
}

// indentOf returns -1 for a blank line.
func indentOf(line []byte) int {
	return bytes.IndexFunc(line, func(r rune) bool { return r != ' ' && r != '\t' })
}

func hasBlank(lines [][]byte) bool {
	for _, line := range lines {
		if indentOf(line) < 0 {
			return true
		}
	}
	return false
}

// isBody reports whether all the lines after the first are indented under it, or only go on with its header.
func isBody(lines [][]byte) bool {
	own := indentOf(lines[0])
	for _, line := range lines[1:] {
		indent := indentOf(line)
		if indent >= 0 && indent <= own && line[indent] != '{' && (line[indent] != ')' || !bytes.ContainsAny(line, "{:")) {
			return false
		}
	}
	return true
}
