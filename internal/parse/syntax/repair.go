package syntax

import (
	"slices"
	"sort"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts/draft"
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
	// inFunction says that one of them is a function.
	inFunction bool
	piece      piece
	mender     mender
	damage     []span
	nodes      []node
	// blocks is a stack, with a run of entries for each depth.
	blocks []block
	// redone holds the outcomes of the innermost parses, which do not overlap, in order.
	redone []outcome
}

// A frame is the text on both sides of a block's interior. The footer of an unclosed block is empty.
type frame struct{ header, footer span }

func frameOf(whole, body span) frame {
	return frame{header: span{Start: whole.Start, End: body.Start}, footer: span{Start: body.End, End: whole.End}}
}

// An outcome says that a part of a block was parsed again.
type outcome struct {
	part, block span
	// before is how many findings there were before that parse.
	before mark
	// clean says that the parse had no error, and found that it gave a definition.
	clean, found bool
	// inFunction says that the block is a statement of a function.
	inFunction bool
}

// A mark is the length of each list of findings at some time.
type mark struct {
	candidates, refs, attributes, exports, quoted int
	draft                                         draft.Mark
}

func (c *Collector) mark() mark {
	m := mark{candidates: len(c.candidates), refs: len(c.refs), attributes: len(c.attributes), exports: len(c.exports), quoted: len(c.quoted)}
	if c.recording {
		m.draft = c.recorder.Draft.Mark()
	}
	return m
}

// run adds to what found has collected from the tree of text. The tree is not valid afterwards. Every further tree is
// walked by Collector.collect, like the first, and piece.relocate then moves its findings to their place in the file.
func (r *repairer) run(parser *treesitter.Parser, found *Collector, tree *treesitter.Tree, text []byte) {
	r.parser, r.found, r.Program, r.text = parser, found, found.Program, text
	r.budget = min(max(budgetFactor*len(text), minBudget), maxBudget)
	if r.Directives && tree.HasError() {
		if blanked := blankMacroComments(text); blanked != nil {
			var err error
			if tree, err = parser.Parse(r.grammar, blanked); err != nil {
				return
			}
			r.text = blanked
			found.reset(r.Program, found.withReferences)
			found.collect(tree, blanked)
		}
	}
	r.findDamage(tree)
	if len(r.damage) > 0 {
		r.read(tree)
		r.damage = mergeSpans(append(r.damage, r.strayStrings...))
		r.blocks = r.split(r.blocks[:0], block{0, len(r.lines)}, r.topIndent())
		r.blocks = slices.DeleteFunc(r.blocks, func(b block) bool { return !r.isDamaged(r.extent(b)) })
		r.redone = r.redone[:0]
		r.redo(0)
		r.supersede()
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

// redo parses the blocks from index first on, and pops them.
func (r *repairer) redo(first int) {
	for i, end := first, len(r.blocks); i < end; i++ {
		b, before := r.blocks[i], r.found.mark()
		extent := r.extent(b)
		if r.Closer == "}" && r.opens(r.lines[b.end-1]) && r.lines[b.end-1].indent <= r.lines[b.first].indent {
			r.parseOpening(b)
			r.note(extent, extent, before, false)
			continue
		}
		clean, parsed := r.parse(extent)
		if !clean && len(r.around) < maxDepth && r.budget > parseOverhead && r.takeApart(b) {
			continue
		}
		if parsed {
			r.note(extent, extent, before, clean)
		}
	}
	r.blocks = r.blocks[:first]
}

func (r *repairer) note(part, block span, before mark, clean bool) {
	r.redone = append(r.redone, outcome{part, block, before, clean, len(r.found.candidates) > before.candidates, r.inFunction})
}

// parseOpening parses a header that no indented line follows, such as that of a C++ namespace.
func (r *repairer) parseOpening(b block) {
	header := r.extent(b)
	first := len(r.found.candidates)
	r.parseWithout(header, span{Start: header.End, End: header.End})
	if last := len(r.found.candidates) - 1; last >= first && r.found.candidates[last].Kind == symbol.Module {
		closing := r.closingLine(b.end - 1)
		r.found.candidates[last].Span.End = codeEnd(r.lexer, r.text, r.lines[closing].code, r.lines[closing].end)
		r.budget -= closing - b.first
	}
}

// takeApart parses a block without its interior, and then each block of the interior. It reports
// false if the block has no interior.
func (r *repairer) takeApart(b block) bool {
	whole, inner := r.extent(b), r.interior(b)
	if inner.first == inner.end {
		return false
	}
	body, before := r.extent(inner), r.found.mark()
	clean, f := r.parseWithout(whole, body), frameOf(whole, body)
	for i := before.candidates; i < len(r.found.candidates) && r.Closer == ""; i++ {
		// Where only indentation ends a block, the definition now stops at its header.
		if d := &r.found.candidates[i]; HasBody(d.Kind) && d.Span.End >= chars.TrimSpace(r.text, 0, body.Start) {
			d.Span.End = body.End
		}
	}
	r.note(f.header, whole, before, clean)
	last := r.redone[len(r.redone)-1]
	first := len(r.blocks)
	r.blocks = r.split(r.blocks, inner, r.lines[inner.first].indent)
	r.around = append(r.around, f)
	outer := r.inFunction
	r.inFunction = outer || slices.ContainsFunc(r.found.candidates[before.candidates:], func(d Candidate) bool {
		return d.Kind.IsCallable() && d.Span.End >= chars.TrimSpace(r.text, 0, body.Start)
	})
	r.redo(first)
	r.inFunction = outer
	r.around = r.around[:len(r.around)-1]
	last.part = f.footer
	r.redone = append(r.redone, last)
	return true
}

// parseWithout parses what is left of a block when its body is cut out.
func (r *repairer) parseWithout(whole, body span) (clean bool) {
	r.around = append(r.around, frameOf(whole, body))
	clean, _ = r.parse(span{Start: body.End, End: body.End})
	r.around = r.around[:len(r.around)-1]
	return clean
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
	if part.Empty() && len(r.around) > 0 {
		innermost := r.around[len(r.around)-1]
		part = span{Start: innermost.header.Start, End: innermost.footer.End}
	}
	if r.found.recording {
		r.found.recorder.Draft.SetSource(r.piece.text, r.piece.locate, part)
	}
	r.found.collect(tree, r.piece.text)
	r.piece.relocate(r.text, &r.found.findings, before, part)
	return !tree.HasError() && len(r.found.misread) == 0, true
}

// supersede empties the findings that a later parse of the same text has replaced. Where that parse had errors and
// found nothing, the functions and types stay, cut to the block.
func (r *repairer) supersede() {
	for i := range r.found.candidates {
		d := &r.found.candidates[i]
		switch o := r.outcomeAt(d.Name.Start); {
		case d.Kind == symbol.Macro:
		case o.inFunction && !o.clean && d.Place != Local && d.Kind != symbol.Function:
			d.Name = span{} // The parse has lost the function, and taken a statement for a member.
		case i >= o.before.candidates:
		case o.clean || d.Kind == symbol.Variable || o.found:
			d.Name = span{}
		default:
			d.Span = overlap(d.Span, o.block)
		}
	}
	for i := range r.found.refs {
		if ref := &r.found.refs[i]; ref.Relation != symbol.Import && i < r.outcomeAt(ref.Name.Start).before.refs {
			ref.Name = span{}
		}
	}
	if recorder := &r.found.recorder; r.found.recording {
		recorder.Draft.Supersede(recorder.start, func(at uint32) draft.Mark { return r.outcomeAt(at).before.draft })
	}
	for i, code := range r.found.quoted { // An unclosed macro call must not run past its block.
		if o := r.outcomeAt(code.Start); i < o.before.quoted {
			r.found.quoted[i] = overlap(code, o.block)
		}
	}
}

// outcomeAt returns the outcome of the last parse of the text at an offset, or the zero outcome.
func (r *repairer) outcomeAt(at uint32) outcome {
	i := sort.Search(len(r.redone), func(i int) bool { return r.redone[i].part.End > at })
	if i < len(r.redone) && contains(r.redone[i].part, at) {
		return r.redone[i]
	}
	return outcome{}
}
