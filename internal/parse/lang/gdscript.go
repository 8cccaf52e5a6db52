package lang

var _ = register(&Language{
	Name: "gdscript", extensions: "gd", patterns: pythonLikePatterns, features: GlobalNames,
	forms: pythonForms,
})
