package syntax

import "bytes"

// above returns the comment that ends just before offset, on the same line or the one above, and that no code
// precedes on its own line. Line comments that follow each other are one comment. It looks no further back than floor.
func (style commentStyle) above(text []byte, floor, offset uint32) span {
	end, newlines := backOverSpace(text, floor, offset)
	if newlines > 1 || end == floor {
		return span{}
	}
	if style.close != "" && hasSuffix(text[floor:end], style.close) {
		if block := style.blockEndingAt(text, floor, end); !block.Empty() {
			return block
		}
	}
	comment := span{Start: end, End: end}
	for at := end; newlines == 1 && at > floor; at, newlines = backOverSpace(text, floor, comment.Start) {
		start := skipSpace(text, floor+uint32(bytes.LastIndexByte(text[floor:at], '\n')+1), at)
		if !hasPrefix(text[start:at], style.line) || hasPrefix(text[start:at], "#!") || !startsLine(text, start) {
			break
		}
		comment.Start = start
	}
	if comment.Empty() {
		return span{}
	}
	return comment
}

func (style commentStyle) blockEndingAt(text []byte, floor, end uint32) span {
	for before := end - uint32(len(style.close)); ; {
		i := bytes.LastIndexByte(text[floor:before], style.open[0])
		if i < 0 {
			return span{}
		}
		start := floor + uint32(i)
		if hasPrefix(text[start:end], style.open) {
			if startsLine(text, start) {
				if closed := skipPast(text, start+1, end, style.close); closed == end {
					return span{Start: start, End: end}
				}
				return span{}
			}
			// A trailing comment, unless the marker is part of a longer comment's text, as in "src/*.c".
			if isSpace(text[start-1]) {
				return span{}
			}
		}
		before = start
	}
}

// backOverSpace returns offset moved back over white space, and the number of newlines passed.
func backOverSpace(text []byte, floor, offset uint32) (end uint32, newlines int) {
	for ; offset > floor && isSpace(text[offset-1]); offset-- {
		if text[offset-1] == '\n' {
			newlines++
		}
	}
	return offset, newlines
}

// startsLine reports whether only indentation precedes offset on its line.
func startsLine(text []byte, offset uint32) bool {
	return inFirstColumn(text, offset-indentBefore(text, offset))
}
