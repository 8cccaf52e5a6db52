package treesitter

import "sindexer/internal/parse/treesitter/tables"

// recognizer parses ahead of the parser without building nodes or changing the parser's stack.
// It tells which choice of a conflict is right, and whether a repair works.
type recognizer struct {
	p       *Parser
	cells   []cell
	threads []thread
}

// stackRef refers to a stack by its top: an element of some buffer, or if negative the parser's frame ^stackRef.
type stackRef int32

func frameRef(depth int) stackRef { return ^stackRef(depth) }

// cell is a stack entry that threads share.
type cell struct {
	state uint16
	below stackRef
}

// thread is one reading of the text.
type thread struct {
	cell
	at position
}

type verdict uint8

const (
	failed verdict = iota
	advanced
	accepted
)

func (r *recognizer) reset(p *Parser) {
	r.p, r.cells, r.threads = p, recycle(r.cells), r.threads[:0]
}

func (r *recognizer) cell(ref stackRef) cell {
	if ref < 0 {
		return cell{r.p.stack[^ref].state, ref + 1}
	}
	return r.cells[ref]
}

func (r *recognizer) push(t *thread, state uint16) {
	r.cells = append(r.cells, t.cell)
	t.state, t.below = state, stackRef(len(r.cells)-1)
}

func (r *recognizer) reduce(t *thread, rule *tables.Rule, endsExtra bool) {
	if rule.Children == 0 {
		r.push(t, 0)
	}
	for n := rule.Children; n > 1; n-- {
		t.below = r.cell(t.below).below
	}
	below := r.cell(t.below)
	if t.state = r.p.lang.after(below.state, rule.Symbol); endsExtra && t.state == below.state {
		t.cell = below
	}
}

// step reads a token and advances the thread over it.
func (r *recognizer) step(t *thread, tok *token) verdict {
	r.p.lex(tok, t.state, t.at)
	return r.consume(t, tok, r.p.lang.action(t.state, tok.symbol))
}

// consume advances the thread over a token, starting with the given action. Readings that fork off join r.threads.
func (r *recognizer) consume(t *thread, tok *token, action tables.Action) verdict {
	l := r.p.lang
	for {
		r.p.work++
		switch {
		case action.IsReduce():
			if r.reduce(t, l.rule(action), tok.kind == noToken); tok.kind == noToken {
				return advanced
			}
			action = l.action(t.state, tok.symbol)
		case action.IsShift():
			r.push(t, uint16(action))
			t.at = tok.end
			return advanced
		case action == 0:
			if !l.demoteKeyword(tok, t.state) {
				return failed
			}
			action = l.action(t.state, tok.symbol)
		case action.IsConflict():
			choices := l.choices(action)
			for _, choice := range choices[:len(choices)-1] {
				r.threads = append(r.threads, *t)
				r.reduce(&r.threads[len(r.threads)-1], l.rule(choice), tok.kind == noToken)
			}
			action = choices[len(choices)-1]
		case action == tables.ShiftExtra:
			t.at = tok.end
			return advanced
		default:
			return accepted
		}
	}
}
