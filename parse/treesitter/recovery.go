package treesitter

import (
	"bytes"
	"math"
	"slices"
)

// Recovery may spend this much work on trying repairs. After that it only skips.
const (
	repairWorkPerByte = 24
	baseRepairWork    = 1 << 20
	mendCost          = 256
	attemptCost       = 32
)

// endRoom is the white space added to the text, where repairs can close what a truncated file leaves open.
const endRoom = 96

// nearby bounds, in bytes, the searches around an error, so that they stay cheap on very long lines.
const nearby = 512

// recovery gets the parser going again after a syntax error. It edits a private copy of the text, without moving a
// byte, until the recognizer gets past the error, and then has the parser read the edited part again. Scanners thus
// always see consistent text, and one repair is still in force when a later one rewinds over it.
type recovery struct {
	p      *Parser
	errors int
	source []byte
	draft  // the copy

	stuck   uint32 // where the current error is
	passed  uint32 // where the last repair has been seen to lead
	floor   uint32 // the text before this was skipped in part, and cannot be parsed again
	ceiling uint32 // the parser took a wrong reading after this
	forced  int    // lines blanked in a row on trust
	spent   int

	runnerUp      edit // the repair that got furthest, of those that soon met another error
	runnerUpScore int

	branches branches
	suspects []suspect
	edits    []edit
	spare    []node
}

func (r *recovery) reset(p *Parser) {
	r.p, r.source = p, p.src
	r.errors, r.passed, r.floor, r.forced, r.spent = 0, 0, 0, 0, 0
	r.spare = recycle(r.spare)
	r.draft.clear()
}

// mend deals with the error at the parser's token, and leaves the parser where it can go on.
func (r *recovery) mend() {
	p := r.p
	if r.errors++; r.errors == 1 {
		r.draft.load(r.source)
		r.branches.find(&r.draft, p.lang.hasDirectives)
		p.src = r.text
	}
	p.work += mendCost
	r.spent += mendCost
	r.stuck = r.locate()
	if r.stuck < r.passed || !r.repair() { // the first: the parser has failed where the recognizer did not
		r.skip()
	}
}

// repair tries causes that lie further back first, because a local repair would often hide their symptom.
func (r *recovery) repair() bool {
	r.runnerUpScore = 0
	if r.errors == 1 && r.atEnd() && r.try(blank(r.stuck, r.stuck)) { // the draft's final newline may be enough
		return true
	}
	if r.repairDefine() || r.repairBranches() || r.repairBlocks() {
		return true
	}
	if r.atEnd() {
		return r.repairEnd()
	}
	r.runnerUpScore = 0
	if r.repairTokens() || r.repairLines() || r.takeRunnerUp() {
		r.forced = 0
		return true
	}
	return r.dropLine() || r.repairEnclosingBlock()
}

func (r *recovery) atEnd() bool { return int(r.stuck) >= len(r.source) }

func (r *recovery) canTry() bool { return r.spent < baseRepairWork+repairWorkPerByte*len(r.source) }

// locate returns where the error is. A reading that the parser ruled out may have got further than the one it took.
func (r *recovery) locate() uint32 {
	at := r.p.token.start
	r.ceiling = math.MaxUint32
	if from, ok := r.restartFor(at); ok && r.canTry() {
		if result := r.trial(from, at); result.score < fullScore && result.reached > at {
			at, r.ceiling = result.reached, from.end.pos
		}
	}
	if rest := r.skipSpace(at, at+nearby); int(rest) >= len(r.source) {
		return uint32(len(r.text))
	}
	return at
}

// try makes an edit if the parser then gets well past the error.
func (r *recovery) try(e edit) bool {
	if !r.atEnd() && r.unbalances(e) {
		return false
	}
	score := r.attempt([]edit{e}, fullScore)
	if score > r.runnerUpScore && score < fullScore {
		r.runnerUp, r.runnerUpScore = e, score
	}
	return score >= fullScore
}

// takeRunnerUp settles for a repair that leads to another error close by.
func (r *recovery) takeRunnerUp() bool {
	const enough = 3
	return r.runnerUpScore >= enough && r.attempt([]edit{r.runnerUp}, enough) >= enough
}

// attempt scores edits that are in order, and keeps them if they reach the needed score.
func (r *recovery) attempt(edits []edit, needed int) int {
	if !r.canTry() || len(edits) == 0 {
		return noScore
	}
	r.spent += attemptCost
	from, ok := r.restartFor(edits[0].start)
	if !ok {
		return noScore
	}
	r.spent += r.apply(edits)
	last := edits[len(edits)-1]
	goal := r.stuck
	if last.start <= r.stuck {
		goal = max(goal, last.end)
	}
	result := r.trial(from, goal)
	if result.score < needed {
		r.undo(edits)
		return result.score
	}
	r.keep(edits)
	r.passed = max(result.reached, r.stuck+1)
	r.rewind(from)
	return result.score
}

// restartFor returns a point from which to parse a text that is edited at pos. What was decided by looking at that text
// has to be decided again, so this goes back over the statement, and unless that is dear, over the token before it.
func (r *recovery) restartFor(pos uint32) (checkpoint, bool) {
	const dear = nearby
	lineStart, reach := r.lineStartNear(pos), reachBack(pos)
	start := r.lineStartNear(max(r.skipSpaceBack(pos), 1) - 1)
	if i := bytes.LastIndexAny(r.text[reach:pos], ";{}"); i >= 0 {
		start = reach + uint32(i) + 1
	}
	for _, at := range [...]uint32{max(start, 1) - 1, start} {
		at = min(at, lineStart, r.ceiling)
		if from, ok := r.restartBefore(at); ok && from.end.pos <= pos && at < from.end.pos+dear {
			return from, true
		}
	}
	from, ok := r.restartBefore(lineStart)
	return from, ok && from.end.pos <= pos
}

// restartBefore returns the last point at or before pos that the parser's stack can be cut back to.
func (r *recovery) restartBefore(pos uint32) (checkpoint, bool) {
	p := r.p
	pos = max(min(pos, r.ceiling), r.floor)
	endsAfter := func(f frame, pos uint32) int { return boolToOrder(f.end.pos > pos) }
	above, _ := slices.BinarySearchFunc(p.stack, pos, endsAfter)
	above = max(above, 1)
	from := checkpoint{frame: p.stack[above-1], depth: uint32(above - 1)}
	if above < len(p.stack) { // a list that spans pos can be cut between its items
		i, _ := slices.BinarySearchFunc(p.checkpoints, pos, func(c checkpoint, pos uint32) int {
			return endsAfter(c.frame, pos)
		})
		for i--; i >= 0 && p.checkpoints[i].end.pos > from.end.pos; i-- {
			r.spent++
			if c := &p.checkpoints[i]; int(c.depth) == above && c.start == p.stack[above].start {
				return *c, c.end.pos >= r.floor
			}
		}
	}
	return from, from.end.pos >= r.floor
}

// boolToOrder lets a binary search find the first element for which a test holds.
func boolToOrder(holds bool) int {
	if holds {
		return 1
	}
	return -1
}

func (r *recovery) rewind(to checkpoint) {
	p := r.p
	p.stack = append(p.stack[:to.depth], to.frame)
	p.nodes, p.at = p.nodes[:to.last], to.end
	r.dropCheckpoints(to.end.pos)
}

func (r *recovery) dropCheckpoints(after uint32) {
	p := r.p
	for n := len(p.checkpoints); n > 0 && p.checkpoints[n-1].end.pos > after; n-- {
		p.checkpoints = p.checkpoints[:n-1]
	}
}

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
