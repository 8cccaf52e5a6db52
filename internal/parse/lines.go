package parse

import (
	"bytes"

	"sindexer/internal/parse/chars"
)

// lineTable finds the lines of a text. Lines count from 0.
type lineTable struct {
	text []byte
	// starts has one more entry than there are lines, placed as if the text ended with a newline.
	starts []uint32
}

// lineRange is the lines [first, end).
type lineRange struct{ first, end int }

func (r lineRange) empty() bool { return r.end <= r.first }

func (t *lineTable) reset(text []byte) {
	starts := t.starts[:0]
	starts = append(starts, 0)
	for at := 0; at < len(text); {
		length := bytes.IndexByte(text[at:], '\n')
		if length < 0 {
			length = len(text) - at
		}
		at += length + 1
		starts = append(starts, uint32(at))
	}
	t.text, t.starts = text, starts
}

func (t *lineTable) count() int { return len(t.starts) - 1 }

func (t *lineTable) start(line int) int { return int(t.starts[line]) }

// stop returns the offset of a line's newline.
func (t *lineTable) stop(line int) int { return int(t.starts[line+1]) - 1 }

func (t *lineTable) line(line int) []byte { return t.text[t.start(line):t.stop(line)] }

// size returns the bytes in a range that is not empty, less the last newline.
func (t *lineTable) size(r lineRange) int { return t.stop(r.end-1) - t.start(r.first) }

// find returns the line that holds an offset. It is quickest when that line is shortly after near.
func (t *lineTable) find(offset, near int) int {
	low, step := near, 1
	if t.start(low) > offset {
		low = 0
	}
	for ; low+step < t.count() && t.start(low+step) <= offset; step *= 2 {
		low += step
	}
	for step /= 2; step > 0; step /= 2 {
		if low+step < t.count() && t.start(low+step) <= offset {
			low += step
		}
	}
	return low
}

func (t *lineTable) blank(line int) bool { return len(trimRight(t.line(line))) == 0 }

// trim drops the blank lines at both ends of a range.
func (t *lineTable) trim(r lineRange) lineRange {
	for !r.empty() && t.blank(r.first) {
		r.first++
	}
	for !r.empty() && t.blank(r.end-1) {
		r.end--
	}
	return r
}

func trimRight(s []byte) []byte {
	for len(s) > 0 && chars.IsSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// dedent returns a line without its indentation, and the indentation in columns.
func dedent(line []byte) (rest []byte, columns int) {
	for i, c := range line {
		if !chars.IsSpace(c) {
			return line[i:], columns
		}
		columns++
		if c == '\t' {
			columns += 3
		}
	}
	return nil, columns
}

// isCloser reports whether a line without its indentation does nothing but close blocks.
func isCloser(line []byte) bool {
	rest := line
	for len(rest) > 0 && (rest[0] == '}' || rest[0] == ')' || rest[0] == ']' || rest[0] == ';' || rest[0] == ',') {
		rest = rest[1:]
	}
	if len(rest) < len(line) {
		rest, _ = dedent(rest)
		return len(rest) == 0 || isComment(rest)
	}
	switch string(trimRight(line)) {
	case "end", "end)", "end,", "end;", "fi", "done", "esac", "@end", "#endregion":
		return true
	}
	return chars.HasPrefix(line, "#endif")
}

// isComment reports whether a line without its indentation looks like a comment in some language.
func isComment(line []byte) bool {
	if len(line) == 0 {
		return false
	}
	next := byte(' ')
	if len(line) > 1 {
		next = line[1]
	}
	switch line[0] {
	case '/':
		return next == '/' || next == '*'
	case '*':
		return next == ' ' || next == '/'
	case '#', ';', '%':
		return next == ' ' || next == line[0]
	case '-':
		return next == '-'
	}
	return false
}
