package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "json", Category: Config, extensions: "json jsonc json5 jsonl ndjson geojson webmanifest asmdef asmref",
	files:  ".babelrc .eslintrc .swcrc composer.lock pipfile.lock flake.lock",
	reader: outline.JSON, features: GlobalNames | Auxiliary,
	generated: "-lock.json .lock.json",
	forms:     func() []lex.Form { return lex.Slashes() },
})

var _ = register(&Language{
	Name: "yaml", Category: Config, label: "yaml", labelled: "yaml yml", files: ".clang-format",
	reader: outline.YAML, forms: hashForms, features: BareCalls | GlobalNames | Auxiliary,
	generated: "-lock.yaml",
})

var _ = register(&Language{
	Name: "toml", Category: Config, extensions: "toml", files: "cargo.lock poetry.lock uv.lock pipfile",
	reader: outline.TOML, forms: hashForms, features: BareCalls | GlobalNames | Auxiliary,
})

var _ = register(&Language{
	Name: "ini", Category: Config, extensions: "ini cfg service desktop",
	files: ".editorconfig .gitconfig .gitmodules", patterns: iniPatterns,
	forms: func() []lex.Form { return []lex.Form{lex.LeadingComment("#"), lex.LeadingComment(";")} },
})

func iniPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: "-.", BodyStarts: "=",
		Rules: []outline.Rule{
			{Pattern: "[ [? PHRASE ]", Kind: symbol.Key, Extent: outline.Flat},
			{Pattern: "NAME =", Kind: symbol.Key, Nesting: outline.TopLevel},
		},
	}
}

var _ = register(&Language{
	Name: "xml", Category: Config,
	extensions: "xml xsd xsl xslt wsdl plist xaml nuspec " +
		"csproj fsproj vbproj vcxproj props targets resx",
	binary: "plist", reader: outline.XML,
	Family: "javascript", features: Auxiliary,
	forms: func() []lex.Form { return []lex.Form{lex.BlockComment("<!--", "-->")} },
})

var _ = register(&Language{Name: "svg", Category: Config, extensions: "svg", generated: ".svg"})

var _ = register(&Language{Name: "csv", Category: Config, extensions: "csv tsv"})

var _ = register(&Language{
	Name: "config", Category: Config, extensions: "conf config properties lock mod sum",
	files: ".gitignore .gitattributes .dockerignore .ignore .contextignore",
})

// Unity assets are read through package unity.
var Unity = register(&Language{
	Name: "unity", Category: Config, binary: "*",
	extensions: "unity prefab asset controller overridecontroller playable signal anim mask mat physicmaterial " +
		"physicsmaterial physicsmaterial2d mixer preset lighting spriteatlas terrainlayer rendertexture guiskin vfx",
})
