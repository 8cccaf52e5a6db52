// Package facts describes what one file says about names: what it defines, imports and refers to, and how the types of
// its expressions follow from those of others. Facts depend only on a file's text and language, so they can be stored
// by content. Package resolve joins them across files.
//
// Local variables and parameters do not appear. Extraction replaces each use of one with the [Expr] for its value, and
// each use of an imported name with the name that it has in its module.
package facts

import (
	"math/bits"
	"sync"

	"github.com/cespare/xxhash/v2"

	"sindexer/internal/parse/symbol"
)

// Version changes whenever the same text gives other facts, so that stored ones are made again.
// Its last six digits are a digest of the samples' facts, which a test of package factpack prints when it changes.
// Raise the digits before them for any other change.
const Version = 2_239810

// Name is the hash of an identifier, of NameBits bits. Zero is no name.
type Name uint64

// NameBits makes a clash with one of ten million other names as rare as one in a hundred thousand.
const NameBits = 40

func nameFrom(hash uint64) Name { return max(Name(hash>>(64-NameBits)), 1) }

// NameOf returns the name of an identifier.
func NameOf(identifier []byte) Name { return nameFrom(xxhash.Sum64(identifier)) }

// Named is NameOf for a string.
func Named(identifier string) Name { return nameFrom(xxhash.Sum64String(identifier)) }

// Join returns the name of a namespace inside this one. The outermost namespace is zero.
func (n Name) Join(inner Name) Name {
	const odd = 0x9E3779B97F4A7C15
	return nameFrom((uint64(n)*odd + uint64(inner)) * odd)
}

// Default is the name of what a module is when it is imported or called as a whole.
var Default = Named("default")

// Invoked is the name of the member that gives the signature of an object which can be called.
var Invoked = Named("()")

// Decorated is the name of the binding, in a function, of what its decorators make of it.
var Decorated = Named("@")

// Shared is the name of the bindings that bring all the names of their value into every file of a project.
var Shared = Named("**")

// Converted is the name of a binding in a type whose values may turn into others unasked, or be made from them.
var Converted = Named("=>")

// Extended is joined with the name of a member of an anonymous class to name a binding in it, whose value is a base of that class.
var Extended = Named("^")

// File holds the facts of one file. It does not change once it is made, and may be shared.
type File struct {
	// Definitions are those of the file's symbol.Table, in the same order.
	Definitions []Definition
	Bindings    []Binding
	Imports     []Import
	// Refs are in the order of the text.
	Refs []Ref
	// Exprs is indexed by ExprID, and is empty or starts with the zero Expr. An Expr refers only to earlier ones.
	Exprs []Expr
	// Package lists the namespace that the file declares and those around it, innermost first.
	Package ExprID

	indexOnce sync.Once
	index     []entry
}

// TopLevel is the scope of what lies in no definition.
const TopLevel = symbol.NoParent

// Definition is what other files need to know of a definition.
type Definition struct {
	Name Name
	// Line is that of the name, from 1.
	Line uint32
	// Parent is the index of the enclosing definition, or TopLevel.
	Parent int32
	// Type is a variable's value, a function's Function, an alias's target, the List of a type's bases, or the List
	// of the namespaces that a module opens.
	Type ExprID
	// Owner is the type that a member or extension belongs to, if it stands apart from that.
	Owner  ExprID
	Traits symbol.Traits
	Kind   symbol.Kind
	// Local says that only the references bound to it can mean it, as for a function in a function.
	Local bool
}

// Binding gives a name to a value without defining anything: an import, an export, or an assignment to a field.
type Binding struct {
	// Name is zero if the binding brings in all the names of Value.
	Name Name
	// Scope is the index of a definition, or TopLevel.
	Scope int32
	Value ExprID
	// Exported says that other files see the binding, and Hidden that its own file does not.
	Exported, Hidden bool
}

// Import is one module, or one item of a module, that a file asks for.
type Import struct {
	// Path is the module as it is written, without quotes. Item is the name taken from it, if that may be a module too.
	Path, Item string
	Line       uint32
	Kind       ImportKind
}

// ImportKind says how an import is written.
type ImportKind uint8

// The kinds of import.
const (
	Plain     ImportKind = iota
	Angled               // #include <a.h>
	Submodule            // the declaration of a module whose text is in another file
	Implied              // no import, but the start of a path in code, which may name a package
)

// Ref is a use of a name.
type Ref struct {
	// Name is the name as it is defined, where an import of this file has changed it.
	Name Name
	Line uint32
	// From is the index of the innermost enclosing definition, or TopLevel.
	From int32
	// On is the receiver of a Selected name, the Defined of a Bound one, and what else a Bare one may be a member of.
	// It may be wrapped in an Applied.
	On ExprID
	// Labels is the set of a call's argument labels, in a language where those choose among overloads.
	Labels Labels
	// Arguments counts those of a call, or is AnyCount.
	Arguments uint8
	Role      Role
	Form      Form
}

// AnyCount is a number of arguments that is not known or not limited.
const AnyCount = 255

// Labels is a set of argument labels, each a bit chosen by its hash.
type Labels uint16

// These sets stand in a Ref that has no labels, to say that it is the call of a macro which may share its name with a
// function, or that it reads a function and cannot read a field.
const (
	MacroCall  Labels = 1<<16 - 1
	HandedOver Labels = 1<<16 - 2
)

// Where types choose among overloads, a Ref's labels say that its name has type arguments, and that it is that of a
// type which is constructed.
const (
	HasTypeArguments Labels = 1 << iota
	Constructs
)

// Anonymous stands in a Ref that inherits, to say that the heir is a class without a name and not the definition around it.
const Anonymous Labels = 1 << 2

// Count returns the least number of labels that give the set.
func (l Labels) Count() int { return bits.OnesCount16(uint16(l)) }

// LabelOf returns the set of one label.
func LabelOf(name Name) Labels { return 1 << (name % 16) }

// Role says what a reference does with its name.
type Role uint8

// The roles. There are at most 8.
const (
	Calls    Role = iota // a call, construction or macro invocation
	Reads                // a use as a value: a function handed over, or a property read or set
	Inherits             // a base class, or an implemented interface or trait
	Mentions             // any other use of a type
	Renames              // the source of a Binding or constant under which other files may know the name
	Imports              // an item of an import
)

// Form says how a reference's name is looked up.
type Form uint8

// The forms. There are at most 4.
const (
	Bare     Form = iota // from the definitions around it outwards
	Selected             // among the members of On, which is zero if nothing is known of it
	Bound                // not at all: it is the local definition On
	Guessed              // by name alone, since it was read from text without a grammar
)
