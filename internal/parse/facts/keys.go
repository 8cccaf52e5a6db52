package facts

import (
	"iter"
	"path"
	"strings"
)

// Key is something by which an index finds files. It is a Name above a KeyKind.
type Key uint64

// KeyKind says what a file does with the name of a key.
type KeyKind uint8

// The kinds of key.
const (
	Defines     KeyKind = iota // it has a definition or a binding of the name
	Refers                     // it has a Ref of the name
	Extends                    // it adds members to a type of the name, apart from that type's definition
	Opens                      // it declares the namespace, or one inside it
	ImportsWord                // it has an import that ends in the word; see [Import.Words]
)

const kindBits = 3

// Of returns the key for a name.
func (k KeyKind) Of(name Name) Key { return Key(name)<<kindBits | Key(k) }

// Split returns the parts of a key.
func (k Key) Split() (KeyKind, Name) { return KeyKind(k & (1<<kindBits - 1)), Name(k >> kindBits) }

// AnyType is the name under which Extends finds what is added to every type, or to one without a name.
var AnyType = Named("*")

// Keys yields the keys under which an index must find the file, some of them several times.
func (f *File) Keys() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		more := true
		add := func(kind KeyKind, name Name) { more = more && (name == 0 || yield(kind.Of(name))) }
		for i := range f.Definitions {
			d := &f.Definitions[i]
			if add(Defines, d.Name); d.Owner != 0 {
				add(Extends, f.OwnerName(d))
			}
		}
		for _, b := range f.Bindings {
			if b.Exported {
				add(Defines, b.Name)
			}
		}
		for i := range f.Refs {
			add(Refers, f.Refs[i].Name)
		}
		for _, e := range f.Exprs {
			if e.Op == Namespace {
				add(Opens, e.Name)
			}
		}
		for _, i := range f.Imports {
			for _, word := range i.Words() {
				if word != "" {
					add(ImportsWord, Named(word))
				}
			}
		}
	}
}

// OwnerName returns the name of the type that a definition with an Owner adds to.
func (f *File) OwnerName(d *Definition) Name {
	if name := f.LastName(d.Owner); name != 0 {
		return name
	}
	return AnyType
}

// Words returns what an import ends in: its item, and the last part of its path as a file's name without its extension
// and as a dotted name. That part is "." for a path of only dots and slashes. Any may be empty.
func (i Import) Words() [3]string {
	if i.Kind == Implied {
		return [3]string{}
	}
	last := strings.TrimRight(i.Path, `./\:*`)
	if last == "" {
		return [3]string{i.Item, "."}
	}
	last = last[strings.LastIndexAny(last, `/\:`)+1:]
	extension := path.Ext(last)
	return [3]string{i.Item, strings.TrimSuffix(last, extension), strings.TrimPrefix(extension, ".")}
}
