package syntax

import (
	"bytes"

	"sindexer/internal/parse/chars"
)

// above returns the comment that ends just before offset, on the same line or the one above, and that no code
// precedes on its own line. Line comments that follow each other are one comment. It looks no further back than floor.
func (style CommentStyle) above(text []byte, floor, offset uint32) span {
	end, newlines := backOverSpace(text, floor, offset)
	if newlines > 1 || end == floor {
		return span{}
	}
	if style.Close != "" && chars.HasSuffix(text[floor:end], style.Close) {
		if block := style.blockEndingAt(text, floor, end); !block.Empty() {
			return block
		}
	}
	comment := span{Start: end, End: end}
	for at := end; newlines == 1 && at > floor; at, newlines = backOverSpace(text, floor, comment.Start) {
		start := chars.SkipSpace(text, floor+uint32(bytes.LastIndexByte(text[floor:at], '\n')+1), at)
		if !chars.HasPrefix(text[start:at], style.Line) || chars.HasPrefix(text[start:at], "#!") || !chars.StartsLine(text, start) {
			break
		}
		comment.Start = start
	}
	if comment.Empty() {
		return span{}
	}
	return comment
}

func (style CommentStyle) blockEndingAt(text []byte, floor, end uint32) span {
	for before := end - uint32(len(style.Close)); ; {
		i := bytes.LastIndexByte(text[floor:before], style.Open[0])
		if i < 0 {
			return span{}
		}
		start := floor + uint32(i)
		if chars.HasPrefix(text[start:end], style.Open) {
			if chars.StartsLine(text, start) {
				if closed := chars.SkipPast(text, start+1, end, style.Close); closed == end {
					return span{Start: start, End: end}
				}
				return span{}
			}
			// A trailing comment, unless the marker is part of a longer comment's text, as in "src/*.c".
			if chars.IsSpace(text[start-1]) {
				return span{}
			}
		}
		before = start
	}
}

// backOverSpace returns offset moved back over white space, and the number of newlines passed.
func backOverSpace(text []byte, floor, offset uint32) (end uint32, newlines int) {
	for ; offset > floor && chars.IsSpace(text[offset-1]); offset-- {
		if text[offset-1] == '\n' {
			newlines++
		}
	}
	return offset, newlines
}
