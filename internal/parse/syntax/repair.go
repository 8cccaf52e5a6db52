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
	// maxUnfinished is how many blocks of a file may have their headers completed. That bounds those parses
	// apart from the budget, which a file in a dialect that the grammar lacks would otherwise spend on them.
	maxUnfinished = 8
)

// A repairer parses the damaged parts of a file again, block by block, so that damage in one block cannot hide the
// definitions of another. A block that still has errors is taken apart in turn: each of its inner blocks is parsed
// alone between the header and the footer of those around it.
type repairer struct {
	layout
	parser *treesitter.Parser
	found  *Collector
	budget int
	// unfinished counts the blocks for which a completion has been sought.
	unfinished int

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
type frame struct {
	header, footer span
	// opening and closing are what the header and the footer lack.
	opening, closing string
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

// rewind forgets the findings since a mark.
func (c *Collector) rewind(to mark) {
	c.candidates, c.refs, c.attributes = c.candidates[:to.candidates], c.refs[:to.refs], c.attributes[:to.attributes]
	c.exports, c.quoted = c.exports[:to.exports], c.quoted[:to.quoted]
	if c.recording {
		c.recorder.Draft.Rewind(to.draft)
	}
}

// hasBodySince reports whether a function, a type or a module has been found since a mark.
func (c *Collector) hasBodySince(since mark) bool {
	return slices.ContainsFunc(c.candidates[since.candidates:], func(d Candidate) bool { return HasBody(d.Kind) })
}

// run adds to what found has collected from the tree of text. The tree is not valid afterwards. Every further tree is
// walked by Collector.collect, like the first, and piece.relocate then moves its findings to their place in the file.
func (r *repairer) run(parser *treesitter.Parser, found *Collector, tree *treesitter.Tree, text []byte) {
	r.parser, r.found, r.Program, r.text = parser, found, found.Program, text
	r.budget, r.unfinished = min(max(budgetFactor*len(text), minBudget), maxBudget), 0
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
		if r.inFunction && !r.canAfford(extent, before) {
			continue
		}
		if r.Closer == "}" && r.opens(r.lines[b.end-1]) && r.lines[b.end-1].indent <= r.lines[b.first].indent && r.parseOpening(b) {
			r.note(extent, extent, before, false)
			continue
		}
		clean, parsed := r.parse(extent)
		if !clean && len(r.around) < maxDepth && r.canAfford(extent, before) && r.takeApart(b, before) {
			continue
		}
		if parsed {
			r.note(extent, extent, before, clean)
		}
	}
	r.blocks = r.blocks[:first]
}

// canAfford reports whether the budget allows taking apart a block, whose parse came after the mark. The statements of
// a function must leave enough for the definitions in the rest of the file.
func (r *repairer) canAfford(extent span, before mark) bool {
	reserve := parseOverhead
	found := r.found.candidates[before.candidates:]
	if r.inFunction || len(found) > 0 && found[0].Kind.IsCallable() && found[0].Span.End >= chars.TrimSpace(r.text, extent.Start, extent.End) {
		reserve += budgetFactor / 2 * (len(r.text) - int(extent.End))
	}
	return r.budget > reserve
}

func (r *repairer) note(part, block span, before mark, clean bool) {
	r.redone = append(r.redone, outcome{part, block, before, clean, len(r.found.candidates) > before.candidates, r.inFunction})
}

// parseOpening parses a header that no indented line follows, such as that of a C++ namespace. It reports
// whether that gave anything.
func (r *repairer) parseOpening(b block) bool {
	header := r.extent(b)
	first := len(r.found.candidates)
	clean := r.parseFrame(r.frameOf(header, span{Start: header.End, End: header.End}))
	if last := len(r.found.candidates) - 1; last >= first && r.found.candidates[last].Kind == symbol.Module {
		closing := r.closingLine(b.end - 1)
		r.found.candidates[last].Span.End = codeEnd(r.lexer, r.text, r.lines[closing].code, r.lines[closing].end)
		r.budget -= closing - b.first
	}
	return clean || len(r.found.candidates) > first
}

// takeApart parses a block without its interior, and then each block of the interior. It reports false if the block has
// neither an interior nor a header that can be completed. Its parse as a whole came after the mark.
func (r *repairer) takeApart(b block, before mark) bool {
	whole, inner := r.extent(b), r.interior(b)
	var f frame
	clean := false
	if inner.first < inner.end {
		f, before = r.frameOf(whole, r.extent(inner)), r.found.mark()
		clean = r.parseFrame(f)
	}
	if attempt := r.found.mark(); !clean && !r.found.hasBodySince(before) {
		if completed, rest, ok := r.complete(b, attempt.candidates == before.candidates); ok {
			f, inner, before, clean = completed, rest, attempt, true
		}
	}
	if f.header.Empty() {
		return false
	}
	body := span{Start: whole.End, End: whole.End}
	if inner.first < inner.end {
		body = r.extent(inner)
	}
	outer, headerEnd := r.inFunction, chars.TrimSpace(r.text, 0, f.header.End)
	r.note(span{Start: whole.Start, End: body.Start}, whole, before, clean)
	last, first := r.redone[len(r.redone)-1], len(r.blocks)
	for i := before.candidates; i < len(r.found.candidates); i++ {
		if d := &r.found.candidates[i]; HasBody(d.Kind) && d.Span.End >= headerEnd {
			d.Span.End = max(d.Span.End, body.End) // Where only indentation ends a block, it stopped at its header.
			r.inFunction = r.inFunction || d.Kind.IsCallable()
		}
	}
	if inner.first < inner.end {
		r.blocks = r.split(r.blocks, inner, r.lines[inner.first].indent)
	}
	r.around = append(r.around, f)
	r.redo(first)
	r.inFunction = outer
	r.around = r.around[:len(r.around)-1]
	last.part = span{Start: body.End, End: whole.End}
	r.redone = append(r.redone, last)
	return true
}

// complete looks for a way to finish a block's header so that it defines a function or a type, and collects that.
func (r *repairer) complete(b block, bold bool) (f frame, inner block, ok bool) {
	// In a function of the family of C, "T x(a" is far more often a variable than another function.
	if r.inFunction && r.Directives || r.unfinished == maxUnfinished || !r.isUnfinished(b) {
		return f, inner, false
	}
	r.unfinished++
	defer func(budget int) { r.budget = budget }(r.budget)
	before, parentheses := r.found.mark(), r.outerParentheses(b)
	if len(parentheses) > 0 {
		// A call must not become a method, as it would where a block can also be read as an object.
		header := span{Start: r.extent(b).Start, End: parentheses[len(parentheses)-1] + 1}
		isCall := r.parseFrame(frame{header: header, footer: span{Start: header.End, End: header.End}, opening: ");\n"}) && len(r.found.candidates) == before.candidates
		if r.found.rewind(before); isCall {
			return f, inner, false
		}
	}
	for _, c := range r.completions(b, parentheses, bold) {
		if f, inner = r.completed(b, c); r.parseFrame(f) && r.found.hasBodySince(before) {
			return f, inner, true
		}
		r.found.rewind(before)
	}
	return f, inner, false
}

// parseFrame parses what is left of a block when its body is cut out.
func (r *repairer) parseFrame(f frame) (clean bool) {
	r.around = append(r.around, f)
	clean, _ = r.parse(span{Start: f.footer.Start, End: f.footer.Start})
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
		case o.inFunction && !o.clean && d.Surroundings != Local && d.Kind != symbol.Function:
			d.Name = span{} // The parse has lost the function, and taken a statement for a member.
		case i >= o.before.candidates:
		case o.clean || d.Kind == symbol.Variable || o.found:
			d.Name = span{}
		case o.inFunction && d.Signature.End > o.block.End:
			d.Name = span{} // An unfinished assignment has taken the next function for its value.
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
