package syntax

import (
	"bytes"
	"cmp"
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// A linker turns findings into a table.
type linker struct {
	*Program
	*findings
	text          []byte
	nextAttribute int
	// open holds the indexes of the definitions that enclose the current position.
	open  []int32
	spare []Candidate
}

func (l *linker) link(p *Program, text []byte, found *findings, into *symbol.Table) {
	l.Program, l.text, l.findings, l.nextAttribute = p, text, found, 0
	for i := range l.candidates {
		if d := &l.candidates[i]; d.Flags&Unbounded != 0 {
			d.Span.End = chars.Size(text)
		}
	}
	l.order()
	l.nest()
	floor := uint32(0) // where the text that a definition may claim as its comments starts
	l.open = l.open[:0]
	for i := range l.candidates {
		d := &l.candidates[i]
		for len(l.open) > 0 && l.innermost() != d.Parent {
			floor = max(floor, l.candidates[l.innermost()].Span.End)
			l.open = l.open[:len(l.open)-1]
		}
		if i > 0 && l.candidates[i-1].Name.End <= d.Span.Start {
			floor = max(floor, l.candidates[i-1].Name.End)
		}
		start := d.Span.Start
		l.applyAccessLabel(d, floor)
		l.readHeader(d, floor)
		l.classify(d)
		floor = start
		l.open = append(l.open, int32(i))
		into.Definitions = append(into.Definitions, d.Definition)
	}
	l.linkReferences(into)
}

// applyAccessLabel gives a member the visibility of the label above it. Labels are read from the text, because a
// member of a damaged type may have been parsed alone, in a tree without them.
func (l *linker) applyAccessLabel(d *Candidate, floor uint32) {
	if l.AccessLabel == nil || d.Parent == symbol.NoParent || !l.candidates[d.Parent].Kind.IsType() {
		return
	}
	parent := &l.candidates[d.Parent]
	if visibility, found := l.AccessLabel(l.text[min(floor, d.Span.Start):d.Span.Start]); found {
		parent.label, parent.labelled = visibility, true
	}
	if parent.labelled {
		d.Flags = d.Flags&^Visibility | parent.label
	}
}

func (l *linker) innermost() int32 {
	if len(l.open) == 0 {
		return symbol.NoParent
	}
	return l.open[len(l.open)-1]
}

// order sorts the findings.
func (l *linker) order() {
	if !isInOrder(l.candidates) {
		l.sortCandidates()
	}
	slices.SortFunc(l.attributes, func(a, b span) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	outermost := l.attributes[:0]
	for _, a := range l.attributes {
		if len(outermost) == 0 || a.Start >= outermost[len(outermost)-1].End {
			outermost = append(outermost, a)
		}
	}
	l.attributes = outermost
	slices.SortFunc(l.exports, l.compareText)
}

func (l *linker) compareText(a, b span) int { return bytes.Compare(a.Of(l.text), b.Of(l.text)) }

// isInOrder is true of the candidates of most files that have no errors.
func isInOrder(list []Candidate) bool {
	for i := 1; i < len(list); i++ {
		if list[i-1].Span.Start >= list[i].Span.Start || list[i-1].Name.Start == list[i].Name.Start {
			return false
		}
	}
	return true
}

// sortCandidates keeps the candidate of the latest parse for each name, and puts outer ones before inner ones.
// It sorts indexes, since candidates are large.
func (l *linker) sortCandidates() {
	all, order := l.candidates, l.open[:0]
	for i := range all {
		if !all[i].Name.Empty() {
			order = append(order, int32(i))
		}
	}
	slices.SortFunc(order, func(a, b int32) int {
		if c := cmp.Compare(all[a].Name.Start, all[b].Name.Start); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(all[b].pass, all[a].pass), cmp.Compare(a, b))
	})
	order = slices.CompactFunc(order, func(a, b int32) bool { return all[a].Name.Start == all[b].Name.Start })
	slices.SortFunc(order, func(a, b int32) int {
		if c := cmp.Compare(all[a].Span.Start, all[b].Span.Start); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(all[b].Span.End, all[a].Span.End), cmp.Compare(a, b))
	})
	sorted := l.spare[:0]
	for _, i := range order {
		sorted = append(sorted, all[i])
	}
	l.candidates, l.spare, l.open = sorted, all, order
}

// nest sets each candidate's parent and leaves the spans properly nested.
func (l *linker) nest() {
	all := l.candidates
	l.candidates, l.open = all[:0], l.open[:0]
	for i := range all {
		d := &all[i]
		d.Span.End = chars.TrimSpace(l.text, d.Name.End, d.Span.End)
		if d.Name.Empty() || d.Name.Start < d.Span.Start || d.Name.End > d.Span.End || !l.makeRoom(d.Span) {
			continue
		}
		d.Parent = l.innermost()
		l.open = append(l.open, int32(len(l.candidates)))
		l.candidates = all[:len(l.candidates)+1]
		if kept := &l.candidates[len(l.candidates)-1]; kept != d {
			*kept = *d
		}
	}
}

// makeRoom closes the open definitions that do not enclose s. One that overlaps s, which only damaged code leads to,
// is cut short. The result is false if that would cut off its name.
func (l *linker) makeRoom(s span) bool {
	for ; len(l.open) > 0; l.open = l.open[:len(l.open)-1] {
		outer := &l.candidates[l.innermost()]
		if outer.Span.End >= s.End {
			break
		}
		if outer.Span.End > s.Start {
			if max(outer.Name.End, outer.Doc.End) > s.Start {
				return false
			}
			outer.Span.End = chars.TrimSpace(l.text, max(outer.Name.End, outer.Doc.End), s.Start)
		}
	}
	return true
}

// classify settles the kind and the traits, which depend on the parent.
func (l *linker) classify(d *Candidate) {
	var parent *symbol.Definition
	if d.Parent != symbol.NoParent {
		parent = &l.candidates[d.Parent].Definition
	}
	isMember := parent != nil && (parent.Kind.IsType() || parent.Kind == symbol.Extension)
	name := d.Name.Of(l.text)
	switch {
	case d.Kind == symbol.Function && isMember:
		d.Kind = symbol.Method
	case d.Kind == symbol.Variable && isMember:
		d.Kind = symbol.Field
	}
	switch {
	case d.Kind == symbol.Method && l.constructorNames[string(name)]:
		d.Kind = symbol.Constructor
	case d.Kind == symbol.Method && d.Flags&Property != 0:
		d.Kind = symbol.Property
	case d.Flags&Constant != 0 && (d.Kind == symbol.Variable || !HasBody(d.Kind) && d.Flags&Static != 0):
		d.Kind = symbol.Constant
	}
	if d.Flags&Visibility == 0 && l.isExported(d, parent) {
		d.Flags |= Exported
	}
	if d.Kind.IsCallable() && l.isTestName(name) {
		d.Flags |= Test
	}
	d.Traits |= symbol.Traits(d.Flags)
	if l.Adjust != nil {
		l.Adjust(l.text, &d.Definition, parent)
	}
}

// isExported decides for a definition whose modifiers say nothing.
func (l *linker) isExported(d *Candidate, parent *symbol.Definition) bool {
	switch {
	case d.Surroundings == Local:
		return false
	case l.Public:
		return true
	case parent == nil:
		_, listed := slices.BinarySearchFunc(l.exports, d.Name, l.compareText)
		return listed
	}
	inherits := parent.Kind == symbol.Interface || parent.Kind == symbol.Trait || d.Kind == symbol.EnumMember
	return inherits && parent.Traits&symbol.Exported != 0
}

func (l *linker) isTestName(name []byte) bool {
	for _, prefix := range l.testNames {
		if len(name) > len(prefix) && chars.HasWordPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// linkReferences keeps one reference for each name that is not being defined, and finds the definition around it.
func (l *linker) linkReferences(into *symbol.Table) {
	slices.SortStableFunc(l.refs, func(a, b symbol.Reference) int { return cmp.Compare(a.Name.Start, b.Name.Start) })
	definitions, next, previous := into.Definitions, 0, span{}
	from := int32(symbol.NoParent)
	for _, ref := range l.refs {
		at := ref.Name.Start
		for ; next < len(definitions) && definitions[next].Span.Start <= at; next++ {
			from = int32(next)
		}
		for from != symbol.NoParent && definitions[from].Span.End <= at {
			from = definitions[from].Parent
		}
		defined := from != symbol.NoParent && definitions[from].Name.Start == at &&
			(ref.Relation == symbol.Call || ref.Relation == symbol.TypeUse && definitions[from].Kind != symbol.Extension)
		if ref.Name.Empty() || at < previous.End || defined {
			continue
		}
		ref.From, previous = from, ref.Name
		into.References = append(into.References, ref)
	}
}
