package scanners

// indents holds the indentation of each open block, in languages whose blocks go by it.
type indents struct{ widths stack[int] }

// current returns the indentation of the innermost block, which is zero outside any.
func (s *indents) current() int {
	if top := s.widths.top(); top != nil {
		return *top
	}
	return 0
}

func (s *indents) open(kind, pos, width int) token {
	s.widths.push(width)
	return emit(kind, pos, pos)
}

func (s *indents) close(kind, pos int) token {
	if len(s.widths) > 0 {
		s.widths.pop()
	}
	return emit(kind, pos, pos)
}

func (s *indents) AppendState(dst []byte) []byte { return appendInts(dst, s.widths...) }

func (s *indents) SetState(state []byte) {
	s.widths = s.widths[:0]
	for r := stateReader(state); r.more(); {
		s.widths.push(r.int())
	}
}

// indentation returns the width of the white space just before i on its line. The end of the text has none.
func (in *input) indentation(i int) int {
	const tabWidth = 8
	width := 0
	for ; !in.atEnd(i) && in.is(i-1, blank); i-- {
		if width++; in.src[i-1] == '\t' {
			width += tabWidth - 1
		}
	}
	return width
}

// word returns the ASCII letters, digits and underscores at i.
func (in *input) word(i int) []byte { return in.text(span{i, in.skip(i, wordChar)}) }

// nestingComment is a line comment, or a block comment that may hold others. An unclosed one is no comment.
func nestingComment(in *input, i int) int {
	if !in.has(i, "/*") {
		return slashComment(in, i)
	}
	return max(i, in.nestedCommentEnd(i+2))
}

// afterJoinedBlanks skips the white space within a line, which a backslash at its end joins to the next.
func afterJoinedBlanks(in *input, i int) int {
	for i = in.skip(i, inlineSpace); in.at(i) == '\\' && in.atAny(i+1, "\r\n"); {
		i = in.skip(in.afterNewline(i+1), inlineSpace)
	}
	return i
}
