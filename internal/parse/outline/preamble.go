package outline

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// preamble holds the doc statements and decorators that have been read, until the definition below them is found.
type preamble struct {
	waiting bool
	row     int // the index of its first line
	indent  int
	// inDoc says that the last statement was a doc, and not a decorator.
	inDoc           bool
	doc, decorators symbol.Span
	traits          symbol.Traits
}

// docstringReach is how many lines after the start of a definition its docstring may come.
const docstringReach = 3

// extendPreamble adds a line to the preamble's last statement if it continues that, and reports whether it did.
func (b *builder) extendPreamble(l *line) bool {
	p := &b.preamble
	if !p.waiting || l.indent < p.indent || l.indent == p.indent && bracket(b.text[l.code]) >= 0 {
		p.waiting = p.waiting && l.indent == p.indent
		return false
	}
	if p.inDoc {
		p.doc.End = uint32(l.end)
	} else {
		p.decorators.End = uint32(l.end)
	}
	return true
}

// readPreamble reads a doc or decorators at the cursor, and reports whether nothing else is on the line.
func (b *builder) readPreamble(l *line) bool {
	if !b.preamble.waiting {
		b.preamble = preamble{}
	}
	if b.startsWith(b.rest(), &b.innerDocs) > 0 && len(b.open) > 1 {
		if s := b.top(); !isQuote(b.text[l.code]) || b.row-s.row <= docstringReach && b.isWholeLine(l) {
			d := &b.definitions[s.definition]
			d.Doc, d.Traits = span(l.code, l.end), d.Traits|symbol.Documented
			s.row = -docstringReach // no later string is a docstring
			return true
		}
	}
	if b.startsWith(b.rest(), &b.docs) > 0 {
		b.addToPreamble(l, true, l.end)
		return true
	}
	for b.startsWith(b.rest(), &b.decorators) > 0 {
		b.addToPreamble(l, false, b.skipDecorator(l))
		b.at = chars.SkipSpace(b.text, b.at, b.end)
	}
	return b.at == b.end
}

// isWholeLine reports whether the literal at the cursor is all of a line, closing brackets aside.
func (b *builder) isWholeLine(l *line) bool {
	last := b.text[l.end-1]
	return isQuote(last) || last == ')' && isQuote(b.text[l.end-2])
}

// skipDecorator moves past a decorator and returns its end. One that the language lists by name is a whole statement;
// after any other, the definition may follow on the same line.
func (b *builder) skipDecorator(l *line) int {
	start, listed := b.position, b.startsWith(b.rest(), &b.decorators) > 1
	b.at++
	b.skipWord()
	traits := modifierTrait(b.text[start.at:b.at])
	if listed || b.at < b.end && b.text[b.at] == '(' && (!b.skipAtom() || b.row != start.row) {
		b.position = position{start.row, start.end, start.end}
	}
	b.preamble.traits |= traits
	if b.at == b.end {
		return l.end
	}
	return b.at
}

func (b *builder) addToPreamble(l *line, isDoc bool, end int) {
	p := &b.preamble
	if !p.waiting {
		p.waiting, p.row, p.indent = true, b.row, l.indent
	}
	part := &p.decorators
	if p.inDoc = isDoc; isDoc {
		part = &p.doc
	}
	if part.Empty() {
		part.Start = uint32(l.code)
	}
	part.End = uint32(end)
}

// attachPreamble gives a definition its start, doc and decorators. Without a doc, the comment above it is one.
func (b *builder) attachPreamble(d *symbol.Definition, row int) {
	p, first := &b.preamble, row
	if p.waiting {
		first, d.Doc, d.Decorators = p.row, p.doc, p.decorators
		d.Traits |= p.traits
	}
	top := b.commentsAbove(first)
	d.Span = span(b.lines[top].start, b.lines[row].stop)
	if d.Doc.Empty() && top < first {
		d.Doc = span(b.lines[top].start, b.lines[first-1].stop)
	}
	if !d.Doc.Empty() {
		d.Traits |= symbol.Documented
	}
	if !d.Decorators.Empty() {
		d.Traits |= symbol.Decorated
	}
}

// commentsAbove returns the first of the comment lines that lead up to a line, or that line.
func (b *builder) commentsAbove(row int) int {
	indent := b.lines[row].indent
	for ; row > 0 && !b.lines[row].afterBlank; row-- {
		above := &b.lines[row-1]
		if !above.isComment() || above.remark || above.indent > indent || chars.HasPrefix(b.text[above.start:], "#!") {
			break
		}
	}
	return row
}
