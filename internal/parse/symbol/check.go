package symbol

import "fmt"

// Check returns an error if the table breaks a promise that its users rely on: spans lie inside text, definitions are
// in order and properly nested, each holds its name, and references are in order and inside their definition.
func (t *Table) Check(text []byte) error {
	whole := Span{End: uint32(len(text))}
	previous := int32(NoParent)
	for i, d := range t.Definitions {
		floor := uint32(0)
		for ; previous != d.Parent && previous != NoParent; previous = t.Definitions[previous].Parent {
			floor = t.Definitions[previous].Span.End
		}
		switch {
		case previous != d.Parent:
			return fmt.Errorf("definition %d: %d cannot be its parent", i, d.Parent)
		case d.Name.Empty() || !d.Span.covers(d.Name) || !t.spanOf(d.Parent, whole).covers(d.Span) || d.Span.Start < floor:
			return fmt.Errorf("definition %d: span %v with name %v is not nested properly", i, d.Span, d.Name)
		case !whole.covers(d.Owner) || !whole.covers(d.Signature) || !whole.covers(d.Doc) || !whole.covers(d.Decorators):
			return fmt.Errorf("definition %d: a part of %+v is not in the text", i, d)
		}
		previous = int32(i)
	}
	floor := uint32(0)
	for i, r := range t.References {
		from := t.spanOf(r.From, whole)
		if r.Name.Empty() || r.Name.Start < max(floor, from.Start) || r.Name.Start >= from.End ||
			!whole.covers(r.Name) || !whole.covers(r.Qualifier) {
			return fmt.Errorf("reference %d: %+v is out of place", i, r)
		}
		floor = r.Name.Start
	}
	return nil
}

func (t *Table) spanOf(definition int32, file Span) Span {
	if definition == NoParent {
		return file
	}
	return t.Definitions[definition].Span
}

func (s Span) covers(inner Span) bool {
	return s.Start <= inner.Start && inner.Start <= inner.End && inner.End <= s.End
}
