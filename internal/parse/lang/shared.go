package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
	"sindexer/internal/parse/treesitter"
)

// This file holds the rules that several languages share.

type (
	node = treesitter.Node
	span = symbol.Span
)

func cForms() []lex.Form { return lex.Slashes(lex.DelimitedRawString(), lex.Character()) }

// directiveForms are for the relatives of C that have no grammar here.
func directiveForms() []lex.Form { return lex.CStyle(lex.Directives("#if #el #endif #pragma")...) }

// textBlockForms have strings in three quotes, and templateForms have code inside strings as well.
func textBlockForms() []lex.Form { return lex.Slashes(lex.LongQuote(`"""`), lex.Character()) }

func templateForms() []lex.Form {
	return []lex.Form{
		lex.LineComment("//"), lex.NestedComment("/*", "*/"), lex.Character(), lex.Quote("`").As(lex.Code),
		lex.RawQuote(`"""`, `"""`).Interpolating("${"), lex.Quote(`"`).Interpolating("${"),
	}
}

func scriptForms() []lex.Form {
	return lex.CStyle(lex.LongQuote("`").Interpolating("${"), lex.Regexp().WithClasses())
}

func pythonForms() []lex.Form { return lex.HashStyle(lex.LongQuote(`"""`), lex.LongQuote(`'''`)) }

func hashForms() []lex.Form { return lex.HashStyle() }

const (
	// describeCall matches the start of a test in the style of Jest and RSpec.
	describeCall = `(?:describe|context|suite|it|test)(?:\.\w+)*[ (]\s*(?:["'` + "`" + `]|[A-Z][\w:]* do\b)`
	// codingLine matches the comment with which Python and Ruby declare an encoding.
	codingLine = `\A(?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)`
)

func firstNamedChild(n node) node {
	if !n.IsZero() {
		for child := range n.Children() {
			if child.IsNamed() {
				return child
			}
		}
	}
	return node{}
}

// climbTo returns the nearest of a node and those around it that passes a test. It gives up at a fixed height, and
// returns the node there.
func climbTo(n node, isWanted func(node) bool) node {
	for depth := 0; depth < syntax.MaxNameDepth && !n.IsZero() && !isWanted(n); depth++ {
		n = n.Parent()
	}
	return n
}

func accessOf(word []byte) syntax.Flags {
	switch string(word) {
	case "private", "private_class_method":
		return syntax.Private
	case "protected":
		return syntax.Restricted
	}
	return 0
}

// cStatements keeps calls and control flow from passing for functions in a language of the C family.
func cStatements() outline.Rule {
	return outline.Rule{Pattern: "if|else|for|while|do|switch|try|catch|return|throw|new|assert|import|package", Kind: outline.Nothing}
}

// cFamilyPatterns finds the functions and types of C.
func cFamilyPatterns() []outline.Rule {
	return []outline.Rule{
		cStatements(),
		{Pattern: "#define NAME", Kind: symbol.Macro},
		{Pattern: "typedef? struct|cbuffer NAME {", Kind: symbol.Struct},
		{Pattern: "typedef? enum NAME {", Kind: symbol.Enum},
		{Pattern: "typedef struct|enum|union {} NAME", Kind: symbol.Type},
		{Pattern: "typedef LAST ;", Kind: symbol.Type},
		{Pattern: "LAST () ... {", Kind: symbol.Function},
	}
}

// pythonLikePatterns describes the languages that look like Python.
func pythonLikePatterns() outline.Rules {
	return outline.Rules{
		Modifiers: "static async", BodyStarts: ": =", InnerDocs: `"""`, Decorators: "@",
		Rules: []outline.Rule{
			{Pattern: "def NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "cdef? class|cppclass NAME", Kind: symbol.Class},
			{Pattern: "cdef|ctypedef struct|union NAME", Kind: symbol.Struct},
			{Pattern: "cdef|cpdef? enum NAME", Kind: symbol.Enum},
			{Pattern: "cdef|cpdef LAST ()", Kind: symbol.Function},
			{Pattern: "const NAME", Kind: symbol.Constant},
			{Pattern: "NAME = rule|provider|aspect|repository_rule (", Kind: symbol.Function},
			{Pattern: "NAME =", Kind: symbol.Variable},
		},
	}
}
