// Package draft gathers what is said about names while a file is read, and links it into the file's facts.
//
// Everything in a draft is tied to offsets in the file, and to no tree. So a damaged file may be read in pieces and in
// any order, and a name may be used before it is declared. Linking looks each name up among the variables, and keeps
// only the expressions that a reference or definition needs.
package draft

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

type span = symbol.Span

// Expr is an expression of a draft. Zero stands for a value of which nothing is known.
type Expr = facts.ExprID

// Mode is the position in which a name stands. In some languages it decides which variables the name can mean.
type Mode uint8

// The modes.
const (
	AsValue Mode = iota
	AsCallee
	AsType
	AsMacro
)

// A draft has further forms of expression, which linking removes. In those and in the others, N holds an offset where
// facts have the index of a definition.
const (
	// opName is the name Name at the offset N. It is followed by a form for each further Mode.
	opName = facts.OpCount + iota
	_
	_
	_
	// opFirstKnown is A, or B if nothing is known of A.
	opFirstKnown
)

// Scoping is what linking needs to know of a language.
type Scoping struct {
	// Words gives the meaning of names that no variable has, and TypeWords of such names where a type stands. It is
	// Self, Super, Nothing, Builtin, Unknown, or Enclosing for a word that leads on from the module around it.
	Words, TypeWords map[facts.Name]facts.Op
	// SeparateCalls says that a variable does not hide a function of the same name.
	SeparateCalls bool
	// VisibleMembers says that a type's members can be named inside it without a receiver.
	VisibleMembers bool
	// OpenFields says that assigning to a member of an object gives it that member.
	OpenFields bool
	// PathsNamePackages says that a path may start with the name of a package that is not imported.
	PathsNamePackages bool
	// ReceiversNameModules says that a capitalized name before a dot may be one that a manifest gives to a module.
	ReceiversNameModules bool
	// ImportsAddUp says that an import does not hide another import or a definition of its name, since they are of
	// different sorts or builds.
	ImportsAddUp bool
}

// Draft is the unfinished facts of one file. The zero value is ready for use, and keeps its buffers from file to file.
type Draft struct {
	Scoping *Scoping
	// Minor asks for the reads that can be of no function or property.
	Minor bool
	// Base is the offset in the file of the script or cell that is being read.
	Base uint32

	source []byte
	locate func(span) span
	keep   span

	exprs     []facts.Expr
	variables []Variable
	refs      []Ref
	bindings  []binding
	imports   []importAt
	details   []detail
	pkg       Expr

	tokens []openBracket
	known  []uint64
	linker linker
}

// Variable is one declaration of a name, or one assignment to it.
type Variable struct {
	name facts.Name
	at   uint32
	// Scope is where the name is visible. Declarations of one name in one scope are of one variable.
	Scope span
	// Holds is where no earlier value of the variable can be left.
	Holds span
	Value Expr
	Kind  VariableKind
	// Outer says that the scope is a file, module or type, whose definitions the resolver finds.
	Outer bool
}

// VariableKind says how a variable got its value.
type VariableKind uint8

// The kinds of variable.
const (
	Inferred     VariableKind = iota // it is declared without a type
	Typed                            // its declared type outranks what is assigned to it
	Assigned                         // it is declared elsewhere
	Destructured                     // it is a member of an object under its own name, so that a call of it is one of that
	NotCalled                        // the declaration may be that of a function defined elsewhere
	Narrowed                         // a test has shown what it is
	Imported
	Defined
	TypeName // it is a type parameter
)

// Ref is a use of a name, as facts.Ref is.
type Ref struct {
	at uint32
	// Expr is the name, or the member that it selects.
	Expr Expr
	// Call is the whole call, if the types of its arguments matter.
	Call      Expr
	Labels    facts.Labels
	Arguments uint8
	Role      facts.Role
	guessed   bool
}

// A binding is a facts.Binding in the scope around an offset or, if it has one, among the members of an object.
type binding struct {
	facts.Binding
	at     uint32
	object Expr
}

type importAt struct {
	facts.Import
	at uint32
}

// A detail gives the Type or the Owner of the definition whose name is at an offset.
type detail struct {
	at           uint32
	value, owner Expr
}

// Reset empties the draft for another file.
func (d *Draft) Reset() {
	d.exprs, d.Base, d.pkg, d.Scoping = append(d.exprs[:0], facts.Expr{}), 0, 0, noScoping
	d.Rewind(Mark{})
}

var noScoping = new(Scoping)

// HasTree reports whether some of the file was read with a grammar.
func (d *Draft) HasTree() bool { return d.Scoping != noScoping }

// Mark is how much a draft held at some time.
type Mark struct{ variables, refs, bindings, imports, details int }

// Mark returns how much the draft holds.
func (d *Draft) Mark() Mark {
	return Mark{len(d.variables), len(d.refs), len(d.bindings), len(d.imports), len(d.details)}
}

// Rewind forgets all that was added since a mark.
func (d *Draft) Rewind(to Mark) {
	d.variables, d.refs, d.bindings = d.variables[:to.variables], d.refs[:to.refs], d.bindings[:to.bindings]
	d.imports, d.details = d.imports[:to.imports], d.details[:to.details]
}

// Supersede forgets the variables and references since a mark whose text has been read again. For an offset,
// lastRead gives the mark from before the last reading of it.
func (d *Draft) Supersede(since Mark, lastRead func(offset uint32) Mark) {
	for i := since.variables; i < len(d.variables); i++ {
		if v := &d.variables[i]; v.Kind != Imported && i < lastRead(v.at-d.Base).variables {
			v.name = 0
		}
	}
	for i := since.refs; i < len(d.refs); i++ {
		if i < lastRead(d.refs[i].at-d.Base).refs {
			d.refs[i].Expr = 0
		}
	}
}

// SetSource says which text the spans that follow are of. If that is put together from parts of the file, locate
// leads back to the file, and only the references in keep count.
func (d *Draft) SetSource(text []byte, locate func(symbol.Span) symbol.Span, keep symbol.Span) {
	d.source, d.locate, d.keep = text, locate, span{Start: keep.Start + d.Base, End: keep.End + d.Base}
}

// Everywhere is the scope of what a whole file sees.
var Everywhere = span{End: 1<<32 - 1}

func (d *Draft) place(s span) span {
	if s == Everywhere {
		return s
	}
	toEnd := s.End == Everywhere.End
	if d.locate != nil {
		s = d.locate(span{Start: s.Start, End: max(min(s.End, uint32(len(d.source))), s.Start+1)})
	}
	if s.Start, s.End = s.Start+d.Base, s.End+d.Base; toEnd {
		s.End = Everywhere.End
	}
	return s
}

func (d *Draft) offset(at uint32) uint32 {
	if d.locate == nil {
		return at + d.Base
	}
	return d.place(span{Start: at, End: at + 1}).Start
}

// Declare adds a variable. Its name need not be in the text, as "this" is not, but at is then where it is declared.
func (d *Draft) Declare(name facts.Name, at uint32, v Variable) {
	v.name, v.at, v.Scope, v.Holds = name, d.offset(at), d.place(v.Scope), d.place(v.Holds)
	d.variables = append(d.variables, v)
}

// Describe gives a value or an owner to the definition, if there is one, whose name is at an offset.
func (d *Draft) Describe(at uint32, value, owner Expr) {
	if value != 0 || owner != 0 {
		d.details = append(d.details, detail{d.offset(at), value, owner})
	}
}

// Refer adds a reference whose name is at an offset.
func (d *Draft) Refer(at uint32, r Ref) {
	if r.at = d.offset(at); d.locate == nil || d.keep.Start <= r.at && r.at < d.keep.End {
		d.refs = append(d.refs, r)
	}
}

// Bind adds a binding to the scope around an offset. Its Value is an expression of the draft.
func (d *Draft) Bind(at uint32, b facts.Binding) {
	d.bindings = append(d.bindings, binding{Binding: b, at: d.offset(at)})
}

// SetMember notes an assignment to a member, whose name is at an offset.
func (d *Draft) SetMember(at uint32, member, value Expr) {
	if e := d.exprs[member]; e.Op == facts.Member && d.Scoping.OpenFields {
		d.bindings = append(d.bindings, binding{facts.Binding{Name: e.Name, Value: value}, d.offset(at), e.A})
	}
}

// Import adds an import that is written at an offset, and returns the module that it leads to.
func (d *Draft) Import(at uint32, i facts.Import) Expr {
	d.imports = append(d.imports, importAt{i, d.offset(at)})
	return d.Add(facts.Expr{Op: facts.Module, N: int32(len(d.imports) - 1)})
}

// SetPackage declares the file's namespace, as Namespaces returns it.
func (d *Draft) SetPackage(namespaces Expr) { d.pkg = namespaces }

// Package returns what SetPackage was given.
func (d *Draft) Package() Expr { return d.pkg }
