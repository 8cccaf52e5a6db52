package treesitter

import (
	"bytes"
	"strings"
)

// maxDroppedLines bounds a block that is blanked for an error in it.
const maxDroppedLines = 200

// repairLines blanks the line of the error, the one before, or the block that the line opens.
func (r *recovery) repairLines() bool {
	line := r.lineAt(r.stuck)
	previous := r.previousCode(line)
	startsLine := r.startsLine(r.stuck)
	if startsLine && r.tryLine(previous) || r.tryLine(line) || !startsLine && r.tryLine(previous) {
		return true
	}
	if start := r.statementStart(line); start < line && r.try(r.lines(start, line+1)) {
		return true
	}
	end := r.blockEnd(line)
	if r.isClosed(line, end) && r.previousCode(end) > line {
		end++
	}
	return !r.closes(line) && end-line < maxDroppedLines && r.try(r.lines(line, end)) || r.try(r.lines(line, line+1))
}

// tryLine blanks a line, all but a brace that it opens.
func (r *recovery) tryLine(line int) bool {
	whole := r.lines(line, line+1)
	if whole.end-whole.start > 2*nearby { // in minified code, take only what is around the error
		whole.start = max(whole.start, r.stuck)
		whole.end = max(whole.start, min(whole.end, r.stuck+nearby))
		if i := bytes.IndexAny(r.text[whole.start:whole.end], ";{}"); i >= 0 {
			whole.end = whole.start + uint32(i)
		}
	}
	text := r.text[whole.start:whole.end]
	switch braceBalance(text) {
	case 0:
		return len(text) > 0 && r.try(whole)
	case 1:
		return r.opensBlock(line) && r.try(blank(whole.start, whole.start+uint32(bytes.IndexByte(text, '{')))) ||
			!r.opensBlock(line) && r.try(whole)
	}
	return false
}

func (r *recovery) opensBlock(line int) bool { return r.isClosed(line, r.blockEnd(line)) }

// dropLine blanks the line of the error although the next one fails too, but only a few times in a row,
// and not if it ends a block.
func (r *recovery) dropLine() bool {
	const mostInARow = 6
	line := r.lineAt(r.stuck)
	if r.forced++; r.forced > mostInARow || r.closesOwnBlock(line) {
		return false
	}
	e := r.lines(line, line+1)
	return !r.putsOffError(e) && r.attempt([]edit{e}, 0) >= 0
}

// closesOwnBlock reports whether a line ends the block above it, as its closer and its indentation both say.
func (r *recovery) closesOwnBlock(line int) bool {
	head, ok := r.enclosing(r.previousCode(line))
	return ok && r.isClosed(head, line) && r.code(line)[0] != ')' && r.code(line)[0] != ']' &&
		(r.code(line)[0] == '}') == (r.p.lang.closer == "}")
}

// repairEnclosingBlock blanks the rest of the block that the error is in, or its inside, or all of it. Failing that it
// tries the blocks further out, short of a class.
func (r *recovery) repairEnclosingBlock() bool {
	line := r.lineAt(r.stuck)
	if r.closesOwnBlock(line) {
		line = r.previousCode(line)
	}
	for level := range maxLevels {
		head, ok := r.enclosing(line)
		end := r.blockEnd(head)
		if !ok || end-head > maxDroppedLines || level > 0 && r.looksLikeClass(head, end) {
			break
		}
		if r.try(r.lines(line, end)) || r.try(r.lines(head+1, end)) ||
			r.isClosed(head, end) && r.try(r.lines(head, end+1)) {
			return true
		}
		line = head
	}
	return false
}

// repairEnd closes what a truncated file leaves open, giving up its last lines if need be.
func (r *recovery) repairEnd() bool {
	const mostLines = 4
	end := r.lineCount() - 1
	for first, dropped := end, 0; dropped < mostLines; first, dropped = r.previousCode(first), dropped+1 {
		e := r.lines(first, end+1)
		for _, e.text = range r.closersBefore(e.start) {
			if r.try(e) {
				return true
			}
		}
	}
	return false
}

// closersBefore returns texts that might close the constructs that were opened before pos.
func (r *recovery) closersBefore(pos uint32) []string {
	const mostBlocks = 6
	p := r.p
	var brackets []byte
	for depth := len(p.stack) - 1; depth > 0 && len(p.stack)-depth < 4*endRoom && len(brackets) < endRoom/2; depth-- {
		if f := &p.stack[depth]; f.end.pos == f.start+1 && f.start < pos && f.symbol < p.lang.g.TokenCount {
			if i := strings.IndexByte("([{", r.text[f.start]); i >= 0 {
				brackets = append(brackets, ")]}"[i])
			}
		}
	}
	closers := []string{string(brackets), string(brackets) + ";"}
	for n := 1; n <= mostBlocks && p.lang.hasClosingWords; n++ {
		closers = append(closers, string(brackets)+strings.Repeat(p.lang.closer+"\n", n))
	}
	return closers
}
