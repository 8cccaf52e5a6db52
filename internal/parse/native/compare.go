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

// Outcome is how our tree of a text compares with the native parser's.
type Outcome int

// The outcomes of a comparison.
const (
	Equal     Outcome = iota
	Alike             // The trees differ, but have the same definitions, calls, strings and comments.
	Different         // They do not even have those in common.
	Broken            // The native parser finds errors, so the trees need not agree.
)

// Tally counts the texts of each outcome.
type Tally [Broken + 1]int

// Compared returns the number of texts that the native parser finds no error in.
func (t Tally) Compared() int { return t[Equal] + t[Alike] + t[Different] }

// Passes reports whether at least 99.5% of the compared texts are equal or alike.
func (t Tally) Passes() bool { return 200*t[Different] <= t.Compared() }

func (t Tally) String() string {
	percent := func(n int) float64 { return 100 * float64(n) / float64(max(1, t.Compared())) }
	return fmt.Sprintf("%d compared, %.2f%% equal trees, %.2f%% same definitions, calls, strings and comments (%d differ), %d broken",
		t.Compared(), percent(t[Equal]), percent(t[Equal]+t[Alike]), t[Different], t[Broken])
}

// Compare parses src with both parsers. If the trees are alike or different, it says where they first part.
func (p *Pair) Compare(src []byte) (outcome Outcome, difference string) {
	want, broken := p.NativeTree(src)
	if broken {
		return Broken, ""
	}
	got, err := p.OurTree(src)
	if err != nil {
		return Different, err.Error()
	}
	return compareTrees(src, want, got)
}

func compareTrees(src []byte, want, got []Entry) (outcome Outcome, difference string) {
	if difference = firstDifference(src, want, got); difference == "" {
		return Equal, ""
	}
	if serious := firstDifference(src, landmarks(src, want), landmarks(src, got)); serious != "" {
		return Different, serious
	}
	return Alike, difference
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
