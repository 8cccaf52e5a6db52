package changes

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"sindexer/internal/files/role"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse"
	"sindexer/internal/parse/symbol"
)

// Action is what a change does to a definition or a file.
type Action string

// The actions.
const (
	Added   Action = "added"
	Changed Action = "changed"
	Removed Action = "removed"
	Renamed Action = "renamed"
	Moved   Action = "moved" // to another file
)

// Edit is a definition that the change touches.
type Edit struct {
	Action Action
	// Old and New have no File where the definition is added or removed.
	Old, New SideDefinition
	// Signature says that its header differs.
	Signature bool
}

// SideDefinition is a definition on one side of a file.
type SideDefinition struct {
	File *File
	*Side
	Index int32
}

// Latest returns the definition as it ends up, or as it was if it is removed.
func (e *Edit) Latest() SideDefinition { return cmp.Or(e.New, e.Old) }

// Indexed returns the definition as the index holds it, if it does.
func (e *Edit) Indexed() (p SideDefinition, ok bool) {
	if e.Old.File != nil && e.Old.File.Pending {
		p = e.Old
	} else if e.New.File != nil && !e.New.File.Pending {
		p = e.New
	}
	return p, p.File != nil
}

// ChangesUse reports whether those who use the definition may have to be changed too.
func (e *Edit) ChangesUse() bool {
	return e.Signature || e.Action == Added || e.Action == Removed || e.Old.name() != e.New.name()
}

// IsWorthListing is false for a field or an inner function that comes or goes with its owner.
func (e *Edit) IsWorthListing() bool {
	p := e.Latest()
	d := p.Definition()
	if e.Action != Added && e.Action != Removed || d.Parent == symbol.NoParent || d.Traits&symbol.Test != 0 ||
		!d.Kind.IsData() && !p.Source.Definitions[d.Parent].Kind.IsCallable() {
		return true
	}
	if e.Action == Removed {
		return p.ownerIsIn(&p.File.New)
	}
	return p.ownerIsIn(&p.File.Old)
}

// ownerIsIn reports whether the other side of a file defines what the definition belongs to.
func (p SideDefinition) ownerIsIn(other *Side) bool {
	if other.names == nil && other.Source != nil {
		other.names = map[string]bool{}
		for i := range other.Source.Definitions {
			other.names[graph.ParseName(other.Source.Name(int32(i))).Base] = true
		}
	}
	return other.names[p.Source.Owner(p.Index)]
}

// Definition returns the definition.
func (p SideDefinition) Definition() *symbol.Definition { return &p.Source.Definitions[p.Index] }

func (p SideDefinition) name() string { return p.Source.Name(p.Index) }

func (p SideDefinition) signature() string {
	return strings.Join(strings.Fields(string(p.Source.Signature(p.Index))), "")
}

// Edits returns the definitions that a change touches, by file and line. Only code that people write is looked into.
func (s *Set) Edits() (edits []Edit) {
	var removed, added []*version
	for _, f := range s.Files {
		before, after := versionsOf(f, &f.Old), versionsOf(f, &f.New)
		for old, now := range match(&before, &after) {
			if !bytes.Equal(old.own, now.own) {
				edits = append(edits, editOf(Changed, old, now))
			}
		}
		removed, added = append(removed, before...), append(added, after...)
	}
	edits = append(edits, renamesAndMoves(&removed, &added)...)
	for _, v := range removed {
		edits = append(edits, Edit{Action: Removed, Old: v.SideDefinition})
	}
	for _, v := range added {
		edits = append(edits, Edit{Action: Added, New: v.SideDefinition})
	}
	slices.SortFunc(edits, func(a, b Edit) int {
		p, q := a.Latest(), b.Latest()
		return cmp.Or(strings.Compare(p.File.Path(), q.File.Path()), cmp.Compare(p.Line(), q.Line()), cmp.Compare(a.Action, b.Action), cmp.Compare(p.Index, q.Index))
	})
	return edits
}

// Line returns that of the definition's name.
func (p SideDefinition) Line() int { return p.Source.Line(p.Definition().Name.Start) }

func editOf(action Action, old, now *version) Edit {
	e := Edit{Action: action, Old: old.SideDefinition, New: now.SideDefinition}
	if !old.Definition().Kind.IsData() {
		e.Signature = strings.Replace(old.signature(), old.name(), now.name(), 1) != now.signature()
	}
	return e
}

// renamesAndMoves takes out of the removed and added definitions those that are the same ones.
func renamesAndMoves(removed, added *[]*version) (edits []Edit) {
	taken := map[*version]bool{}
	describe := func(v *version) likeness {
		return likeness{v.key, bytes.ReplaceAll(v.Definition().Span.Of(v.Source.Text), []byte(v.name()), nil)}
	}
	for old, now := range pairAlike(*removed, *added, describe, describe) {
		sameFile, sameName := old.File == now.File, old.name() == now.name()
		// Short definitions look alike by chance, as constants do.
		isLong := bytes.Count(old.Definition().Span.Of(old.Source.Text), []byte("\n")) >= 2
		switch {
		case old.Definition().Kind != now.Definition().Kind:
			continue
		case sameName && !sameFile && (isLong || old.key == now.key):
			edits = append(edits, editOf(Moved, old, now))
		case sameFile && (isLong || sameName || old.Line() == now.Line()):
			edits = append(edits, editOf(Renamed, old, now))
		default:
			continue
		}
		taken[old], taken[now] = true, true
	}
	isTaken := func(v *version) bool { return taken[v] }
	*removed, *added = slices.DeleteFunc(*removed, isTaken), slices.DeleteFunc(*added, isTaken)
	return edits
}

// version is a definition with what tells it from others.
type version struct {
	SideDefinition
	// key is its qualified name, and own its text without blank lines and the definitions in it.
	key string
	own []byte
}

func versionsOf(f *File, side *Side) []*version {
	source := side.Source
	if source == nil || source.Dialect.Category != parse.Code || role.Of(side.Path, source.Text, false)&role.Generated != 0 {
		return nil
	}
	var versions []*version
	var starts []uint32 // of the text that each has yet to take
	take := func(i int32, end uint32) {
		for line := range bytes.Lines(source.Text[starts[i]:max(end, starts[i])]) {
			if len(bytes.Trim(line, " \t\n,;")) > 0 {
				versions[i].own = append(append(versions[i].own, bytes.TrimRight(line, " \t\n")...), '\n')
			}
		}
	}
	for i := range source.Definitions {
		d := &source.Definitions[i]
		versions = append(versions, &version{SideDefinition: SideDefinition{f, side, int32(i)}, key: keyOf(source, int32(i))})
		if starts = append(starts, d.Span.Start); d.Parent != symbol.NoParent {
			take(d.Parent, d.Span.Start)
			starts[d.Parent] = max(starts[d.Parent], d.Span.End)
		}
	}
	for i, d := range source.Definitions {
		take(int32(i), d.Span.End)
	}
	return versions
}

func keyOf(source *graph.File, i int32) string {
	key := source.Scope(i) + "\x00" + source.Name(i)
	if source.Definitions[i].Kind == symbol.Extension {
		key += "\x00extension"
	}
	return key
}

// match takes out of two lists the definitions that have the same key. Among overloads it pairs first those whose
// text is the same, then those whose header is, and then the rest in order.
func match(before, after *[]*version) map[*version]*version {
	pairs := map[*version]*version{}
	for _, detail := range []func(*version) string{
		func(v *version) string { return string(v.own) },
		(*version).signature,
		func(*version) string { return "" },
	} {
		waiting, taken := map[[2]string][]*version{}, map[*version]bool{}
		for _, v := range *after {
			k := [2]string{v.key, detail(v)}
			waiting[k] = append(waiting[k], v)
		}
		*before = slices.DeleteFunc(*before, func(v *version) bool {
			k := [2]string{v.key, detail(v)}
			if len(waiting[k]) > 0 {
				pairs[v], taken[waiting[k][0]], waiting[k] = waiting[k][0], true, waiting[k][1:]
			}
			return pairs[v] != nil
		})
		*after = slices.DeleteFunc(*after, func(v *version) bool { return taken[v] })
	}
	return pairs
}
