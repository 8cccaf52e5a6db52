// Package resolve joins the facts of files: it finds what a reference means, and which references mean a definition.
package resolve

import (
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

// FileID identifies a file in one Index.
type FileID uint32

// Index gives the facts of the files of code in one snapshot. Its results are shared, and must not be changed.
type Index interface {
	// Files returns, each once and in the order of paths, the files that have a key among their [facts.File.Keys].
	// It may return others too.
	Files(key facts.Key) []FileID
	// Facts returns a file's facts, which are empty if it cannot be read.
	Facts(file FileID) *facts.File
	// Refs appends a file's references to a name, in order. It is far cheaper than Facts, and for most references
	// to a free function nothing else is asked of their file.
	Refs(to []facts.Ref, file FileID, name facts.Name) []facts.Ref
	// RefsIn returns, by line, the references in a file's definitions from first up to end. Facts may leave them out.
	RefsIn(file FileID, first, end int32) []facts.Ref
	// Imports returns a file's imports, more cheaply than Facts.
	Imports(file FileID) []facts.Import
	IsTest(file FileID) bool
	Path(file FileID) string
	Language(file FileID) *lang.Language
	// Find returns the file that has a path.
	Find(path string) (FileID, bool)
	// List returns the names of the files and folders in a folder, which is "." at the top.
	List(folder string) []string
}

// Modules leads from the text of an import to files.
type Modules interface {
	// Resolve looks at the import's Path and Kind, but not at its Item.
	Resolve(from string, i facts.Import) Target
	// MayUse is false if manifests show that no chain of dependencies leads from one file to another.
	MayUse(from, other string) bool
}

// Target is what an import leads to. The zero value says that the module is not in the repository.
type Target struct {
	// Files are the module's files: one, or an implementation and its declarations, or all those of a package.
	Files []string
	// Folder is set for a package that is a folder, whether or not a file stands for it.
	Folder string
	// Unsure says that no manifest or rule settles the matter. Files are then a guess, and without any the module
	// may still be in the repository.
	Unsure bool
}
