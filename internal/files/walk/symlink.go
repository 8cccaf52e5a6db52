package walk

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sindexer/internal/files/secret"

	"sindexer/internal/files/realpath"
)

// errFollowing is why a watcher will not do: any link or folder on the way to a target may change unseen.
var errFollowing = errors.New("symlinks are followed")

// folderLink is a symlink to a folder.
type folderLink struct {
	parent       *folder
	path, target string
}

// visitLink deals with a symlink that the rules admit.
func (s *scan) visitLink(f *folder, path string, now time.Time) {
	if !s.opts.FollowSymlinks {
		s.skip(f, Skip{Path: path, Reason: Symlink})
		return
	}
	s.stopWatching(errFollowing)
	e := entry{path: path}
	target, err := realpath.Of(inside(f.location, path[len(f.prefix):]))
	if err == nil {
		e.status, err = statPath(target, false)
	}
	switch dir := e.kind == kindDir; {
	case err != nil || e.kind == kindSymlink || s.opts.Exclude != "" && isWithin(target, s.opts.Exclude):
		s.skip(f, Skip{Path: path, Reason: Symlink})
	case leadsToSecret(target, dir):
		s.skip(f, Skip{Path: path, Reason: Secret, Dir: dir})
	case !dir && isPersonal(filepath.Base(filepath.Dir(target)), filepath.Base(target)):
		s.skip(f, Skip{Path: path, Reason: Personal})
	case dir:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.links = append(s.links, folderLink{parent: f, path: path, target: target})
	default:
		s.visitFile(f, &e, now)
	}
}

// leadsToSecret judges a link by where it ends, whatever it is called.
func leadsToSecret(target string, dir bool) bool {
	if !dir && secret.File(filepath.Base(filepath.Dir(target)), filepath.Base(target)) {
		return true
	}
	return anyName(target, secret.Folder) || anyName(target, isDotGit)
}

// followLinks turns the links met so far into folders to read. Each target is followed once, by the first link in
// order of path, and never upwards: so loops end, a web of links cannot multiply the tree, and the result does not
// depend on the workers' timing.
func (s *scan) followLinks(followed map[string]bool) (folders []*folder) {
	slices.SortFunc(s.links, func(a, b folderLink) int { return strings.Compare(a.path, b.path) })
	for _, link := range s.links {
		f := link.parent
		if followed[link.target] || isWithin(f.location, link.target) || isWithin(s.root.location, link.target) {
			s.skip(f, Skip{Path: link.path, Reason: Symlink, Dir: true})
			continue
		}
		var verdict decision
		if !f.rules.repository.tracks(link.path, false) {
			verdict = f.rules.judge(link.path, link.path[len(f.prefix):], true)
		}
		if child := s.visitFolder(f, link.path, link.target, verdict); child != nil {
			followed[link.target], child.linked = true, true
			folders = append(folders, child)
		}
	}
	s.links = nil
	return folders
}

// isWithin reports whether path is dir or lies under it. Both are clean and absolute.
func isWithin(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, inside(dir, ""))
}
