// Package dialect holds the few facts about each language that navigation needs: how far a name is visible, how
// a module is spelled, and where comments and strings lie.
package dialect

import (
	"strings"
	"sync"

	"sindexer/internal/parse"
)

// Dialect describes a language.
type Dialect struct {
	// Name is the language's name, and Family that of the languages whose code it can call.
	Name, Family string
	// Separator joins the parts of an imported module's name. It is empty where an import is a path.
	Separator string
	// Index lists the names of files that stand for their folder, each between spaces and without its extension.
	Index string
	// Brackets, if set, holds each byte that can follow the name in a call of a function.
	Brackets string
	Habits
	lexicon
}

// Habits is a set of a language's properties.
type Habits uint16

// The habits.
const (
	// Grammar says that the parser reports references.
	Grammar Habits = 1 << iota
	// BareMembers says that a member can be called without a receiver.
	BareMembers
	// BareCalls says that a name alone may be a call.
	BareCalls
	// Packages says that a folder's files see each other's names, and are imported together.
	Packages
	// Global says that top-level names are visible without an import.
	Global
	// ImportsItems says that an import may go on past the module, to something in it.
	ImportsItems
	// RootNamespace says that the first parts of a module's name need not be folders.
	RootNamespace
	// Embeds says that a file may hold code of any language, as a template does.
	Embeds
	// Accessory says that the language is for building or presenting a project.
	Accessory
)

// Has reports whether the set holds any of the habits.
func (h Habits) Has(habits Habits) bool { return h&habits != 0 }

const jvm = Grammar | BareMembers | Packages | ImportsItems

// table has a row for each group of languages, whose Name lists them.
func table() []Dialect {
	slashes, hashes := lexicon{line: "//", block: "/* */", quotes: `"`, runes: true}, lexicon{line: "#", quotes: `"'`}
	tripled := slashes.withLong(`"""`, "${")
	script := lexicon{line: "//", block: "/* */", quotes: `"'`, long: "`", hole: "${", patterns: true}
	return []Dialect{
		{Name: "go", Brackets: "([", Habits: Grammar | Packages, lexicon: lexicon{line: "//", block: "/* */", quotes: `"`, runes: true, raw: "`"}},
		{Name: "c", Brackets: "(<", Habits: Grammar | Global | BareMembers, lexicon: slashes}, // a header may hold C++
		{Name: "cpp", Family: "c", Brackets: "(<", Habits: Grammar | Global | BareMembers, lexicon: slashes},
		{Name: "objc", Family: "c", Habits: Global | BareCalls, lexicon: slashes},
		{Name: "python", Separator: ".", Index: " __init__ ", Habits: Grammar, lexicon: hashes.withLong(`""" '''`, "")},
		{Name: "javascript typescript tsx", Family: "javascript", Index: " index ", Habits: Grammar, lexicon: script},
		{Name: "vue svelte astro", Family: "javascript", Index: " index ", Habits: Global, lexicon: lexicon{line: "//", block: "/* */ <!-- -->"}},
		{Name: "notebook", Family: "python", Separator: ".", Habits: Global, lexicon: hashes.withLong(`""" '''`, "")},
		{Name: "rust", Separator: "::", Index: " mod lib main ", Habits: Grammar | ImportsItems, lexicon: slashes.withLong(`"`, "")},
		{Name: "java kotlin scala", Family: "java", Separator: ".", Habits: jvm, lexicon: tripled},
		{Name: "groovy", Family: "java", Separator: ".", Habits: BareMembers | BareCalls | Global, lexicon: tripled},
		{Name: "csharp", Separator: ".", Habits: jvm | RootNamespace, lexicon: tripled},
		{Name: "swift", Separator: ".", Habits: jvm | Global, lexicon: tripled},
		{Name: "ruby", Habits: Grammar | BareMembers | BareCalls | Global, lexicon: lexicon{line: "#", quotes: `"'`, hole: "#{", patterns: true}},
		{Name: "php", Separator: `\`, Habits: Grammar | Global | RootNamespace, lexicon: lexicon{line: "// #", block: "/* */", long: `" '`}},
		{Name: "lua", Separator: ".", Index: " init ", Habits: Grammar | Global, lexicon: lexicon{line: "--", block: "--[[ ]]", quotes: `"'`}},
		{Name: "bash", Habits: Grammar | Global, lexicon: hashes},
		{Name: "elixir", Separator: ".", Habits: BareMembers | BareCalls, lexicon: lexicon{line: "#", quotes: `"`, long: `"""`, hole: "#{"}},
		{Name: "haskell elm purescript", Separator: ".", Habits: BareMembers | BareCalls, lexicon: lexicon{line: "--", block: "{- -}", quotes: `"`, runes: true}},
		{Name: "ocaml fsharp", Separator: ".", Habits: BareMembers | BareCalls, lexicon: lexicon{line: "//", block: "(* *)", quotes: `"`, runes: true}},
		{Name: "clojure lisp scheme elisp", Habits: BareCalls | Global, lexicon: lexicon{line: ";", long: `"`}},
		{Name: "assembly", Family: "c", Habits: BareCalls | Global, lexicon: slashes},
		{Name: "vim fortran", Habits: Global},
		{Name: "sql", Habits: Global, lexicon: lexicon{line: "--", block: "/* */", quotes: "'"}},
		{Name: "erlang", Habits: BareMembers, lexicon: lexicon{line: "%", quotes: `"`}},
		{Name: "zig dart solidity shader protobuf thrift", Habits: BareMembers, lexicon: slashes},
		{Name: "css scss less devicetree json", Habits: Global | Accessory, lexicon: slashes},
		{Name: "perl", Separator: "::", Habits: BareCalls | Global, lexicon: hashes},
		{Name: "crystal zsh fish powershell tcl nim", Habits: BareCalls | Global, lexicon: hashes},
		{Name: "make just cmake starlark dockerfile kconfig yaml toml", Habits: BareCalls | Global | Accessory, lexicon: hashes},
		{Name: "r julia gdscript cython awk terraform graphql", Habits: Global, lexicon: hashes},
		{Name: "html xml", Family: "javascript", Habits: Accessory, lexicon: lexicon{block: "<!-- -->"}},
	}
}

var byLanguage sync.Map

// Of returns the dialect of a file's language. One that is not known may be a template.
func Of(language string) *Dialect {
	known, ok := byLanguage.Load(language)
	if !ok {
		language = strings.Clone(language) // it may be part of a segment's whole list of names
		known, _ = byLanguage.LoadOrStore(language, find(language))
	}
	return known.(*Dialect)
}

func find(language string) *Dialect {
	for _, row := range table() {
		for name := range strings.FieldsSeq(row.Name) {
			if parse.LanguageMatches(language, name) {
				if row.Name = name; row.Family == "" {
					row.Family = name
				}
				return &row
			}
		}
	}
	return &Dialect{Name: language, Family: language, Habits: Embeds | Accessory}
}
