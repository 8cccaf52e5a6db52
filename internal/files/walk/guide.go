package walk

import (
	"strings"
	"time"
)

// Guide spares [Each] the files that an index shows to be of no interest. It has paths or stamps.
type Guide struct {
	// root is absolute, with forward slashes and one at its end.
	root string
	// paths has all that is of interest under root, and the folders on the way. It is true for a folder that counts whole.
	paths map[string]bool
	// stamps are those of files of no interest, wherever they lie.
	stamps map[uint64]struct{}
}

// GuideTo returns the guide that passes over all in a root but some files and whole folders.
func GuideTo(root string, paths []string) *Guide {
	g := &Guide{root: folderPrefix(root), paths: make(map[string]bool, len(paths)+len(paths)/4)}
	last := ""
	for _, path := range paths {
		g.paths[path] = true
		for end := strings.LastIndexByte(path, '/'); end > 0 && !strings.HasPrefix(last, path[:end+1]); end = strings.LastIndexByte(path[:end], '/') {
			if !g.paths[path[:end]] {
				g.paths[path[:end]] = false
			}
		}
		last = path
	}
	return g
}

// GuidePast returns the guide that passes over the files that still have certain stamps.
func GuidePast(stamps []uint64) *Guide {
	g := &Guide{stamps: make(map[uint64]struct{}, len(stamps))}
	for _, stamp := range stamps {
		g.stamps[stamp] = struct{}{}
	}
	delete(g.stamps, 0)
	return g
}

// lists reports whether the guide names all that is of interest in a folder.
func (g *Guide) lists(prefix string) bool {
	if g == nil || g.paths == nil || !strings.HasPrefix(prefix, g.root) {
		return false
	}
	for end := len(g.root); end < len(prefix); end++ {
		if prefix[end] == '/' && g.paths[prefix[len(g.root):end]] {
			return false
		}
	}
	return true
}

// names reports whether an entry of a folder that the guide lists is of interest.
func (g *Guide) names(location string) bool {
	_, named := g.paths[location[len(g.root):]]
	return named
}

// knows reports whether a file of an open folder has a stamp that is of no interest.
func (g *Guide) knows(folder *dirReader, e *entry, name string, now time.Time) bool {
	if g == nil || g.stamps == nil {
		return false
	}
	if !e.complete {
		e.status, _ = folder.stat(name) // a failure shows when it is opened
	}
	_, known := g.stamps[e.stamp(now)]
	return known
}

// Unlisted returns the paths of all files and whole folders that are not among the tracker's files, git's own included.
// It leaves out links, and files that are neither regular nor folders.
func (t *Tracker) Unlisted() (unlisted []Skip) {
	for f := range t.tree.all() {
		if f.closed != "" {
			unlisted = append(unlisted, Skip{Path: f.path()[len(t.tree.prefix):], Reason: f.closed, Dir: true})
		} else if f.gitName != "" {
			unlisted = append(unlisted, Skip{Path: f.prefix[len(t.tree.prefix):] + f.gitName, Reason: Hidden, Dir: true})
		}
		for _, skip := range f.skips {
			if skip.Reason != Symlink && skip.Reason != Special {
				unlisted = append(unlisted, skip)
			}
		}
	}
	return unlisted
}
