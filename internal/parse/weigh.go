package parse

import "sindexer/internal/parse/symbol"

// extent is where a definition lies and how it is chunked.
type extent struct {
	lineRange
	header  int // the line of the name: docs and decorators come before
	members int // how many reasons there are to chunk its members apart
	nested  bool
	weight  weight
}

type weight uint8

const (
	minorWeight weight = iota // joined with its neighbours
	majorWeight               // a chunk of its own
	scopeWeight               // a summary and its members
)

// majorLines is the least length of a function or type that is a chunk for its lines alone.
const majorLines = 4

// weigh fills extents. Members are weighed before their parents, whose weight depends on theirs.
func (c *chunker) weigh() {
	c.locate()
	for i := len(c.extents) - 1; i >= 0; i-- {
		e, d := &c.extents[i], &c.definitions[i]
		if e.empty() {
			continue
		}
		e.weight = c.weightOf(e, d.Kind)
		if d.Parent < 0 || int(d.Parent) >= i {
			continue
		}
		parent := &c.extents[d.Parent]
		parent.nested = true
		switch {
		case e.weight == minorWeight:
		case e.weight == scopeWeight, d.Kind.IsType() && c.definitions[d.Parent].Kind == symbol.Module:
			parent.members += 2
		default:
			parent.members++
		}
	}
}

func (c *chunker) locate() {
	c.extents = c.extents[:0]
	first := 0
	for i := range c.definitions {
		d := &c.definitions[i]
		var e extent
		if start, end := int(d.Span.Start), min(int(d.Span.End), len(c.text)); start < end {
			first = c.find(start, first)
			e.header = c.find(min(max(int(d.Name.Start), start), end-1), first)
			e.lineRange = lineRange{first, c.find(end-1, e.header) + 1}
		}
		c.extents = append(c.extents, e)
	}
}

func (c *chunker) weightOf(e *extent, kind symbol.Kind) weight {
	size := c.size(e.lineRange)
	switch {
	case size > c.limit && e.nested, e.members >= 2 && !kind.IsCallable():
		return scopeWeight
	case size >= c.limit/5:
		return majorWeight
	case e.members > 0, (kind.IsCallable() || kind.IsType()) && c.hasBody(lineRange{e.header, e.end}):
		return majorWeight
	}
	return minorWeight
}

// hasBody reports whether a function or type is more than a getter or a stub, wherever its braces stand.
func (c *chunker) hasBody(lines lineRange) bool {
	if n := lines.end - lines.first; n != majorLines {
		return n > majorLines
	}
	second, _ := dedent(c.line(lines.first + 1))
	return string(second) != "{"
}
