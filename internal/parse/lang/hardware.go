package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "assembly", extensions: "s asm nasm", patterns: assemblyPatterns,
	Modules: includedHeaders,
	Family:  "c", features: BareCalls | GlobalNames,
	forms: func() []lex.Form {
		return append(lex.Directives("#if #el #endif #include #undef .globl .global"),
			lex.LineComment("//"), lex.BlockComment("/*", "*/"), lex.LeadingComment("# "), lex.LeadingComment(";"),
			lex.LeadingComment("@ "), lex.Quote(`"`), lex.Continuation())
	},
})

func assemblyPatterns() outline.Rules {
	const starts = "SYM_FUNC_START|SYM_FUNC_START_LOCAL|SYM_FUNC_START_WEAK|SYM_FUNC_START_NOALIGN|" +
		"SYM_FUNC_START_LOCAL_NOALIGN|SYM_TYPED_FUNC_START|SYM_CODE_START|SYM_CODE_START_LOCAL|SYM_CODE_START_NOALIGN|" +
		"SYM_CODE_START_LOCAL_NOALIGN|ENTRY|ENTRY_CFI|GLOBAL_ENTRY|LEAF|NESTED|_GLOBAL|_GLOBAL_TOC"
	const ends = "SYM_FUNC_END SYM_CODE_END ENDPROC ENDPROC_CFI END"
	return outline.Rules{
		NameBytes: ".$", Separator: "·",
		Rules: []outline.Rule{
			{Pattern: "#define|%define NAME", Kind: symbol.Macro, Nesting: outline.Anywhere},
			{Pattern: ".macro|%macro NAME", Kind: symbol.Macro, Nesting: outline.Anywhere, Extent: outline.Flat, Until: ".endm %endmacro"},
			{Pattern: starts + " ( NAME", Kind: symbol.Function, Nesting: outline.Anywhere, Extent: outline.Flat, Until: ends},
			{Pattern: "TEXT NAME", Kind: symbol.Function, Nesting: outline.Anywhere, Extent: outline.Flat, Until: "GLOBL"},
			{Pattern: "0|1|2|3|4|5|6|7|8|9|.", Kind: outline.Nothing},
			{Pattern: "NAME :", Kind: symbol.Function, Extent: outline.Flat},
		},
	}
}

var _ = register(&Language{
	Name: "shader", extensions: "glsl hlsl vert frag cginc shader compute metal",
	Modules:  includedHeaders,
	patterns: shaderPatterns, forms: directiveForms, features: ImplicitReceiver,
})

func shaderPatterns() outline.Rules {
	return outline.Rules{Generics: true, BodyStarts: "{ ; =", Rules: cFamilyPatterns()}
}

var _ = register(&Language{
	Name: "devicetree", Category: Config, extensions: "dts dtsi dtso",
	features: GlobalNames | Auxiliary,
	forms:    cForms,
})
