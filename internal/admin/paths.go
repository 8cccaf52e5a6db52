package admin

import (
	"slices"

	"sindexer/internal/files/paths"
)

// Paths is a count of files, and the first of them in order.
type Paths struct {
	Count int      `json:"count"`
	Paths []string `json:"paths"`
}

// listedPaths is how many paths of each list a status shows unless it is asked for all.
const listedPaths = 10

// pathLister lists indexed paths as seen from a folder.
type pathLister struct {
	paths.Folder
	all bool
}

func (l pathLister) list(files []string) Paths {
	paths := []string{}
	for _, file := range files {
		if path, inside := l.Relative(file); inside {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	if l.all {
		return Paths{len(paths), paths}
	}
	return Paths{len(paths), paths[:min(len(paths), listedPaths)]}
}
