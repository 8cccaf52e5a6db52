package lang

import (
	"strings"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/syntax"
)

// Resolution is how a language finds what a name means in other files, and what is known of its standard library.
// Its lists are separated by spaces.
type Resolution struct {
	Lookup Lookup
	// Predeclared lists the functions and types that need no import.
	Predeclared string
	// Common lists the members of the library's own types. Where nothing is known of a value but that a library made
	// it, such a member is taken for the library's.
	Common string

	// Transparent lists the library's generic types whose values have the members of their first argument, and Futures
	// those that must be awaited first.
	Transparent, Futures string
	// Maps lists those whose first argument is a key. Any other holds elements of its first argument.
	Maps string
	// Of the methods of a container, Keeps lists those that give a container of the same elements, Yields those that
	// give an element, Pairs those that give keys or positions with the elements, and Converts those that give a
	// container of what their argument returns. Visits lists those that pass each element to their argument.
	Keeps, Yields, Pairs, Converts, Visits string
	// Flattens lists those that are like Converts, for an argument that returns a container.
	Flattens string
	// Loops lists those of Keeps that give pairs if the container is a map.
	Loops string
	// Of the library's functions, Passes lists those that give their first argument or an instance of it, and Wraps
	// those that give a container of it.
	Passes, Wraps string
	// Of its functions and methods that are given a type argument, Makes lists those that give a value of that type, and
	// Gathers those that give a container of such values.
	Makes, Gathers string
	// Sequences lists the library's interfaces that arrays and all its containers have, and Top the types that every
	// value has.
	Sequences, Top string
	// Dialects lists the languages that a file of this one may turn out to be in, as a header of C does.
	Dialects string
	// Forwards lists the members through which a type has the members of another.
	Forwards string
	// Item is the member that names the type of what a loop over a value gives.
	Item string
}

// Lookup is a set of facts about how a language finds a name.
type Lookup uint32

// The ways to find a name.
const (
	// ThroughReceiver says that a member can be named inside its type without a receiver.
	ThroughReceiver Lookup = 1 << iota
	// InFolder says that a folder's files see each other's names.
	InFolder
	// InNamespace says that files see the names of the namespace that they declare, and InOuterNamespaces of those
	// around that too.
	InNamespace
	InOuterNamespaces
	// Global says that a top-level name is visible everywhere, and ThroughHeaders that where several files define it,
	// includes decide.
	Global
	ThroughHeaders
	// GlobalInScripts says that the top-level names of a file without imports and exports are visible everywhere.
	GlobalInScripts
	// LateNames says that a name which nothing defines may be given any value at run time.
	LateNames
	// AttachedScripts says that a value of a library's type may have the methods of any script besides.
	AttachedScripts
	// ClosedModules says that a module does not see the names of the one around it, and that macros are visible
	// everywhere.
	ClosedModules
	// Submodules says that the files of a package's folder are members of it.
	Submodules
	// Overloads says that functions of one name are told apart by their arguments.
	Overloads
	// Labelled says that a call must give the labels that a function declares.
	Labelled
	// SeparateMembers says that a field, a function and a type may share a name.
	SeparateMembers
	// CallsByName says that naming a function calls it.
	CallsByName
	// AnyArguments says that a function may be called with any number of arguments.
	AnyArguments
	// Structural says that a type implements an interface by having its methods.
	Structural
	// OpenTypes says that a further definition of a type adds to it, and that a module is a type.
	OpenTypes
	// LoopsOverKeys says that a loop over a map gives its keys, and not pairs.
	LoopsOverKeys
	// GlobalClasses says that top-level classes are visible everywhere, and no other names.
	GlobalClasses
	// TypedCalls says that type arguments and the types of arguments choose among namesakes, that only a type is found
	// where one must stand, and that no static method is called on a value.
	TypedCalls
	// ExtensionMethods says that a static method with a receiver can be called on any value which fits that, where its
	// namespace is open.
	ExtensionMethods
	// ImportedExtensions says that a function with a receiver must be in scope, like any other.
	ImportedExtensions
	// SettledResults says that a value's type is settled before a method is called on it, so that what a library makes
	// of its own values alone is of none of the repository's types.
	SettledResults
)

// Trait is a set of the lists of a Resolution that hold a name.
type Trait uint32

// The traits, each named after its list.
const (
	Predeclared Trait = 1 << iota
	Common
	Transparent
	Future
	Map
	Keeps
	Yields
	Pairs
	Converts
	Visits
	Passes
	Wraps
	Loops
	Sequence
	Top
	Flattens
	Makes
	Gathers
)

// Library is a Resolution made ready for use.
type Library struct {
	lookup Lookup
	traits map[facts.Name]Trait
	// Forwards and Item are as in Resolution.
	Item     facts.Name
	Forwards []facts.Name
	// Dialects are as in Resolution. Such a file's facts have a binding of its language's Mark.
	Dialects []*Language
}

// Looks reports whether the language finds names in any of some ways.
func (l *Library) Looks(ways Lookup) bool { return l.lookup&ways != 0 }

// Is reports whether a name has any of some traits.
func (l *Library) Is(name facts.Name, traits Trait) bool { return l.traits[name]&traits != 0 }

// Library returns how the language resolves names. One without rules of its own has those of its family.
func (l *Language) Library() *Library {
	l.libraryOnce.Do(func() {
		rules := Resolution{Lookup: Global | AnyArguments}
		if l.resolution != nil {
			rules = l.resolution()
		} else if family := Named(l.Family); family.resolution != nil {
			rules = family.resolution()
		}
		l.library = rules.compile()
	})
	return l.library
}

func (r *Resolution) compile() *Library {
	l := &Library{lookup: r.Lookup, traits: map[facts.Name]Trait{}}
	for trait, list := range map[Trait]string{
		Predeclared: r.Predeclared, Common: r.Common, Transparent: r.Transparent, Future: r.Futures, Map: r.Maps,
		Keeps | Common: r.Keeps, Yields | Common: r.Yields, Pairs | Common: r.Pairs, Converts | Visits | Common: r.Converts,
		Flattens | Converts | Visits | Common: r.Flattens,
		Visits | Common:                       r.Visits, Passes: r.Passes, Wraps: r.Wraps, Loops: r.Loops, Sequence: r.Sequences, Top: r.Top,
		Makes: r.Makes, Gathers: r.Gathers,
	} {
		for word := range strings.FieldsSeq(list) {
			l.traits[facts.Named(word)] |= trait
		}
	}
	for name := range strings.FieldsSeq(r.Dialects) {
		l.Dialects = append(l.Dialects, Named(name))
	}
	if r.Item != "" {
		l.Item = facts.Named(r.Item)
	}
	for word := range strings.FieldsSeq(r.Forwards) {
		l.Forwards = append(l.Forwards, facts.Named(word))
	}
	return l
}

// Mark returns the name by which facts say that they are of this dialect.
func (l *Language) Mark() facts.Name { return markOf(l.Name) }

func markOf(language string) facts.Name { return facts.Named("in " + language) }

// markDialect returns a hook that gives a file the Mark of a language.
func markDialect(language string) func(*syntax.Recorder, node) {
	return func(r *syntax.Recorder, _ node) { r.Export(markOf(language), 0) }
}

// TestsBesideCode reports whether it is usual for a file of the project's own code to hold tests too.
func (l *Language) TestsBesideCode() bool { return l.Name == "rust" || l.Name == "zig" }
