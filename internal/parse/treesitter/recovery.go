package treesitter

import (
	"bytes"
	"math"
)

// Recovery may spend this much work on trying repairs. After that it only skips.
const (
	baseRepairWork    = 1 << 20
	repairWorkPerByte = 8
	maxRepairWork     = 5 << 20
)

// The work charged for each error, each repair tried and each line looked at.
const (
	mendCost    = 256
	attemptCost = 64
	lineCost    = 3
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
	r.clear()
}

// mend deals with the error at the parser's token, and leaves the parser where it can go on.
func (r *recovery) mend() {
	p := r.p
	if r.errors++; r.errors == 1 {
		r.load(r.source)
		r.branches.find(&r.draft, p.lang.hasDirectives)
		p.src = r.text
	}
	p.work += mendCost
	r.spent += mendCost
	r.stuck = r.locate()
	if r.stuck < r.passed || !r.canTry() || !r.repair() { // the first: the parser has failed where the recognizer did not
		r.skip()
	}
}

// repair tries causes that lie further back first, because a local repair would often hide their symptom.
func (r *recovery) repair() bool {
	r.runnerUpScore = 0
	nearEnd := int(r.stuck)+nearby >= len(r.source)
	if r.errors == 1 && nearEnd && r.try(blank(r.stuck, r.stuck)) { // the draft's final newline may be enough
		return true
	}
	if r.repairDefine() || r.repairBranches() || r.repairBlocks() {
		return true
	}
	if r.atEnd() {
		return r.repairEnd()
	}
	r.runnerUpScore = 0
	if r.repairTokens() || r.repairLines() || r.takeRunnerUp(fairScore) {
		r.forced = 0
		return true
	}
	return r.takeRunnerUp(1) || r.dropLine() || r.repairEnclosingBlock()
}

func (r *recovery) atEnd() bool { return int(r.stuck) >= len(r.source) }

func (r *recovery) canTry() bool {
	return r.spent < min(maxRepairWork, baseRepairWork+repairWorkPerByte*len(r.source))
}

// locate returns where the error is. A reading that the parser ruled out may have got further than the one it took.
func (r *recovery) locate() uint32 {
	at := r.p.token.start
	r.ceiling = math.MaxUint32
	if r.canTry() {
		from, ok := r.restartFor(at)
		if result := r.trial(from, at); ok && result.score < fullScore && result.reached > at {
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
	if r.putsOffError(e) {
		return false
	}
	score := r.attempt([]edit{e}, fullScore)
	if score > r.runnerUpScore && score < fullScore {
		r.runnerUp, r.runnerUpScore = e, score
	}
	return score >= fullScore
}

// putsOffError reports whether an edit would seem to work only by spoiling the text after it.
func (r *recovery) putsOffError(e edit) bool {
	if bytes.Contains(r.text[e.start:e.end], []byte("<?php")) { // all that follows would be plain text
		return true
	}
	if line := r.lineAt(e.start); r.p.lang.hasClosingWords && e == r.lines(line, line+1) {
		end := r.blockEnd(line)
		return r.previousCode(end) > line && r.isClosed(line, end) && isWordByte(r.code(end)[0])
	}
	return !r.atEnd() && r.unbalances(e)
}

// takeRunnerUp settles for a repair that leads to another error close by.
func (r *recovery) takeRunnerUp(enough int) bool {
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
