package treesitter

import (
	"bytes"
	"math"
)

// After a syntax error the parser supplies one token, or sets aside some of what it has just read and of what comes
// next. Recovery tries such repairs with the recognizer, and makes the one that reads furthest for the least loss. It
// knows only lines and punctuation. Macros, directives and indentation are left to package syntax.

// Recovery may spend this much work on trials. After that it only skips.
const (
	baseTrialWork    = 1 << 20
	trialWorkPerByte = 8
	maxTrialWork     = 5 << 20
)

// errorCost is the work charged for each error.
const errorCost = 256

// nearby is how many bytes around an error are searched, or read again.
const nearby = 256

// supplied lists the tokens that recovery may insert.
var supplied = [...]string{";", ")", "]", "}"}

// recovery is the state of error recovery in one file.
type recovery struct {
	p      *Parser
	errors int
	// spent is the work that trials have taken so far, of the budget.
	spent, budget int

	// at is where the current error is.
	at uint32
	// passed is how far the earlier errors and their repairs reach, and repeats counts the errors in a row that were no
	// further on. A repair can pass its trial and still fail the parser, and must not be made again.
	passed  uint32
	repeats int
	// floor is where the last repair ends. Reading the text before it again would undo that repair.
	floor uint32
	// exactUntil is the offset before which conflicts are left to the GLR parser.
	exactUntil uint32

	best  repair
	skips []skip
}

// A repair inserts a token, or else keeps the stack up to a depth and goes on at an offset.
type repair struct {
	insert uint16
	depth  int
	resume uint32
	// gain is the number of tokens that can then be read, less the loss.
	gain int
}

func (r *recovery) reset(p *Parser) {
	*r = recovery{p: p, skips: r.skips, budget: min(maxTrialWork, baseTrialWork+trialWorkPerByte*len(p.src))}
}

func (r *recovery) canTry() bool { return r.spent < r.budget }

// resolve deals with the error at the parser's token, and leaves the parser where it can go on.
func (r *recovery) resolve() verdict {
	p := r.p
	p.work += errorCost
	r.at = max(p.token.start, p.at.pos)
	if r.repeats++; r.errors == 0 || r.at > r.passed {
		r.repeats = 0
	}
	r.errors++
	if r.readAgain() {
		return advanced
	}
	rest := p.src[r.at:]
	atEnd := len(rest) < nearby && len(bytes.TrimSpace(rest)) == 0

	r.best = repair{gain: math.MinInt}
	switch {
	case !r.canTry():
	case atEnd:
		r.tryClosing()
	default:
		r.tryInserting()
		r.tryDeleting()
		r.tryDropping(len(p.stack)-1, r.listSkips()...)
		r.tryRestartingLine()
	}
	if r.best.gain == math.MinInt {
		r.best = r.lastResort(atEnd)
	}
	r.passed = max(r.passed, r.at, r.best.resume)
	if r.best.insert != 0 {
		return r.insert(r.best.insert)
	}
	r.drop(r.best.depth, r.best.resume)
	return advanced
}

// readAgain goes back if the error comes from a wrong choice at a conflict: see Parser.eliminate.
func (r *recovery) readAgain() bool {
	p := r.p
	for depth := len(p.stack) - 1; depth > 0 && r.at > r.exactUntil && r.canTry(); depth-- {
		f := &p.stack[depth]
		if !r.canReadAgain(f) || p.givesNesting(f) {
			break
		}
		if from := (position{f.start, p.stack[depth-1].end.scan}); r.trial(depth-1, from, 0) > 0 {
			r.exactUntil = r.at
			p.rewind(depth, from)
			return true
		}
	}
	return false
}

func (r *recovery) canReadAgain(f *frame) bool { return f.start >= r.floor && f.start+nearby > r.at }

// rewind forgets the frames from a depth up, with their nodes.
func (p *Parser) rewind(depth int, to position) {
	p.stack, p.nodes, p.at = p.stack[:depth], p.nodes[:p.stack[depth].first], to
	for n := len(p.listSteps); n > 0 && p.listSteps[n-1].end > to.pos; n-- {
		p.listSteps = p.listSteps[:n-1]
	}
}

// lastResort skips the rest of the line. At the end of the text or of the budget it gives up all that is open, and
// skips to a line that is not indented.
func (r *recovery) lastResort(atEnd bool) repair {
	p := r.p
	resume := p.nextLine(r.at)
	if r.canTry() && !atEnd {
		return repair{depth: len(p.stack) - 1, resume: resume}
	}
	for int(resume) < len(p.src) && p.src[resume] <= ' ' {
		resume = p.nextLine(resume)
	}
	if len(p.stack) > 2 && p.isList(&p.stack[1]) { // The finished top-level items stay.
		return repair{depth: 1, resume: resume}
	}
	return repair{resume: resume}
}

// nextLine returns the start of the line after pos. A very long line counts as several, to keep the search short.
func (p *Parser) nextLine(pos uint32) uint32 {
	text := p.src[pos:min(int(pos)+4*nearby, len(p.src))]
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return pos + uint32(i) + 1
	}
	return pos + uint32(len(text))
}

// insertionPoint returns the end of the last token, so that the comments after it stay with what follows them.
func (r *recovery) insertionPoint() position {
	if end := r.p.top().end; end.pos >= r.floor {
		return end
	}
	return r.p.at
}

// insert has the parser read a token that the text lacks.
func (r *recovery) insert(symbol uint16) verdict {
	p := r.p
	if from := r.insertionPoint(); from != p.at {
		p.at, p.nodes = from, p.nodes[:p.top().last]
	}
	pos, first := p.at.pos, len(p.nodes)
	p.token, r.floor = token{symbol: symbol, start: pos, end: p.at}, pos+1
	result := p.consume(p.lang.action(p.top().state, symbol))
	for i := first; i < len(p.nodes); i++ {
		if n := &p.nodes[i]; n.start == pos && n.end == pos && n.descendants == 0 {
			n.missing = true
		}
	}
	return result
}

// drop cuts the stack back to a depth, and wraps all that followed, up to resume, in an error node. Like a comment,
// that node lies between the frames.
func (r *recovery) drop(depth int, resume uint32) {
	p := r.p
	to := position{resume, p.stack[depth].end.scan}
	for resume < r.at && len(p.stack) > depth+2 && p.top().start >= resume { // These frames are read again.
		p.rewind(len(p.stack)-1, to)
	}
	n := node{start: r.at, end: resume, symbol: p.lang.errorNode, field: extraField}
	if depth+1 < len(p.stack) {
		first := &p.stack[depth+1]
		n.start, n.descendants = min(r.at, first.start), uint32(len(p.nodes))-first.first
	}
	p.nodes, p.firstExtra = append(p.nodes, n), min(p.firstExtra, n.start)
	p.stack, p.at, r.floor = p.stack[:depth+1], to, resume
}
