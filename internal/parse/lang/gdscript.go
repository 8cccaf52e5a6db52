package lang

var _ = register(&Language{
	Name: "gdscript", extensions: "gd", patterns: pythonLikePatterns, lexicon: hashLexicon, features: GlobalNames,
})
