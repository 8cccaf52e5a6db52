package treesitter

import "bytes"

// This file proposes the repairs that recovery chooses from. Of two that gain the same, the one tried first wins.

// One repair drops at most this many frames of the stack, and skips at most this many tokens or else a line.
const (
	maxDroppedFrames = 24
	maxSkippedTokens = 12
)

// What a repair loses is counted in tokens. Dropping a brace, or a list of finished items, changes what contains what.
const (
	nestingLoss = 6
	lineLoss    = 6
)

// A skip is an offset at which the text might go on, with the loss of passing over what is before it.
type skip struct {
	to   uint32
	loss int
}

// try notes a repair if it is the best so far.
func (r *recovery) try(candidate repair, loss int) {
	if fullScore-loss <= r.best.gain {
		return
	}
	from := position{candidate.resume, r.p.stack[candidate.depth].end.scan}
	if candidate.insert != 0 {
		from = r.insertionPoint()
	}
	score := r.trial(candidate.depth, from, candidate.insert)
	if candidate.gain = score - loss; score >= leastScore && candidate.gain > r.best.gain {
		r.best = candidate
	}
}

// tryInserting tries a missing token where one is plausible: at the end of a line, or before a brace.
func (r *recovery) tryInserting() {
	p := r.p
	if r.repeats == 0 && (isBrace(p.src[r.at]) || p.startsLine(r.at)) {
		for _, token := range p.lang.supplied {
			r.try(repair{insert: token, depth: len(p.stack) - 1}, 0)
		}
	}
}

// tryClosing tries to end a text that stops short: with any token that completes it, or else with one more closer.
func (r *recovery) tryClosing() {
	p := r.p
	if r.repeats > 2*maxDroppedFrames {
		return
	}
	top := len(p.stack) - 1
	for _, token := range p.lang.supplied {
		if score := r.trial(top, r.insertionPoint(), token); score != rejected && score >= r.best.gain {
			r.best = repair{insert: token, gain: score}
		}
	}
	for token := uint16(1); token < p.lang.g.TokenCount; token++ {
		r.try(repair{insert: token, depth: top}, 0)
	}
}

// tryDeleting tries to do without one of the last frames, and to read again what follows it.
func (r *recovery) tryDeleting() {
	p := r.p
	for depth := len(p.stack) - 2; depth > 0 && r.repeats == 0; depth-- {
		next := &p.stack[depth+1]
		if !r.canReadAgain(next) || p.givesNesting(&p.stack[depth]) {
			break
		}
		r.try(repair{depth: depth - 1, resume: next.start}, 1)
	}
}

// tryDropping tries each depth of the stack, from top down, with each place to go on.
func (r *recovery) tryDropping(top int, skips ...skip) {
	loss := 0
	for depth := top; depth >= max(0, top-maxDroppedFrames); depth-- {
		for _, s := range skips {
			if s.to > r.at || depth < top && r.repeats == 0 { // Otherwise nothing would change.
				r.try(repair{depth: depth, resume: s.to}, loss+s.loss)
			}
		}
		if loss++; r.p.givesNesting(&r.p.stack[depth]) {
			loss += nestingLoss
		}
	}
}

// tryRestartingLine tries to give up what was open when the error's line began. The line before may be unfinished.
func (r *recovery) tryRestartingLine() {
	p := r.p
	for depth := len(p.stack) - 1; depth > 0 && r.canReadAgain(&p.stack[depth]); depth-- {
		if start := p.stack[depth].start; p.startsLine(start) {
			r.tryDropping(depth-1, skip{to: start})
			return
		}
	}
}

// listSkips returns the error's own offset, the ends of the next few tokens, and the start of the next line.
func (r *recovery) listSkips() []skip {
	p := r.p
	r.skips = append(r.skips[:0], skip{to: r.at})
	nextLine := int(p.nextLine(r.at))
	text := p.src[:min(len(p.src), nextLine+4*nearby)]
	pos, loss, open := int(r.at), 0, 0
	for steps := 0; len(r.skips) <= maxSkippedTokens && steps < 8*maxSkippedTokens; steps++ {
		// Parse state 0 is the grammar's error state, in which every token is valid.
		_, start, end, reached := match(&p.lang.g.Lexer, text, pos, int(p.lang.g.States[0].Lex))
		r.spent += reached - pos
		if start >= len(text) || open == 0 && start >= nextLine {
			break
		}
		pos = max(end, start+1)
		switch c := text[start]; {
		case isBrace(c):
			loss += nestingLoss
		case c == '(':
			open++
		case c == ')' && open > 0:
			open--
		}
		if open == 0 { // A group in parentheses counts as one token.
			loss++
			r.skips = append(r.skips, skip{uint32(pos), loss})
		}
	}
	if nextLine > pos || open > 0 {
		r.skips = append(r.skips, skip{uint32(nextLine), max(loss, lineLoss)})
	}
	return r.skips
}

func (p *Parser) startsLine(pos uint32) bool {
	return bytes.HasSuffix(bytes.TrimRight(p.src[pos-min(pos, nearby):pos], " \t"), []byte("\n"))
}

func (p *Parser) givesNesting(f *frame) bool {
	return p.isList(f) || f.end.pos == f.start+1 && isBrace(p.src[f.start])
}

func (p *Parser) isList(f *frame) bool {
	return f.symbol >= p.lang.g.TokenCount && p.lang.g.Symbols[f.symbol].IsList()
}

func isBrace(c byte) bool { return c == '{' || c == '}' }
