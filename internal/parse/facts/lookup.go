package facts

import (
	"cmp"
	"iter"
	"slices"
)

// An entry leads from a name to a definition or, if index is negative, to the binding ^index.
type entry struct {
	name  Name
	index int32
}

// entries returns the definitions and the bindings of a name.
func (f *File) entries(name Name) []entry {
	f.indexOnce.Do(func() {
		f.index = make([]entry, 0, len(f.Definitions)+len(f.Bindings))
		for i := range f.Definitions {
			f.index = append(f.index, entry{f.Definitions[i].Name, int32(i)})
		}
		for i := range f.Bindings {
			f.index = append(f.index, entry{f.Bindings[i].Name, ^int32(i)})
		}
		slices.SortFunc(f.index, func(a, b entry) int {
			if a.name != b.name {
				return cmp.Compare(a.name, b.name)
			}
			return cmp.Compare(max(a.index, ^a.index), max(b.index, ^b.index))
		})
	})
	first, _ := slices.BinarySearchFunc(f.index, name, func(e entry, name Name) int { return cmp.Compare(e.name, name) })
	end := first
	for end < len(f.index) && f.index[end].name == name {
		end++
	}
	return f.index[first:end]
}

// KeepIn drops the references that lie outside the definitions from first up to end.
func KeepIn(refs []Ref, first, end int32) []Ref {
	return slices.DeleteFunc(refs, func(r Ref) bool { return r.From < first || r.From >= end })
}

// DefinitionsOf yields the indexes of the definitions of a name, in order.
func (f *File) DefinitionsOf(name Name) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, e := range f.entries(name) {
			if e.index >= 0 && !yield(e.index) {
				return
			}
		}
	}
}

// BindingsOf yields the bindings of a name in a scope, in order. Those of no name bring in all the names of their value.
func (f *File) BindingsOf(scope int32, name Name) iter.Seq[Binding] {
	return func(yield func(Binding) bool) {
		if len(f.Bindings) == 0 { // This spares the file the sorting of its definitions.
			return
		}
		for _, e := range f.entries(name) {
			if e.index < 0 && f.Bindings[^e.index].Scope == scope && !yield(f.Bindings[^e.index]) {
				return
			}
		}
	}
}
