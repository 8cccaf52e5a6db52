package native

import (
	"bytes"
	"fmt"
	"strings"

	"sindexer/internal/parse/treesitter"
)

// Entry describes a visible node. A tree is the list of its entries in pre-order.
type Entry struct {
	Depth          int
	Field, Kind    string
	Named, Missing bool
	Start, End     uint
}

func (e Entry) String() string {
	text := e.Kind
	if !e.Named {
		text = fmt.Sprintf("%q", e.Kind)
	}
	if e.Missing {
		text = "MISSING " + text
	}
	if e.Field != "" {
		text = e.Field + ": " + text
	}
	return fmt.Sprintf("%s%s [%d, %d)", strings.Repeat("  ", e.Depth), text, e.Start, e.End)
}

// NativeTree returns the native parser's tree, and whether it has errors.
func (p *Pair) NativeTree(src []byte) (entries []Entry, hasError bool) {
	tree := p.parseNative(src)
	defer tree.Close()
	cursor := tree.Walk()
	defer cursor.Close()
	for depth := 0; ; {
		n := cursor.Node()
		entries = append(entries,
			Entry{depth, cursor.FieldName(), n.Kind(), n.IsNamed(), n.IsMissing(), n.StartByte(), n.EndByte()})
		if cursor.GotoFirstChild() {
			depth++
			continue
		}
		for ; !cursor.GotoNextSibling(); depth-- {
			if !cursor.GotoParent() {
				return entries, tree.RootNode().HasError()
			}
		}
	}
}

// OurTree returns our parser's tree.
func (p *Pair) OurTree(src []byte) ([]Entry, error) {
	tree, err := p.ours.Parse(p.lang, src)
	if err != nil {
		return nil, err
	}
	return p.appendEntries(nil, tree.Root(), 0), nil
}

func (p *Pair) appendEntries(entries []Entry, n treesitter.Node, depth int) []Entry {
	entries = append(entries, Entry{depth, p.lang.FieldName(n.Field()), p.lang.SymbolName(n.Symbol()),
		n.IsNamed(), n.IsMissing(), uint(n.StartByte()), uint(n.EndByte())})
	for child := range n.Children() {
		entries = p.appendEntries(entries, child, depth+1)
	}
	return entries
}

// Tally counts the outcomes of comparisons.
type Tally struct {
	Equal, Different int
	Broken           int // texts in which the native parser finds errors; their trees need not be equal
}

// Compare parses src with both parsers and counts the outcome. If the trees differ, it says where they first do.
func (p *Pair) Compare(src []byte, tally *Tally) (difference string) {
	want, broken := p.NativeTree(src)
	if broken {
		tally.Broken++
		return ""
	}
	if got, err := p.OurTree(src); err != nil {
		difference = err.Error()
	} else {
		difference = firstDifference(src, want, got)
	}
	if difference == "" {
		tally.Equal++
	} else {
		tally.Different++
	}
	return difference
}

func firstDifference(src []byte, want, got []Entry) string {
	for _, e := range got {
		if e.Kind == "ERROR" || e.Missing {
			return fmt.Sprintf("%s\n  ours has %s", quoteLine(src, e.Start), strings.TrimSpace(e.String()))
		}
	}
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Sprintf("%s\n  native %s\n  ours   %s", quoteLine(src, min(want[i].Start, got[i].Start)), want[i], got[i])
		}
	}
	if len(want) != len(got) {
		return fmt.Sprintf("native has %d nodes, ours %d", len(want), len(got))
	}
	return ""
}

func quoteLine(src []byte, offset uint) string {
	before := src[:offset]
	line, _, _ := bytes.Cut(src[bytes.LastIndexByte(before, '\n')+1:], []byte("\n"))
	return fmt.Sprintf("line %d: %.160q", 1+bytes.Count(before, []byte("\n")), bytes.TrimSpace(line))
}
