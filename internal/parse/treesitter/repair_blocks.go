package treesitter

import "slices"

// suspect is a line at which the parse and the indentation disagree. A bracket or quote too many or too few often
// shows as an error only much later, and this is where it would be.
type suspect struct {
	line       int
	shows      int  // the line at which the disagreement becomes plain
	closesMore bool // it closes a block that goes on; otherwise it opens one that is not closed in time
}

const (
	maxLevels      = 4        // of blocks, going outward
	maxSuspectWork = 32 << 10 // for one error, if nothing speaks for a distant cause
	maxSuspects    = 8
	maxOpenFrames  = 48   // looked at, from the top of the stack
	maxBlockLines  = 4000 // searched for the end or the head of a block
)

// repairBlocks tries to undo each suspect. Its edits all end before the error, so one works only if it hits the cause.
func (r *recovery) repairBlocks() bool {
	r.suspects = r.suspects[:0]
	balanced := r.openBraces == 0 && !r.p.lang.hasClosingWords
	r.suspectNodes(balanced)
	r.suspects = slices.Delete(r.suspects, 0, max(0, len(r.suspects)-maxSuspects))
	r.suspectFrames(balanced)
	slices.SortStableFunc(r.suspects, func(a, b suspect) int { return a.shows - b.shows }) // later ones follow from earlier
	limit := r.spent + maxSuspectWork
	for _, s := range r.suspects {
		if r.undoSuspect(s) || r.dropSuspectBlock(s) || r.emptyBlocksAround(s.line) {
			return true
		}
		if balanced && !r.atEnd() && r.spent > limit {
			break
		}
	}
	return false
}

func (r *recovery) addSuspect(s suspect) {
	if s.shows = s.line; !s.closesMore {
		s.shows = r.blockEnd(s.line)
	}
	if !slices.Contains(r.suspects[max(0, len(r.suspects)-maxSuspects):], s) {
		r.suspects = append(r.suspects, s)
	}
}

// suspectNodes looks at the nodes that span lines; if the braces balance, only at those that could be strings or comments.
// The cause of an error is not far, unless the error is that the closers are too few or too many.
func (r *recovery) suspectNodes(balanced bool) {
	const leafSize, recentNodes, manyNodes = 4, 256, 1 << 16
	nodes := r.p.nodes[max(0, len(r.p.nodes)-manyNodes):]
	if !r.atEnd() && (balanced || !r.closes(r.lineAt(r.stuck))) {
		nodes = nodes[max(0, len(nodes)-recentNodes):]
	}
	if len(nodes) == 0 {
		return
	}
	r.spent += len(nodes) / 2
	last := r.lineAt(max(nodes[0].end, 1) - 1)
	for i := range nodes {
		n := &nodes[i]
		for ; r.lineStart(last+1) < n.end; r.spent++ {
			last++
		}
		switch {
		case n.start >= r.lineStart(last) || !r.canTry():
		case n.descendants <= leafSize && r.outrunsBlock(r.lineAt(n.start), last):
			r.addSuspect(suspect{line: r.lineAt(n.start)})
		case !balanced && i > 0 && nodes[i-1].end == n.end && nodes[i-1].descendants == 0:
			r.suspectCloser(r.statementStart(r.lineAt(n.start)), last, r.text[nodes[i-1].start:n.end])
		}
	}
}

// outrunsBlock reports whether a line after the first, up to the last, is indented less than the first.
func (r *recovery) outrunsBlock(first, last int) bool {
	indent := r.indent(first)
	if indent == noIndent || indent == 0 {
		return false
	}
	for line := first + 1; line <= last; line++ {
		if r.spent += lineCost; r.indent(line) < indent {
			return true
		}
	}
	return false
}

func (r *recovery) suspectCloser(first, last int, token []byte) {
	if string(token) != "}" && !slices.Contains(closingWords[:], string(token)) {
		return
	}
	switch opening, closing := r.indent(first), r.indent(last); {
	case opening == noIndent || closing == noIndent:
	case closing < opening:
		r.addSuspect(suspect{line: first})
	case closing > opening:
		r.addSuspect(suspect{line: last, closesMore: true})
	}
}

// suspectFrames looks for tokens that are still open although the block of their line has ended.
func (r *recovery) suspectFrames(balanced bool) {
	p, errorLine := r.p, r.lineAt(r.stuck)
	for depth := len(p.stack) - 1; depth > max(0, len(p.stack)-maxOpenFrames); depth-- {
		f := &p.stack[depth]
		if f.symbol >= p.lang.g.TokenCount || f.start >= f.end.pos {
			continue
		}
		if balanced && r.text[f.start] == '{' && !r.atEnd() {
			return
		}
		line := r.statementStart(r.lineAt(f.start))
		if line >= errorLine || r.indent(line) == noIndent || r.indent(errorLine) >= r.indent(line) && !r.mayLackCloser(f) {
			continue
		}
		if r.blockEnd(line) <= errorLine {
			r.addSuspect(suspect{line: line})
		}
	}
}

// mayLackCloser reports whether a token is one that needs a closer, and is not seen to have one.
func (r *recovery) mayLackCloser(f *frame) bool {
	c := r.text[f.end.pos-1]
	if isWordByte(c) {
		return r.p.lang.hasClosingWords && f.symbol != r.p.lang.g.Word
	}
	return isOneOf(c, "[{\"'`") || c == '(' && r.groupEnd(f.end.pos-1) == 0
}

// undoSuspect closes the block that a line opens, or blanks the line.
func (r *recovery) undoSuspect(s suspect) bool {
	if end := r.blockEnd(s.line); !s.closesMore && !r.isClosed(s.line, end) {
		e, ok := r.insertion(r.skipSpaceBack(r.lineStart(r.previousCode(end)+1)), r.p.lang.closer)
		if ok && r.tryBefore(e) || r.emptyBlock(s.line) {
			return true
		}
	}
	return r.tryBefore(r.lines(s.line, s.line+1))
}

func (r *recovery) dropSuspectBlock(s suspect) bool {
	end := r.blockEnd(s.line)
	if s.closesMore || r.previousCode(end) <= s.line || end-s.line > maxDroppedLines {
		return false
	}
	if r.isClosed(s.line, end) {
		return r.emptyBlock(s.line)
	}
	return r.tryBefore(r.lines(s.line, end))
}

func (r *recovery) emptyBlocksAround(line int) bool {
	for range maxLevels {
		head, ok := r.enclosing(line)
		if !ok || r.blockEnd(head) > r.lineAt(r.stuck) {
			break
		}
		if r.emptyBlock(head) {
			return true
		}
		line = head
	}
	return false
}

// emptyBlock blanks the inside of the block that a line opens, and closes it if need be.
func (r *recovery) emptyBlock(line int) bool {
	end := r.blockEnd(line)
	if r.previousCode(end) <= line || end-line > maxDroppedLines || r.looksLikeClass(line, end) {
		return false
	}
	inside := r.lines(line+1, end)
	if !r.isClosed(line, end) && inside.end-inside.start > uint32(len(r.p.lang.closer)) &&
		r.tryBefore(edit{inside.start, inside.end, r.p.lang.closer}) {
		return true
	}
	return r.tryBefore(inside)
}

func (r *recovery) tryBefore(e edit) bool {
	return e.end <= r.stuck && r.try(e)
}
