package treesitter

import (
	"slices"

	"sindexer/internal/parse/treesitter/tables"
)

// A trial's score is the number of tokens that it reads before it fails.
const (
	rejected   = -1 // the inserted token does not fit
	leastScore = 5  // a repair with less is not worth making
	fullScore  = 12 // a trial stops here
)

const maxTrialThreads = 12

// trial scores going on at a position with the stack cut to a depth, after the inserted token if that is not zero.
// Tokens before the error do not count.
func (r *recovery) trial(depth int, from position, inserted uint16) (score int) {
	p, rec := r.p, &r.p.recognizer
	work := p.work
	defer func() { r.spent, p.work = r.spent+p.work-work, work }() // Trials have a budget of their own.

	rec.cells, rec.threads = rec.cells[:0], rec.threads[:0]
	t, tok := thread{rec.cell(frameRef(depth)), from}, token{symbol: inserted, start: from.pos, end: from}
	if inserted != 0 && rec.consume(&t, &tok, p.lang.action(t.state, inserted)) != advanced {
		return rejected
	}
	rec.add(t)
	for frontier := r.at; len(rec.threads) > 0 && score < fullScore && r.spent+p.work-work < r.budget; {
		p.work += len(rec.threads)
		t = rec.takeLast()
		switch rec.step(&t, &tok) {
		case accepted:
			return fullScore
		case advanced:
			isComment := p.lang.action(tables.StartState, tok.symbol) == tables.ShiftExtra
			if tok.start >= frontier && tok.end.pos > tok.start && !isComment {
				score, frontier = score+1, tok.end.pos
			}
			rec.add(t)
		case failed:
		}
	}
	return score
}

// takeLast removes the thread that has read least. That keeps the threads in step, so that equal ones meet.
func (r *recognizer) takeLast() thread {
	last := 0
	for i, t := range r.threads {
		if t.at.pos < r.threads[last].at.pos {
			last = i
		}
	}
	t := r.threads[last]
	r.threads = slices.Delete(r.threads, last, last+1)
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
