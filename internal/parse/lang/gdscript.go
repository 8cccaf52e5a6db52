package lang

var _ = register(&Language{
	Name: "gdscript", extensions: "gd", patterns: pythonLikePatterns, forms: pythonForms, features: GlobalNames,
	Modules: Modules{Scheme: Godot, Beside: true},
})
