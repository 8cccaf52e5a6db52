package syntax

// This file reads the structure of code from its indentation, which survives most damage that brackets do not.

// A line is a line of code, as opposed to one that says nothing about structure: a blank line, a comment, a label, a
// directive or a conflict marker.
type line struct {
	// The line's text runs from code, after its indentation, to end. It is preceded by the start of the line.
	start, code, end uint32
	// gap says that a blank line or a comment lies between this line of code and the one before.
	gap bool
}

func (l line) indent() uint32 { return l.code - l.start }

// A layout is the lines of code of one file.
type layout struct {
	*program
	text  []byte
	lines []line
}

// A block is a run of lines that belong together, such as one function: the indexes [first, end).
type block struct{ first, end int }

func (y *layout) read(p *program, text []byte) {
	y.program, y.text, y.lines = p, text, y.lines[:0]
	gap, commentsClose := false, p.comments.open != ""
	for start, next := uint32(0), uint32(0); start < size(text); start = next + 1 {
		next = lineEnd(text, start, size(text))
		code := skipSpace(text, start, next)
		content := text[code:trimSpace(text, code, next)]
		switch {
		case commentsClose && hasPrefix(content, p.comments.open):
			var end uint32
			if end, commentsClose = skipPast(text, code+1, size(text), p.comments.close); commentsClose {
				next, gap = end-1, true
				if rest := lineEnd(text, end, size(text)); skipSpace(text, end, rest) < rest {
					next, gap = rest, false
					y.lines = append(y.lines, line{start: start, code: code, end: trimSpace(text, code, rest), gap: true})
				}
			}
		case len(content) == 0 || hasPrefix(content, p.comments.line):
			gap = true
		case p.directives && content[0] == '#':
			next = directiveEnd(text, code)
		case isConflictMarker(text[start:next]), p.closer == "}" && isLabel(content):
		default:
			y.lines = append(y.lines, line{start: start, code: code, end: code + size(content), gap: gap})
			gap = false
		}
	}
}

// isLabel accepts "retry:" and "public:", with or without a comment.
func isLabel(content []byte) bool {
	end := skipWord(content, 0, size(content))
	if end == 0 || !hasPrefix(content[end:], ":") {
		return false
	}
	rest := content[skipSpace(content, end+1, size(content)):]
	return len(rest) == 0 || rest[0] == '/' || rest[0] == ';'
}

// split appends the blocks that the lines of within fall into, where lines indented more than level are inner lines.
func (y *layout) split(blocks []block, within block, level uint32) []block {
	first := within.first
	for i := first + 1; i < within.end; i++ {
		if y.lines[i].indent() <= level && y.startsBlock(y.lines[i-1], y.lines[i], level) {
			blocks, first = append(blocks, block{first, i}), i
		}
	}
	if first < within.end {
		blocks = append(blocks, block{first, within.end})
	}
	return blocks
}

func (y *layout) startsBlock(previous, current line, level uint32) bool {
	switch last := y.text[previous.end-1]; {
	case y.continues(current): // unless it ends a namespace whose members are not indented
		return y.text[current.code] == '}' && previous.indent() <= level && !y.opens(previous)
	case current.gap, last == ';', last == '}', last == '{':
		return true
	case last == '>', last == '\\':
		return false
	}
	return previous.indent() > level || y.closes(previous)
}

// closes reports whether a line starts with the end of a block.
func (y *layout) closes(l line) bool {
	content := y.text[l.code:l.end]
	return content[0] == '}' || y.closer != "" && string(content[:skipWord(content, 0, size(content))]) == y.closer
}

// continues reports whether a line cannot be the start of a declaration or statement.
func (y *layout) continues(l line) bool {
	switch y.text[l.code] {
	case '{', '}', ')', ']', '>', '.', ':', '=':
		return true
	}
	switch string(y.text[l.code:skipWord(y.text, l.code, l.end)]) {
	case "else", "elif", "elsif", "elseif", "except", "finally", "catch", "rescue", "ensure", "where", "fi", "done", "esac":
		return true
	}
	return y.closes(l)
}

// interior returns the body of a block: its last run of indented lines, less those that finish its header.
func (y *layout) interior(b block) block {
	level, end := y.lines[b.first].indent(), b.end
	for end > b.first && y.lines[end-1].indent() <= level {
		end--
	}
	first := end
	for first > b.first && y.lines[first-1].indent() > level {
		first--
	}
	if y.closer != "}" || first == end || y.opens(y.lines[first-1]) {
		return block{first, end}
	}
	for i := first; i < end && y.text[y.lines[i].end-1] != ';'; i++ {
		if y.opens(y.lines[i]) {
			return block{i + 1, end}
		}
	}
	return block{first, end}
}

// opens reports whether a line leaves a brace open.
func (y *layout) opens(l line) bool {
	for i := l.end; i > l.code; i-- {
		if b := y.text[i-1]; b == '{' || b == '}' {
			return b == '{'
		}
	}
	return false
}

// closingLine returns the index of the line that closes the brace of line opening, whose content is not indented.
// Only braces of that sort are counted, so damage in an indented body does not matter.
func (y *layout) closingLine(opening int) int {
	level, depth := y.lines[opening].indent(), 0
	for i := opening + 1; i < len(y.lines); i++ {
		previous, current := y.lines[i-1], y.lines[i]
		if previous.indent() > level || current.indent() > level {
			continue
		}
		if y.opens(previous) {
			depth++
		}
		if y.closes(current) {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(y.lines) - 1
}

// extent returns the text of a block, from the start of its first line to the newline of its last.
func (y *layout) extent(b block) span {
	last := lineEnd(y.text, y.lines[b.end-1].end, size(y.text))
	return span{Start: y.lines[b.first].start, End: min(last+1, size(y.text))}
}
