package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "html", extensions: "html htm xhtml", markup: true,
	Modules: nodeModules,
	reader:  outline.Page(webCode("javascript")),
	Family:  "javascript", features: Auxiliary, encoding: `(?i)<meta\s[^>]*?charset\s*=\s*["']?([-\w.:]+)`,
	forms: func() []lex.Form { return []lex.Form{lex.BlockComment("<!--", "-->")} },
})

var _ = register(&Language{
	Name: "vue", extensions: "vue",
	Modules: nodeModules,
	reader:  outline.Component(webCode("javascript")), forms: componentForms,
	Family: "javascript", indexFiles: "index", features: GlobalNames,
})

var _ = register(&Language{
	Name: "svelte", extensions: "svelte",
	Modules: nodeModules,
	reader:  outline.Component(webCode("javascript")), forms: componentForms,
	Family: "javascript", indexFiles: "index", features: GlobalNames,
})

var _ = register(&Language{
	Name: "astro", extensions: "astro",
	Modules: nodeModules,
	reader:  outline.FencedComponent(webCode("typescript")), forms: componentForms,
	Family: "javascript", indexFiles: "index", features: GlobalNames,
})

var _ = register(&Language{
	Name: "css", extensions: "css", patterns: styleSheetPatterns, forms: styleSheetForms,
	Modules:  Modules{Beside: true},
	features: GlobalNames | Auxiliary, generated: ".min.css", encoding: `\A@charset "([-\w.:]+)"`,
})

func styleSheetForms() []lex.Form {
	return []lex.Form{lex.BlockComment("/*", "*/"), lex.LeadingComment("//"), lex.Quote(`"`), lex.Quote("'")}
}

func styleSheetPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-", BodyStarts: "{ ;", Joiners: ",",
		Rules: []outline.Rule{
			{Pattern: "@mixin|= NAME", Kind: symbol.Macro},
			{Pattern: "@function NAME", Kind: symbol.Function},
			{Pattern: "@keyframes NAME", Kind: symbol.Key},
			{Pattern: "@import|@use|@forward|@include|@charset|@if|@else|@each|@for", Kind: outline.Nothing},
			{Pattern: "$|@ NAME :", Kind: symbol.Variable},
			{Pattern: ".|#|% NAME", Kind: symbol.Key, Clauses: true},
			{Pattern: "PHRASE {|,", Kind: symbol.Key},
		},
	}
}

var _ = register(&Language{
	Name: "scss", extensions: "scss", patterns: styleSheetPatterns, forms: styleSheetForms,
	Modules:  Modules{Suffixes: ".scss .sass .css /index.scss", Beside: true},
	features: GlobalNames | Auxiliary,
})

var _ = register(&Language{
	Name: "sass", extensions: "sass", patterns: styleSheetPatterns, features: EmbedsCode | Auxiliary,
	Modules: Modules{Suffixes: ".scss .sass .css /index.scss", Beside: true},
	forms:   styleSheetForms,
})

var _ = register(&Language{
	Name: "less", extensions: "less", patterns: styleSheetPatterns, forms: styleSheetForms,
	Modules:  Modules{Beside: true},
	features: GlobalNames | Auxiliary,
})

// webCode describes the code inside markup whose scripts are in the given language unless they name another.
func webCode(script string) outline.Embedding {
	return outline.Embedding{Script: script, Style: "css", ScriptOfType: func(attribute []byte) string {
		switch string(attribute) {
		case "js", "jsx", "javascript", "JavaScript", "babel":
			return "javascript"
		case "ts", "typescript":
			return "typescript"
		case "tsx":
			return "tsx"
		}
		return ""
	}}
}

// componentForms has no strings, since an apostrophe in markup is mostly prose.
func componentForms() []lex.Form {
	return []lex.Form{lex.LineComment("//"), lex.BlockComment("/*", "*/"), lex.BlockComment("<!--", "-->")}
}
