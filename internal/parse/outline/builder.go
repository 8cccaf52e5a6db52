package outline

import (
	"math"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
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
	// previous is the member that the last statement defined, if the next statement may be a further clause of it.
	previous int32
}

func (b *builder) build(d *dialect, text []byte, start int, definitions []symbol.Definition) []symbol.Definition {
	b.cursor = cursor{dialect: d, text: text, lines: d.appendLines(b.lines[:0], text, start)}
	b.definitions, b.preamble, b.lastCode = definitions, preamble{}, 0
	b.open = append(b.open[:0], scope{
		definition: symbol.NoParent, kind: symbol.Module, indent: -1, bodyIndent: math.MaxInt, previous: symbol.NoParent,
	})
	for row := 0; row < len(b.lines); row++ {
		if !b.lines[row].isComment() {
			row = b.read(row)
			b.lastCode = row
		}
	}
	for len(b.open) > 1 {
		b.close(b.lastCode)
	}
	return b.definitions
}

func (b *builder) top() *scope { return &b.open[len(b.open)-1] }

// read reads a line of code and returns the last line that it took, which is a later one if a header wraps before its name.
func (b *builder) read(row int) int {
	l := &b.lines[row]
	b.moveTo(row)
	if b.extendPreamble(l) {
		return row
	}
	if b.closeScopes(l) {
		b.preamble = preamble{}
		return row
	}
	if b.readPreamble(l) {
		return row
	}
	depth := len(b.open) - 1
	if b.top().endsIfDefines(l) {
		depth--
	}
	parent := &b.open[depth]
	parent.bodyIndent = min(parent.bodyIndent, l.indent)
	traits := b.skipModifiers()
	if m := b.findRule(parent, l); m != nil {
		if depth < len(b.open)-1 || b.top().matcher == m && l.indent <= b.top().indent {
			b.close(b.lastCode)
		}
		first := row
		row = b.nameRow()
		b.define(m, traits, first)
	} else {
		parent.previous = symbol.NoParent
	}
	b.preamble = preamble{}
	return row
}

// closeScopes closes the definitions that end before or with a line. It reports whether the line only ends a block.
func (b *builder) closeScopes(l *line) bool {
	for len(b.open) > 1 {
		switch s := b.top(); {
		case s.Extent == Flat && b.startsWith(b.rest(), &s.until) > 0:
			b.close(b.row)
			return true
		case l.indent > s.indent, s.Extent == Flat:
			return false
		case l.indent == s.indent && b.startsWith(b.rest(), &b.closers) > 0 && !b.startsSibling(s):
			return true
		case s.Extent == Statement && b.text[b.lines[b.lastCode].end-1] != ';':
			return false
		}
		b.close(b.lastCode)
	}
	return false
}

// startsSibling reports whether a line that starts with a closer begins the next definition, as "| Case" does in OCaml.
func (b *builder) startsSibling(s *scope) bool {
	return s.steps[0].op == matchWords && b.startsWith(b.rest(), &s.steps[0].words) > 0
}

// endsIfDefines reports whether a line ends the scope if it starts a definition, and otherwise belongs to it.
func (s *scope) endsIfDefines(l *line) bool {
	return l.indent <= s.indent && (s.Extent == Statement || len(s.until.words) == 0 && !holdsMembers(s.kind))
}

func holdsMembers(kind symbol.Kind) bool {
	return kind.IsType() || kind == symbol.Module || kind == symbol.Extension
}

// close ends the innermost definition at a line, or at the last of the deeper comments that directly follow it.
func (b *builder) close(row int) {
	s := b.top()
	for ; row+1 < len(b.lines); row++ {
		if next := &b.lines[row+1]; !next.isComment() || next.afterBlank || next.indent <= s.indent && !next.remark {
			break
		}
	}
	d := &b.definitions[s.definition]
	d.Span.End = max(d.Span.End, uint32(b.lines[row].stop))
	d.Signature.End = min(d.Signature.End, d.Span.End)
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
		next := chars.SkipSpace(b.text, b.at+length, b.end)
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
		if b.position = start; b.applies(m.Nesting, parent.kind, direct) && b.match(m.steps) {
			if m.Kind == Nothing {
				break
			}
			return m
		}
	}
	return nil
}

func (b *builder) applies(p Nesting, parent symbol.Kind, direct bool) bool {
	switch p {
	case Anywhere:
		return true
	case InType:
		return direct && parent != symbol.Module
	case InStruct:
		return direct && parent == symbol.Struct
	case InEnum:
		return direct && parent == symbol.Enum
	case TopLevel:
		return direct && len(b.open) == 1
	}
	return direct
}
