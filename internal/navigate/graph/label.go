package graph

import (
	"bytes"

	"sindexer/internal/index/segment"
	"sindexer/internal/parse/symbol"
)

// Label returns the definition that a line belongs to, among the small ones that may share its chunk, without parsing.
// The text is the whole file's.
func Label(chunk *segment.Chunk, text []byte, line int) (title string, kind symbol.Kind) {
	lines := bytes.Split(chunk.Span.Of(text), []byte("\n"))
	at := max(line-chunk.StartLine, 0)
	for at+1 < len(lines) && isPreamble(lines[at]) { // it belongs to what follows
		at++
	}
	var last segment.Definition
	for d := range chunk.Definitions() {
		isInner := last.Line > 0 && d.Owner == uint16(last.Name) && (last.Kind.IsCallable() || d.Kind.IsData())
		if d.Line <= chunk.StartLine+at && !isInner && d.Kind <= symbol.Macro {
			last = d
		}
	}
	if last.Line == 0 || last.Name == segment.NameHash(chunk.Symbol) {
		return string(chunk.Symbol), chunk.Kind
	}
	return LabelOf(chunk, chunk.Span.Of(text), last)
}

// LabelOf names one of a chunk's definitions, given the chunk's own text. It names the chunk if that fails.
func LabelOf(chunk *segment.Chunk, text []byte, d segment.Definition) (title string, kind symbol.Kind) {
	if chunk.Kind > symbol.Macro { // its symbol is what locates it in a document
		return string(chunk.Symbol), chunk.Kind
	}
	var own []byte
	line := chunk.StartLine
	for candidate := range bytes.Lines(text) {
		if line == d.Line {
			own = candidate
			break
		}
		line++
	}
	name := wordWith(own, func(word []byte) bool { return segment.NameHash(word) == d.Name })
	if name == "" {
		return string(chunk.Symbol), chunk.Kind
	}
	for _, place := range [][]byte{own, chunk.Symbol, text} {
		if owner := wordWith(place, func(word []byte) bool { return d.Owner != noOwner && segment.OwnerHash(word) == d.Owner }); owner != "" {
			return owner + "." + name, d.Kind
		}
	}
	return name, d.Kind
}

// isPreamble reports whether a line is a comment or a decorator.
func isPreamble(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	for _, start := range []string{"//", "/*", "* ", "*/", "# ", "#[", "@", "--"} {
		if bytes.HasPrefix(line, []byte(start)) {
			return true
		}
	}
	return false
}

// wordWith returns the first word of a text that passes a test, or "".
func wordWith(text []byte, passes func([]byte) bool) string {
	for word := range eachWord(text, spanOf(0, len(text))) {
		if passes(word.Of(text)) {
			return string(word.Of(text))
		}
	}
	return ""
}
