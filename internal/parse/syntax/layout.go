package syntax

import (
	"bytes"
	"slices"
	"strings"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/treesitter"
)

// This file reads the structure of code from its indentation, which survives most damage that brackets do not.

// A line is a line of code, as opposed to one that says nothing about structure: a blank line, a comment, a label, a
// directive or a conflict marker. The lines of a long string count as one.
type line struct {
	// The line starts at start, and its text runs from code to end.
	start, code, end uint32
	indent           uint32
	// gap says that a blank line or a comment lies between this line of code and the one before.
	gap bool
}

// A layout is the lines of code of one file.
type layout struct {
	*Program
	text  []byte
	lines []line
	// longStrings holds the strings that span lines, in order, and strayStrings those that a stray quote has made.
	longStrings, strayStrings []span
	// commentClose and commentLimit remember the searches of commentEnd, which keeps them linear.
	commentClose, commentLimit uint32
}

// A block is a run of lines that belong together, such as one function: the indexes [first, end).
type block struct{ first, end int }

// findLongStrings tells true strings from those that a stray quote opens. One of those ends at the quote that should
// open the next string, so that text follows it at once.
func (y *layout) findLongStrings(tree *treesitter.Tree) {
	y.longStrings, y.strayStrings = y.longStrings[:0], y.strayStrings[:0]
	done := uint32(0)
	for n := range tree.Select(y.forStrings) {
		s := SpanOf(n)
		if s.Start < done {
			continue
		}
		done = s.End
		isTrue := !n.HasError() && (s.End == chars.Size(y.text) || strings.IndexByte(" \n,;.)]}", y.text[s.End]) >= 0)
		switch {
		case chars.LineEnd(y.text, s.Start, s.End) == s.End:
		case isTrue:
			y.longStrings = append(y.longStrings, s)
		default:
			y.strayStrings = append(y.strayStrings, s)
		}
	}
}

// read finds the lines of code in the text whose tree is given.
func (y *layout) read(tree *treesitter.Tree) {
	y.findLongStrings(tree)
	y.lines, y.commentClose = y.lines[:0], 0
	text, style, long := y.text, y.Comments, y.longStrings
	gap := false
	for start, next := uint32(0), uint32(0); start < chars.Size(text); start = next + 1 {
		next = chars.LineEnd(text, start, chars.Size(text))
		code := chars.SkipSpace(text, start, next)
		indent := width(text[start:code])
		if style.Open != "" && chars.HasPrefix(text[code:next], style.Open) {
			if end, closed := y.commentEnd(code, indent); closed {
				next, gap = chars.LineEnd(text, end, chars.Size(text)), true
				code = chars.SkipSpace(text, end, next)
			}
		}
		switch content := text[code:chars.TrimSpace(text, code, next)]; {
		case len(content) == 0 || chars.HasPrefix(content, style.Line):
			gap = true
		case y.Directives && content[0] == '#':
			next = lex.DirectiveEnd(text, code)
		case isConflictMarker(content), y.Closer == "}" && isLabel(content):
		default:
			for ; len(long) > 0 && long[0].Start <= next+1; long = long[1:] {
				next = chars.LineEnd(text, max(next, long[0].End), chars.Size(text))
			}
			end := chars.TrimSpace(text, code, next)
			y.lines = append(y.lines, line{start: start, code: code, end: end, indent: indent, gap: gap})
			gap = false
		}
	}
	if y.Sections != nil {
		y.indentSections()
	}
}

// commentEnd returns the end of the block comment at start. One that is indented and runs past the end of a top-level
// block is taken to be unclosed.
func (y *layout) commentEnd(start, indent uint32) (end uint32, closed bool) {
	if start >= y.commentClose {
		y.commentClose = chars.SkipPast(y.text, start+1, chars.Size(y.text), y.Comments.Close)
		y.commentLimit = chars.SkipPast(y.text, start, y.commentClose, "\n}")
	}
	overruns := indent > 0 && start < y.commentLimit && y.commentLimit < y.commentClose
	return y.commentClose, chars.HasSuffix(y.text[:y.commentClose], y.Comments.Close) && !overruns
}

// width measures indentation. Files that mix tabs and spaces mostly mean four columns by a tab.
func width(indentation []byte) uint32 {
	const tab = 4
	return chars.Size(indentation) + (tab-1)*uint32(bytes.Count(indentation, []byte("\t")))
}

// isLabel accepts "retry:" and "public:", with or without a comment.
func isLabel(content []byte) bool {
	end := chars.SkipWord(content, 0, chars.Size(content))
	if end == 0 || !chars.HasPrefix(content[end:], ":") {
		return false
	}
	rest := content[chars.SkipSpace(content, end+1, chars.Size(content)):]
	return len(rest) == 0 || rest[0] == '/' || rest[0] == ';'
}

// split appends the blocks that the lines of within fall into, where lines indented more than level are inner lines.
func (y *layout) split(blocks []block, within block, level uint32) []block {
	first := within.first
	for i := first + 1; i < within.end; i++ {
		if y.lines[i].indent <= level && y.startsBlock(y.lines[i-1], y.lines[i], level) {
			blocks, first = append(blocks, block{first, i}), i
		}
	}
	if first < within.end {
		blocks = append(blocks, block{first, within.end})
	}
	return blocks
}

func (y *layout) startsBlock(previous, current line, level uint32) bool {
	switch last := y.lastOfCode(previous); {
	case y.continues(current): // unless it ends a namespace whose members are not indented
		return y.text[current.code] == '}' && previous.indent <= level && !y.opens(previous)
	case last == '>' && current.gap && !bytes.Contains(y.text[previous.end:current.start], []byte("\n\n")):
		return false // Only a comment lies between type parameters and their declaration.
	case current.gap, last == ';', last == '}', last == '{':
		return true
	case last == '>', last == '\\':
		return false
	}
	return previous.indent > level || y.closes(previous) || y.startAlike(previous, current)
}

// startAlike reports whether two lines start with the same word, as a run of declarations without semicolons does.
func (y *layout) startAlike(a, b line) bool {
	word := chars.WordAt(y.text, a.code, a.end)
	adjacent := chars.LineEnd(y.text, a.end, b.start)+1 == b.start // A directive may make them alternatives.
	return adjacent && !word.Empty() && y.lastOfCode(a) != ',' && chars.SameText(y.text, word, chars.WordAt(y.text, b.code, b.end))
}

// closes reports whether a line starts with the end of a block.
func (y *layout) closes(l line) bool {
	content := y.text[l.code:l.end]
	return content[0] == '}' || y.endsSection(l) || y.Closer != "" && string(content[:chars.SkipWord(content, 0, chars.Size(content))]) == y.Closer
}

// continues reports whether a line cannot be the start of a declaration or statement.
func (y *layout) continues(l line) bool {
	switch y.text[l.code] {
	case '{', '}', ')', ']', '>', '.', ':', '=':
		return true
	case '-':
		return y.Sections == nil || !slices.Contains(y.Sections.MemberStarts, '-')
	case '"': // Long lists of strings are often not indented.
		return y.Closer == "}"
	}
	switch string(y.text[l.code:chars.SkipWord(y.text, l.code, l.end)]) {
	case "else", "elif", "elsif", "elseif", "except", "finally", "catch", "rescue", "ensure", "where", "fi", "done", "esac":
		return true
	}
	return y.closes(l)
}

// interior returns the body of a block: its longest run of indented lines that follows an opening brace or, failing
// that, a line that is not in the middle of a list.
func (y *layout) interior(b block) block {
	if members, isSection := y.sectionInterior(b); isSection {
		return members
	}
	if y.Closer == "}" && !y.lacksBraces(b) {
		if inner := y.longestRun(b, y.opens); inner.first < inner.end {
			return inner
		}
		if b.end-b.first > 1 && y.opens(y.lines[b.end-2]) && y.closes(y.lines[b.end-1]) {
			return block{} // The body is empty or blanked, and any indented lines are the header's.
		}
	}
	return y.longestRun(b, func(l line) bool { return strings.IndexByte("([<,&\\", y.lastOfCode(l)) < 0 })
}

// lacksBraces reports whether a block's body is only indented after a ":", which some languages with braces also allow.
func (y *layout) lacksBraces(b block) bool {
	first, last := y.lines[b.first], y.lines[b.end-1]
	return !y.Directives && last.indent > first.indent && y.lastOfCode(first) == ':'
}

// lastOfCode returns the last byte of a line before any comment.
func (y *layout) lastOfCode(l line) byte {
	return y.text[max(l.code+1, codeEnd(y.lexer, y.text, l.code, l.end))-1]
}

func (y *layout) longestRun(b block, precedes func(line) bool) block {
	var longest block
	outer := y.lines[b.first].indent
	for first := b.first + 1; first < b.end; first++ {
		if y.lines[first].indent <= outer || !precedes(y.lines[first-1]) {
			continue
		}
		level := max(outer, min(y.lines[first-1].indent, y.lines[first].indent-1))
		end := first + 1
		for end < b.end && y.lines[end].indent > level {
			end++
		}
		if end-first > longest.end-longest.first {
			longest = block{first, end}
		}
		first = end
	}
	return longest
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
// The braces in and around indented bodies are not counted, so damage there does not matter.
func (y *layout) closingLine(opening int) int {
	level, depth, inBody := y.lines[opening].indent, 1, false
	for i := opening + 1; i < len(y.lines)-1; i++ {
		current := y.lines[i]
		if current.indent <= level {
			if y.closes(current) && !inBody {
				if depth--; depth == 0 {
					return i
				}
			}
			inBody = false
		}
		if !inBody && y.opens(current) {
			if inBody = y.lines[i+1].indent > level; !inBody {
				depth++
			}
		}
	}
	return len(y.lines) - 1
}

// extent returns the text of a block, from the start of its first line to the newline of its last.
func (y *layout) extent(b block) span {
	last := chars.LineEnd(y.text, y.lines[b.end-1].end, chars.Size(y.text))
	return span{Start: y.lines[b.first].start, End: min(last+1, chars.Size(y.text))}
}
