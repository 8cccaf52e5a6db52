package treesitter

import "bytes"

// recovery gets the parser going again after a syntax error.
type recovery struct {
	p      *Parser
	errors int
}

func (r *recovery) reset(p *Parser) { r.p, r.errors = p, 0 }

// mend wraps the open constructs and the rest of the line in an error node.
func (r *recovery) mend() {
	p := r.p
	r.errors++
	pos := len(p.src)
	if i := bytes.IndexByte(p.src[p.token.start:], '\n'); i >= 0 {
		pos = int(p.token.start) + i + 1
	}
	p.stack = p.stack[:1]
	f := p.top()
	p.nodes = append(p.nodes, node{start: f.end.pos, end: uint32(pos), descendants: uint32(len(p.nodes)) - f.last,
		symbol: p.lang.errorNode, field: extraField})
	p.firstExtra = 0
	f.last, f.end.pos = uint32(len(p.nodes)), uint32(pos)
	p.at = f.end
}

func (r *recovery) markDamage() {}
