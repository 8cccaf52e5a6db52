package outline

import (
	"bytes"
	"math"

	"sindexer/parse/symbol"
)

// maxDepth bounds the nesting of definitions.
const maxDepth = 32

// builder reads the lines of a text in order, and opens and closes definitions as their indentation says.
type builder struct {
	cursor
	definitions []symbol.Definition
	open        []scope // the file, then the definitions that are open
	preamble    preamble
	lastCode    int // the index of the last line of code that was read
}

// scope is the file or an open definition.
type scope struct {
	*matcher
	definition int32
	kind       symbol.Kind
	row        int // the index of its first line
	indent     int
	// bodyIndent is the least indentation inside it so far. Lines with more are in some unnamed block.
	bodyIndent int
	// previous is the member that the last statement was, if more clauses may follow.
	previous int32
}

func (b *builder) build(d *dialect, text []byte, start int, definitions []symbol.Definition) []symbol.Definition {
	s := lexer{lexicon: &d.lexicon, text: text}
	b.cursor = cursor{dialect: d, text: text, lines: s.appendLines(b.lines[:0], start)}
	b.definitions, b.preamble, b.lastCode = definitions, preamble{}, 0
	b.open = append(b.open[:0], scope{
		definition: symbol.NoParent, kind: symbol.Module, indent: -1, bodyIndent: math.MaxInt, previous: symbol.NoParent,
	})
	for row := range b.lines {
		if !b.lines[row].isComment() {
			b.read(row)
			b.lastCode = row
		}
	}
	for len(b.open) > 1 {
		b.close(b.lastCode)
	}
	return b.definitions
}

func (b *builder) top() *scope { return &b.open[len(b.open)-1] }

func (b *builder) read(row int) {
	l := &b.lines[row]
	b.moveTo(row)
	if b.extendPreamble(l) {
		return
	}
	if b.closeScopes(l) {
		b.preamble = preamble{}
		return
	}
	if b.readPreamble(l) {
		return
	}
	depth := len(b.open) - 1
	if b.top().yieldsTo(l) {
		depth--
	}
	parent := &b.open[depth]
	parent.bodyIndent = min(parent.bodyIndent, l.indent)
	traits := b.skipModifiers()
	if m := b.findRule(parent, l); m != nil {
		if depth < len(b.open)-1 || b.top().matcher == m && l.indent <= b.top().indent {
			b.close(b.lastCode)
		}
		b.define(m, traits, row)
	} else {
		parent.previous = symbol.NoParent
	}
	b.preamble = preamble{}
}

// closeScopes closes the definitions that end before or with a line, and reports whether the line is part of an end.
func (b *builder) closeScopes(l *line) bool {
	for len(b.open) > 1 {
		switch s := b.top(); {
		case s.extent == flat && b.startsWith(b.rest(), &s.until) > 0:
			b.close(b.row)
			return true
		case l.indent > s.indent, s.extent == flat:
			return false
		case l.indent == s.indent && b.startsWith(b.rest(), &b.closers) > 0 && !b.startsMember(s):
			return true
		case s.extent == statement && b.text[b.lines[b.lastCode].end-1] != ';':
			return false
		}
		b.close(b.lastCode)
	}
	return false
}

// startsMember reports whether a line that starts like the end of a scope is its sibling, such as the next | Case.
func (b *builder) startsMember(s *scope) bool {
	return s.steps[0].op == matchWords && b.startsWith(b.rest(), &s.steps[0].words) > 0
}

// yieldsTo reports whether a scope holds a line only as long as that line defines nothing.
func (s *scope) yieldsTo(l *line) bool {
	return l.indent <= s.indent && (s.extent == statement || len(s.until.words) == 0 && !holdsMembers(s.kind))
}

func holdsMembers(kind symbol.Kind) bool {
	return kind.IsType() || kind == symbol.Module || kind == symbol.Extension
}

// close ends the innermost definition with a line and the further indented comments after it.
func (b *builder) close(row int) {
	s := b.top()
	for ; row+1 < len(b.lines); row++ {
		if next := &b.lines[row+1]; !next.isComment() || next.afterBlank || next.indent <= s.indent && !next.remark {
			break
		}
	}
	d := &b.definitions[s.definition]
	d.Span.End = max(d.Span.End, uint32(b.lines[row].stop))
	if d.Parent != symbol.NoParent {
		parent := &b.definitions[d.Parent]
		parent.Span.End = max(parent.Span.End, d.Span.End)
	}
	b.open = b.open[:len(b.open)-1]
}

// skipModifiers moves past the modifiers at the cursor and returns their traits.
func (b *builder) skipModifiers() (traits symbol.Traits) {
	for {
		length := b.startsWith(b.rest(), &b.modifiers)
		next := skipSpace(b.text, b.at+length, b.end)
		if length == 0 || next == b.at+length || next == b.end || b.text[next] == '=' || b.text[next] == ':' {
			return traits
		}
		traits |= modifierTrait(b.rest()[:length])
		b.at = next
	}
}

// findRule returns the rule by which the line at the cursor starts a definition, or nil.
func (b *builder) findRule(parent *scope, l *line) *matcher {
	direct := l.indent == parent.bodyIndent && holdsMembers(parent.kind)
	start, first := b.position, b.text[b.at]
	if !direct && !b.nestable[first] || len(b.open) > maxDepth {
		return nil
	}
	for _, m := range b.candidates[first] {
		if b.position = start; b.applies(m.place, parent.kind, direct) && b.match(m.steps) {
			if m.kind == nothing {
				break
			}
			return m
		}
	}
	return nil
}

func (b *builder) applies(p place, parent symbol.Kind, direct bool) bool {
	switch p {
	case anywhere:
		return true
	case inType:
		return direct && parent != symbol.Module
	case inEnum:
		return direct && parent == symbol.Enum
	case topLevel:
		return direct && len(b.open) == 1
	}
	return direct
}

// define opens the definition whose name the cursor has matched, or reopens the one of which it is a further clause.
func (b *builder) define(m *matcher, traits symbol.Traits, row int) {
	parent, l := b.top(), &b.lines[row]
	d := symbol.Definition{Parent: parent.definition, Kind: m.kind, Traits: m.traits | traits}
	d.Owner, d.Name = b.splitName()
	index := parent.previous
	if !m.clauses || index == symbol.NoParent || !b.preamble.doc.Empty() || !b.sameName(&d, &b.definitions[index]) {
		d.Kind = b.refineKind(&d, parent)
		d.Signature = b.signature(row)
		b.attachPreamble(&d, row)
		index = int32(len(b.definitions))
		b.definitions = append(b.definitions, d)
	}
	if parent.previous = symbol.NoParent; m.clauses {
		parent.previous = index
	}
	b.open = append(b.open, scope{
		matcher: m, definition: index, kind: d.Kind, row: row,
		indent: l.indent, bodyIndent: math.MaxInt, previous: symbol.NoParent,
	})
}

func (b *builder) sameName(x, y *symbol.Definition) bool {
	return bytes.Equal(x.Name.Of(b.text), y.Name.Of(b.text))
}

// splitName parts the matched name at its last separator.
func (b *builder) splitName() (owner, name symbol.Span) {
	whole := b.name.Of(b.text)
	if b.quoted || b.separator == "" {
		return owner, b.name
	}
	start, cut := int(b.name.Start), bytes.LastIndex(whole, []byte(b.separator))
	if cut < 0 || cut+len(b.separator) == len(whole) {
		return owner, b.name
	}
	return span(start, start+cut), span(start+cut+len(b.separator), start+len(whole))
}

// refineKind tells the members of a type from free functions and variables.
func (b *builder) refineKind(d *symbol.Definition, parent *scope) symbol.Kind {
	if !holdsMembers(parent.kind) || parent.kind == symbol.Module || d.Traits&symbol.Test != 0 {
		return d.Kind
	}
	switch owner := &b.definitions[parent.definition]; {
	case d.Kind == symbol.Variable:
		return symbol.Field
	case d.Kind != symbol.Function:
		return d.Kind
	case b.sameName(d, owner), bytes.Equal(d.Owner.Of(b.text), owner.Name.Of(b.text)):
		return symbol.Constructor
	}
	return symbol.Method
}

func (b *builder) signature(row int) symbol.Span {
	last, nameEnd := b.row, int(b.name.End)
	if b.quoted && nameEnd < len(b.text) && isQuote(b.text[nameEnd]) {
		nameEnd++
	}
	for b.lines[last].code > int(b.name.Start) || b.lines[last].isComment() {
		last--
	}
	b.position = position{last, nameEnd, max(nameEnd, min(b.lines[last].end, b.limit))}
	start := b.lines[row].code
	if end := int(b.preamble.decorators.End); end > start {
		start = skipSpace(b.text, end, nameEnd)
	}
	return span(start, b.signatureEnd())
}
