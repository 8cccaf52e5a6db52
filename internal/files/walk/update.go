package walk

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// maxScopes is the number of changed entries beyond which a full scan is the quicker way.
const maxScopes = 4096

// A scope is an entry to look at again, with all that is under it.
type scope struct {
	parent *folder
	name   string
}

// possiblyChanged returns the paths, from the root, that may have changed. If only a full scan can tell, ok is false.
func (t *Tracker) possiblyChanged(also []string) (paths []string, ok bool) {
	events, err := t.watcher.Drain()
	if err != nil || time.Now().After(t.nextFullScan) || t.rootID != identify(t.root) || t.git.changed() {
		return nil, false
	}
	for _, location := range events {
		paths = append(paths, strings.TrimPrefix(location[len(t.root):], "/"))
	}
	for _, repository := range t.git.repositories {
		for _, changed := range repository.changes() {
			if rel, under := strings.CutPrefix(changed, t.tree.prefix); under {
				paths = append(paths, rel)
			} else if changed == "" || strings.HasPrefix(t.tree.prefix, changed+"/") {
				return nil, false
			}
		}
	}
	for _, rel := range also {
		if filepath.IsLocal(rel) {
			paths = append(paths, path.Clean(filepath.ToSlash(rel)))
		}
	}
	for _, rel := range paths {
		dir, name := path.Split(rel)
		for _, neighbour := range outputsBeside(name) {
			if s, err := statPath(inside(t.root, filepath.FromSlash(dir+neighbour)), false); err == nil && s.kind == kindDir {
				paths = append(paths, dir+neighbour)
			}
		}
	}
	return paths, true
}

// findScope widens a path to the entry that has to be judged again. It has no parent if that is the root.
func findScope(root *folder, rel string) scope {
	var outer scope
	for f := root; ; {
		name, rest, _ := strings.Cut(rel, "/")
		if name == "" || name == "." || f.closed != "" || f.judgedWhole || shapesRules(name) || f != root && marksOutput(name) {
			return outer
		}
		outer, rel = scope{parent: f, name: name}, rest
		if f = f.child(name); f == nil {
			return outer
		}
	}
}

// findScopes returns scopes that cover the paths, none inside another, in the order of their folders.
func findScopes(root *folder, paths []string) (scopes []scope, ok bool) {
	byPath := map[string]scope{}
	for _, rel := range paths {
		found := findScope(root, rel)
		if found.parent == nil || len(byPath) > maxScopes {
			return nil, false
		}
		byPath[found.parent.prefix+found.name] = found
	}
	for _, found := range byPath {
		if !hasAncestor(byPath, found.parent.prefix) {
			scopes = append(scopes, found)
		}
	}
	slices.SortFunc(scopes, func(a, b scope) int {
		return cmp.Or(strings.Compare(a.parent.prefix, b.parent.prefix), strings.Compare(a.name, b.name))
	})
	return scopes, true
}

func hasAncestor(scopes map[string]scope, prefix string) bool {
	for i := range len(prefix) {
		if prefix[i] == '/' && scopes[prefix[:i]].parent != nil {
			return true
		}
	}
	return false
}

// update looks at the scopes again and lists what they hold now.
func (s *scan) update(ctx context.Context, scopes []scope) (Listing, error) {
	var listing Listing
	var stale folder
	var fresh []*folder
	for _, sc := range scopes {
		rel := s.relative(sc.parent.prefix + sc.name)
		listing.Scopes = append(listing.Scopes, rel)
		stale.children = append(stale.children, sc.parent.detach(sc.name, rel))
		s.revisit(sc.parent, sc.name)
		if i, found := sc.parent.searchFile(rel); found {
			listing.Files = append(listing.Files, sc.parent.files[i])
		} else if child := sc.parent.child(sc.name); child != nil {
			fresh = append(fresh, child)
		}
	}
	for f := range stale.all() {
		s.files.Add(-int64(len(f.files)))
	}
	if err := s.readAll(ctx, slices.Clone(fresh)); err != nil {
		return Listing{}, err
	}
	stale.unwatch(s.watcher) // only now, so that the watches still needed were never lifted
	for _, f := range fresh {
		listing.Files = f.appendFiles(listing.Files)
	}
	return listing, nil
}

// revisit judges one entry of f without listing the others.
func (s *scan) revisit(f *folder, name string) {
	now := time.Now()
	e := entry{path: f.prefix + name}
	status, err := statPath(inside(f.location, name), false)
	if s.accept(f, &e, status, err); e.complete {
		s.visit(f, &e, nil, now)
	}
}
