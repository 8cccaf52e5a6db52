package treesitter

import (
	"bytes"
	"math"
	"slices"
)

// noIndent is the indentation of lines that say nothing about nesting. It is deeper than any other.
const noIndent = math.MaxInt

// indent returns a line's indentation in columns; blank lines, comments, directives and labels have noIndent.
func (d *draft) indent(line int) int {
	const tabWidth = 8
	code := d.code(line)
	if len(code) == 0 || isAside(code) {
		return noIndent
	}
	columns := 0
	for _, c := range d.text[d.lineStart(line):] {
		switch {
		case c == '\t' && columns < tabWidth*nearby:
			columns += tabWidth - columns%tabWidth
		case c == ' ' && columns < nearby:
			columns++
		default:
			return columns
		}
	}
	return columns
}

func isAside(code []byte) bool {
	switch code[0] {
	case '#':
		return true
	case '/', '*', '-':
		return string(code) == "*" || hasPrefix(code, "//", "/*", "* ", "*/", "--")
	}
	label, ok := bytes.CutSuffix(code, []byte(":"))
	return ok && !slices.ContainsFunc(label, func(c byte) bool { return !isWordByte(c) })
}

func hasPrefix(text []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

// closes reports whether a line starts by closing a block.
func (d *draft) closes(line int) bool {
	code := d.code(line)
	if len(code) > 0 && isOneOf(code[0], "})]") {
		return true
	}
	return slices.ContainsFunc(closingWords[:], func(word string) bool {
		return hasPrefix(code, word) && (len(code) == len(word) || !isWordByte(code[len(word)]))
	})
}

var closingWords = [...]string{"end", "fi", "done", "esac"}

// isClosed reports whether the block from line to end is followed by its own closing line.
func (r *recovery) isClosed(line, end int) bool {
	return r.closes(end) && r.indent(end) == r.indent(line)
}

// blockEnd returns the first line after the given one that is indented no deeper.
func (r *recovery) blockEnd(line int) int {
	indent, end := r.indent(line), line+1
	for end < min(r.lineCount(), line+maxBlockLines) && r.indent(end) > indent {
		end++
	}
	r.spent += lineCost * (end - line)
	return end
}

// enclosing returns the last line before the given one that is indented less.
func (r *recovery) enclosing(line int) (int, bool) {
	indent := r.indent(line)
	for head := line - 1; head >= max(0, line-maxBlockLines) && indent > 0; head-- {
		if r.spent += lineCost; r.indent(head) < indent {
			return head, true
		}
	}
	return 0, false
}

// previousCode returns the last line before the given one that has an indentation, or else line 0.
func (r *recovery) previousCode(line int) int {
	for limit := max(0, line-maxBlockLines); line > limit; {
		line--
		if r.spent += lineCost; r.indent(line) != noIndent {
			break
		}
	}
	return line
}

// statementStart goes back from a line that ends the head of a block, such as a long condition, to the head's start.
func (r *recovery) statementStart(line int) int {
	const mostLines = 12
	for start, open := line, 0; start >= max(0, line-mostLines); start-- {
		code := r.code(start)
		if r.spent += 2 * lineCost; len(code) > nearby {
			break
		}
		open += bytes.Count(code, []byte("(")) - bytes.Count(code, []byte(")"))
		above := r.code(max(0, start-1))
		if open >= 0 && (start == 0 || !bytes.HasSuffix(above, []byte("&&")) && !bytes.HasSuffix(above, []byte("||"))) {
			return start
		}
	}
	return line
}

// looksLikeClass reports whether a block is unindented and holds several others.
func (r *recovery) looksLikeClass(head, end int) bool {
	if r.indent(head) != 0 {
		return false
	}
	blocks := 0
	for line := head + 1; line < end; line++ {
		if r.indent(line) != noIndent && r.previousCode(r.blockEnd(line)) > line {
			blocks++
			line = r.blockEnd(line) - 1
		}
	}
	return blocks > 1
}
