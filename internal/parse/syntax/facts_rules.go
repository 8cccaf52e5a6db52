package syntax

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
)

// FactRules say how a language scopes its names and how the types of its expressions follow from each other.
// Calls, bases, uses of types and definitions come from the other Rules. With no FactRules at all, a language still
// has those, but no variable hides a name and no receiver has a type.
type FactRules struct {
	// Blocks lists the nodes, other than functions and definitions, that bound the names declared in them.
	Blocks string
	// Branches lists the further nodes whose assignments may not have run when the code after them does.
	Branches string
	// Sequential says that a variable is visible only after its declaration, and not in the whole of its scope.
	Sequential bool

	// Of the rules for a node type, the first that applies wins, but every Binding that applies counts.
	Functions  []Function
	Parameters []Parameter
	Bindings   []Binding
	Patterns   []Pattern
	Values     []Value

	// Identifiers lists the nodes that are a name, and TypeIdentifiers those that are always the name of a type.
	Identifiers, TypeIdentifiers string
	// Reads lists the names and selections that may read a function or a property, and MinorReads those that cannot.
	Reads, MinorReads string
	// ReadsAreCalls says that a name which is no variable's is a call.
	ReadsAreCalls bool
	// ShoutedConstants says that a name in capitals is not that of a function.
	ShoutedConstants bool
	// HandsOver lists the nodes that a Use takes for calls although they only name a function.
	HandsOver string
	// MacroCalls lists the calls of macros, where a function may have the same name.
	MacroCalls string
	// NotReads leads from a node to the names in it that refer to nothing, such as labels.
	NotReads map[string]Path
	// Returns leads from a node to a result of the function around it.
	Returns map[string]Path
	// Tokens lists the nodes whose code the grammar leaves unparsed, such as the bodies of macros.
	Tokens string
	// Macros says that a macro may be called anywhere, whatever the grammar makes of that.
	Macros bool
	// Spreads lists the arguments that stand for any number of them.
	Spreads string
	// Label leads from an argument to its label, where labels choose among overloads.
	Label Path
	// TypeArguments leads from a name, or a node that ends in one, to its type arguments.
	TypeArguments map[string]Path
	// TypedCalls says that those, and the types of a call's arguments, choose among namesakes.
	TypedCalls bool
	// Statements holds the hooks for what no rule can say, chiefly imports and exports. A node that has one is left to
	// it by the Uses for imports.
	Statements map[string]func(r *Recorder, n node)
	// Receiver returns the value of a function's first parameter if that is its receiver, or else zero.
	Receiver func(r *Recorder, function node) draft.Expr
	// OnlyResults leaves the types of a function's parameters out, where nothing follows from them.
	OnlyResults bool

	// Namespaces says that a module is a namespace, which any file may add to.
	Namespaces bool
	// Words and TypeWords are as in draft.Scoping, with lists of words.
	Words, TypeWords map[string]facts.Op
	// The flags are as in draft.Scoping.
	SeparateCalls, VisibleMembers, OpenFields, PathsNamePackages, ReceiversNameModules, ImportsAddUp bool
}

// A Function says that a node is a function or the type of one. It is the scope of its parameters.
type Function struct {
	Nodes string
	// Parameters leads to each parameter, and Result to the type of each result.
	Parameters, Result Path
	// Body leads to an expression that is the result, as that of a lambda is.
	Body Path
	// Rest matches if the function takes further arguments for which the grammar has no parameter, and RestType leads to
	// the type of the list of them.
	Rest, RestType Path
	// AnyArguments says that the parameters do not limit the number of arguments.
	AnyArguments bool
}

// A Parameter says what a node among a function's parameters declares. Without a rule, the node is a pattern.
type Parameter struct {
	Nodes string
	Only  Condition
	// Names leads to the pattern of each parameter that the node declares, and Type to their type.
	Names, Type Path
	// Default matches if the parameter may be left out, and Label leads to the label that its argument has.
	Default, Label Path
	Kind           ParameterKind
}

// ParameterKind says how many arguments a parameter takes.
type ParameterKind uint8

// The kinds of parameter.
const (
	One      ParameterKind = iota
	Rest                   // any number, each of the parameter's type
	RestList               // any number, in a list that has the parameter's type
	Receiver               // the receiver
	None                   // none: it is a separator, or the void of f(void)
)

// A Binding says that a node declares variables or assigns to them. It also gives the definitions among them their types.
type Binding struct {
	Nodes string
	Only  Condition
	// Names leads to patterns. If Value leads to as many nodes they pair up, and otherwise several patterns take one
	// value apart.
	Names, Type, Value Path
	// Through is applied to the value: Each for the variable of a loop, for example.
	Through facts.Op
	Kind    BindingKind
	// Within, if set, leads to the node in which the variables are visible.
	Within Path
}

// BindingKind says where the names of a Binding belong.
type BindingKind uint8

// The kinds of binding.
const (
	InBlock        BindingKind = iota
	InFunction                 // in the function, type or file around the node, whatever blocks lie between
	Assigns                    // wherever they are declared
	TypeParameters             // each is a type parameter; the node's place among its siblings is its position
	Describes                  // nowhere: they only get their types, as fields and aliases do
)

// A Pattern says how a node takes a value apart. One that is an identifier is a variable.
type Pattern struct {
	Nodes string
	Only  Condition
	// Inner leads to the patterns inside.
	Inner Path
	// Skip leads to a node that is not among them.
	Skip Path
	// Op says what each of them gets: Same, Part by its position, Member by Key, Element, Sequence, Function (the value
	// is the result of the node's Function), or Unknown.
	Op  facts.Op
	Key Path
	// Type leads to a type that replaces the value, and Value to what stands in if nothing is known of that.
	Type, Value Path
}

// Same is the Op of a node that stands for what it holds, and Evaluated of a type that is that of an expression.
const (
	Same = facts.OpCount + iota
	Evaluated
)

// A Value says what a node stands for, as an expression or as a type. Without a rule, Rules.Wrapped and
// Rules.Qualified apply, and otherwise nothing is known of it.
type Value struct {
	Nodes string
	Only  Condition
	// InTypes limits the rule to where a type stands.
	InTypes bool
	// Op is one of:
	//
	//	Same, Evaluated, Element, Each, Await, TypeOf   of Of
	//	Either, Tuple       of all that Of leads to
	//	Sequence            of Of, with the keys With
	//	Member              the Name of Of, which is a type or module if Static is set
	//	Call                of Of, or of its member Name or Word if that is set, with Arguments
	//	Instance            of the type Of with the type arguments With; a construction also has Arguments
	//	Builtin             of the type Word, or else of the one that the node names
	//	Nothing, Unknown
	Op                        facts.Op
	Of, Name, With, Arguments Path
	// Trailing leads to further arguments, which stand after the brackets.
	Trailing Path
	// Skip is the type of the nodes that With passes over.
	Skip   string
	Static bool
	Word   string
	// Read, if set, gives the value instead of Op.
	Read func(r *Recorder, n node) draft.Expr
}
