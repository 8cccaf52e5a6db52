package walk

import (
	"strings"
	"time"
)

// Guide spares [Each] the files that an index shows to be of no interest. It has folders or stamps.
type Guide struct {
	// root starts all locations.
	root string
	// folders has, by their prefixes, the entries that are of interest or lead to some. They stand in for listings.
	folders map[string][]entry
	// unknown has the prefixes of the folders of which nothing is known.
	unknown map[string]bool
	// stamps are those of files of no interest, wherever they lie.
	stamps map[uint64]struct{}
}

// Shortlist is all that is of interest in a root. Its paths are relative to that.
type Shortlist struct {
	Root string
	// Files are regular, Others may be anything but folders, and Folders count whole, whatever they are.
	Files, Others, Folders []string
	// RuleFiles has every further file for which [IsRuleFile] holds.
	RuleFiles []string
}

// IsRuleFile reports whether [Each] has to know of a file even if it is not to be searched.
func IsRuleFile(path string) bool {
	return strings.HasSuffix(path, "ignore") || strings.HasSuffix(path, dotJujutsu)
}

// Guide returns the guide that passes over all else in the root.
func (s *Shortlist) Guide() *Guide {
	g := &Guide{root: folderPrefix(s.Root), folders: map[string][]entry{}, unknown: map[string]bool{}}
	g.folders[g.root] = nil
	for _, path := range s.Files {
		g.add(entry{path: g.root + path, complete: true, status: status{kind: kindFile}})
	}
	for _, path := range s.Others {
		g.add(entry{path: g.root + path, status: status{kind: kindFile}})
	}
	for _, path := range s.Folders {
		g.unknown[g.root+path+"/"] = true
		g.add(entry{path: g.root + path})
	}
	for _, path := range s.RuleFiles {
		e := entry{path: g.root + path, status: status{kind: kindSpecial}}
		if entries, isOnTheWay := g.folders[e.prefix()]; isOnTheWay {
			g.folders[e.prefix()] = append(entries, e)
		}
	}
	return g
}

func (e *entry) prefix() string { return e.path[:strings.LastIndexByte(e.path, '/')+1] }

// add adds an entry, and the folders on the way to it.
func (g *Guide) add(e entry) {
	for {
		prefix := e.prefix()
		entries, isOnTheWay := g.folders[prefix]
		if g.folders[prefix] = append(entries, e); isOnTheWay {
			return
		}
		e = entry{path: prefix[:len(prefix)-1], complete: true, status: status{kind: kindDir}}
	}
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

// list returns what is of interest in a folder, if the guide knows that.
func (g *Guide) list(prefix string) (entries []entry, ok bool) {
	if g == nil || g.folders == nil || !strings.HasPrefix(prefix, g.root) {
		return nil, false
	}
	for end := len(g.root); end < len(prefix); end++ {
		if prefix[end] == '/' && g.unknown[prefix[:end+1]] {
			return nil, false
		}
	}
	return g.folders[prefix], true
}

// knows reports whether a file of an open folder has a stamp that is of no interest.
func (g *Guide) knows(folder *dirReader, e *entry, name string, now time.Time) bool {
	if g == nil || g.stamps == nil || folder == nil {
		return false
	}
	if !e.complete {
		e.status, _ = folder.stat(name) // a failure shows when it is opened
	}
	_, known := g.stamps[e.stamp(now)]
	return known
}

// Unlisted returns a shortlist of all that is not among the tracker's files, git's own folders included.
func (t *Tracker) Unlisted() (list Shortlist) {
	list.Root = t.root
	for f := range t.tree.all() {
		if f.closed != "" {
			list.Folders = append(list.Folders, f.path()[len(t.tree.prefix):])
			continue
		} else if f.gitName != "" {
			list.Folders = append(list.Folders, f.prefix[len(t.tree.prefix):]+f.gitName)
		}
		for _, skip := range f.skips {
			if skip.Dir || skip.Reason == Unreadable {
				list.Folders = append(list.Folders, skip.Path)
			} else {
				list.Others = append(list.Others, skip.Path)
			}
		}
	}
	return list
}
