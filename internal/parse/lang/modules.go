package lang

// Modules says how an import leads to files. The zero value looks for the module as a path, with the importer's
// extension. Package modules has the code of each scheme.
type Modules struct {
	Scheme Scheme
	// Suffixes lists what may follow the module's name in a file's path, in order of preference.
	Suffixes string
	// Roots lists the names of the folders that projects put on the search path.
	Roots string
	// Beside says that a module is looked for in the importer's folder first.
	Beside bool
}

// Scheme is a way to find modules, usually that of a package manager.
type Scheme uint8

// The schemes.
const (
	SearchPath   Scheme = iota // a path from the importer's folder or from a folder on a search path
	Node                       // tsconfig.json, jsconfig.json and package.json
	PythonPath                 // packages, pyproject.toml and setup.cfg
	GoModules                  // go.mod and go.work
	Cargo                      // Cargo.toml and the tree of modules
	Namespaces                 // the namespace that a file declares, wherever it lies
	Composer                   // composer.json for classes, and paths for the rest
	Pub                        // pubspec.yaml
	Remappings                 // remappings.txt and foundry.toml
	Godot                      // project.godot
	SwiftTargets               // Package.swift
	Folders                    // a relative path that names all the files of a folder
)

var (
	nodeModules     = Modules{Scheme: Node}
	includedHeaders = Modules{Roots: "include inc src uapi", Beside: true}
	jvmPackages     = Modules{Scheme: Namespaces}
)
