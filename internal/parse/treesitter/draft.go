package treesitter

import (
	"bytes"
	"slices"
	"strings"
)

const space = " \t\r\n"

// edit blanks a range, except for its line breaks, and then writes a text at its start.
type edit struct {
	start, end uint32
	text       string
}

func blank(start, end uint32) edit { return edit{start: start, end: end} }

// draft is a copy of the source that can be edited in place, with the source's line numbers.
type draft struct {
	text       []byte
	lineStarts []uint32
	openBraces int // how many more there are of { than of }
	kept       []edit
	replaced   []byte // what the last edits overwrote
}

func (d *draft) clear() {
	d.text, d.lineStarts = recycle(d.text), recycle(d.lineStarts)
	d.kept, d.replaced = recycle(d.kept), recycle(d.replaced)
}

func (d *draft) load(source []byte) {
	d.text = append(append(d.text, source...), '\n')
	for start := 0; start < len(d.text); start += bytes.IndexByte(d.text[start:], '\n') + 1 {
		d.lineStarts = append(d.lineStarts, uint32(start))
	}
	d.lineStarts = append(d.lineStarts, uint32(len(d.text)))
	d.text = append(d.text, bytes.Repeat([]byte{' '}, endRoom)...)
	if d.openBraces = braceBalance(source); d.openBraces != 0 && braceBalanceOfCode(d.text) == 0 {
		d.openBraces = 0
	}
}

// braceBalanceOfCode leaves out what look like comments and strings in most languages.
func braceBalanceOfCode(text []byte) int {
	balance := 0
	for i := 0; i < len(text)-2; i++ {
		switch text[i] {
		case '{':
			balance++
		case '}':
			balance--
		case '\'':
			if text[i+2] == '\'' {
				i += 2
			}
		case '"':
			for i++; i < len(text)-2 && text[i] != '"' && text[i] != '\n'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			switch text[i+1] {
			case '/':
				comment, _, _ := bytes.Cut(text[i:], []byte("\n"))
				i += len(comment)
			case '*':
				comment, _, _ := bytes.Cut(text[i:], []byte("*/"))
				i += len(comment)
			}
		}
	}
	return balance
}

func braceBalance(text []byte) int {
	return bytes.Count(text, []byte("{")) - bytes.Count(text, []byte("}"))
}

// apply makes edits that do not overlap, and returns how many bytes they cover.
func (d *draft) apply(edits []edit) int {
	d.replaced = d.replaced[:0]
	for _, e := range edits {
		part := d.text[e.start:e.end]
		d.replaced = append(d.replaced, part...)
		for i, c := range part {
			if c != '\n' && c != '\r' {
				part[i] = ' '
			}
		}
		copy(part, e.text)
	}
	return len(d.replaced)
}

// undo takes back the edits last applied.
func (d *draft) undo(edits []edit) {
	replaced := d.replaced
	for _, e := range edits {
		replaced = replaced[copy(d.text[e.start:e.end], replaced):]
	}
}

// keep makes the edits last applied final.
func (d *draft) keep(edits []edit) {
	d.openBraces -= braceBalance(d.replaced)
	for _, e := range edits {
		d.openBraces += braceBalance(d.text[e.start:e.end])
	}
	d.kept = append(d.kept, edits...)
}

// unbalances reports whether an edit would upset braces that balance. It could only put off an error.
func (d *draft) unbalances(e edit) bool {
	return d.openBraces == 0 && braceBalance(d.text[e.start:e.end]) != strings.Count(e.text, "{")-strings.Count(e.text, "}")
}

// insertion returns an edit that writes text over the white space at pos, if there is enough.
func (d *draft) insertion(pos uint32, text string) (edit, bool) {
	end := pos + uint32(len(text))
	return edit{pos, end, text}, int(end) <= len(d.text) && d.skipSpace(pos, end) == end
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

func isWordByte(c byte) bool { return c == '_' || c|0x20-'a' < 26 || c-'0' < 10 || c >= 0x80 }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func (d *draft) byteAt(pos uint32) byte {
	if int(pos) >= len(d.text) {
		return 0
	}
	return d.text[pos]
}

func (d *draft) skipSpace(pos, limit uint32) uint32 {
	for pos < limit && isSpace(d.byteAt(pos)) {
		pos++
	}
	return pos
}

func (d *draft) skipSpaceBack(pos uint32) uint32 {
	for limit := reachBack(pos); pos > limit && isSpace(d.text[pos-1]); {
		pos--
	}
	return pos
}

func (d *draft) wordEnd(pos uint32) uint32 {
	for limit := pos + nearby; pos < limit && isWordByte(d.byteAt(pos)); {
		pos++
	}
	return pos
}

func (d *draft) wordStart(pos uint32) uint32 {
	for limit := reachBack(pos); pos > limit && isWordByte(d.text[pos-1]); {
		pos--
	}
	return pos
}

// reachBack returns how far back from pos a search may go.
func reachBack(pos uint32) uint32 { return pos - min(pos, nearby) }

func (d *draft) lineCount() int { return len(d.lineStarts) }

func (d *draft) lineAt(pos uint32) int {
	line, _ := slices.BinarySearch(d.lineStarts, pos+1)
	return line - 1
}

// lineStart returns where a line starts, or the end of the text for a line beyond it.
func (d *draft) lineStart(line int) uint32 {
	if line >= d.lineCount() {
		return uint32(len(d.text))
	}
	return d.lineStarts[line]
}

func (d *draft) lineStartNear(pos uint32) uint32 {
	return max(d.lineStart(d.lineAt(pos)), reachBack(pos))
}

func (d *draft) startsLine(pos uint32) bool { return d.skipSpace(d.lineStartNear(pos), pos) == pos }

// lines returns an edit that blanks the lines from first up to end.
func (d *draft) lines(first, end int) edit { return blank(d.lineStart(first), d.lineStart(end)) }

// code returns a line without the white space around it.
func (d *draft) code(line int) []byte {
	start, end := d.lineStart(line), d.lineStart(line+1)
	start = d.skipSpace(start, min(start+nearby, end))
	for limit := max(start, reachBack(end)); end > limit && isSpace(d.text[end-1]); {
		end--
	}
	return d.text[start:end]
}
