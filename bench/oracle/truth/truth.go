// Package truth is the format in which a driver prints what a compiler resolves.
package truth

// Oracle is what a compiler knows of a repository. A place is "path:line", with the path from the root and the line
// on which the name stands.
type Oracle struct {
	Compiler string `json:"compiler"`
	// Files are those whose calls the compiler resolved.
	Files       []string      `json:"files"`
	Definitions []*Definition `json:"definitions"`
	// Unresolved are the names whose meaning the compiler does not know, and the lines that it did not compile.
	Unresolved []Unresolved `json:"unresolved"`
	Imports    []Import     `json:"imports,omitempty"`
}

// Definition is a function or a type, with the places that refer to it.
type Definition struct {
	ID string `json:"id"`
	// At is empty for what is not asked about: a library's definition, a variable, or one that a macro makes.
	At    string `json:"at"`
	Name  string `json:"name"`
	Owner string `json:"owner"`
	// Overrides holds the IDs of the methods that this one overrides or implements.
	Overrides []string `json:"overrides"`
	Calls     []string `json:"calls"`
	// Mentions are its other references, such as those that hand it over. Imports are not among them.
	Mentions []string `json:"mentions"`
	// Implementations are the places of the types that satisfy an interface.
	Implementations []string `json:"implementations,omitempty"`
}

// Unresolved is a name or a line of which the compiler says nothing.
type Unresolved struct {
	At string `json:"at"`
	// Name is empty if the whole line is meant.
	Name string `json:"name"`
}

// Import is one module that a file asks for.
type Import struct {
	// At is the place of the module's name, and Start that of its statement.
	At     string `json:"at"`
	Start  string `json:"start"`
	Module string `json:"module"`
	// File is empty if the compiler finds none in the repository.
	File string `json:"file"`
}
