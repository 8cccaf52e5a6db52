package syntax

import (
	"fmt"
	"strings"
	"sync"

	"sindexer/internal/parse/grammars"
	"sindexer/internal/parse/treesitter"
)

// languageOf returns the function that builds a grammar's rule table, or nil.
func languageOf(grammar string) func() language {
	switch grammar {
	case "bash":
		return bashRules
	case "c":
		return cRules
	case "cpp":
		return cppRules
	case "csharp":
		return csharpRules
	case "go":
		return goRules
	case "java":
		return javaRules
	case "javascript":
		return javascriptRules
	case "kotlin":
		return kotlinRules
	case "lua":
		return luaRules
	case "php":
		return phpRules
	case "python":
		return pythonRules
	case "ruby":
		return rubyRules
	case "rust":
		return rustRules
	case "scala":
		return scalaRules
	case "swift":
		return swiftRules
	case "tsx":
		return tsxRules
	case "typescript":
		return typescriptRules
	}
	return nil
}

// A program is a language's table with every name replaced by its number in the grammar.
type program struct {
	language
	grammar *treesitter.Language
	// roles is indexed by symbol, as are the sets of nodes that a walk visits.
	roles                                     []role
	forDefinitions, forReferences, forStrings []bool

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

	qualifies, isName, wraps, closure, decorator, yields, transparent, comment bool
}

type compiledRule struct {
	*rule
	names, owners, bodies selector
	guard                 guard
}

type compiledUse struct {
	*use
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

// programs maps a grammar's name to a function that compiles its program once.
var programs sync.Map

func load(grammar string) (*program, error) {
	once, ok := programs.Load(grammar)
	if !ok {
		table := languageOf(grammar)
		if table == nil {
			return nil, fmt.Errorf("no rules for the grammar %q", grammar)
		}
		once, _ = programs.LoadOrStore(grammar, sync.OnceValues(func() (*program, error) {
			loaded, err := grammars.Load(grammar)
			if err != nil {
				return nil, err
			}
			return compile(table(), loaded), nil
		}))
	}
	return once.(func() (*program, error))()
}

func compile(table language, grammar *treesitter.Language) *program {
	p := &program{
		language:         table,
		grammar:          grammar,
		roles:            make([]role, grammar.SymbolCount()),
		builtinSet:       newWordSet(table.builtins),
		constructorNames: newWordSet(table.constructors),
		testNames:        strings.Fields(table.testPrefixes),
	}
	p.genericsPath = p.compilePath(table.generics)
	p.fields = map[string]treesitter.FieldID{}
	for name := range strings.FieldsSeq(hookFields) {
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
	return p
}

// isStringType goes by the names that the grammars have in common.
func isStringType(nodeType string) bool {
	return strings.HasSuffix(nodeType, "string") || strings.HasSuffix(nodeType, "string_literal") ||
		nodeType == "heredoc_body" || nodeType == "heredoc" || nodeType == "nowdoc"
}

func (p *program) compileRules() {
	for i := range p.definitions {
		r := &p.definitions[i]
		compiled := compiledRule{
			rule:   r,
			names:  p.compilePathOrField(r.name, "name"),
			owners: p.compilePath(r.owner),
			bodies: p.compilePathOrField(r.body, "body"),
			guard:  p.compileCondition(r.only),
		}
		if r.body == "" && !hasBody(r.kind) {
			compiled.bodies = nil
		}
		p.each(r.nodes, func(to *role) { to.rules = append(to.rules, compiled) })
	}
	for i := range p.references {
		u := &p.references[i]
		compiled := compiledUse{use: u, names: p.compilePath(u.name), guard: p.compileCondition(u.only)}
		p.each(u.nodes, func(to *role) { to.uses = append(to.uses, compiled) })
	}
}

func (p *program) compileRoles() {
	for nodes, inner := range p.wrapped {
		p.each(nodes, func(r *role) { r.inner = p.compilePath(inner) })
	}
	for nodes, inner := range p.qualified {
		p.each(nodes, func(r *role) { r.inner, r.qualifies = p.compilePath(inner), true })
	}
	p.each(p.names, func(r *role) { r.isName = true })
	p.each(p.wrappers, func(r *role) { r.wraps = true })
	p.each(p.closures, func(r *role) { r.closure = true })
	p.each(p.decorators, func(r *role) { r.decorator = true })
	p.each(p.yields, func(r *role) { r.yields = true })
	p.each(p.transparent, func(r *role) { r.transparent = true })
}

func (p *program) compileCondition(c condition) guard {
	return guard{when: p.compilePath(c.when), unless: p.compilePath(c.unless), is: newWordSet(c.is), test: c.test}
}

// each applies set to the role of every node type in a list.
func (p *program) each(nodes string, set func(*role)) {
	for name := range strings.FieldsSeq(nodes) {
		if id, ok := p.grammar.Symbol(name, true); ok {
			set(&p.roles[id])
		} else {
			p.unknown = append(p.unknown, name)
		}
	}
}

func (p *program) roleOf(n node) *role { return &p.roles[n.Symbol()] }

// typeOf returns a node's type as the grammar names it, or "" for the zero node.
func (p *program) typeOf(n node) string {
	if n.IsZero() {
		return ""
	}
	return p.grammar.SymbolName(n.Symbol())
}

// hookFields lists the fields that hooks ask for by name.
const hookFields = "arguments body declarator default_value function method name object operator parameters right type value"

// field returns the first child of n in the named field, or the zero node.
func (p *program) field(n node, name string) node {
	return n.ChildByField(p.fields[name])
}

// child returns the first child of n that has the given type, or the zero node.
func (p *program) child(n node, nodeType string) node {
	for child := range n.Children() {
		if p.typeOf(child) == nodeType {
			return child
		}
	}
	return node{}
}
