package lang

import (
	"bytes"
	"cmp"

	"sindexer/internal/lazy"
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func rustResolution() Resolution {
	return Resolution{
		Lookup: ClosedModules | SeparateMembers | SettledResults,
		Predeclared: "Some None Ok Err Option Result Box Vec String Default From Into Iterator Clone Copy Drop Send Sync Sized " +
			"drop size_of dbg assert assert_eq assert_ne debug_assert format matches panic print println eprintln todo unimplemented " +
			"unreachable vec write writeln",
		Common: "as_bytes as_str clear cmp contains contains_key count default display entry eq extend flush fmt from hash insert into " +
			"is_dir is_empty is_err is_file is_none is_ok is_some join keys kind len new parse path poll push push_str read " +
			"split starts_with to_string trim try_into write write_all",
		Transparent: "Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop",
		Maps:        "HashMap BTreeMap IndexMap",
		Keeps: "as_ref as_mut as_deref as_deref_mut as_slice clone cloned copied to_owned to_vec iter iter_mut into_iter drain values " +
			"values_mut rev skip take filter chain peekable by_ref collect next peek last first pop pop_front pop_back front back " +
			"get get_mut remove find ok ok_or ok_or_else map_err or or_else lock upgrade context with_context",
		Yields: "unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut into_inner get_or_insert_with",
		Loops:  "iter iter_mut into_iter drain",
		Pairs:  "enumerate zip", Converts: "map", Visits: "for_each filter any all find position retain is_some_and map_or inspect",
		Passes: "pin replace dbg", Wraps: "Some Ok", Forwards: "Target", Item: "Item",
		Makes: "collect sum product", Gathers: "parse downcast downcast_ref downcast_mut",
		Flattens: "filter_map flat_map find_map and_then",
	}
}

func rustFacts() syntax.FactRules {
	const subject = "../../.value"
	return syntax.FactRules{
		Blocks:     "block if_expression while_expression for_expression match_arm",
		Sequential: true,
		Functions: []syntax.Function{
			{Nodes: "function_item function_signature_item function_type", Parameters: ".parameters/*", Result: ".return_type"},
			{Nodes: "closure_expression", Parameters: ".parameters/*", Result: ".return_type", Body: ".body"},
		},
		Parameters: []syntax.Parameter{
			{Nodes: "self_parameter", Kind: syntax.Receiver},
			{Nodes: "parameter", Only: syntax.Condition{When: "self"}, Kind: syntax.Receiver},
			{Nodes: "parameter", Names: ".pattern", Type: ".type"},
			{Nodes: "attribute_item", Kind: syntax.None},
			{Nodes: "variadic_parameter", Kind: syntax.Rest},
			{Nodes: "type_identifier scoped_type_identifier reference_type generic_type", Type: "."},
		},
		Bindings: []syntax.Binding{
			{Nodes: "let_declaration let_condition", Names: ".pattern", Type: ".type", Value: ".value"},
			{Nodes: "for_expression", Names: ".pattern", Value: ".value", Through: facts.Each},
			{Nodes: "match_arm", Names: ".pattern/^*", Value: subject},
			{Nodes: "field_declaration const_item static_item type_item", Names: ".name", Type: ".type", Kind: syntax.Describes},
			{Nodes: "associated_type", Names: ".name", Type: ".bounds/*", Kind: syntax.Describes},
			{Nodes: "struct_item enum_variant", Names: ".name", Type: "ordered_field_declaration_list", Kind: syntax.Describes},
			{Nodes: "type_parameter", Names: ".name", Type: ".bounds/*|.default_type", Kind: syntax.TypeParameters},
		},
		Patterns: []syntax.Pattern{
			{Nodes: "tuple_pattern", Inner: "*", Op: facts.Part},
			{Nodes: "slice_pattern", Inner: "*", Op: facts.Element},
			{Nodes: "tuple_struct_pattern", Only: syntax.Condition{When: ".type/.name|.type", Is: "Some Ok Ready"}, Inner: "*", Skip: ".type", Op: facts.Element},
			// In "A(b): A<B>" only the declared type has the arguments.
			{Nodes: "tuple_struct_pattern", Only: syntax.Condition{When: "../generic_type"}, Inner: "*", Skip: ".type", Op: facts.Part},
			{Nodes: "tuple_struct_pattern", Inner: "*", Skip: ".type", Op: facts.Part, Type: ".type"},
			{Nodes: "struct_pattern", Inner: "field_pattern", Op: syntax.Same, Type: ".type"},
			{Nodes: "field_pattern", Inner: ".pattern|.name", Op: facts.Member, Key: ".name"},
			{Nodes: "ref_pattern mut_pattern reference_pattern or_pattern captured_pattern", Inner: "*", Op: syntax.Same},
			{Nodes: "scoped_identifier", Op: facts.Unknown},
			{Nodes: "identifier", Only: syntax.Condition{Test: isConstantPattern}, Op: facts.Unknown},
		},
		Values: []syntax.Value{
			{Nodes: "call_expression", Op: facts.Call, Of: ".function", Arguments: ".arguments/*"},
			{Nodes: "field_expression", Only: syntax.Condition{When: "integer_literal"}, Read: readPosition},
			{Nodes: "field_expression", Op: facts.Member, Of: ".value", Name: ".field"},
			{Nodes: "scoped_identifier scoped_type_identifier", Only: syntax.Condition{Unless: ".path"}, Op: syntax.Same, Of: ".name"},
			{Nodes: "scoped_identifier", Only: syntax.Condition{When: ".path/.name|.path", Is: standardTraits}, Read: readTraitMethod},
			{Nodes: "scoped_identifier scoped_type_identifier", Op: facts.Member, Of: ".path", Name: ".name", Static: true},
			{Nodes: "struct_expression", Op: facts.Instance, Of: ".name"},
			{Nodes: "type_cast_expression", Op: facts.Instance, Of: ".type"},
			{Nodes: "generic_type generic_type_with_turbofish", Op: facts.Instance, Of: ".type", With: ".type_arguments/*", Skip: "lifetime"},
			{Nodes: "abstract_type", Op: syntax.Same, Of: ".trait"},
			{Nodes: "type_binding higher_ranked_trait_bound", Op: syntax.Same, Of: ".type"},
			{Nodes: "bounded_type qualified_type", Op: facts.Either, Of: "*"},
			{Nodes: "bracketed_type parenthesized_expression unary_expression unsafe_block async_block", Op: syntax.Same, Of: "^*"},
			{Nodes: "block else_clause", Op: syntax.Same, Of: "*"},
			{Nodes: "reference_expression", Op: syntax.Same, Of: ".value"},
			{Nodes: "if_expression", Op: syntax.Same, Of: ".consequence"},
			{Nodes: "match_expression", Op: syntax.Same, Of: ".body/^match_arm/.value"},
			{Nodes: "try_expression", Op: facts.Element, Of: "^*"},
			{Nodes: "index_expression", Only: syntax.Condition{When: "range_expression"}, Op: syntax.Same, Of: "^*"},
			{Nodes: "index_expression", Op: facts.Element, Of: "^*"},
			{Nodes: "await_expression", Op: facts.Await, Of: "^*"},
			{Nodes: "tuple_type", Only: syntax.Condition{Unless: "','"}, Op: syntax.Same, Of: "*"},
			{Nodes: "binary_expression", Only: syntax.Condition{When: ".operator", Is: "| & ^ +"}, Op: syntax.Same, Of: ".left"},
			{Nodes: "tuple_expression tuple_type", Op: facts.Tuple, Of: "*"},
			{Nodes: "ordered_field_declaration_list", Op: facts.Tuple, Of: ".type"},
			{Nodes: "array_expression", Op: facts.Sequence, Of: "^*"},
			{Nodes: "array_type", Op: facts.Sequence, Of: ".element"},
			{Nodes: "macro_invocation", Only: syntax.Condition{When: ".macro", Is: "vec"}, Op: facts.Sequence},
			{Nodes: "macro_invocation", Only: syntax.Condition{When: ".macro", Is: "format"}, Op: facts.Builtin, Word: "String"},
			{Nodes: "macro_invocation", Read: readMacroCall},
			{Nodes: "integer_literal boolean_literal char_literal float_literal", Op: facts.Builtin, Word: "literal"},
			{Nodes: "string_literal raw_string_literal", Op: facts.Builtin, Word: "str"},
			{Nodes: "primitive_type", Op: facts.Builtin},
			{Nodes: "lifetime removed_trait_bound unit_type", Op: facts.Nothing},
		},
		Identifiers: "identifier self super crate", TypeIdentifiers: "type_identifier",
		Reads: "identifier scoped_identifier", MinorReads: "field_expression", ShoutedConstants: true,
		NotReads:   map[string]syntax.Path{"lifetime label": "*"},
		MacroCalls: "macro_invocation",
		Tokens:     "token_tree",
		Statements: map[string]func(*syntax.Recorder, node){
			"use_declaration":          func(r *syntax.Recorder, n node) { useRust(r, r.Field(n, "argument"), 0, "", 0); r.TakeAll(n) },
			"extern_crate_declaration": useCrate, "mod_item": declareRustModule, "where_predicate": addRustBounds,
			"macro_definition": describeMacro, "scoped_identifier scoped_type_identifier": mentionPath,
			"impl_item":                           describeImpl,
			"attribute_item inner_attribute_item": func(r *syntax.Recorder, n node) { r.TakeAll(n) },
		},
		Words:             map[string]facts.Op{"self": facts.Self, "Self": facts.TypeOf, "None": facts.Nothing},
		TypeWords:         map[string]facts.Op{"self super crate": facts.Enclosing, "_": facts.Unknown},
		TypeArguments:     map[string]syntax.Path{"generic_function": ".type_arguments/*"},
		PathsNamePackages: true, ImportsAddUp: true,
	}
}

func isCapitalized(text []byte, n node) bool {
	return n.EndByte() > n.StartByte() && chars.IsUpper(text[n.StartByte()])
}

// isConstantPattern tells the use of a constant or a variant from a variable, and from its own definition.
func isConstantPattern(text []byte, n node) bool {
	rest := text[n.EndByte():]
	return isCapitalized(text, n) && !chars.HasPrefix(rest, ":") && !chars.HasPrefix(rest, "(")
}

// readPosition reads a.0.
func readPosition(r *syntax.Recorder, n node) draft.Expr {
	return r.Draft.Part(r.Value(r.Field(n, "value")), int(r.Source[n.EndByte()-1]%'0'))
}

// standardTraits are those of the library whose methods all take a receiver.
const standardTraits = "AsRef Clone Debug Deref Display Hash Iterator Ord PartialEq PartialOrd ToString"

// readTraitMethod reads the callee of Display::fmt(a, f) as a.fmt.
func readTraitMethod(r *syntax.Recorder, n node) draft.Expr {
	on := r.Entity(r.Field(n, "path"))
	if call := n.Parent(); r.Field(call, "function") == n {
		on = cmp.Or(r.Value(firstNamedChild(r.Field(call, "arguments"))), on)
	}
	return r.Draft.Member(on, r.NameOf(r.Field(n, "name")))
}

// mentionPath says that what stands before "::" is a module or a type, although a function may have its name.
func mentionPath(r *syntax.Recorder, n node) {
	path := r.Field(n, "path")
	if name, _ := r.Resolve(path); !name.Empty() && r.Take(name.Start) {
		r.Mention(path, r.Entity(path), facts.Mentions)
	}
}

// readMacroCall reads m!(a). A long argument is code or a list, and no value.
func readMacroCall(r *syntax.Recorder, n node) draft.Expr {
	const longest = 200
	var argument draft.Expr
	if tokens := lastNamedChild(n); tokens.EndByte()-tokens.StartByte() <= longest {
		argument = r.ReadTokens(tokens)
	}
	return r.Draft.MacroCall(r.Macro(firstNamedChild(n)), argument)
}

// unwrapping matches the body of a macro that does what the operator "?" does.
var unwrapping = lazy.Regexp(`^[{(\s]*match \$\w+ \{\s*[$\w:]*\b(?:Ok|Some|Ready)\((\w+)\) => (\w+),`)

// describeMacro gives a macro the values that its rules end in as its result.
func describeMacro(r *syntax.Recorder, n node) {
	d, name := r.Draft, r.Field(n, "name").StartByte()
	var result, parameters draft.Expr
	for _, rule := range namedChildren(n) {
		body := r.Field(rule, "right")
		if body.IsZero() {
			continue
		} else if m := unwrapping().FindSubmatch(r.TextOf(body)); m != nil && bytes.Equal(m[1], m[2]) {
			result = d.At(name, facts.Expr{Op: facts.TypeParameter})
			parameters = d.List(d.Add(facts.Expr{Op: facts.Sequence, A: result}))
			break
		}
		if value := r.ReadTokens(body); d.NameOf(value) != 0 { // The macro's own variables are not known.
			continue
		} else if value != 0 && result != 0 {
			result = d.Either(result, value)
		} else {
			result = max(result, value)
		}
	}
	if result != 0 {
		d.Describe(name, d.Add(facts.Expr{Op: facts.Function, A: result, B: parameters, N: facts.Arity{Most: facts.AnyCount}.Pack()}), 0)
	}
}

// useRust imports what a part of a use declaration names. The part follows a path, which leads to from.
func useRust(r *syntax.Recorder, n node, from draft.Expr, path string, depth int) {
	further := func(part node) (draft.Expr, string) {
		if part.IsZero() || r.TypeOf(part) == "self" && from != 0 {
			return from, path
		} else if path == "" {
			return r.Draft.Path(from, syntax.SpanOf(part), draft.AsType), string(r.TextOf(part))
		}
		return r.Draft.Path(from, syntax.SpanOf(part), draft.AsType), path + "::" + string(r.TextOf(part))
	}
	switch r.TypeOf(n) {
	case "scoped_use_list":
		inner, innerPath := further(r.Field(n, "path"))
		useRust(r, r.Field(n, "list"), inner, innerPath, depth+1)
	case "use_list":
		for item := range n.Children() {
			if item.IsNamed() && depth < syntax.MaxNameDepth {
				useRust(r, item, from, path, depth+1)
			}
		}
	case "use_wildcard":
		value, whole := further(firstNamedChild(n))
		r.Draft.Import(n.StartByte(), facts.Import{Path: whole})
		r.ImportAll(n, value, true)
	case "use_as_clause", "scoped_identifier", "identifier", "self", "crate", "super":
		source := n
		if r.TypeOf(n) == "use_as_clause" {
			source = r.Field(n, "path")
		}
		value, whole := further(source)
		module, item := cutLast(whole, "::")
		r.Draft.Import(n.StartByte(), facts.Import{Path: module, Item: item})
		r.Mention(source, value, facts.Imports)
		if alias := r.Field(n, "alias"); !alias.IsZero() {
			r.ImportAs(alias, value, true)
		} else {
			r.Import(r.Draft.NameOf(value), n.StartByte(), value, true)
		}
	}
}

// cutLast cuts a path at its last separator. A path without one is all before it.
func cutLast(path, separator string) (before, after string) {
	if i := bytes.LastIndex([]byte(path), []byte(separator)); i > 0 {
		return path[:i], path[i+len(separator):]
	}
	return path, ""
}

func useCrate(r *syntax.Recorder, n node) {
	name := r.Field(n, "name")
	r.ImportAs(orElse(r.Field(n, "alias"), name), r.Module(name), true)
	r.TakeAll(n)
}

// declareRustModule leads from "mod a;" to its file.
func declareRustModule(r *syntax.Recorder, n node) {
	name := r.Field(n, "name")
	if !r.Field(n, "body").IsZero() {
		return
	}
	path := string(r.TextOf(name))
	for outer := n.Parent().Parent(); r.TypeOf(outer) == "mod_item"; outer = outer.Parent().Parent() {
		path = string(r.TextOf(r.Field(outer, "name"))) + "::" + path
	}
	const attribute, near = `#[path = "`, 256
	above := r.Source[n.StartByte()-min(n.StartByte(), near) : n.StartByte()]
	if _, rest, found := bytes.Cut(above[bytes.LastIndexAny(above, ";}")+1:], []byte(attribute)); found {
		file, _, _ := bytes.Cut(rest, []byte(`"`))
		path = string(file)
	}
	r.Draft.Describe(name.StartByte(), r.Draft.Import(name.StartByte(), facts.Import{Path: path, Kind: facts.Submodule}), 0)
}

// addRustBounds reads "where T: A + B". The bounds of a trait's Self are its bases.
func addRustBounds(r *syntax.Recorder, n node) {
	name := r.Field(n, "left")
	if r.TypeOf(name) != "type_identifier" {
		return
	}
	for _, bound := range namedChildren(lastNamedChild(n)) {
		if string(r.TextOf(name)) != "Self" {
			r.AddBound(name, r.Type(bound))
		} else if r.TypeOf(n.Parent().Parent()) == "trait_item" {
			r.Mention(bound, r.Entity(bound), facts.Inherits)
		}
	}
}

// describeImpl gives a block its type with the arguments, through which its type parameters get their values.
func describeImpl(r *syntax.Recorder, n node) {
	implemented := r.Field(n, "type")
	for r.TypeOf(implemented) == "bounded_type" { // dyn A + Send
		implemented = firstNamedChild(implemented)
	}
	if name, _ := r.Resolve(implemented); name.Empty() {
		r.Draft.Describe(implemented.StartByte(), 0, r.Draft.Builtin("tuple"))
	} else {
		r.Draft.Describe(name.Start, 0, r.Type(implemented))
	}
}
