package walk

import (
	"path/filepath"
	"slices"
	"strings"

	"sindexer/pipeline/walk/secret"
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
	f := s.root
	for name := range strings.SplitSeq(filepath.ToSlash(rel), "/") {
		f.rules.pushFolder(f.prefix, func(file string) []byte { return s.readIgnoreFile(f, file) })
		s.revisit(f, name)
		if f = f.child(name); f == nil {
			return false
		}
		if s.enterRepository(f); f.closed != "" || f.separate {
			return false
		}
	}
	return f.rules.barred == ""
}
