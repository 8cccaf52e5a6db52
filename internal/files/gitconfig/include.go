package gitconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"sindexer/internal/files/ignore"

	"sindexer/internal/files/realpath"
)

// includes reports whether key, found in file, is an include whose condition holds.
func (l *loader) includes(key, file string) bool {
	section, isPath := strings.CutSuffix(key, ".path")
	condition, conditional := strings.CutPrefix(section, "includeif.")
	if !isPath || !conditional {
		return key == "include.path"
	}
	if pattern, ok := strings.CutPrefix(condition, "hasconfig:remote.*.url:"); ok {
		l.needsRemotes = true
		return slices.ContainsFunc(l.remotes, func(url string) bool { return ignore.MatchGlob(pattern, url, false) })
	}
	if l.gitDir == "" {
		return false
	}
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "gitdir", "gitdir/i":
		return l.matchesGitDir(pattern, file, kind == "gitdir/i")
	case "onbranch":
		head := strings.TrimSpace(string(l.read(filepath.Join(l.gitDir, "HEAD"))))
		branch, onBranch := strings.CutPrefix(head, "ref: refs/heads/")
		return onBranch && ignore.MatchGlob(pattern, branch, false)
	}
	return false
}

// matchesGitDir also tries the pattern with its symlinks resolved. Git matches the path by which the shell entered
// the work tree as well as the real one, and an index is the same for every such path.
func (l *loader) matchesGitDir(pattern, file string, fold bool) bool {
	if rest, beside := strings.CutPrefix(pattern, "./"); beside {
		if file == "" {
			return false
		}
		pattern = quote(filepath.Dir(realPath(file))) + "/" + rest
	}
	patterns := []string{"**/" + pattern}
	if pattern = ExpandHome(pattern); filepath.IsAbs(pattern) {
		pattern = filepath.ToSlash(pattern)
		end := len(pattern) // of the folders that are spelled out
		if wildcard := strings.IndexAny(pattern, `*?[\`); wildcard >= 0 {
			end = max(strings.LastIndexByte(pattern[:wildcard], '/'), 0)
		}
		patterns = []string{pattern}
		if end > 0 {
			patterns = append(patterns, quote(realPath(pattern[:end]))+pattern[end:])
		}
	}
	dirs := []string{filepath.ToSlash(l.gitDir), filepath.ToSlash(realPath(l.gitDir))}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return ignore.MatchGlob(pattern, dir, fold) })
	})
}

// realPath resolves the symlinks of a path that exists.
func realPath(path string) string {
	if resolved, err := realpath.Of(path); err == nil {
		return resolved
	}
	return path
}

var wildcards = strings.NewReplacer(`*`, `[*]`, `?`, `[?]`, `[`, `[[]`, `\`, `\\`)

// quote returns a pattern that matches just this path.
func quote(path string) string { return wildcards.Replace(filepath.ToSlash(path)) }
