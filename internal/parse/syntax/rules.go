package syntax

import "sindexer/internal/parse/symbol"

// A language says what its grammar's nodes mean. Every list of node types or words is one string, split at spaces.
type language struct {
	// Of the rules for a node type, the first that applies wins.
	definitions []rule
	references  []use

	// wrapped leads from a node that holds a name towards that name, as from List<T> to List.
	wrapped map[string]path
	// qualified does the same where the text before the name is its qualifier, as in a.b.
	qualified map[string]path
	// names lists the nodes that are names although they have children, such as strings and operators.
	names string
	// builtins lists type names that are not worth a reference.
	builtins string

	// wrappers lists the nodes that belong to the definition they end with, such as an export statement.
	wrappers string
	// closures lists the nodes, other than definitions of functions, whose variables are local.
	closures string
	// decorators lists the nodes of decorators, annotations and attributes.
	decorators string
	// yields lists the nodes that make the function around them a generator.
	yields string
	// generics matches in a definition that has type parameters.
	generics path

	// modifiers gives the meaning of the words in a definition's header, and marks of those in its decorators.
	modifiers, marks map[string]flags
	// public says that a definition is exported unless it is local or a modifier says otherwise.
	public bool
	// constructors lists the method names that mean a constructor.
	constructors string
	// testPrefixes lists how the names of test functions start.
	testPrefixes string
	// adjust has the last word on a definition's kind and traits. A top-level definition has a nil parent.
	adjust func(text []byte, d, parent *symbol.Definition)

	comments commentStyle
	// closer is the word or bracket that ends a block, if there is one.
	closer string
	// prologue is what must precede code for the grammar to read it as code.
	prologue string
	// directives says that a line that starts with # is for the preprocessor.
	directives bool
	// flatFunctions says that functions hold too few definitions to be worth repairing inside.
	flatFunctions bool
	// blocks, if set, lets the blocks that define nothing go unparsed.
	blocks *blockRules
	// suites does the same for function bodies that are laid out as Python's.
	suites bool
	// mend blanks, in a part that has errors, the valid syntax and the macros that the grammar does not know.
	mend func(m *mender, text []byte)
	// transparent lists the nodes whose children are as good as top-level, and are not indented.
	transparent string
}

// A path selects descendants of a node. Steps are joined by "/" and alternatives, of which the first to match wins,
// by "|". A step is ".field", a node type, a 'token' in single quotes, or "*" for any named child; after a "^" it
// takes only its first match. The empty path and "." are the node itself.
type path string

// A condition narrows a rule. The zero value always holds.
type condition struct {
	// when must match, and the text of its match must be one of the words in is, if there are any.
	when path
	is   string
	// unless must not match.
	unless path
	// test is a quick look at the text, for nodes that are common and seldom pass.
	test func(text []byte, n node) bool
}

// A rule says that a node is a definition.
type rule struct {
	nodes string
	kind  symbol.Kind
	// name leads to the name, by default "^.name". Several matches are several definitions, as in "int a, b".
	name path
	// owner leads to the type that the definition belongs to, where that is not the qualifier of its name.
	owner path
	// body leads to where the signature ends, by default ".body" if the kind has one.
	body  path
	only  condition
	in    place
	flags flags
	// members is the visibility that a type's members start with.
	members flags
	// list says that the node only lists the definitions, and is no part of them.
	list   bool
	refine hook
}

// A hook completes what a rule found in node, where item is the match of the rule's name. False drops it.
type hook func(c *collector, node, item node, d *candidate) bool

// A use says that a node refers to the names that a path leads to.
type use struct {
	nodes    string
	relation symbol.Relation
	name     path
	only     condition
	// capitalized passes over names that start with a small letter.
	capitalized bool
	// joined makes one name of all the matches, as of the parts of a.b.c.
	joined bool
}

// place is a set of the surroundings that a node can have. In a rule, zero means any.
type place uint8

const (
	topLevel place = 1 << iota // in a file or module
	member                     // in a type
	local                      // in a function

	nonLocal = topLevel | member
)

// flags holds symbol.Traits in its low bits, and above them what only matters on the way to a definition.
type flags uint32

const (
	exported    = flags(symbol.Exported)
	private     = flags(symbol.Private)
	async       = flags(symbol.Async)
	static      = flags(symbol.Static)
	abstract    = flags(symbol.Abstract)
	generic     = flags(symbol.Generic)
	generator   = flags(symbol.Generator)
	override    = flags(symbol.Override)
	unsafe      = flags(symbol.Unsafe)
	deprecated  = flags(symbol.Deprecated)
	test        = flags(symbol.Test)
	partial     = flags(symbol.Partial)
	declaration = flags(symbol.Declaration)
)

const (
	restricted flags = 1 << (16 + iota) // neither exported nor private, such as protected
	constant                            // makes a variable or a static field a constant
	property                            // makes a method a property

	visibility = exported | private | restricted
)

// commentStyle holds a language's comment markers. Any of them may be empty.
type commentStyle struct{ line, open, close string }

var (
	slashComments = commentStyle{line: "//", open: "/*", close: "*/"}
	hashComments  = commentStyle{line: "#"}
)
