package treesitter

import (
	"slices"

	"sindexer/parse/treesitter/tables"
)

// frame is an entry of the LR stack. Extras have no frames: their nodes lie between those of the frames.
type frame struct {
	state, symbol uint16
	first, last   uint32 // its nodes are nodes[first:last]; a hidden symbol has only those of its descendants
	start         uint32
	end           place
}

// checkpoint is the frame of a list as it was after one of its items. Recovery can parse again from there.
type checkpoint struct {
	frame
	depth uint32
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

// reduce replaces the frames of a rule's children with one, and returns the new state.
func (p *Parser) reduce(rule *tables.Rule) uint16 {
	depth := len(p.stack) - int(rule.Children)
	if rule.Children == 0 {
		here := uint32(len(p.nodes))
		p.stack = append(p.stack, frame{first: here, last: here, start: p.at.pos, end: p.at})
	}
	state := p.lang.after(p.stack[depth-1].state, rule.Symbol)
	f := &p.stack[depth]
	if rule.Shape == tables.Unit {
		f.state, f.symbol = state, rule.Symbol
		return state
	}
	if rule.FirstLabel != rule.EndLabel {
		p.label(p.stack[depth:], p.lang.g.Labels[rule.FirstLabel:rule.EndLabel])
	}
	top := p.top()
	f.state, f.symbol, f.last, f.end = state, rule.Symbol, top.last, top.end
	p.stack = p.stack[:depth+1]
	switch rule.Shape {
	case tables.Visible:
		p.wrap(f, Symbol(rule.Public))
	case tables.List:
		p.checkpoints = append(p.checkpoints, checkpoint{*f, uint32(depth)})
	}
	return state
}

// wrap adds a node around those of a frame, and before any that follow them.
func (p *Parser) wrap(f *frame, symbol Symbol) {
	n := push(&p.nodes)
	if later := p.nodes[f.last:]; len(later) > 1 {
		p.work += copy(later[1:], later)
		n = &later[0]
	}
	*n = node{start: f.start, end: f.end.pos, descendants: f.last - f.first, symbol: symbol}
	f.last++
}

// label gives aliases and fields to the children of a rule.
func (p *Parser) label(children []frame, labels []tables.Label) {
	for _, label := range labels {
		f := &children[label.Child]
		if label.Alias != 0 {
			p.alias(children[label.Child:], Symbol(label.Alias))
		}
		if label.Field != 0 {
			p.setField(f, label.Field)
		}
	}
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

// finishExtra takes a compound extra, which leaves the state as it was, off the stack. It returns the state.
func (p *Parser) finishExtra() uint16 {
	f := p.top()
	if f.state == p.stack[len(p.stack)-2].state {
		p.setField(f, extraField)
		p.firstExtra = min(p.firstExtra, f.start)
		p.stack = p.stack[:len(p.stack)-1]
	}
	return f.state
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
