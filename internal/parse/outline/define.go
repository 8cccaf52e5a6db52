package outline

import (
	"bytes"
	"math"
	"strings"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// define opens the definition whose name the cursor has matched, or reopens the one of which it is a further clause.
func (b *builder) define(m *matcher, traits symbol.Traits, row int) {
	parent, l := b.top(), &b.lines[row]
	d := symbol.Definition{Parent: parent.definition, Kind: m.Kind, Traits: m.Traits | traits}
	d.Owner, d.Name = b.splitName()
	index := parent.previous
	if !m.Clauses || index == symbol.NoParent || !b.preamble.doc.Empty() || !b.sameName(&d, &b.definitions[index]) {
		d.Kind = b.refineKind(&d, parent)
		d.Signature = b.signature(row)
		b.attachPreamble(&d, row)
		index = int32(len(b.definitions))
		b.definitions = append(b.definitions, d)
	}
	if parent.previous = symbol.NoParent; m.Clauses {
		parent.previous = index
	}
	b.open = append(b.open, scope{
		matcher: m, definition: index, kind: d.Kind, row: row,
		indent: l.indent, bodyIndent: math.MaxInt, previous: symbol.NoParent,
	})
	if m.Extent == Leaf {
		b.top().bodyIndent = -1
	}
	if len(b.inHeader) > 0 && (d.Kind == symbol.Struct || d.Kind == symbol.EnumMember) {
		b.defineInHeader(index, row)
	}
}

// defineInHeader adds the members that share a line with their parent, as in "newtype P = P { run :: Text }".
func (b *builder) defineInHeader(parent int32, row int) {
	b.moveTo(row)
	b.at = min(int(b.definitions[parent].Name.End), b.end)
	for b.advance() && b.row == row {
		start := b.position
		for _, m := range b.inHeader {
			if b.position = start; !b.match(m.steps) || b.row != row {
				continue
			}
			d := symbol.Definition{Span: b.name, Name: b.name, Signature: b.name, Parent: parent, Kind: m.Kind}
			if m.Kind != Nothing && !b.sameName(&d, &b.definitions[parent]) {
				b.definitions = append(b.definitions, d)
			}
			break
		}
		b.position = start
		b.skipToken()
	}
}

func (b *builder) sameName(x, y *symbol.Definition) bool {
	return bytes.Equal(x.Name.Of(b.text), y.Name.Of(b.text))
}

// splitName splits the matched name at its last separator.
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

// nameRow returns the line in which the matched name ends.
func (b *builder) nameRow() int {
	row := b.row
	for b.lines[row].code >= int(b.name.End) || b.lines[row].isComment() {
		row--
	}
	return row
}

func (b *builder) signature(row int) symbol.Span {
	last, nameEnd := b.nameRow(), int(b.name.End)
	if b.quoted && nameEnd < len(b.text) && isQuote(b.text[nameEnd]) {
		nameEnd++
	}
	b.position = position{last, nameEnd, max(nameEnd, min(b.lines[last].end, b.limit))}
	start := b.lines[row].code
	if end := int(b.preamble.decorators.End); end > start {
		start = chars.SkipSpace(b.text, end, nameEnd)
	}
	if strings.IndexByte(",{=|", b.text[start]) >= 0 { // a mark such as the "|" of "| Case" is no part of the signature
		start = int(b.name.Start)
	}
	return span(start, b.signatureEnd())
}
