package draft

import (
	"bytes"
	"cmp"
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

// A linker turns a draft into facts.
type linker struct {
	*Draft
	text  []byte
	table []symbol.Definition
	file  *facts.File

	lineStarts []uint32
	// byName lists the definitions in the order of their names' offsets.
	byName []int32
	// scoped holds the definitions that have an owner or a binding, which matter to a lookup inside them.
	scoped      map[int32]bool
	groups      []group
	assignments []Variable
	imported    map[facts.Name]bool

	// linked holds, for each expression of the draft, one more than its number in the facts, or zero.
	linked   []Expr
	made     []facts.Expr
	numbers  map[facts.Expr]Expr
	depth    int
	importOf []int32
	implied  map[facts.Name]Expr
	found    []facts.Ref
}

// Link returns the facts of a text that has the given definitions. The draft must be reset before it is used again.
func (d *Draft) Link(text []byte, definitions []symbol.Definition) *facts.File {
	l := &d.linker
	l.start(d, text, definitions)
	l.linkImports()
	l.sortVariables()
	l.sortRefs()
	l.linkDefinitions()
	l.linkBindings()
	l.linkRefs()
	if l.file.Package = l.link(d.pkg); len(l.made) > 1 {
		l.file.Exprs = slices.Clone(l.made)
	}
	file := l.file
	l.file, l.text, l.table, d.source = nil, nil, nil, nil
	return file
}

func (l *linker) start(d *Draft, text []byte, definitions []symbol.Definition) {
	// A map that has once been large stays slow to clear.
	const smallMap = 1 << 10
	if l.numbers == nil || len(l.numbers) > smallMap {
		l.numbers, l.scoped, l.imported, l.implied = map[facts.Expr]Expr{}, map[int32]bool{}, map[facts.Name]bool{}, map[facts.Name]Expr{}
	}
	clear(l.numbers)
	clear(l.scoped)
	clear(l.implied)
	l.Draft, l.text, l.table, l.depth, l.made = d, text, definitions, 0, append(l.made[:0], facts.Expr{})
	l.linked = slices.Grow(l.linked[:0], len(d.exprs))[:len(d.exprs)]
	clear(l.linked)
	l.lineStarts = l.lineStarts[:0]
	at := 0
	for line := range bytes.Lines(text) {
		l.lineStarts, at = append(l.lineStarts, uint32(at)), at+len(line)
	}
	l.file, l.byName = &facts.File{Definitions: make([]facts.Definition, len(definitions))}, l.byName[:0]
	for i := range definitions {
		from := &definitions[i]
		l.file.Definitions[i] = facts.Definition{
			Name: facts.NameOf(symbol.LastPart(from.Name.Of(text))), Line: l.lineOf(from.Name.Start), Parent: from.Parent, Traits: from.Traits, Kind: from.Kind,
		}
		l.byName = append(l.byName, int32(i))
	}
	slices.SortFunc(l.byName, func(a, b int32) int { return cmp.Compare(definitions[a].Name.Start, definitions[b].Name.Start) })
}

func (l *linker) lineOf(offset uint32) uint32 {
	line, _ := slices.BinarySearch(l.lineStarts, offset+1)
	return uint32(line)
}

// definitionAt returns the definition whose name starts at an offset, or -1.
func (l *linker) definitionAt(offset uint32) int32 {
	i, found := slices.BinarySearchFunc(l.byName, offset, func(i int32, at uint32) int { return cmp.Compare(l.table[i].Name.Start, at) })
	if !found {
		return -1
	}
	return l.byName[i]
}

func (l *linker) definitionNamedAt(offset uint32, name facts.Name) int32 {
	if i := l.definitionAt(offset); i >= 0 && l.file.Definitions[i].Name == name {
		return i
	}
	return -1
}

// enclosing returns the innermost definition around an offset, or facts.TopLevel.
func (l *linker) enclosing(offset uint32) int32 {
	low, high := 0, len(l.table)
	for low < high {
		if middle := (low + high) / 2; l.table[middle].Span.Start <= offset {
			low = middle + 1
		} else {
			high = middle
		}
	}
	i := int32(low - 1)
	for i != facts.TopLevel && l.table[i].Span.End <= offset {
		i = l.table[i].Parent
	}
	return i
}

// linkImports keeps each import once, although it may have been read twice.
func (l *linker) linkImports() {
	order := make([]int32, len(l.imports))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortStableFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(l.imports[a].at, l.imports[b].at), cmp.Compare(l.imports[a].Item, l.imports[b].Item))
	})
	l.importOf = slices.Grow(l.importOf[:0], len(order))[:len(order)]
	for _, i := range order {
		next := l.imports[i].Import
		next.Line = l.lineOf(l.imports[i].at)
		if kept := l.file.Imports; len(kept) == 0 || kept[len(kept)-1] != next {
			l.file.Imports = append(l.file.Imports, next)
		}
		l.importOf[i] = int32(len(l.file.Imports) - 1)
	}
}

// sortRefs keeps, for each offset, the reference of the last reading.
func (l *linker) sortRefs() {
	l.refs = slices.DeleteFunc(l.refs, func(r Ref) bool { return r.Expr == 0 || int(r.at) >= len(l.text) })
	slices.SortStableFunc(l.refs, func(a, b Ref) int { return cmp.Compare(a.at, b.at) })
	kept := l.refs[:0]
	for i, r := range l.refs {
		if i+1 == len(l.refs) || l.refs[i+1].at != r.at {
			kept = append(kept, r)
		}
	}
	l.refs = kept
}

func (l *linker) linkDefinitions() {
	for _, d := range l.details {
		if i := l.definitionAt(d.at); i >= 0 && d.owner != 0 {
			l.scoped[i] = true
		}
	}
	for _, b := range l.bindings {
		if b.object == 0 {
			l.scoped[l.enclosing(b.at)] = true
		}
	}
	for _, d := range l.details {
		if i := l.definitionAt(d.at); i >= 0 {
			to := &l.file.Definitions[i]
			if to.Type = cmp.Or(l.link(d.value), to.Type); d.owner != 0 {
				to.Owner = cmp.Or(l.link(d.owner), l.make(facts.Expr{Op: facts.Nothing}))
			}
		}
	}
	for i := range l.file.Definitions { // The fields of a tuple struct are as those of a base.
		if d := &l.file.Definitions[i]; hasMembers(d.Kind) && l.made[d.Type].Op == facts.Tuple && d.Kind != symbol.Type {
			d.Type = l.make(facts.Expr{Op: facts.List, A: d.Type})
		} else if d.Kind == symbol.Module && d.Parent != facts.TopLevel {
			l.nestNamespace(d, l.file.Definitions[d.Parent].Type)
		}
	}
	for _, r := range slices.Backward(l.refs) {
		if r.Role == facts.Inherits && !r.guessed && r.Labels != facts.Anonymous {
			l.addBase(l.enclosing(r.at), l.link(r.Expr))
		}
	}
}

// nestNamespace puts a namespace into those around it, if it was read apart from them.
func (l *linker) nestNamespace(d *facts.Definition, outer Expr) {
	own, around := l.made[d.Type], l.made[l.made[outer].A]
	if own.B == 0 && l.made[own.A].Op == facts.Namespace && around.Op == facts.Namespace {
		d.Type = l.make(facts.Expr{Op: facts.List, A: l.make(facts.Expr{Op: facts.Namespace, Name: around.Name.Join(d.Name)}), B: outer})
	}
}

func (l *linker) addBase(definition int32, base Expr) {
	if definition == facts.TopLevel {
		return
	}
	d := &l.file.Definitions[definition]
	isNamespace := l.made[l.made[d.Type].A].Op == facts.Namespace && d.Kind == symbol.Module // Its list is one of namespaces.
	if (hasMembers(d.Kind) || d.Kind == symbol.Module) && !isNamespace && (d.Type == 0 || l.made[d.Type].Op == facts.List) {
		d.Type = l.make(facts.Expr{Op: facts.List, A: base, B: d.Type})
	}
}

func (l *linker) linkBindings() {
	seen := map[facts.Binding]bool{}
	for _, b := range l.bindings {
		if b.Scope = l.enclosing(b.at); b.object != 0 {
			var known bool
			if b.Scope, known = l.holderOf(l.link(b.object)); !known {
				continue
			}
		}
		if b.Value = l.link(b.Value); !seen[b.Binding] {
			seen[b.Binding], l.file.Bindings = true, append(l.file.Bindings, b.Binding)
		}
	}
}

// holderOf returns the definition in this file that gets the members which are assigned to an object.
func (l *linker) holderOf(object Expr) (definition int32, known bool) {
	switch e := l.made[object]; e.Op {
	case facts.Self, facts.Defined:
		return e.N, true
	case facts.TypeOf:
		return l.holderOf(e.A)
	}
	return 0, false
}
