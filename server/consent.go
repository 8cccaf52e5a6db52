package server

import (
	"os"
	"path/filepath"

	"sindexer/internal/files/walk"

	"sindexer/internal/files/realpath"
)

// mayBuildUnasked reports whether an agent's query may index root, which nobody has asked to be indexed.
func mayBuildUnasked(root string) bool {
	root, err := realpath.Of(root)
	if err != nil || TooBroad(root) {
		return false
	}
	// A home folder whose dot files are kept in git does not make a project of everything below it.
	if top, ok := walk.WorkTree(root); ok && !TooBroad(top) {
		return true
	}
	if TooBroad(".") {
		return false
	}
	for !sameFolder(root, ".") {
		parent := filepath.Dir(root)
		if parent == root {
			return false
		}
		root = parent
	}
	return true
}

// TooBroad reports whether dir is the home folder or a filesystem's root, which only an explicit request may index.
func TooBroad(dir string) bool {
	if home, err := os.UserHomeDir(); err == nil && sameFolder(dir, home) {
		return true
	}
	// Join would clean the ".." away, and so misjudge a link.
	return sameFolder(dir, dir+string(filepath.Separator)+"..")
}

// sameFolder compares identities, so that links and the case of a name make no difference.
func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
