package syntax

// Most of a source file is function bodies and data, and few of those define anything. When no references are wanted,
// the parser gets a copy of the text in which they are blank. Brackets and indentation must agree on where one ends,
// so code in mid-edit is parsed in full.

// A hollower blanks the blocks that define nothing.
type hollower struct {
	braces braceScanner
	suites suiteScanner
	copied []byte
}

// hollow returns text, or a copy of the same length, that has the same definitions.
func (h *hollower) hollow(p *Program, text []byte) []byte {
	switch {
	case p.Blocks != nil:
		return h.overwrite(text, h.braces.idleBlocks(p, text), ' ')
	case p.Suites: // one long name keeps the function's end where it was
		return h.overwrite(text, h.suites.idleSuites(text), 'x')
	}
	return text
}

func (h *hollower) overwrite(text []byte, idle []span, filler byte) []byte {
	if len(idle) == 0 {
		return text
	}
	h.copied = append(h.copied[:0], text...)
	for _, s := range idle {
		part := s.Of(h.copied)
		part[0] = filler
		for filled := 1; filled < len(part); {
			filled += copy(part[filled:], part[:filled])
		}
	}
	return h.copied
}
