package syntax

import (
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
	blankBranches(text, p.Directives)
	if p.Mend != nil {
		m.attributes = p.Mend(text, m.attributes)
	}
}

// blankBranches blanks conflict markers and conditional directives, so that the alternatives follow each other.
// Where an alternative stops in the middle of a construct, as "if (a) {" does, the later ones are blanked too.
func blankBranches(text []byte, directives bool) {
	var last byte // of the code so far
	skipping := 0 // the depth of conditionals inside a branch that is being blanked, counting that branch
	for start, end := uint32(0), uint32(0); start < chars.Size(text); start = end + 1 {
		end = chars.LineEnd(text, start, chars.Size(text))
		code := chars.SkipSpace(text, start, end)
		turn := turnOfMarker(text[start:end])
		if directives && code < end && text[code] == '#' {
			end = lex.DirectiveEnd(text, code)
			if turn = turnOfDirective(chars.WordAt(text, code+1, end).Of(text)); turn == noTurn {
				continue
			}
		}
		switch {
		case turn == opening && skipping > 0:
			skipping++
		case turn == closing && skipping > 0:
			skipping--
		case turn == alternative && skipping == 0 && last != 0 && last != ';' && last != '}' && last != ',':
			if directives || last == '{' {
				skipping = 1
			}
		case turn == noTurn && skipping == 0:
			if stop := codeEnd(text, code, end); stop > code {
				last = text[stop-1]
			}
			continue
		case turn == opening:
			last = 0
		}
		chars.Blank(text[start:end])
	}
}

// A turn is the part that a line plays in a set of alternatives.
type turn uint8

const (
	noTurn turn = iota
	opening
	alternative
	closing
)

func turnOfDirective(name []byte) turn {
	switch string(name) {
	case "if", "ifdef", "ifndef":
		return opening
	case "else", "elif", "elifdef", "elifndef":
		return alternative
	case "endif":
		return closing
	}
	return noTurn
}

func turnOfMarker(line []byte) turn {
	const width = 7
	if len(line) < width || len(line) > width && line[width] != ' ' {
		return noTurn
	}
	switch string(line[:width]) {
	case "<<<<<<<":
		return opening
	case "=======", "|||||||":
		return alternative
	case ">>>>>>>":
		return closing
	}
	return noTurn
}

func isConflictMarker(line []byte) bool { return turnOfMarker(line) != noTurn }

// codeEnd returns where the code of a line stops: before a trailing comment, or at start if all of it is a comment.
func codeEnd(text []byte, start, end uint32) uint32 {
	if chars.HasPrefix(text[start:end], "* ") || chars.HasPrefix(text[start:end], "*/") {
		return start
	}
	for i := start; i+1 < end; i++ {
		if text[i] == '/' && (text[i+1] == '/' || text[i+1] == '*') {
			end = i
		}
	}
	return chars.TrimSpace(text, start, end)
}
