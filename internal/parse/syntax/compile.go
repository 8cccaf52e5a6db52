package syntax

import (
	"strings"

	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/treesitter"
)

// A Program is a language's rules with every name replaced by its number in the grammar.
type Program struct {
	Rules
	grammar  *treesitter.Language
	lexer    *lex.Lexer
	Comments CommentStyle
	// stops holds the bytes that blanking has to look at.
	stops [256]bool
	// roles is indexed by symbol, as are the sets of nodes that a walk visits.
	roles                                     []role
	forDefinitions, forReferences, forStrings []bool
	forFacts, forAllFacts                     []bool

	scoping draft.Scoping
	label   selector

	fields                       map[string]treesitter.FieldID
	genericsPath                 selector
	builtinSet, constructorNames wordSet
	testNames                    []string
	// unknown lists the node types and fields that the table names and the grammar lacks.
	unknown []string
}

// A role is all that a table says about one node type.
type role struct {
	rules []compiledRule
	uses  []compiledUse
	// inner is the way to the name that the node holds.
	inner selector
	factRole

	qualifies, isName, wraps, closure, decorator, yields, transparent, comment bool
}

type compiledRule struct {
	*Rule
	names, owners, bodies selector
	guard                 guard
}

type compiledUse struct {
	*Use
	names selector
	guard guard
}

// A guard is a compiled condition.
type guard struct {
	when, unless selector
	test         func(text []byte, n node) bool
	is           wordSet
}

type wordSet map[string]bool

func newWordSet(words string) wordSet {
	if words == "" {
		return nil
	}
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Compile prepares a language's rules for its grammar.
func Compile(table Rules, grammar *treesitter.Language, lexer *lex.Lexer) *Program {
	p := &Program{
		Rules:            table,
		grammar:          grammar,
		roles:            make([]role, grammar.SymbolCount()),
		builtinSet:       newWordSet(table.Builtins),
		constructorNames: newWordSet(table.Constructors),
		testNames:        strings.Fields(table.TestPrefixes),
	}
	p.lexer, p.stops = lexer, lexer.Stops("\n{}>;")
	if table.IndentedBodies {
		p.stops = lexer.Stops("\n\\()[]{}")
	}
	p.Comments.Line, p.Comments.Open, p.Comments.Close = lexer.CommentMarks()
	p.genericsPath = p.compilePath(table.Generics)
	p.fields = map[string]treesitter.FieldID{}
	for _, name := range grammar.FieldNames() {
		p.fields[name], _ = grammar.Field(name)
	}
	p.compileRules()
	p.compileRoles()
	for i := range p.roles {
		r := &p.roles[i]
		nodeType := grammar.SymbolName(treesitter.Symbol(i))
		r.comment = strings.HasSuffix(nodeType, "comment")
		p.forStrings = append(p.forStrings, isStringType(nodeType))
		defines := len(r.rules) > 0 || r.wraps || r.closure || r.decorator || r.yields
		p.forDefinitions = append(p.forDefinitions, defines)
		p.forReferences = append(p.forReferences, defines || len(r.uses) > 0)
	}
	p.compileFacts()
	return p
}

// isStringType goes by the names that the grammars have in common.
func isStringType(nodeType string) bool {
	return strings.HasSuffix(nodeType, "string") || strings.HasSuffix(nodeType, "string_literal") ||
		nodeType == "heredoc_body" || nodeType == "heredoc_template" || nodeType == "heredoc" || nodeType == "nowdoc"
}

func (p *Program) compileRules() {
	for i := range p.Definitions {
		r := &p.Definitions[i]
		compiled := compiledRule{
			Rule:   r,
			names:  p.compilePathOrField(r.Name, "name"),
			owners: p.compilePath(r.Owner),
			bodies: p.compilePathOrField(r.Body, "body"),
			guard:  p.compileCondition(r.Only),
		}
		if r.Body == "" && !HasBody(r.Kind) {
			compiled.bodies = nil
		}
		p.each(r.Nodes, func(to *role) { to.rules = append(to.rules, compiled) })
	}
	for i := range p.References {
		u := &p.References[i]
		compiled := compiledUse{Use: u, names: p.compilePath(u.Name), guard: p.compileCondition(u.Only)}
		p.each(u.Nodes, func(to *role) { to.uses = append(to.uses, compiled) })
	}
}

func (p *Program) compileRoles() {
	for nodes, inner := range p.Wrapped {
		p.each(nodes, func(r *role) { r.inner = p.compilePath(inner) })
	}
	for nodes, inner := range p.Qualified {
		p.each(nodes, func(r *role) { r.inner, r.qualifies = p.compilePath(inner), true })
	}
	p.each(p.Names, func(r *role) { r.isName = true })
	p.each(p.Wrappers, func(r *role) { r.wraps = true })
	p.each(p.Closures, func(r *role) { r.closure = true })
	p.each(p.Decorators, func(r *role) { r.decorator = true })
	p.each(p.Yields, func(r *role) { r.yields = true })
	p.each(p.Transparent, func(r *role) { r.transparent = true })
}

func (p *Program) compileCondition(c Condition) guard {
	return guard{when: p.compilePath(c.When), unless: p.compilePath(c.Unless), is: newWordSet(c.Is), test: c.Test}
}

// each applies set to the role of every node type, or token in single quotes, in a list.
func (p *Program) each(nodes string, set func(*role)) {
	for name := range strings.FieldsSeq(nodes) {
		if id, ok := p.grammar.Symbol(strings.Trim(name, "'"), name[0] != '\''); ok {
			set(&p.roles[id])
		} else {
			p.unknown = append(p.unknown, name)
		}
	}
}

func (p *Program) roleOf(n node) *role { return &p.roles[n.Symbol()] }

// TypeOf returns a node's type as the grammar names it, or "" for the zero node.
func (p *Program) TypeOf(n node) string {
	if n.IsZero() {
		return ""
	}
	return p.grammar.SymbolName(n.Symbol())
}

// Field returns the first child of n in the named field, or the zero node.
func (p *Program) Field(n treesitter.Node, name string) treesitter.Node {
	return n.ChildByField(p.fields[name])
}

// Child returns the first child of n that has the given type, or the zero node.
func (p *Program) Child(n treesitter.Node, nodeType string) treesitter.Node {
	for child := range n.Children() {
		if p.TypeOf(child) == nodeType {
			return child
		}
	}
	return node{}
}
