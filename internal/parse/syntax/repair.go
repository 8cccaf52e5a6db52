package syntax

import (
	"bytes"
	"cmp"
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/treesitter"
)

const (
	// maxDepth is how many blocks deep a repair goes, as from a namespace to a class to an inner class to a method.
	maxDepth = 6
	// A file's repairs may parse budgetFactor times its size, or minBudget bytes if that is more, but never more
	// than maxBudget. A parse counts as parseOverhead bytes more than it has.
	budgetFactor, minBudget, maxBudget = 6, 128 << 10, 2 << 20
	// maxPiece is the most that is parsed at once. A larger block is taken apart straight away.
	maxPiece      = 64 << 10
	parseOverhead = 32
)

// A repairer parses the damaged parts of a file again, block by block, so that damage in one block cannot hide the
// definitions of another. A block that still has errors is taken apart in turn: each of its inner blocks is parsed
// alone between the header and the footer of those around it.
type repairer struct {
	layout
	parser *treesitter.Parser
	found  *Collector
	budget int

	// around holds the headers and footers of the blocks being taken apart, outermost first.
	around []frame
	piece  piece
	mender mender
	damage []span
	nodes  []node
	// blocks and redone are stacks, with a run of entries for each depth.
	blocks []block
	redone []outcome
}

// A frame is the text on both sides of a block's interior. The footer of an unclosed block is empty.
type frame struct{ header, footer span }

func frameOf(whole, body span) frame {
	return frame{header: span{Start: whole.Start, End: body.Start}, footer: span{Start: body.End, End: whole.End}}
}

// An outcome says that a block was parsed again, and whether without error.
type outcome struct {
	span
	clean bool
}

// A mark is the length of each list of findings at some time.
type mark struct{ candidates, refs, attributes, exports, quoted int }

func (f *findings) mark() mark {
	return mark{len(f.candidates), len(f.refs), len(f.attributes), len(f.exports), len(f.quoted)}
}

// run adds to what found has collected from the tree of text. The tree is not valid afterwards.
func (r *repairer) run(parser *treesitter.Parser, found *Collector, tree *treesitter.Tree, text []byte) {
	r.parser, r.found, r.Program, r.text = parser, found, found.Program, text
	r.budget = min(max(budgetFactor*len(text), minBudget), maxBudget)
	r.findDamage(tree)
	if len(r.damage) > 0 {
		r.read(tree)
		r.blocks = r.split(r.blocks[:0], block{0, len(r.lines)}, r.topIndent())
		r.blocks = slices.DeleteFunc(r.blocks, func(b block) bool { return !r.isDamaged(r.extent(b)) })
		r.redo(0, mark{})
	}
	for len(found.quoted) > 0 { // a parse may find more
		last := len(found.quoted) - 1
		code := found.quoted[last]
		found.quoted = found.quoted[:last]
		r.parse(code)
	}
}

func (r *repairer) topIndent() uint32 {
	level := ^uint32(0)
	for _, l := range r.lines {
		level = min(level, l.indent)
	}
	return level
}

// redo parses the blocks from index first on, and pops them. What it finds supersedes the findings since old.
func (r *repairer) redo(first int, old mark) {
	fresh, base := r.found.mark(), len(r.redone)
	for i, end := first, len(r.blocks); i < end; i++ {
		b, before := r.blocks[i], r.found.mark()
		extent := r.extent(b)
		if r.Closer == "}" && r.opens(r.lines[b.end-1]) && r.lines[b.end-1].indent <= r.lines[b.first].indent {
			r.parseOpening(b)
			r.redone = append(r.redone, outcome{span: extent})
			continue
		}
		clean, parsed := r.parse(extent)
		if parsed {
			r.redone = append(r.redone, outcome{extent, clean})
		}
		if !clean && len(r.around) < maxDepth && r.budget > parseOverhead && !r.isFlat(before, extent) {
			if header := r.takeApart(b, before); !parsed {
				r.redone = append(r.redone, outcome{span: header})
			}
		}
	}
	r.supersede(old, fresh, r.redone[base:])
	r.blocks, r.redone = r.blocks[:first], r.redone[:base]
}

// isFlat reports whether a block, which gave the findings since before, is a C or C++ function or initializer.
func (r *repairer) isFlat(before mark, extent span) bool {
	if !r.FlatFunctions || len(r.found.candidates) == before.candidates {
		return false
	}
	d := &r.found.candidates[before.candidates]
	return (d.Kind.IsCallable() || d.Kind == symbol.Variable) && d.Span.End >= chars.TrimSpace(r.text, 0, extent.End)
}

// parseOpening parses a header that no indented line follows, such as that of a C++ namespace.
func (r *repairer) parseOpening(b block) {
	header := r.extent(b)
	first := len(r.found.candidates)
	r.parseWithout(header, span{Start: header.End, End: header.End})
	if last := len(r.found.candidates) - 1; last >= first && r.found.candidates[last].Kind == symbol.Module {
		closing := r.closingLine(b.end - 1)
		r.found.candidates[last].Span.End = r.lines[closing].end
		r.budget -= closing - b.first
	}
}

// takeApart parses a block without its interior, and then each block of the interior. It returns the header.
func (r *repairer) takeApart(b block, old mark) span {
	whole, inner := r.extent(b), r.interior(b)
	if inner.first == inner.end {
		// A body may still lie between braces, as in "int f() { return g(; }".
		open, closing := bytes.IndexByte(whole.Of(r.text), '{'), bytes.LastIndexByte(whole.Of(r.text), '}')
		if open >= 0 && closing > open {
			r.parseWithout(whole, span{Start: whole.Start + uint32(open) + 1, End: whole.Start + uint32(closing)})
		}
		return span{Start: whole.Start, End: whole.Start}
	}
	body, shell := r.extent(inner), len(r.found.candidates)
	r.parseWithout(whole, body)
	for i := shell; i < len(r.found.candidates) && r.Closer == ""; i++ {
		// Where only indentation ends a block, the definition now stops at its header.
		if d := &r.found.candidates[i]; HasBody(d.Kind) && d.Span.End >= chars.TrimSpace(r.text, 0, body.Start) {
			d.Span.End = body.End
		}
	}
	first := len(r.blocks)
	r.blocks = r.split(r.blocks, inner, r.lines[inner.first].indent)
	r.around = append(r.around, frameOf(whole, body))
	r.redo(first, old)
	r.around = r.around[:len(r.around)-1]
	return span{Start: whole.Start, End: body.Start}
}

// parseWithout parses what is left of a block when its body is cut out.
func (r *repairer) parseWithout(whole, body span) {
	r.around = append(r.around, frameOf(whole, body))
	r.parse(span{Start: body.End, End: body.End})
	r.around = r.around[:len(r.around)-1]
}

// parse collects the findings of one part of the file, set in the frames around it. An empty part stands for the
// innermost frame itself.
func (r *repairer) parse(part span) (clean, parsed bool) {
	cost := parseOverhead + int(part.End-part.Start)
	for _, f := range r.around {
		cost += int(f.header.End - f.header.Start + f.footer.End - f.footer.Start)
	}
	if cost > min(r.budget, maxPiece) {
		return false, false
	}
	r.budget -= cost
	r.piece.assemble(r.text, r.around, part, &r.Rules)
	r.mender.mend(r.Program, r.piece.text)
	tree, err := r.parser.Parse(r.grammar, r.piece.text)
	if err != nil {
		return false, false
	}
	before := r.found.mark()
	r.found.attributes = append(r.found.attributes, r.mender.attributes...)
	r.found.misread = r.found.misread[:0]
	if tree.HasError() {
		r.budget -= cost // recovery makes a parse slower
	}
	r.found.collect(tree, r.piece.text)
	if part.Empty() && len(r.around) > 0 {
		innermost := r.around[len(r.around)-1]
		part = span{Start: innermost.header.Start, End: innermost.footer.End}
	}
	r.piece.relocate(r.text, &r.found.findings, before, part)
	return !tree.HasError() && len(r.found.misread) == 0, true
}

// supersede empties the findings between two marks that lie in blocks since parsed again. Where a block still had
// errors, its functions and types stay, cut to the block, in case the new parse missed them.
func (r *repairer) supersede(from, to mark, redone []outcome) {
	find := func(at uint32) (outcome, bool) {
		i, _ := slices.BinarySearchFunc(redone, at+1, func(o outcome, at uint32) int { return cmp.Compare(o.End, at) })
		if i < len(redone) && contains(redone[i].span, at) {
			return redone[i], true
		}
		return outcome{}, false
	}
	for i := from.candidates; i < to.candidates; i++ {
		d := &r.found.candidates[i]
		switch o, ok := find(d.Name.Start); {
		case !ok, d.Kind == symbol.Macro:
		case o.clean || d.Kind == symbol.Variable:
			d.Name = span{}
		default:
			d.Span = overlap(d.Span, o.span)
		}
	}
	for i := from.refs; i < to.refs; i++ {
		if ref := &r.found.refs[i]; ref.Relation != symbol.Import {
			if _, ok := find(ref.Name.Start); ok {
				ref.Name = span{}
			}
		}
	}
}
