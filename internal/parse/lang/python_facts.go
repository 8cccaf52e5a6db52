package lang

import (
	"bytes"
	"strings"

	"sindexer/internal/lazy"
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

func pythonResolution() Resolution {
	return Resolution{
		Lookup: Submodules | LoopsOverKeys,
		Predeclared: "abs aiter all anext any ascii bin bool bytearray bytes callable chr classmethod compile complex delattr dict dir " +
			"divmod enumerate eval exec filter float format frozenset getattr globals hasattr hash help hex id input int " +
			"isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print property " +
			"range repr reversed round set setattr slice sorted staticmethod str sum tuple type vars zip",
		Common: "add append cancel clear close count decode discard done encode endswith exists extend find flush format group " +
			"index insert join keys lower lstrip match read readline remove replace result rstrip search seek send set " +
			"sort split splitlines startswith strip update upper wait write",
		Transparent: "Optional Final ClassVar Annotated Required NotRequired Type type",
		Futures:     "Awaitable Future Task",
		Maps:        "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict WeakValueDictionary",
		Keeps:       "copy values", Yields: "get pop popleft setdefault get_nowait result __enter__ __aenter__", Pairs: "items",
		Passes: "list tuple set sorted reversed iter copy deepcopy cast closing",
	}
}

func pythonFacts() syntax.FactRules {
	const comprehensions = "list_comprehension set_comprehension dictionary_comprehension generator_expression"
	generic := func(names string) syntax.Condition {
		return syntax.Condition{When: "^*/.attribute|^*", Is: names}
	}
	const typeArguments = "type_parameter/*|.subscript"
	return syntax.FactRules{
		Blocks:   comprehensions,
		Branches: "block",
		Functions: []syntax.Function{
			{Nodes: "function_definition", Parameters: ".parameters/*", Result: ".return_type"},
			{Nodes: "lambda", Parameters: ".parameters/*", Body: ".body"},
		},
		Parameters: []syntax.Parameter{
			{Nodes: "typed_parameter", Only: syntax.Condition{When: "list_splat_pattern|dictionary_splat_pattern"}, Names: "^*/^*", Type: ".type", Kind: syntax.Rest},
			{Nodes: "typed_parameter", Names: "^*", Type: ".type"},
			{Nodes: "default_parameter typed_default_parameter", Names: ".name", Type: ".type", Default: ".value"},
			{Nodes: "list_splat_pattern dictionary_splat_pattern", Names: "^*", Kind: syntax.Rest},
			{Nodes: "keyword_separator positional_separator", Kind: syntax.None},
		},
		Bindings: []syntax.Binding{
			{Nodes: "assignment", Names: ".left", Type: ".type", Value: ".right", Kind: syntax.InFunction},
			{Nodes: "assignment", Names: ".left", Type: ".right", Kind: syntax.Describes, Only: syntax.Condition{Test: isTypeAlias}},
			{Nodes: "named_expression", Names: ".name", Value: ".value", Kind: syntax.InFunction},
			{Nodes: "for_statement", Names: ".left", Value: ".right", Through: facts.Each, Kind: syntax.InFunction},
			{Nodes: "for_in_clause", Names: ".left", Value: ".right", Through: facts.Each},
			{Nodes: "except_clause", Names: "as_pattern/.alias/*", Type: "as_pattern/tuple/*|as_pattern/^*", Within: "block"},
			{Nodes: "type_alias_statement", Names: ".left", Type: ".right", Kind: syntax.Describes},
			{Nodes: "case_pattern", Names: "dotted_name/^*|as_pattern/identifier", Type: "as_pattern/case_pattern/class_pattern/dotted_name", Kind: syntax.InFunction, Only: syntax.Condition{Test: isCapture}},
		},
		Patterns: []syntax.Pattern{
			{Nodes: "pattern_list tuple_pattern list_pattern tuple list", Inner: "*", Op: facts.Part},
			{Nodes: "list_splat_pattern", Inner: "*", Op: facts.Sequence},
			{Nodes: "subscript", Op: facts.Unknown},
		},
		Values: []syntax.Value{
			{Nodes: "call", Only: syntax.Condition{When: ".function", Is: "super"}, Read: func(r *syntax.Recorder, n node) draft.Expr {
				return r.Draft.At(n.StartByte(), facts.Expr{Op: facts.Super})
			}},
			{Nodes: "call", Only: syntax.Condition{When: ".function/.attribute|.function", Is: "cast"}, Op: facts.Instance, Of: ".arguments/^*"},
			{Nodes: "call", Only: syntax.Condition{When: ".function/.attribute|.function", Is: "TypeVar"}, Read: readTypeVar},
			{Nodes: "call", Only: syntax.Condition{When: ".function", Is: "type"}, Read: func(r *syntax.Recorder, n node) draft.Expr {
				return r.Draft.Apply(facts.TypeOf, r.Value(firstNamedChild(r.Field(n, "arguments"))))
			}},
			{Nodes: "call", Only: syntax.Condition{When: ".function", Is: "next anext"}, Op: facts.Each, Of: ".arguments/^*"},
			{Nodes: "call", Only: syntax.Condition{When: ".function", Is: "enumerate"}, Read: readEnumerate},
			{Nodes: "call", Only: syntax.Condition{When: ".function", Is: "get_object_or_404"}, Op: facts.Instance, Of: ".arguments/^identifier"},
			{Nodes: "call", Only: syntax.Condition{Test: startsAtManager, When: ".function/.attribute", Is: "get create first last latest earliest"}, Read: readModel},
			{Nodes: "call", Only: syntax.Condition{Test: startsAtManager, When: ".function/.attribute", Is: "all filter exclude order_by"}, Read: readModels},
			{Nodes: "call", Op: facts.Call, Of: ".function", Arguments: ".arguments/generator_expression|generator_expression|.arguments/*"},
			{Nodes: "attribute", Only: syntax.Condition{When: ".attribute", Is: "Any"}, Op: facts.Unknown},
			{Nodes: "attribute", Only: syntax.Condition{When: ".attribute", Is: "__class__"}, Read: func(r *syntax.Recorder, n node) draft.Expr {
				return r.Draft.Apply(facts.TypeOf, r.Value(r.Field(n, "object")))
			}},
			{Nodes: "attribute", Op: facts.Member, Of: ".object", Name: ".attribute"},
			{Nodes: "generic_type subscript", InTypes: true, Only: generic("Union"), Op: facts.Either, Of: typeArguments},
			{Nodes: "generic_type subscript", InTypes: true, Only: generic("type Type"), Op: facts.TypeOf, Of: typeArguments},
			{Nodes: "generic_type subscript", InTypes: true, Only: generic("Callable"), Read: readCallable},
			{Nodes: "generic_type subscript", InTypes: true, Only: syntax.Condition{When: "^*/.attribute|^*", Is: "tuple Tuple", Unless: "type_parameter/*/ellipsis|ellipsis"}, Op: facts.Tuple, Of: typeArguments},
			{Nodes: "generic_type subscript", InTypes: true, Op: facts.Instance, Of: "^*", With: typeArguments},
			{Nodes: "subscript", Only: syntax.Condition{When: "slice"}, Op: syntax.Same, Of: ".value"},
			{Nodes: "subscript", Op: facts.Element, Of: ".value"},
			{Nodes: "binary_operator union_type", InTypes: true, Op: facts.Either, Of: "*"},
			{Nodes: "string", InTypes: true, Read: readForwardReference},
			{Nodes: "dotted_name", Read: func(r *syntax.Recorder, n node) draft.Expr {
				return r.Draft.Apply(facts.Instance, r.Draft.Path(0, syntax.SpanOf(n), draft.AsValue))
			}},
			{Nodes: "boolean_operator", Op: facts.Either, Of: "*"},
			{Nodes: "conditional_expression", Read: readPythonConditional},
			{Nodes: "parenthesized_expression", Op: syntax.Same, Of: "^*"},
			{Nodes: "assignment", Op: syntax.Same, Of: ".right"},
			{Nodes: "named_expression keyword_argument", Op: syntax.Same, Of: ".value"},
			{Nodes: "await", Op: facts.Await, Of: "^*"},
			{Nodes: "tuple expression_list", Op: facts.Tuple, Of: "*"},
			{Nodes: "list set", Op: facts.Sequence, Of: "^*"},
			{Nodes: "list_comprehension set_comprehension generator_expression", Op: facts.Sequence, Of: ".body"},
			{Nodes: "dictionary dictionary_comprehension", Op: facts.Builtin, Word: "dict"},
			{Nodes: "string concatenated_string", Op: facts.Builtin, Word: "str"},
			{Nodes: "integer float true false comparison_operator not_operator", Op: facts.Builtin, Word: "int"},
			{Nodes: "none", Op: facts.Nothing},
		},
		Identifiers: "identifier",
		Reads:       "identifier attribute",
		NotReads:    map[string]syntax.Path{"keyword_argument": ".name", "global_statement nonlocal_statement": "*"},
		Returns:     map[string]syntax.Path{"return_statement": "^*"},
		Spreads:     "list_splat dictionary_splat",
		Statements: map[string]func(*syntax.Recorder, node){
			"import_statement": importPythonModules, "import_from_statement": importPythonItems, "with_item": bindPythonContext,
			"if_statement elif_clause assert_statement": narrowByIsinstance, "function_definition": bindSelfType,
			"decorated_definition": bindDecorated,
		},
		Receiver:   pythonReceiver,
		Words:      map[string]facts.Op{"Any object": facts.Unknown},
		TypeWords:  map[string]facts.Op{"str int float bool bytes": facts.Builtin, "Self": facts.Self},
		OpenFields: true,
	}
}

var typeAlias = lazy.Regexp(`\A_?[A-Z]\w*(?:: [\w.]*TypeAlias =|[a-z]\w* = [\w.]+(?:\[| \|))`)

// isTypeAlias tells "Handlers = dict[int, Handler]" from the assignment of a value.
func isTypeAlias(text []byte, n node) bool {
	const longest = 120
	start := text[n.StartByte():min(n.EndByte(), n.StartByte()+longest)]
	return len(start) > 1 && (chars.IsUpper(start[0]) || chars.IsUpper(start[1])) && typeAlias().Match(start)
}

// isCapture tells the pattern "name", which binds it, from the constant "a.name".
func isCapture(text []byte, n node) bool {
	pattern := syntax.SpanOf(n).Of(text)
	return bytes.IndexByte(pattern, '.') < 0 || bytes.IndexByte(pattern, '(') >= 0
}

// pythonReceiver returns the instance or class that a method is called on.
func pythonReceiver(r *syntax.Recorder, function node) draft.Expr {
	whole := function
	if r.TypeOf(function.Parent()) == "decorated_definition" {
		whole = function.Parent()
	}
	if r.TypeOf(whole.Parent().Parent()) != "class_definition" || r.TypeOf(function) == "lambda" {
		return 0
	}
	decorators, self := r.Source[whole.StartByte():function.StartByte()], r.Draft.At(function.StartByte(), facts.Expr{Op: facts.Self})
	switch name := string(r.TextOf(r.Field(function, "name"))); {
	case bytes.Contains(decorators, []byte("@staticmethod")):
		return 0
	case bytes.Contains(decorators, []byte("@classmethod")), name == "__new__", name == "__init_subclass__":
		return r.Draft.Apply(facts.TypeOf, self)
	}
	return self
}

func importPythonModules(r *syntax.Recorder, n node) {
	r.TakeAll(n)
	for item := range n.Children() {
		switch r.TypeOf(item) {
		case "aliased_import":
			r.ImportAs(r.Field(item, "alias"), r.Module(r.Field(item, "name")), true)
		case "dotted_name": // "import a.b" binds a
			module, first := r.Module(item), firstNamedChild(item)
			if first.EndByte() != item.EndByte() {
				module = r.Draft.Import(first.EndByte(), facts.Import{Path: string(r.TextOf(first)), Kind: facts.Implied})
			}
			r.ImportAs(first, module, true)
		}
	}
}

func importPythonItems(r *syntax.Recorder, n node) {
	from := firstNamedChild(n)
	path := strings.ReplaceAll(string(r.TextOf(from)), " ", "")
	for item := range n.Children() {
		switch kind := r.TypeOf(item); {
		case kind == "wildcard_import":
			r.ImportAll(n, r.Draft.Import(from.StartByte(), facts.Import{Path: path}), true)
		case item != from && (kind == "dotted_name" || kind == "aliased_import"):
			name, alias := firstNamedChild(item), r.Field(item, "alias")
			if alias.IsZero() {
				alias = name
			} else {
				name = firstNamedChild(name)
			}
			if isTypingWord(path, r.TextOf(alias)) {
				continue
			}
			module := r.Draft.Import(from.StartByte(), facts.Import{Path: path, Item: string(r.TextOf(name))})
			r.ImportAs(alias, r.Item(module, name), true)
		}
	}
	r.TakeAll(n)
}

// isTypingWord reports whether an import brings in a name that stands for no type of its own.
func isTypingWord(module string, name []byte) bool {
	return string(name) == "Any" && strings.HasPrefix(module, "typing") || string(name) == "Self"
}

// bindPythonContext declares the variable of "with a as b".
func bindPythonContext(r *syntax.Recorder, n node) {
	pattern := r.Child(n, "as_pattern")
	if pattern.IsZero() {
		return
	}
	d, enter := r.Draft, "__enter__"
	if chars.HasPrefix(r.TextOf(n.Parent().Parent()), "async") {
		enter = "__aenter__"
	}
	entered := d.Apply(facts.Await, d.Apply(facts.Call, d.Member(r.Value(firstNamedChild(pattern)), facts.Named(enter))))
	r.Bind(firstNamedChild(r.Field(pattern, "alias")), entered, n.EndByte())
}

// narrowByIsinstance gives x the type A in the code that "isinstance(x, A)" guards.
func narrowByIsinstance(r *syntax.Recorder, n node) {
	test, guarded := firstNamedChild(n), syntax.SpanOf(r.Child(n, "block"))
	for r.TypeOf(test) == "boolean_operator" && !r.Child(test, "and").IsZero() {
		test = r.Field(test, "left")
	}
	if r.TypeOf(n) == "assert_statement" {
		guarded = syntax.SpanOf(n.Parent())
	}
	arguments := namedChildren(r.Field(test, "arguments"))
	if string(r.TextOf(r.Field(test, "function"))) != "isinstance" || len(arguments) != 2 || r.TypeOf(arguments[0]) != "identifier" {
		return
	}
	types := []node{arguments[1]}
	if r.TypeOf(arguments[1]) == "tuple" {
		types = namedChildren(arguments[1])
	}
	value := r.Draft.Add(facts.Expr{Op: facts.Nothing})
	for _, listed := range types {
		value = r.Draft.Either(value, r.Type(listed))
	}
	r.Narrow(arguments[0], value, span{Start: test.EndByte(), End: guarded.End})
}

// startsAtManager reports whether an expression starts as a query of Django's does, with "Model.objects.", and stays with
// the model's instances.
func startsAtManager(text []byte, n node) bool {
	const longest = 512
	query := text[n.StartByte():min(n.EndByte(), n.StartByte()+longest)]
	rest, ok := bytes.CutPrefix(query[chars.SkipWord(query, 0, len(query)):], []byte(".objects."))
	if !ok || !chars.IsUpper(query[0]) {
		return false
	}
	for call := firstNamedChild(firstNamedChild(n)); call.EndByte() > n.StartByte()+chars.Size(query)-chars.Size(rest); {
		method := firstNamedChild(call)
		if !lists("all filter exclude order_by select_related prefetch_related select_for_update using annotate distinct only defer",
			string(syntax.SpanOf(lastNamedChild(method)).Of(text))) {
			return false
		}
		call = firstNamedChild(method)
	}
	return true
}

func readModel(r *syntax.Recorder, n node) draft.Expr {
	return r.Draft.Apply(facts.Instance, r.Draft.Word(chars.WordAt(r.Source, n.StartByte(), n.EndByte()), draft.AsValue))
}

// readModels reads a set of instances, which may have methods of the project's as well.
func readModels(r *syntax.Recorder, n node) draft.Expr {
	return r.Draft.Either(r.Draft.Apply(facts.Sequence, readModel(r, n)), 0)
}

// readTypeVar reads TypeVar("T", bound=A) as a type parameter of the variable that holds it.
func readTypeVar(r *syntax.Recorder, n node) draft.Expr {
	var bound draft.Expr
	for _, argument := range namedChildren(r.Field(n, "arguments")) {
		if string(r.TextOf(r.Field(argument, "name"))) == "bound" {
			bound = r.Type(r.Field(argument, "value"))
		}
	}
	return r.Draft.At(n.StartByte(), facts.Expr{Op: facts.TypeParameter, A: bound})
}

// bindDecorated notes what a decorator such as @group() makes of a function, which may have members.
func bindDecorated(r *syntax.Recorder, n node) {
	decorator, function := firstNamedChild(firstNamedChild(n)), lastNamedChild(n)
	if r.TypeOf(function) == "function_definition" && pythonReceiver(r, function) == 0 {
		made := r.Draft.Add(facts.Expr{Op: facts.Call, A: r.Value(decorator), N: 1})
		r.Draft.Bind(function.StartByte(), facts.Binding{Name: facts.Decorated, Value: made})
	}
}

// bindSelfType reads "def copy(self: T) -> T".
func bindSelfType(r *syntax.Recorder, n node) {
	declared := r.Field(firstNamedChild(r.Field(n, "parameters")), "type")
	if result := r.Child(n, "type"); !declared.IsZero() && bytes.Equal(r.TextOf(declared), r.TextOf(result)) {
		if self := pythonReceiver(r, n); self != 0 {
			r.AddBound(declared, self)
		}
	}
}

func readEnumerate(r *syntax.Recorder, n node) draft.Expr {
	d := r.Draft
	pair := d.List(d.Builtin("int"), d.Apply(facts.Each, r.Value(firstNamedChild(r.Field(n, "arguments")))))
	return d.Apply(facts.Sequence, d.Apply(facts.Tuple, pair))
}

func readPythonConditional(r *syntax.Recorder, n node) draft.Expr {
	parts := namedChildren(n)
	return r.Draft.Either(r.Value(parts[0]), r.Value(parts[len(parts)-1]))
}

// readCallable reads Callable[[A], B] as a function that returns B.
func readCallable(r *syntax.Recorder, n node) draft.Expr {
	if list := r.Child(n, "type_parameter"); !list.IsZero() {
		n = list
	}
	return r.Draft.Add(facts.Expr{Op: facts.Function, A: r.Type(lastNamedChild(n)), N: facts.Arity{Most: facts.AnyCount}.Pack()})
}

// readForwardReference reads a type in quotes, if that is a name, alone or before "| None" or type arguments.
func readForwardReference(r *syntax.Recorder, n node) draft.Expr {
	name := chars.Unquote(r.Source, syntax.SpanOf(n))
	if end := bytes.IndexAny(name.Of(r.Source), " |["); end >= 0 {
		rest := bytes.TrimLeft(name.Of(r.Source)[end:], " |")
		if name.End = name.Start + uint32(end); string(rest) != "None" && (len(rest) == 0 || rest[0] != '[' || !chars.IsUpper(r.Source[name.Start]) ||
			chars.HasSuffix(name.Of(r.Source), "Optional") || chars.HasSuffix(name.Of(r.Source), "Union")) {
			return 0
		}
	}
	return r.Draft.Apply(facts.Instance, r.Draft.Path(0, name, draft.AsType))
}
