package syntax

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
)

// A mender blanks the text that a grammar stumbles over. Offsets stay as they are.
type mender struct {
	// attributes holds what was blanked and still belongs to the definition after it.
	attributes []span
}

// mend changes text in place.
func (m *mender) mend(p *Program, text []byte) {
	m.attributes = m.attributes[:0]
	blankBranches(p, text)
	if p.Mend != nil {
		m.attributes = p.Mend(text, m.attributes)
	}
}

// blankBranches blanks conflict markers and conditional directives, so that the alternatives follow each other.
// Where an alternative stops in the middle of a construct, as "if (a) {" does, the later ones are blanked too.
func blankBranches(p *Program, text []byte) {
	var last byte // of the code so far
	skipping := 0 // the depth of conditionals inside a branch that is being blanked, counting that branch
	for start, end := uint32(0), uint32(0); start < chars.Size(text); start = end + 1 {
		end = chars.LineEnd(text, start, chars.Size(text))
		code := chars.SkipSpace(text, start, end)
		kind := dividerOfMarker(text[start:end])
		if p.Directives && code < end && text[code] == '#' {
			end = lex.DirectiveEnd(text, code)
			name := chars.WordAt(text, code+1, end).Of(text)
			if kind = dividerOfDirective(name); kind == noDivider {
				if string(name) == "include" && (last == '{' || last == ',') { // It may supply the items of a list.
					chars.Blank(text[start:end])
				}
				continue
			}
		}
		switch {
		case kind == opening && skipping > 0:
			skipping++
		case kind == closing && skipping > 0:
			skipping--
		case kind == alternative && skipping == 0 && last != 0 && last != ';' && last != '}' && last != ',':
			if p.Directives || last == '{' {
				skipping = 1
			}
		case kind == noDivider && skipping == 0:
			if stop := codeEnd(p.lexer, text, code, end); stop > code {
				last = text[stop-1]
			}
			continue
		case kind == opening:
			last = 0
		}
		chars.Blank(text[start:end])
	}
}

// A divider is a line that opens, separates or closes a set of alternatives.
type divider uint8

const (
	noDivider divider = iota
	opening
	alternative
	closing
)

func dividerOfDirective(name []byte) divider {
	switch string(name) {
	case "if", "ifdef", "ifndef":
		return opening
	case "else", "elif", "elifdef", "elifndef":
		return alternative
	case "endif":
		return closing
	}
	return noDivider
}

func dividerOfMarker(line []byte) divider {
	const width = 7
	if len(line) < width || len(line) > width && line[width] != ' ' {
		return noDivider
	}
	switch string(line[:width]) {
	case "<<<<<<<":
		return opening
	case "=======", "|||||||":
		return alternative
	case ">>>>>>>":
		return closing
	}
	return noDivider
}

func isConflictMarker(line []byte) bool { return dividerOfMarker(line) != noDivider }

// codeEnd returns where the code of a line stops: at its first comment, or at start if the line is inside one.
func codeEnd(lexer *lex.Lexer, text []byte, start, end uint32) uint32 {
	if chars.HasPrefix(text[start:end], "* ") || chars.HasPrefix(text[start:end], "*/") {
		return start
	}
	for t := range lexer.Tokens(text[start:end]) {
		if t.Kind.IsComment() {
			return chars.TrimSpace(text, start, start+uint32(t.Start))
		}
	}
	return chars.TrimSpace(text, start, end)
}

// blankMacroComments returns a copy of text without the comments inside directives of several lines, or nil if it has
// none. A grammar would take such a comment for the end of the macro, and the rest of the macro for code.
func blankMacroComments(text []byte) (blanked []byte) {
	for end := uint32(0); ; {
		continued := chars.SkipPast(text, end, chars.Size(text), "\\\n")
		if continued == chars.Size(text) {
			return blanked
		}
		start := chars.TrimLeft(text, uint32(bytes.LastIndexByte(text[:continued-1], '\n')+1))
		if end = continued; text[start] != '#' {
			continue
		}
		end = max(end, lex.DirectiveEnd(text, start))
		directive := text[start:chars.TrimSpace(text, start, end)]
		for t := range lex.C.Tokens(directive) {
			if t.Kind.IsComment() && t.End < len(directive) {
				if blanked == nil {
					blanked = bytes.Clone(text)
				}
				// The comment's line ends go too, since they would end the macro.
				copy(blanked[int(start)+t.Start:], bytes.Repeat([]byte(" "), t.End-t.Start))
			}
		}
	}
}
