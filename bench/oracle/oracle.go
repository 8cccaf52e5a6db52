package main

import (
	"encoding/json"
	"os"
	"strings"
)

// oracle is what a compiler knows of a repository. A place is "path:line", with the path from the root and the line
// on which the name stands.
type oracle struct {
	Compiler string `json:"compiler"`
	// Files are those whose calls the compiler resolved.
	Files       []string      `json:"files"`
	Definitions []*definition `json:"definitions"`
	// Unresolved are the names whose meaning the compiler does not know, and the lines that it did not compile.
	Unresolved []unresolved `json:"unresolved"`
	Imports    []imported   `json:"imports,omitempty"`
}

type definition struct {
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

type unresolved struct {
	At string `json:"at"`
	// Name is empty if the whole line is meant.
	Name string `json:"name"`
}

type imported struct {
	// At is the place of the module's name, and Start that of its statement.
	At     string `json:"at"`
	Start  string `json:"start"`
	Module string `json:"module"`
	// File is empty if the compiler finds none in the repository.
	File string `json:"file"`
}

func readOracle(path string) (o oracle, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return o, err
	}
	return o, json.Unmarshal(text, &o)
}

func fileOf(place string) string { return place[:strings.LastIndexByte(place, ':')] }

// query is the name by which the definition is asked about. Overloads have the same one.
func (d *definition) query() string {
	if d.Owner == "" {
		return fileOf(d.At) + ":" + d.Name
	}
	return fileOf(d.At) + ":" + d.Owner + "." + d.Name
}
