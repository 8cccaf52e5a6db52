package treesitter

import (
	"slices"

	"sindexer/internal/parse/treesitter/tables"
)

// A trial's score is the number of tokens that it reads beyond its goal.
const (
	noScore   = -1 // it failed before the goal
	fairScore = 3
	fullScore = 12
)

const maxTrialThreads = 12

type trialResult struct {
	score   int
	reached uint32 // the start of the last token read
}

// trial runs the recognizer from a checkpoint until it fails or is well past the goal.
func (r *recovery) trial(from checkpoint, goal uint32) trialResult {
	p, rec := r.p, &r.p.recognizer
	rec.cells = rec.cells[:0]
	rec.threads = append(rec.threads[:0], thread{cell{from.state, frameRef(int(from.depth) - 1)}, from.end})
	result, frontier := trialResult{}, goal
	var tok token
	for len(rec.threads) > 0 && result.score < fullScore && r.canTry() {
		work, t := p.work, rec.takeHindmost()
		outcome := rec.step(&t, &tok)
		r.spent += p.work - work + len(rec.threads)
		p.work = work
		result.reached = max(result.reached, tok.start)
		if outcome == accepted {
			result.score = fullScore
		}
		if outcome != advanced {
			continue
		}
		if tok.start >= frontier && tok.end.pos > tok.start && !r.isComment(&tok) {
			result.score++
			frontier = tok.end.pos
		}
		rec.add(t)
	}
	if result.reached < goal && result.score == 0 {
		result.score = noScore
	}
	return result
}

func (r *recovery) isComment(t *token) bool {
	l := r.p.lang
	return l.action(tables.StartState, t.symbol) == tables.ShiftExtra
}

// takeHindmost removes the thread that has read least, which keeps the threads in step so that equal ones meet.
func (r *recognizer) takeHindmost() thread {
	hindmost := 0
	for i, t := range r.threads {
		if t.at.pos < r.threads[hindmost].at.pos {
			hindmost = i
		}
	}
	t := r.threads[hindmost]
	r.threads = slices.Delete(r.threads, hindmost, hindmost+1)
	return t
}

// add queues a thread, unless there is an equal one or too many.
func (r *recognizer) add(t thread) {
	for _, other := range r.threads {
		if other.at.pos == t.at.pos && r.sameStack(other.cell, t.cell) {
			return
		}
	}
	r.threads = append(r.threads[:min(len(r.threads), maxTrialThreads)], t)
}

func (r *recognizer) sameStack(a, b cell) bool {
	for depth := 0; a != b; depth++ {
		if a.state != b.state || a.state == tables.StartState || depth == maxMergeDepth {
			return false
		}
		a, b = r.cell(a.below), r.cell(b.below)
	}
	return true
}
