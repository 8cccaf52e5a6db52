// Package tables defines the form in which a grammar travels from the generator to the runtime.
package tables

// Action says what to do with a token in a parse state.
// Zero is an error, and any other value below FirstRule is a shift to that state.
type Action uint16

// The ranges and special values of Action.
const (
	FirstRule     Action = 0x8000 // FirstRule+i reduces by Rules[i]
	FirstConflict Action = 0xC000 // FirstConflict+i offers the choices in Conflicts[i]
	ShiftExtra    Action = 0xFFFE // consumes a token, such as a comment, that may stand anywhere
	Accept        Action = 0xFFFF
)

// IsShift reports whether a is a shift to another state.
func (a Action) IsShift() bool { return a-1 < FirstRule-1 }

// IsReduce reports whether a is a reduction.
func (a Action) IsReduce() bool { return a-FirstRule < FirstConflict-FirstRule }

// IsUnit reports whether a reduces one child to the hidden symbol a-FirstRule, so that only the state changes.
func (a Action) IsUnit() bool { return a-FirstRule < UnitRules }

// IsConflict reports whether a stands for several actions.
func (a Action) IsConflict() bool { return a-FirstConflict < ShiftExtra-FirstConflict }

// UnitRules is how many of the first rules are set aside, one for each symbol, for unit reductions.
const UnitRules = 1024

// StartState is the parse state at the start of a file.
const StartState = 1

// EndOfExtra is the lexer state of a parse state that ends a compound extra, and so reduces without reading on.
const EndOfExtra = 0xFFFF

// State describes a parse state.
type State struct {
	Gotos     int32  // Gotos[State.Gotos+symbol] is the state that follows a nonterminal
	Lex       uint16 // where the lexer starts
	Externals uint8  // index into ExternalSets; 0 for none
	Reserved  uint8  // index into ReservedSets
}

// Symbol describes a token, a nonterminal or an alias.
type Symbol struct {
	Public         uint16 // the symbol that nodes show; symbols with one name share it
	Visible, Named bool
}

// IsList reports whether a nonterminal stands for a repetition.
func (s Symbol) IsList() bool { return !s.Visible && !s.Named }

// Shape sorts rules by the work that reducing them takes.
type Shape uint8

// The shapes of rules.
const (
	Hidden  Shape = iota // makes no node
	List                 // hidden, and joins two runs of a repetition
	Visible              // makes a node
	Wrapper              // visible, with one child and no labels
)

// Rule is a production of the grammar.
type Rule struct {
	Symbol, Public       uint16
	Precedence           int16 // dynamic precedence, which decides between ambiguous parses
	FirstLabel, EndLabel uint16
	Children             uint8
	Shape                Shape
}

// Label gives one child of a rule a field, another name, or both. A rule's labels go from right to left.
type Label struct {
	Child, Field uint8
	Alias        uint16
}

// Conflict lists the actions that a state allows for a token, reductions first.
type Conflict struct {
	Count   uint16
	Choices [7]Action
}

// TokenSet is a bit set of token symbols.
type TokenSet [8]uint64

// Has reports whether the set holds the symbol.
func (s *TokenSet) Has(symbol uint16) bool { return s[symbol>>6&7]>>(symbol&63)&1 != 0 }

// Step is a move of a lexer: zero for none, else one more than the next state, with Skip set for white space.
type Step uint16

// Skip marks a step whose character comes before the token.
const Skip Step = 0x8000

// Target returns the state that a step leads to.
func (s Step) Target() int { return int(s&^Skip) - 1 }

// NoToken stands in a lexer's tables where no token is accepted.
const NoToken = 0xFFFF

// Row holds a lexer state's steps by byte. It is empty above ASCII, so that scanning loops stop there,
// and padded to an odd number of cache lines, so that rows do not compete for the same few places in the cache.
type Row [256 + 32]Step

// Lexer is a finite automaton over characters.
type Lexer struct {
	Steps       []Row    // by state
	Accepts     []uint16 // the token that ends on entering a state
	AtEnd       []uint16 // the token that ends in a state at the end of input
	RangeStarts []int32  // the code points above ASCII at which the class changes; -1 is invalid UTF-8
	RangeClass  []uint16
	WideSteps   []Step // by class and state
}

// Grammar is all that the runtime knows of a language.
type Grammar struct {
	Header
	SymbolNames, FieldNames []string
	Symbols                 []Symbol
	States                  []State
	Actions                 []Action // by state and token, in rows of TokenCount+1; the last column is empty
	Gotos                   []uint16
	Rules                   []Rule
	Labels                  []Label
	Conflicts               []Conflict
	Externals               []uint16 // the symbols of the external tokens
	ExternalSets            []uint64
	ReservedSets            []TokenSet
	Lexer, Keywords         Lexer
}

// Header holds the parts of a Grammar that have a fixed size.
type Header struct {
	TokenCount uint16
	Word       uint16 // the token whose text may be a keyword, or NoToken
	// Bit n%32 is set if a keyword of n bytes starts, or ends, with that byte. Most words are ruled out by these.
	KeywordFirst, KeywordLast [256]uint32
}
