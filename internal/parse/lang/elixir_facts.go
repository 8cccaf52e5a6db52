package lang

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func elixirResolution() Resolution {
	return Resolution{
		Lookup: InNamespace | Overloads | SeparateMembers,
		Predeclared: "abs apply div elem exit hd inspect is_atom is_binary is_boolean is_function is_integer is_list is_map is_nil " +
			"length map_size max min raise rem self send spawn throw tl to_string",
	}
}

// A variable is never called as a function is, so the facts need none.
func elixirFacts() syntax.FactRules {
	return syntax.FactRules{
		Blocks: "do_block",
		Statements: map[string]func(*syntax.Recorder, node){
			"call": recordElixirCall, "binary_operator": recordElixirOperator, "unary_operator": recordElixirAttribute,
			"alias": func(r *syntax.Recorder, n node) { referToElixirModule(r, n, facts.Mentions) },
		},
		Namespaces: true, VisibleMembers: true,
	}
}

// elixirModule returns the module that a node names, or zero.
func elixirModule(r *syntax.Recorder, n node) draft.Expr {
	switch text := r.TextOf(n); {
	case r.TypeOf(n) == "alias":
		return r.Draft.Path(0, syntax.SpanOf(n), draft.AsType)
	case r.TypeOf(n) == "atom":
		return r.Draft.Member(r.Draft.Root(), r.NameOf(n)) // one of Erlang's
	case string(text) == "__MODULE__":
		return r.Draft.At(n.StartByte(), facts.Expr{Op: facts.Enclosing})
	case r.TypeOf(n) == "dot" && chars.HasPrefix(text, "__MODULE__."):
		return r.Draft.Path(0, syntax.SpanOf(lastNamedChild(n)), draft.AsType)
	}
	return 0
}

func referToElixirModule(r *syntax.Recorder, n node, role facts.Role) {
	if name, _ := splitAlias(r.Source, syntax.SpanOf(n)); r.TypeOf(n) == "alias" && r.Take(name.Start) {
		r.Draft.Refer(name.Start, draft.Ref{Expr: elixirModule(r, n), Role: role, Arguments: facts.AnyCount})
	}
}

// referToElixirFunction records the use of a function that is written as f or M.f.
func referToElixirFunction(r *syntax.Recorder, target node, arguments int, role facts.Role) {
	name, _ := r.Resolve(target)
	if name.Empty() || !r.Take(name.Start) || r.TypeOf(target) != "dot" && lists(r.Builtins, string(name.Of(r.Source))) {
		return
	}
	callee := r.Draft.Word(name, draft.AsCallee)
	if r.TypeOf(target) == "dot" {
		callee = r.Draft.Member(elixirModule(r, firstNamedChild(target)), r.Draft.NameOf(callee))
	}
	r.Draft.Refer(name.Start, draft.Ref{Expr: callee, Role: role, Arguments: uint8(min(arguments, facts.AnyCount))})
}

func recordElixirCall(r *syntax.Recorder, n node) {
	target, arguments := firstNamedChild(n), r.Child(n, "arguments")
	if first := firstNamedChild(arguments); !first.IsZero() {
		switch string(r.TextOf(target)) {
		case "def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate", "defn", "defnp":
			describeElixirClause(r, n, first)
			return
		case "alias", "import", "require", "use":
			importElixir(r, n, first)
			return
		case "defimpl":
			referToElixirModule(r, first, facts.Inherits)
			return
		}
	}
	if r.TypeOf(target) == "dot" && arguments.IsZero() && elixirModule(r, firstNamedChild(target)) == 0 {
		r.Take(lastNamedChild(target).StartByte()) // the key of a map
		return
	}
	count := countOperands(r.Collector, arguments)
	if r.TypeOf(n.Preceding()) == "|>" {
		count++
	}
	// A do block is a last list of options, or part of one.
	if !r.Child(n, "do_block").IsZero() && r.Child(arguments, "keywords").IsZero() {
		count++
	}
	referToElixirFunction(r, target, count, facts.Calls)
}

// describeElixirClause gives a function its arity, and follows a delegate to its target.
func describeElixirClause(r *syntax.Recorder, n, head node) {
	name, parameters := elixirHead(r.Collector, head)
	if name.IsZero() {
		return
	}
	r.Take(name.StartByte())
	most := uint8(min(countOperands(r.Collector, parameters), facts.AnyCount))
	arity := facts.Arity{Least: most, Most: most}
	for parameter := range parameters.Children() {
		if arity.Least > 0 && r.TypeOf(parameter) == "binary_operator" && r.TypeOf(r.Field(parameter, "operator")) == `\\` {
			arity.Least--
		}
	}
	r.Draft.Describe(name.StartByte(), r.Draft.Add(facts.Expr{Op: facts.Function, N: arity.Pack()}), 0)
	if to := elixirOption(r.Collector, n, "to:"); !to.IsZero() {
		callee := r.Draft.Member(elixirModule(r, to), r.NameOf(orElse(elixirOption(r.Collector, n, "as:"), name)))
		r.Draft.Refer(to.Preceding().StartByte(), draft.Ref{Expr: callee, Role: facts.Calls, Arguments: most})
	}
}

// importElixir reads alias, import, require and use, each also in the form "A.{B, C}".
func importElixir(r *syntax.Recorder, n, what node) {
	directive, prefix, modules := string(r.TextOf(firstNamedChild(n))), node{}, []node{what}
	if r.TypeOf(what) == "dot" {
		prefix, modules = firstNamedChild(what), []node{lastNamedChild(what)}
		if r.TypeOf(modules[0]) == "tuple" {
			modules = namedChildren(modules[0])
		}
	}
	for _, module := range modules {
		if r.TypeOf(module) != "alias" {
			continue
		}
		// An alias must not start from itself, as in "alias Logger.Logger".
		from, path := draft.Expr(0), string(r.TextOf(module))
		if r.TypeOf(prefix) == "alias" {
			from, path = elixirModule(r, prefix), string(r.TextOf(prefix))+"."+path
		} else if prefix.IsZero() && chars.HasPrefix(r.TextOf(module), string(lastAliasPart(r, module).Of(r.Source))) {
			from = r.Draft.Root()
		}
		value, name := r.Draft.Path(from, syntax.SpanOf(module), draft.AsType), lastAliasPart(r, module)
		r.Draft.Import(module.StartByte(), facts.Import{Path: path})
		r.Take(name.Start)
		r.Draft.Refer(name.Start, draft.Ref{Expr: value, Role: facts.Imports, Arguments: facts.AnyCount})
		if directive == "use" { // That is how most behaviours are adopted. An offset holds only one reference.
			r.Draft.Refer(name.End, draft.Ref{Expr: value, Role: facts.Inherits, Arguments: facts.AnyCount})
		}
		switch as := elixirOption(r.Collector, n, "as:"); {
		case !as.IsZero():
			r.ImportAs(as, value, false)
		case directive == "alias":
			r.Import(facts.NameOf(name.Of(r.Source)), name.Start, value, false)
		case directive != "require": // What "use" brings in is most often the module itself.
			r.ImportAll(n, value, false)
		}
	}
	r.Take(n.StartByte())
}

func lastAliasPart(r *syntax.Recorder, alias node) span {
	name, _ := splitAlias(r.Source, syntax.SpanOf(alias))
	return name
}

// recordElixirOperator reads "a |> f" and "&f/2".
func recordElixirOperator(r *syntax.Recorder, n node) {
	switch left, right := firstNamedChild(n), lastNamedChild(n); r.TypeOf(r.Field(n, "operator")) {
	case "|>":
		if r.TypeOf(right) == "identifier" {
			referToElixirFunction(r, right, 1, facts.Calls)
		}
	case "/":
		if arity := r.TextOf(right); r.TypeOf(n.Preceding()) == "&" && len(arity) == 1 && chars.IsDigit(arity[0]) {
			if r.TypeOf(left) == "call" {
				left = firstNamedChild(left)
			}
			referToElixirFunction(r, left, int(arity[0]-'0'), facts.Calls)
		}
	}
}

// recordElixirAttribute reads the use of a constant, and keeps types from passing for calls.
func recordElixirAttribute(r *syntax.Recorder, n node) {
	attribute, operand := elixirAttribute(r.Collector, n), firstNamedChild(n)
	if attribute == nil || operand.IsZero() || !r.Take(operand.StartByte()) {
		return
	}
	switch value := firstNamedChild(r.Child(operand, "arguments")); {
	case r.TypeOf(operand) == "identifier":
		r.Mention(operand, r.Draft.Word(syntax.SpanOf(operand), draft.AsValue), facts.Reads)
	case string(attribute) == "@behaviour":
		referToElixirModule(r, value, facts.Inherits)
	case isElixirTypespec(attribute):
		name, _ := elixirHead(r.Collector, value)
		r.Take(name.StartByte())
		mentionElixirTypes(r, value, 0)
	}
}

func mentionElixirTypes(r *syntax.Recorder, n node, depth int) {
	const deepest = 100
	if r.TypeOf(n) == "call" {
		referToElixirFunction(r, firstNamedChild(n), facts.AnyCount, facts.Mentions)
	}
	for child := range n.Children() {
		if depth < deepest {
			mentionElixirTypes(r, child, depth+1)
		}
	}
}
