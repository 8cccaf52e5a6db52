package lang

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "scala", extensions: "scala sbt sc", interpreters: "scala",
	Modules: jvmPackages,
	rules:   scalaRules, resolution: scalaResolution, scanner: scanners.Scala, forms: templateForms,
	Family: "java", Separator: ".", features: ImplicitReceiver | FolderPackages | ImportsItems,
	testLine: `(?:\w+ )*(?:class|object) \w+.*(?:extends|:) *[\w.]*(?:Spec|Suite|Specification|TestCase)\b`,
})

func scalaRules() syntax.Rules {
	const bound = "identifiers/identifier|tuple_pattern/identifier|.pattern"
	rules := syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "class_definition object_definition", Kind: symbol.Class},
			{Nodes: "package_object", Kind: symbol.Module},
			{Nodes: "package_clause", Kind: symbol.Module, Only: syntax.Condition{When: ".body"}},
			{Nodes: "trait_definition", Kind: symbol.Trait},
			{Nodes: "enum_definition", Kind: symbol.Enum},
			{Nodes: "simple_enum_case full_enum_case", Kind: symbol.EnumMember},
			{Nodes: "type_definition", Kind: symbol.Type},
			{Nodes: "function_definition", Kind: symbol.Function},
			{Nodes: "function_declaration", Kind: symbol.Function, Flags: syntax.Abstract},
			{Nodes: "given_definition", Kind: symbol.Variable, In: syntax.NonLocal},
			{Nodes: "val_definition var_definition", Kind: symbol.Variable, Name: bound, In: syntax.NonLocal},
			{Nodes: "val_declaration var_declaration", Kind: symbol.Field, Flags: syntax.Abstract},
			{Nodes: "class_parameter", Kind: symbol.Field, Refine: onlyIfKept},
		},
		References: []syntax.Use{
			{Nodes: "import_declaration", Relation: symbol.Import, Name: ".path", Joined: true},
			{Nodes: "call_expression", Relation: symbol.Call, Name: ".function"},
			{Nodes: "instance_expression", Relation: symbol.Call, Name: "^*"},
			{Nodes: "extends_clause", Relation: symbol.Base, Name: "*"},
			{Nodes: "stable_type_identifier type_identifier", Relation: symbol.TypeUse},
		},
		Wrapped:    map[string]syntax.Path{"generic_type": ".type", "generic_function": ".function"},
		Facts:      scalaFacts(),
		Qualified:  map[string]syntax.Path{"field_expression": ".field", "stable_type_identifier": "type_identifier"},
		Names:      "package_identifier identifier operator_identifier",
		Closures:   "block indented_block lambda_expression case_clause",
		Decorators: "annotation",
		Generics:   ".type_parameters",
		Modifiers: map[string]syntax.Flags{
			"private": syntax.Private, "protected": syntax.Restricted, "abstract": syntax.Abstract, "override": syntax.Override, "val": syntax.Constant,
			"object": syntax.Static,
		},
		Marks:        jvmMarks(),
		Public:       true,
		Constructors: "this",
		Closer:       "}",
	}
	for i := range rules.Definitions {
		if rule := &rules.Definitions[i]; rule.Refine == nil {
			rule.Refine = leaveNextComments
		}
	}
	return rules
}

// leaveNextComments ends a definition before the comments of the next one. In the tree, an indented body runs up to
// the next line of code.
func leaveNextComments(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	indent := chars.IndentBefore(c.Source, n.StartByte())
	for last := n; last.EndByte() > d.Name.End; {
		if kind := c.TypeOf(last); kind == "comment" || kind == "block_comment" {
			if !chars.StartsLine(c.Source, last.StartByte()) || chars.IndentBefore(c.Source, last.StartByte()) > indent {
				break
			}
			d.Span.End, last = min(d.Span.End, last.StartByte()), last.Preceding()
			continue
		}
		parent := last
		for child := range parent.Children() {
			last = child
		}
		if last == parent {
			break
		}
	}
	return true
}

// onlyIfKept accepts the parameters that become fields: those of a case class, and those marked val or var.
func onlyIfKept(c *syntax.Collector, n, _ node, _ *syntax.Candidate) bool {
	if !c.Child(n, "val").IsZero() || !c.Child(n, "var").IsZero() {
		return true
	}
	list := n.Parent()
	return !list.IsZero() && !c.Child(list.Parent(), "case").IsZero()
}
