package symbol

// Kind is the sort of thing that a definition or chunk is. Indexes store the numbers.
type Kind uint8

// The kinds. There are at most 32, so that a set of them fits a word.
const (
	Block Kind = iota // text outside every definition
	Function
	Method
	Constructor
	Class
	Struct
	Interface // also a protocol
	Trait
	Enum
	Union
	Type      // an alias or any other named type
	Module    // also a namespace or package
	Extension // a Rust impl block or a Swift extension: members of a type defined elsewhere
	Constant
	Variable
	Field
	Property
	EnumMember
	Macro
	Section  // a heading of a document
	Key      // a table or key of a configuration file
	Items    // elements of an array; the name is only their first byte
	Page     // a page of a PDF; the name is its number
	Cell     // a cell of a notebook; the name is its number
	Template // the markup of a component; the name is only its first byte
	Object   // an entity of a Unity asset; the owner is the path down to its parent
	KindCount
)

var kindNames = [KindCount]string{
	"block", "function", "method", "constructor", "class", "struct", "interface", "trait", "enum", "union", "type",
	"module", "extension", "constant", "variable", "field", "property", "enum_member", "macro", "section", "key",
	"items", "page", "cell", "template", "object",
}

// String returns the name that replies and filters use.
func (k Kind) String() string {
	if k >= KindCount {
		return "unknown"
	}
	return kindNames[k]
}

// IsType reports whether the kind names a type.
func (k Kind) IsType() bool { return k >= Class && k <= Type }

// IsData reports whether the kind is a constant, variable, field or the like.
func (k Kind) IsData() bool { return k >= Constant && k <= EnumMember }

// IsCallable reports whether the kind is a function of any sort.
func (k Kind) IsCallable() bool { return k >= Function && k <= Constructor }
