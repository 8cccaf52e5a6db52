package lang

import (
	"slices"
	"strings"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/groovy"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "groovy", extensions: "groovy gradle jenkinsfile", files: "jenkinsfile.", interpreters: "groovy",
	Modules: jvmPackages,
	rules:   groovyRules, parser: groovy.Parse, resolution: groovyResolution,
	Family: "java", Separator: ".", features: ImplicitReceiver | FolderPackages | ImportsItems,
	forms: func() []lex.Form {
		return lex.CStyle(lex.LeadingComment("#!"), lex.LongQuote(`'''`), lex.LongQuote(`"""`).Interpolating("${"),
			lex.Quote(`"`).Interpolating("${"), lex.RawQuote("$/", "/$").Interpolating("${"), lex.Slashy())
	},
})

func groovyRules() syntax.Rules {
	const (
		closure = ".arguments/lambda_expression"
		title   = ".arguments/^*"
	)
	rules := javaRules()
	rules.Definitions = append([]syntax.Rule{
		{Nodes: "interface_declaration", Kind: symbol.Interface, Refine: readGroovyTrait},
		{Nodes: "method_declaration", Kind: symbol.Function, Only: syntax.Condition{When: ".body"}, Refine: readGroovyMethod},
		{
			Nodes: "local_variable_declaration field_declaration", Kind: symbol.Function, Name: ".declarator", In: syntax.NonLocal,
			Body: ".declarator/.value", Only: syntax.Condition{When: ".declarator/lambda_expression"},
		},
		{Nodes: "local_variable_declaration", Kind: symbol.Variable, Name: ".declarator", In: syntax.TopLevel, Flags: syntax.Private},
		{
			Nodes: "method_invocation", Kind: symbol.Function, Name: title, Body: closure + "|.arguments/method_invocation/" + closure,
			Only: syntax.Condition{When: ".name", Is: "task register create stage"}, Refine: readBuildStep, Flags: syntax.Private | syntax.Titled,
		},
	}, rules.Definitions...)
	rules.Names, rules.Builtins, rules.Public = "string_literal", "", true
	rules.Blocks = nil
	rules.Facts = groovyFacts()
	return rules
}

func readGroovyTrait(c *syntax.Collector, _, name node, d *syntax.Candidate) bool {
	if chars.HasSuffix(c.Source[:chars.TrimSpace(c.Source, 0, name.StartByte())], "trait") {
		d.Kind = symbol.Trait
	}
	return true
}

// readGroovyMethod finds Spock's tests, which have a string for a name or a block with one of its labels.
func readGroovyMethod(c *syntax.Collector, n, name node, d *syntax.Candidate) bool {
	isTest := d.Name.Start > name.StartByte()
	for statement := range c.Field(n, "body").Children() {
		before := c.Source[:chars.TrimSpace(c.Source, 0, statement.StartByte())]
		isTest = isTest || chars.HasSuffix(before, "expect:") || chars.HasSuffix(before, "then:")
	}
	if isTest && d.Surroundings == syntax.Member {
		d.Flags |= syntax.Test
	}
	return true
}

// readBuildStep reads a task of Gradle or a stage of Jenkins.
func readBuildStep(c *syntax.Collector, n, title node, d *syntax.Candidate) bool {
	receiver, isString := c.TextOf(c.Field(n, "object")), c.TypeOf(title) == "string_literal"
	switch string(c.TextOf(c.Field(n, "name"))) {
	case "task":
		return (receiver == nil || string(receiver) == "project") && d.Surroundings != syntax.Member && (isString || c.Source[title.StartByte()-1] == ' ')
	case "stage":
		return isString && (receiver == nil || !c.Child(title.Parent(), "lambda_expression").IsZero())
	}
	return isString && chars.HasSuffix(receiver, "tasks")
}

func groovyResolution() Resolution {
	rules := javaResolution()
	rules.Lookup |= LateNames
	rules.Predeclared += " ArrayList BigDecimal Closure Date File HashMap List Map Set print printf println sleep"
	rules.Common += " inject leftShift plus tokenize with"
	rules.Keeps += " findAll sort unique reverse"
	rules.Yields += " find"
	rules.Converts += " collect"
	rules.Visits += " each eachWithIndex find findAll any every"
	rules.Passes += " Mock Spy Stub GroovyMock GroovySpy GroovyStub"
	return rules
}

func groovyFacts() syntax.FactRules {
	rules := javaFacts()
	rules.Parameters = slices.Insert(rules.Parameters, 0, syntax.Parameter{Nodes: "formal_parameter", Names: ".name", Type: ".type", Default: ".value"})
	rules.Bindings = append(rules.Bindings, syntax.Binding{
		Nodes: "assignment_expression", Names: ".left", Value: ".right", Kind: syntax.Assigns, Only: syntax.Condition{When: "^identifier"},
	})
	rules.Patterns = slices.Insert(rules.Patterns, 0, syntax.Pattern{Nodes: "variable_declarator", Inner: ".name", Op: syntax.Same, Value: ".value"})
	rules.Values = append([]syntax.Value{
		{Nodes: "binary_expression decimal_integer_literal", Op: facts.Unknown}, // The parser does not tell their sorts apart.
		{Nodes: "parenthesized_expression", Op: syntax.Same, Of: "^*"},
		{Nodes: "array_initializer", Op: facts.Sequence, Of: "^*"},
	}, rules.Values...)
	rules.Branches = "block"
	rules.Spreads = "element_value_pair unary_expression" // Named arguments are one map.
	rules.Statements["method_invocation"] = importGroovyScript
	rules.Statements["field_access"] = func(r *syntax.Recorder, n node) {
		if string(r.TextOf(firstNamedChild(n))) != "this" { // A class reaches its own fields directly.
			referToAccessors(r, n, "get", "is")
		}
	}
	rules.Statements["lambda_expression"] = func(r *syntax.Recorder, n node) {
		if r.Field(n, "parameters").IsZero() {
			r.BindWithin(facts.Named("it"), r.PassedValue(n, 0), syntax.SpanOf(n))
		}
	}
	return rules
}

// importGroovyScript reads Gradle's "apply from: 'a.gradle'" and Jenkins's "load 'a.groovy'".
func importGroovyScript(r *syntax.Recorder, n node) {
	name := r.TextOf(r.Field(n, "name"))
	if string(name) != "apply" && string(name) != "load" {
		return
	}
	script := firstNamedChild(r.Field(n, "arguments"))
	if chars.HasPrefix(r.TextOf(script), "from") {
		script = r.Field(script, "value")
	}
	file := string(chars.Unquote(r.Source, syntax.SpanOf(script)).Of(r.Source))
	if r.TypeOf(script) != "string_literal" || OfPath(file).Name != "groovy" || strings.Contains(file, "://") {
		return
	}
	if !strings.Contains(file, "/") {
		file = "./" + file
	}
	r.Draft.Import(script.StartByte(), facts.Import{Path: file})
}
