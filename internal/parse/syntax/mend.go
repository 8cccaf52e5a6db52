package syntax

// A mender blanks the text that a grammar stumbles over. Offsets stay as they are.
type mender struct {
	// attributes holds what was blanked and still belongs to the definition after it.
	attributes               []span
	declarations, parameters declarationReader
}

// mend changes text in place.
func (m *mender) mend(p *program, text []byte) {
	m.attributes = m.attributes[:0]
	blankBranches(text, p.directives)
	if p.mend != nil {
		p.mend(m, text)
	}
}

// blankMacros is how C and C++ are mended.
func blankMacros(m *mender, text []byte) {
	m.declarations.parameters, m.declarations.ownLines = &m.parameters, m.attributes
	m.declarations.blankMacros(text)
	m.attributes = m.declarations.ownLines
}

// blankBranches blanks conflict markers and conditional directives, so that the alternatives follow each other.
// Where an alternative stops in the middle of a construct, as "if (a) {" does, the later ones are blanked too.
func blankBranches(text []byte, directives bool) {
	var last byte // of the code so far
	skipping := 0 // the depth of conditionals inside a branch that is being blanked, counting that branch
	for start, end := uint32(0), uint32(0); start < size(text); start = end + 1 {
		end = lineEnd(text, start, size(text))
		code := skipSpace(text, start, end)
		turn := turnOfMarker(text[start:end])
		if directives && code < end && text[code] == '#' {
			end = directiveEnd(text, code)
			if turn = turnOfDirective(wordAt(text, code+1, end).Of(text)); turn == noTurn {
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
		blank(text[start:end])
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

// directiveEnd returns the end of the directive at start, with its continuation lines and any comment it opens.
func directiveEnd(text []byte, start uint32) uint32 {
	for i := start; i < size(text); i++ {
		switch {
		case text[i] == '\n':
			return i
		case text[i] == '\\':
			i++
		case text[i] == '"':
			i = max(i, skipString(text, i, size(text))-2)
			if i+1 < size(text) && text[i+1] == '"' {
				i++
			}
		case hasPrefix(text[i:], "//"):
			return lineEnd(text, i, size(text))
		case hasPrefix(text[i:], "/*"):
			end := skipPast(text, i+2, size(text), "*/")
			i = end - 1
		}
	}
	return size(text)
}

// codeEnd returns where the code of a line stops: before a trailing comment, or at start if all of it is a comment.
func codeEnd(text []byte, start, end uint32) uint32 {
	if hasPrefix(text[start:end], "* ") || hasPrefix(text[start:end], "*/") {
		return start
	}
	for i := start; i+1 < end; i++ {
		if text[i] == '/' && (text[i+1] == '/' || text[i+1] == '*') {
			end = i
		}
	}
	return trimSpace(text, start, end)
}
