package treesitter

import (
	"slices"

	"sindexer/internal/parse/treesitter/tables"
)

// frame is an entry of the LR stack. Extras have no frames: their nodes lie between those of the frames.
type frame struct {
	state, symbol uint16
	start         uint32
	first, last   uint32 // its nodes are nodes[first:last]; a hidden symbol has only those of its descendants
	end           position
}

func (p *Parser) top() *frame { return &p.stack[len(p.stack)-1] }

// push extends a buffer by one element, which the caller fills in.
func push[T any](buffer *[]T) *T {
	n := len(*buffer)
	if n == cap(*buffer) {
		*buffer = slices.Grow(*buffer, n+1)
	}
	*buffer = (*buffer)[:n+1]
	return &(*buffer)[n]
}

func (p *Parser) shift(t *token, state uint16) {
	f := push(&p.stack)
	f.state, f.symbol, f.start, f.end, f.first = state, t.symbol, t.start, t.end, uint32(len(p.nodes))
	if symbol := p.lang.g.Symbols[t.symbol]; symbol.Visible {
		*push(&p.nodes) = node{start: t.start, end: t.end.pos, symbol: Symbol(symbol.Public)}
	}
	f.last = uint32(len(p.nodes))
	p.at = t.end
}

func (p *Parser) shiftExtra(t *token) {
	if symbol := p.lang.g.Symbols[t.symbol]; symbol.Visible {
		*push(&p.nodes) = node{start: t.start, end: t.end.pos, symbol: Symbol(symbol.Public), field: extraField}
	}
	p.firstExtra = min(p.firstExtra, t.start)
	p.at = t.end
}

// reduce applies a reduction and all that the lookahead then calls for. It returns the next action.
// This is the parser's innermost loop.
func (p *Parser) reduce(action tables.Action, lookahead uint16) tables.Action {
	l := p.lang
	actions := l.g.Actions[lookahead:]
	for {
		depth, symbol := len(p.stack)-1, uint16(action-tables.FirstRule)
		if !action.IsUnit() {
			rule := l.rule(action)
			depth, symbol = len(p.stack)-int(rule.Children), rule.Symbol
			if rule.Shape != tables.Wrapper {
				p.joinFrames(rule, depth)
			}
			if f := &p.stack[depth]; rule.Shape >= tables.Visible {
				if n := len(p.nodes); n == int(f.last) && n < cap(p.nodes) {
					p.nodes = p.nodes[:n+1]
					p.nodes[n] = f.node(Symbol(rule.Public))
					f.last++
				} else {
					p.wrap(f, Symbol(rule.Public))
				}
			}
		}
		frames := p.stack[depth-1 : depth+1]
		state := l.after(frames[0].state, symbol)
		frames[1].state, frames[1].symbol = state, symbol
		if action = actions[int(state)*l.rowWidth]; !action.IsReduce() {
			return action
		}
	}
}

// reduceOnce applies just one reduction.
func (p *Parser) reduceOnce(action tables.Action) { p.reduce(action, p.lang.g.TokenCount) }

// joinFrames labels the children of a rule, which start at the given depth, and leaves one frame that spans them.
func (p *Parser) joinFrames(rule *tables.Rule, depth int) {
	if rule.Children == 0 {
		here := uint32(len(p.nodes))
		p.stack = append(p.stack, frame{first: here, last: here, start: p.at.pos, end: p.at})
	}
	children := p.stack[depth:]
	for _, label := range p.lang.g.Labels[rule.FirstLabel:rule.EndLabel] {
		if label.Alias != 0 {
			p.alias(children[label.Child:], Symbol(label.Alias))
		}
		if label.Field != 0 {
			p.setField(&children[label.Child], label.Field)
		}
	}
	f, top := &children[0], &children[len(children)-1]
	if rule.Shape == tables.List {
		*push(&p.listSteps) = listStep{
			symbol: rule.Symbol, depth: uint32(depth), end: top.end.pos,
			children: 2 + p.countRoots(f.last, top.first), firstSymbol: f.symbol, firstEnd: f.end.pos,
		}
	}
	f.last, f.end = top.last, top.end
	p.stack = p.stack[:depth+1]
}

// node returns a node that holds those of the frame.
func (f *frame) node(symbol Symbol) node {
	return node{start: f.start, end: f.end.pos, descendants: f.last - f.first, symbol: symbol}
}

// wrap adds a node around those of a frame, and before any that follow them.
func (p *Parser) wrap(f *frame, symbol Symbol) {
	n := push(&p.nodes)
	if later := p.nodes[f.last:]; len(later) > 1 {
		p.work += copy(later[1:], later)
		n = &later[0]
	}
	*n = f.node(symbol)
	f.last++
}

// alias renames the node of the first frame, or makes one if its symbol is hidden.
func (p *Parser) alias(frames []frame, symbol Symbol) {
	f := &frames[0]
	if p.lang.g.Symbols[f.symbol].Visible {
		p.nodes[f.last-1].symbol = symbol
		return
	}
	p.wrap(f, symbol)
	if len(frames) > 1 {
		frames[len(frames)-1].last++ // the frames between have their labels already, and are not read again
	}
}

// setField gives a field to the outermost nodes of a frame, unless a hidden rule inside it gave them one.
func (p *Parser) setField(f *frame, field uint8) {
	for i := f.last; i > f.first; p.work++ {
		n := &p.nodes[i-1]
		if n.field == 0 {
			n.field = field
		}
		i -= n.descendants + 1
	}
}

// finishExtra takes a compound extra, which leaves the state as it was, off the stack.
func (p *Parser) finishExtra() {
	f := p.top()
	if f.state == p.stack[len(p.stack)-2].state {
		p.setField(f, extraField)
		p.firstExtra = min(p.firstExtra, f.start)
		p.stack = p.stack[:len(p.stack)-1]
	}
}

// finishRoot makes the node of the start symbol the last one, and stretches it over the extras around it.
func (p *Parser) finishRoot(size uint32) {
	f := p.top()
	root := node{start: min(f.start, p.firstExtra, size), end: size, symbol: p.lang.errorNode}
	if p.lang.g.Symbols[f.symbol].Visible {
		root.symbol = p.nodes[f.last-1].symbol
		p.nodes = slices.Delete(p.nodes, int(f.last-1), int(f.last))
	}
	if p.at == p.stack[0].end && len(p.nodes) == 0 { // nothing but white space
		root.start = size
	}
	root.descendants = uint32(len(p.nodes))
	p.nodes = append(p.nodes, root)
}
