package outline

import (
	"bytes"
	"unicode/utf8"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// Limits that keep a large data file from flooding the index with definitions.
const (
	// keyDepth is the depth down to which keys are definitions even if their parent fits a chunk.
	keyDepth = 4
	// keyBudget is the number of definitions after which a file keeps only enough to label its chunks.
	keyBudget = 1000
	// signatureBytes bounds the part of a key's first line that is its signature.
	signatureBytes = 100
)

// tree turns the nesting of a data format into definitions. A reader opens and closes each key and element;
// the tree keeps those that are worth a name, and joins the elements of a long array into ranges that fit a chunk.
type tree struct {
	text        []byte
	definitions []symbol.Definition
	chunkBytes  uint32
	nodes       []node // the file, then what is open
	ignored     int    // how many keys and elements are open beyond maxDepth
	// keysRepeat says that neighbouring keys of one name count as the elements of an array, as in XML.
	keysRepeat bool
	// end is where the last content ended. Readers advance it.
	end int
	// comment is the latest run of comment lines.
	comment symbol.Span

	// What the readers have open.
	brackets []container
	blocks   []block
	elements []symbol.Span
}

// node is an open key or element.
type node struct {
	definition int32
	child      int32  // the last child that was kept
	items      uint32 // how many elements it has had
}

func (t *tree) build(read func(*tree, int), text []byte, start, chunkBytes int, into *symbol.Table) {
	t.text, t.definitions, t.chunkBytes = text, into.Definitions, uint32(chunkBytes)
	t.restart()
	read(t, start)
	t.closeTo(0)
	for i := range t.definitions {
		d := &t.definitions[i]
		d.Signature = t.firstLine(max(d.Span.Start, d.Doc.End), d.Span.End)
	}
	into.Definitions = t.definitions
}

func (t *tree) restart() {
	t.definitions, t.nodes = t.definitions[:0], append(t.nodes[:0], newNode(symbol.NoParent))
	t.ignored, t.keysRepeat, t.end, t.comment = 0, false, 0, symbol.Span{}
}

func newNode(definition int32) node {
	return node{definition: definition, child: symbol.NoParent}
}

func (t *tree) firstLine(from, to uint32) symbol.Span {
	start := chars.SkipSpace(t.text, int(from), int(to))
	end := chars.LineEnd(t.text, start, min(int(to), start+signatureBytes))
	for end > start && end < len(t.text) && !utf8.RuneStart(t.text[end]) {
		end--
	}
	return span(start, chars.TrimSpace(t.text, start, end))
}

// noteComment records a comment. One that starts its line documents the key directly below it.
func (t *tree) noteComment(start, end int) {
	switch {
	case !chars.StartsLine(t.text, start):
		t.comment = symbol.Span{}
	case t.followsComment(start):
		t.comment.End = uint32(end)
	default:
		t.comment = span(start, end)
	}
}

func (t *tree) followsComment(start int) bool {
	if t.comment.Empty() || int(t.comment.Start) < t.end || int(t.comment.End) > start {
		return false
	}
	gap := t.text[t.comment.End:start]
	return chars.SkipSpace(gap, 0, len(gap)) == len(gap) && bytes.Count(gap, []byte("\n")) <= 1
}

func (t *tree) depth() int { return len(t.nodes) - 1 + t.ignored }

// openKey opens a key that starts at an offset. If the name is empty, the key's first byte stands in.
func (t *tree) openKey(start int, name symbol.Span) *symbol.Definition {
	if name.Empty() {
		name = span(start, start+1)
	}
	return t.open(start, name, symbol.Key)
}

// openItem opens the next element of the array that is the value of what is open.
func (t *tree) openItem(start int) {
	parent := &t.nodes[len(t.nodes)-1]
	index := parent.items
	if t.ignored == 0 {
		parent.items++
	}
	_, width := utf8.DecodeRune(t.text[start:])
	if d := t.open(start, span(start, start+width), symbol.Items); d != nil {
		d.Indexes = symbol.Range{First: index, End: index + 1}
	}
}

// open returns the new definition, or nil if it is nested too deeply.
func (t *tree) open(start int, name symbol.Span, kind symbol.Kind) *symbol.Definition {
	if len(t.nodes) > maxDepth {
		t.ignored++
		return nil
	}
	t.definitions = append(t.definitions, symbol.Definition{
		Span: span(start, 0), Name: name, Kind: kind, Parent: t.nodes[len(t.nodes)-1].definition,
	})
	d := &t.definitions[len(t.definitions)-1]
	if t.followsComment(start) {
		d.Span.Start, d.Doc, d.Traits = t.comment.Start, t.comment, symbol.Documented
	}
	t.nodes = append(t.nodes, newNode(int32(len(t.definitions)-1)))
	t.comment, t.end = symbol.Span{}, int(name.End)
	return d
}

func (t *tree) closeTo(depth int) {
	for t.depth() > depth {
		t.close()
	}
}

// close ends the innermost key or element with the last content.
func (t *tree) close() {
	if t.ignored > 0 {
		t.ignored--
		return
	}
	closed := t.nodes[len(t.nodes)-1]
	t.nodes = t.nodes[:len(t.nodes)-1]
	parent, d := &t.nodes[len(t.nodes)-1], &t.definitions[closed.definition]
	d.Span.End = max(uint32(t.end), d.Name.End)
	repeats := t.number(d, parent.child)
	if d.Span.End-d.Span.Start > t.chunkBytes || t.keepSmall(closed, parent.child, repeats) {
		parent.child = closed.definition
	}
}

// number reports whether d and its sibling are consecutive elements. It gives array indexes to a key that repeats.
func (t *tree) number(d *symbol.Definition, sibling int32) bool {
	if sibling == symbol.NoParent {
		return false
	}
	previous := &t.definitions[sibling]
	if d.Kind == symbol.Items || previous.Kind == symbol.Items {
		return d.Kind == previous.Kind && previous.Indexes.End == d.Indexes.First
	}
	if !t.keysRepeat || !d.Owner.Empty() || !previous.Owner.Empty() ||
		!bytes.Equal(previous.Name.Of(t.text), d.Name.Of(t.text)) {
		return false
	}
	previous.Indexes.End = max(previous.Indexes.End, 1)
	d.Indexes = symbol.Range{First: previous.Indexes.End, End: previous.Indexes.End + 1}
	return true
}

// keepSmall prunes a closed node that fits in a chunk. It drops the children of an array, an element or a deep key,
// and merges an element into the range before it while that fits. It reports whether the node is still a definition.
func (t *tree) keepSmall(closed node, sibling int32, repeats bool) bool {
	d, overBudget := &t.definitions[closed.definition], closed.definition > keyBudget
	if overBudget || d.Indexes.End > 0 || closed.items > 0 || len(t.nodes) >= keyDepth {
		t.definitions = t.definitions[:closed.definition+1]
	}
	if sibling == symbol.NoParent {
		return true
	}
	rangeBytes := t.chunkBytes - t.chunkBytes/8 // with room for the array's key
	switch previous := &t.definitions[sibling]; {
	case repeats && d.Span.End-previous.Span.Start <= rangeBytes:
		previous.Span.End, previous.Indexes.End = d.Span.End, d.Indexes.End
		t.definitions = t.definitions[:sibling+1]
	case overBudget && d.Indexes.End == 0 && d.Span.End-previous.Span.End <= t.chunkBytes/3:
		t.definitions = t.definitions[:closed.definition]
	default:
		return true
	}
	return false
}
