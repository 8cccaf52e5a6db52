package walk

import (
	"path/filepath"
	"slices"
	"strings"

	"sindexer/internal/files/secret"
)

// HoldsSecrets reports whether dir is, or lies in, a folder of credentials or git's own folder, whose configuration
// files may hold tokens. A work tree that is kept inside git's folder does not count.
func HoldsSecrets(dir string) bool {
	top, _ := WorkTree(dir)
	return anyName(dir, secret.Folder) || anyName(dir[len(top):], isDotGit)
}

func anyName(path string, test func(string) bool) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), test)
}

func isDotGit(name string) bool { return strings.EqualFold(name, dotGit) }

// Covers reports whether an index of root can answer for folder sub. Both are absolute, with symlinks resolved.
// It is false for a folder that is skipped or ignored, even if a few files in it are indexed, and for one in
// another repository or worktree. Submodules are covered.
func Covers(root, sub string, opts Options) bool {
	rel, err := filepath.Rel(root, sub)
	if err != nil || !filepath.IsLocal(rel) {
		return false
	}
	if rel == "." {
		return true
	}
	s := &scan{opts: opts, git: newGitState(nil)}
	s.root = newRoot(filepath.Clean(root), s.git)
	reader := dirReaders.Get().(*dirReader)
	defer dirReaders.Put(reader)
	f := s.root
	for name := range strings.SplitSeq(filepath.ToSlash(rel), "/") {
		if !s.peek(f, reader) {
			return false
		}
		s.revisit(f, name)
		if f = f.child(name); f == nil {
			return false
		}
	}
	return s.peek(f, reader) && f.rules.skipReason == ""
}

// peek loads a folder's rules without visiting its entries, and reports whether it belongs to the root's tree.
// One that cannot be listed does, so that the index reports it as unreadable.
func (s *scan) peek(f *folder, reader *dirReader) bool {
	entries, err := reader.list(f.location, f.prefix)
	if err == nil {
		defer reader.close()
		s.loadRules(f, entries)
	}
	return f.closed == "" && !f.separate
}
