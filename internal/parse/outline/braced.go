package outline

import "sindexer/internal/parse/symbol"

// cDelimiters returns the comments and strings of the C family, after a language's own.
func cDelimiters(own ...delimiter) []delimiter {
	return append(own, lineComment("//"), blockComment("/*", "*/"), quote(`"`), quote("'"))
}

func bracedLanguages() []language {
	return []language{zig(), dart(), groovy(), objectiveC(), solidity(), shader()}
}

func zig() language {
	const layout = "const NAME = packed|extern? "
	return language{
		names:      "zig",
		delimiters: []delimiter{{open: "//!", role: remark}, lineComment("//"), {open: `\\`}, quote(`"`), quote("'")},
		modifiers:  `pub export extern inline noinline threadlocal comptime`, bodyStarts: "{ ;",
		rules: []rule{
			{pattern: "fn @? NAME (", kind: symbol.Function, place: anywhere},
			{pattern: "ATOM fn NAME", kind: symbol.Function, traits: symbol.Declaration},
			{pattern: "test NAME", kind: symbol.Function, traits: symbol.Test, place: anywhere},
			{pattern: layout + "struct|opaque", kind: symbol.Struct, place: anywhere},
			{pattern: layout + "enum", kind: symbol.Enum, place: anywhere},
			{pattern: layout + "union", kind: symbol.Union, place: anywhere},
			{pattern: "const NAME = error {", kind: symbol.Enum, place: anywhere},
			{pattern: "const ATOM = @import|@This|std", kind: nothing},
			{pattern: "const @? NAME =|:", kind: symbol.Constant},
			{pattern: "var @? NAME =|:", kind: symbol.Variable},
			{pattern: "@? NAME ,|=", kind: symbol.EnumMember, place: inEnum},
			{pattern: "@? NAME :", kind: symbol.Field},
		},
	}
}

func dart() language {
	return language{
		names: "dart", nameBytes: "$.", separator: ".", generics: true,
		delimiters: cDelimiters(rawQuote(`r'''`, `'''`), longQuote(`'''`), longQuote(`"""`),
			quote("'").interpolating("${"), quote(`"`).interpolating("${")),
		modifiers:  "abstract sealed base interface final static late covariant",
		bodyStarts: "{ => = ; :", joiners: "extends implements with", decorators: "@",
		rules: []rule{
			{pattern: "import|export|part|library", kind: nothing},
			{pattern: "mixin? class NAME", kind: symbol.Class},
			{pattern: "mixin NAME", kind: symbol.Trait},
			{pattern: "enum NAME", kind: symbol.Enum},
			{pattern: "extension type const? NAME", kind: symbol.Class},
			{pattern: "extension on? NAME", kind: symbol.Extension},
			{pattern: "typedef LAST =|(", kind: symbol.Type},
			{pattern: "test|testWidgets ( NAME ,", kind: symbol.Function, traits: symbol.Test, place: anywhere},
			{pattern: "NAME ()? ,|;", kind: symbol.EnumMember, place: inEnum},
			{pattern: "... operator PHRASE ()", kind: symbol.Function},
			{pattern: "... get NAME", kind: symbol.Property},
			{pattern: "... Function () LAST ()", kind: symbol.Function},
			{pattern: "... Function () LAST =|;", kind: symbol.Variable},
			{pattern: "()? LAST ()", kind: symbol.Function},
			{pattern: "const LAST =", kind: symbol.Constant},
			{pattern: "LAST =|;", kind: symbol.Variable},
		},
	}
}

// statements keeps calls and control flow from passing for functions in a language of the C family.
func statements() rule {
	return rule{pattern: "if|else|for|while|do|switch|try|catch|return|throw|new|assert|import|package", kind: nothing}
}

func groovy() language {
	return language{
		names: "groovy", nameBytes: "$", generics: true,
		delimiters: cDelimiters(longQuote(`'''`), longQuote(`"""`)),
		modifiers:  "public protected private static final abstract", bodyStarts: "{ = ; .", decorators: "@",
		rules: []rule{
			statements(),
			{pattern: "class|record NAME", kind: symbol.Class},
			{pattern: "interface|@interface NAME", kind: symbol.Interface},
			{pattern: "trait NAME", kind: symbol.Trait},
			{pattern: "enum NAME", kind: symbol.Enum},
			{pattern: "task NAME", kind: symbol.Function},
			{pattern: "tasks . register ( NAME", kind: symbol.Function},
			{pattern: "def|void NAME ()", kind: symbol.Function},
			{pattern: "LAST ()", kind: symbol.Function, place: inType},
			{pattern: "ATOM LAST () ... {", kind: symbol.Function},
			{pattern: "LAST =", kind: symbol.Field, place: inType},
		},
	}
}

// cRules finds the functions and types of C.
func cRules() []rule {
	return []rule{
		statements(),
		{pattern: "#define NAME", kind: symbol.Macro},
		{pattern: "typedef NS_ENUM|NS_OPTIONS ( ATOM , NAME", kind: symbol.Enum},
		{pattern: "typedef? struct|cbuffer NAME {", kind: symbol.Struct},
		{pattern: "typedef? enum NAME {", kind: symbol.Enum},
		{pattern: "typedef struct|enum|union {} NAME", kind: symbol.Type},
		{pattern: "typedef LAST ;", kind: symbol.Type},
		{pattern: "LAST () ... {", kind: symbol.Function},
	}
}

func cDirectives() []delimiter { return cDelimiters(directives("#if #el #endif #pragma")...) }

func objectiveC() language {
	return language{
		names: "objc", delimiters: cDirectives(), bodyStarts: "{ ; =",
		rules: append([]rule{
			{pattern: "@protocol ATOM ;|,", kind: nothing},
			{pattern: "@protocol NAME", kind: symbol.Interface, extent: flat, until: "@end"},
			{pattern: "@interface|@implementation NAME ()", kind: symbol.Extension, extent: flat, until: "@end"},
			{pattern: "@interface|@implementation NAME", kind: symbol.Class, extent: flat, until: "@end"},
			{pattern: "@property LAST ;", kind: symbol.Property},
			{pattern: "- ()? NAME", kind: symbol.Method, place: inType},
			{pattern: "+ ()? NAME", kind: symbol.Method, traits: symbol.Static, place: inType},
		}, cRules()...),
	}
}

func shader() language {
	return language{names: "shader", delimiters: cDirectives(), generics: true, bodyStarts: "{ ; =", rules: cRules()}
}

func solidity() language {
	return language{
		names: "solidity", nameBytes: "$", delimiters: cDelimiters(), modifiers: "abstract", bodyStarts: "{ ; =",
		rules: []rule{
			{pattern: "contract|library NAME", kind: symbol.Class},
			{pattern: "interface NAME", kind: symbol.Interface},
			{pattern: "struct NAME", kind: symbol.Struct},
			{pattern: "enum NAME", kind: symbol.Enum},
			{pattern: "event|error|type NAME", kind: symbol.Type},
			{pattern: "function|modifier NAME", kind: symbol.Function},
			{pattern: "NAME () ... {", kind: symbol.Constructor, place: inType},
		},
	}
}
