package syntax

import "sindexer/internal/parse/symbol"

// Rules say what a grammar's nodes mean. Every list of node types or words is one string, split at spaces.
type Rules struct {
	// Of the rules for a node type, the first that applies wins.
	Definitions []Rule
	References  []Use
	// Facts say what the names in references mean.
	Facts FactRules

	// Wrapped leads from a node that holds a name towards that name, as from List<T> to List.
	Wrapped map[string]Path
	// Qualified does the same where the text before the name is its qualifier, as in a.b.
	Qualified map[string]Path
	// Names lists the nodes that are names although they have children, such as strings and operators.
	Names string
	// Builtins lists type names that are not worth a reference unless they are qualified.
	Builtins string

	// Wrappers lists the nodes that belong to the definition they end with, such as an export statement.
	Wrappers string
	// Closures lists the nodes, other than definitions of functions, whose variables are local.
	Closures string
	// Decorators lists the nodes of decorators, annotations and attributes.
	Decorators string
	// Yields lists the nodes that make the function around them a generator.
	Yields string
	// Generics matches in a definition that has type parameters.
	Generics Path

	// Modifiers gives the meaning of the words in a definition's header, and Marks of those in its decorators.
	Modifiers, Marks map[string]Flags
	// AccessLabel, if set, returns the visibility given by the last label, such as "private:", in the text between two
	// members of a type.
	AccessLabel func(between []byte) (visibility Flags, found bool)
	// Public says that a definition is exported unless it is local or a modifier says otherwise.
	Public bool
	// Constructors lists the method names that mean a constructor.
	Constructors string
	// TestPrefixes lists how the names of test functions start.
	TestPrefixes string
	// Adjust has the last word on a definition's kind and traits. A top-level definition has a nil parent.
	Adjust func(text []byte, d, parent *symbol.Definition)

	// Closer is the word or bracket that ends a block, if there is one.
	Closer string
	// Prologue is what must precede code for the grammar to read it as code.
	Prologue string
	// Directives says that a line that starts with # is for the preprocessor.
	Directives bool
	// FlatFunctions says that functions hold too few definitions to be worth repairing inside.
	FlatFunctions bool
	// Blocks, if set, lets the blocks that define nothing go unparsed.
	Blocks *BlockRules
	// IndentedBodies does the same for function bodies that are laid out as Python's.
	IndentedBodies bool
	// Mend blanks, in a part that has errors, the valid syntax and the macros that the grammar does not know.
	// It appends to attributes what it blanked that still belongs to the definition after it.
	Mend func(text []byte, attributes []span) []span
	// Prepare does the same to a copy of the whole text before it is parsed, where few files would parse without.
	Prepare func(text []byte)
	// Sections, if set, lets the types whose members are not indented be repaired member by member.
	Sections *Sections
	// Transparent lists the nodes whose children are as good as top-level, and are not indented.
	Transparent string
}

// A Path selects descendants of a node. Steps are joined by "/" and alternatives, of which the first to match wins,
// by "|". A step is ".field", a node type, a 'token' in single quotes, "*" for any named child, or ".." for the parent; after a "^" it
// takes only its first match. The empty path and "." are the node itself.
type Path string

// A Condition narrows a rule. The zero value always holds.
type Condition struct {
	// When must match, and the text of its match must be one of the words in Is, if there are any.
	When Path
	Is   string
	// Unless must not match.
	Unless Path
	// Test is a quick look at the text, for nodes that are common and seldom pass.
	Test func(text []byte, n node) bool
}

// A Rule says that a node is a definition.
type Rule struct {
	Nodes string
	Kind  symbol.Kind
	// Name leads to the name, by default "^.name". Several matches are several definitions, as in "int a, b".
	Name Path
	// Owner leads to the type that the definition belongs to, where that is not the qualifier of its name.
	Owner Path
	// Body leads to where the signature ends, by default ".body" if the kind has one.
	Body  Path
	Only  Condition
	In    Surroundings
	Flags Flags
	// Members is the visibility that a type's members start with.
	Members Flags
	// List says that the node only lists the definitions, and is no part of them.
	List   bool
	Refine Hook
}

// A Hook completes what a rule found in node, where item is the match of the rule's name. False drops it.
type Hook func(c *Collector, node, item node, d *Candidate) bool

// A Use says that a node refers to the names that a path leads to.
type Use struct {
	Nodes    string
	Relation symbol.Relation
	Name     Path
	Only     Condition
	// Capitalized passes over names that start with a small letter.
	Capitalized bool
	// EvenBuiltins keeps the names in Builtins, which a project may give to functions of its own.
	EvenBuiltins bool
	// Joined makes one name of all the matches, as of the parts of a.b.c.
	Joined bool
}

// Surroundings is a set of those that a node can have. In a rule, zero means any.
type Surroundings uint8

// The surroundings.
const (
	TopLevel Surroundings = 1 << iota // in a file or module
	Member                            // in a type
	Local                             // in a function

	NonLocal = TopLevel | Member
)

// Flags holds symbol.Traits in its low bits, and above them what only matters on the way to a definition.
type Flags uint32

// These flags become the traits of the same names.
const (
	Exported    = Flags(symbol.Exported)
	Private     = Flags(symbol.Private)
	Async       = Flags(symbol.Async)
	Static      = Flags(symbol.Static)
	Abstract    = Flags(symbol.Abstract)
	Generic     = Flags(symbol.Generic)
	Generator   = Flags(symbol.Generator)
	Override    = Flags(symbol.Override)
	Unsafe      = Flags(symbol.Unsafe)
	Deprecated  = Flags(symbol.Deprecated)
	Test        = Flags(symbol.Test)
	Partial     = Flags(symbol.Partial)
	Declaration = Flags(symbol.Declaration)
)

// These flags decide a definition's kind or visibility, and are not kept.
const (
	Restricted Flags = 1 << (16 + iota) // neither exported nor private, such as protected
	Constant                            // makes a variable or a static field a constant
	Property                            // makes a method a property
	Unbounded                           // makes a definition run to the end of the file
	Titled                              // says that the name is only a title, by which no code can refer to the definition

	Visibility = Exported | Private | Restricted
)

// CommentStyle holds a language's comment markers. Any of them may be empty.
type CommentStyle struct{ Line, Open, Close string }
