package lang

import (
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "objc", extensions: "m mm", aliases: "objective-c objectivec",
	Modules:  includedHeaders,
	patterns: objcPatterns, forms: directiveForms, Family: "c", features: GlobalNames | BareCalls, testPrefixed: "m",
})

func objcPatterns() outline.Rules {
	return outline.Rules{
		BodyStarts: "{ ; =",
		Rules: append([]outline.Rule{
			{Pattern: "@protocol ATOM ;|,", Kind: outline.Nothing},
			{Pattern: "@protocol NAME", Kind: symbol.Interface, Extent: outline.Flat, Until: "@end"},
			{Pattern: "@interface|@implementation NAME ()", Kind: symbol.Extension, Extent: outline.Flat, Until: "@end"},
			{Pattern: "@interface|@implementation NAME", Kind: symbol.Class, Extent: outline.Flat, Until: "@end"},
			{Pattern: "@property LAST ;", Kind: symbol.Property},
			{Pattern: "- ()? NAME", Kind: symbol.Method, Place: outline.InType},
			{Pattern: "+ ()? NAME", Kind: symbol.Method, Traits: symbol.Static, Place: outline.InType},
		}, cFamilyPatterns()...),
	}
}
