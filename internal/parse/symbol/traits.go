package symbol

// Traits is a set of a definition's properties. Indexes store the bits.
type Traits uint16

// The traits, in the order of TraitNames.
const (
	Exported Traits = 1 << iota // visible outside its file, package or class by the language's own rule
	Private
	Async
	Static
	Abstract
	Generic
	Generator
	Override
	Unsafe
	Deprecated
	Test        // marked as a test, or named as the language's test runner expects
	Partial     // one part of a type that is defined in several places
	Declaration // a prototype or forward declaration: the definition proper is elsewhere
	Decorated
	Documented
)

// TraitNames holds the name of bit i at index i. Replies and filters use these names.
var TraitNames = [...]string{
	"exported", "private", "async", "static", "abstract", "generic", "generator", "override", "unsafe",
	"deprecated", "test", "partial", "declaration", "decorated", "documented",
}
