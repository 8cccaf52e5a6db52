package syntax

// Most of a source file is function bodies and data, and few of those define anything. When no references are wanted,
// the parser gets a copy of the text in which they are blank. Brackets and indentation must agree on where one ends,
// so code in mid-edit is parsed in full.

// A blanker blanks the blocks that define nothing.
type blanker struct {
	braces   braceScanner
	indented indentScanner
	copied   []byte
}

// blank returns text, or a copy of the same length, that has the same definitions.
func (b *blanker) blank(p *Program, text []byte) []byte {
	switch {
	case p.Blocks != nil:
		return b.overwrite(text, b.braces.findBlanks(p, text), ' ')
	case p.IndentedBodies: // the body becomes one long name, so the function still ends where it did
		return b.overwrite(text, b.indented.findBlanks(p, text), 'x')
	}
	return text
}

func (b *blanker) overwrite(text []byte, blanks []span, filler byte) []byte {
	if len(blanks) == 0 {
		return text
	}
	b.copied = append(b.copied[:0], text...)
	for _, s := range blanks {
		part := s.Of(b.copied)
		part[0] = filler
		for filled := 1; filled < len(part); {
			filled += copy(part[filled:], part[:filled])
		}
	}
	return b.copied
}
