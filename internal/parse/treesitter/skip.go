package treesitter

import "bytes"

// skip is the last resort. It gives up open constructs, innermost first, until the error's line or the next one fits.
func (r *recovery) skip() {
	const mostFrames = 24
	p := r.p
	line := r.lineAt(r.stuck)
	for _, resume := range [...]uint32{r.lineStart(line), r.lineStart(line + 1)} {
		for depth := len(p.stack) - 1; depth >= max(0, len(p.stack)-mostFrames) && r.canTry(); depth-- {
			from := checkpoint{frame: p.stack[depth], depth: uint32(depth)}
			if resume <= r.floor || resume < from.end.pos {
				continue
			}
			if from.end.pos = resume; r.trial(from, r.stuck).score >= fullScore {
				r.abandon(depth, resume)
				return
			}
		}
	}
	line++
	for line < r.lineCount() && r.indent(line) != 0 {
		line++
	}
	r.abandon(min(r.outermostList(), len(p.stack)-1), r.lineStart(line))
}

// outermostList returns the depth of the frame that holds the file's complete top-level items.
func (r *recovery) outermostList() int {
	p := r.p
	if len(p.stack) > 1 && !r.atEnd() {
		if symbol := p.stack[1].symbol; symbol >= p.lang.g.TokenCount && p.lang.g.Symbols[symbol].IsList() {
			return 1
		}
	}
	return 0
}

// abandon wraps all that follows a frame, up to resume, in an error node, and makes that part of the frame.
func (r *recovery) abandon(depth int, resume uint32) {
	p := r.p
	f := &p.stack[depth]
	for len(p.nodes) > int(f.last) && p.nodes[len(p.nodes)-1].end > resume {
		p.nodes = p.nodes[:len(p.nodes)-1]
	}
	text := r.text[f.end.pos:resume]
	n := node{end: resume, descendants: uint32(len(p.nodes)) - f.last, symbol: p.lang.errorNode, field: extraField}
	n.start = resume - uint32(len(bytes.TrimLeft(text, space)))
	for _, inner := range p.nodes[f.last:] {
		n.start = min(n.start, inner.start)
	}
	if n.start < n.end || n.descendants > 0 {
		p.nodes = append(p.nodes, n)
		p.firstExtra = min(p.firstExtra, n.start)
	}
	r.dropCheckpoints(f.end.pos)
	f.symbol, f.last, f.end.pos = 0, uint32(len(p.nodes)), resume // symbol 0 is hidden: the last node is not its own
	p.stack, p.at = p.stack[:depth+1], f.end
	r.floor, r.passed, r.forced = resume, resume, 0
}
