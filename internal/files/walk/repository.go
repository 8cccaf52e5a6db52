package walk

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"sindexer/internal/files/gitconfig"
	"sindexer/internal/files/gitindex"
	"sindexer/internal/files/ignore"
)

// WorkTree returns the top of the git work tree that holds dir, an absolute path.
func WorkTree(dir string) (top string, ok bool) {
	top, gitDir := findWorkTree(filepath.Clean(dir), newSources())
	return top, gitDir != ""
}

// GitFolders returns the top of the work tree that holds dir, its own git folder, and the one that all worktrees of
// its repository share. Outside a work tree all are empty.
func GitFolders(dir string) (top, gitDir, commonDir string) {
	sources := newSources()
	top, gitDir = findWorkTree(filepath.Clean(dir), sources)
	return top, gitDir, findCommonDir(gitDir, sources)
}

func findCommonDir(gitDir string, sources *sources) string {
	if gitDir == "" {
		return ""
	}
	pointer := strings.TrimRight(string(sources.read(inside(gitDir, "commondir"))), "\r\n")
	return cmp.Or(gitconfig.Resolve(gitDir, pointer), gitDir)
}

func findWorkTree(dir string, sources *sources) (top, gitDir string) {
	for {
		if gitDir := findGitDir(dir, sources); gitDir != "" {
			return dir, gitDir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", ""
		}
		dir = parent
	}
}

// findGitDir returns the git folder of the work tree whose top is dir, or "" if it is not one. In a submodule or
// a linked worktree, ".git" is a file that points to the folder.
func findGitDir(dir string, sources *sources) string {
	marker := inside(dir, dotGit)
	if sources.exists(inside(marker, "HEAD")) {
		return marker
	}
	if target, ok := strings.CutPrefix(string(sources.read(marker)), "gitdir: "); ok {
		return gitconfig.Resolve(dir, strings.TrimRight(target, "\r\n"))
	}
	return ""
}

// repositoryKey is everything but the index file that decides what a repository tracks.
type repositoryKey struct {
	prefix     string // of the paths in its work tree
	gitDir     string
	hashSize   int
	ignoreCase bool
}

// repository tells which paths git tracks. Its index is read only when a decision needs it.
type repository struct {
	repositoryKey
	mu      sync.Mutex
	checked bool // index was compared with the file during this full scan or since
	stamp   uint64
	index   gitindex.Index
	// everything makes it track every path, for a [Judge].
	everything bool
}

// tracked returns the index, and path as the index would spell it.
func (r *repository) tracked(path string) (gitindex.Index, string) {
	if r == nil {
		return gitindex.Index{}, path
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.checked {
		r.reload()
	}
	path = precompose(path[len(r.prefix):])
	if r.ignoreCase {
		path = ignore.Fold(path)
	}
	return r.index, path
}

// tracks reports whether path is a tracked file, or else a submodule or a folder that holds a tracked file.
func (r *repository) tracks(path string, dir bool) bool {
	if r != nil && r.everything {
		return true
	}
	index, path := r.tracked(path)
	if dir {
		return index.HasInside(path) || index.IsSubmodule(path)
	}
	return index.Has(path)
}

// reload reads the index if the file may have changed. One that is missing or corrupt tracks nothing.
func (r *repository) reload() (reloaded bool) {
	r.checked = true
	stamp := stampOf(inside(r.gitDir, "index"))
	if stamp != 0 && stamp == r.stamp {
		return false
	}
	r.stamp = stamp
	r.index, _ = gitindex.Read(func(name string) ([]byte, error) {
		data, err := readRegular(inside(r.gitDir, name), true, nil, maxIndexSize)
		if err != nil && stamp != absent {
			r.stamp = 0 // the failure may pass
		}
		return data, err
	}, r.hashSize)
	if r.ignoreCase {
		r.index = r.index.Respell(ignore.Fold)
	}
	return true
}

// maxIndexSize leaves room for some ten million tracked files.
const maxIndexSize = 1 << 30

// changes returns the paths that have become tracked or untracked since a decision relied on the index.
func (r *repository) changes() (paths []string) {
	before := r.index
	if !r.checked || !r.reload() {
		return nil
	}
	for path := range gitindex.Diff(before, r.index) {
		if r.ignoreCase { // the spelling on disk is unknown
			return []string{strings.TrimSuffix(r.prefix, "/")}
		}
		paths = append(paths, r.prefix+path)
	}
	return paths
}

// precompose spells accents as git does on macOS, where the filesystem may return them decomposed.
func precompose(path string) string {
	if runtime.GOOS != "darwin" {
		return path
	}
	return norm.NFC.String(path)
}

// gitState is what one full scan, and the updates after it, have read from outside the watched folders.
type gitState struct {
	*sources
	mu           sync.Mutex
	repositories map[repositoryKey]*repository
	earlier      map[repositoryKey]*repository // of the scan before, whose indexes may still be good
}

func newGitState(before *gitState) *gitState {
	g := &gitState{sources: newSources(), repositories: map[repositoryKey]*repository{}}
	if before != nil {
		g.earlier = before.repositories
	}
	return g
}

// enter replaces git's part of r with that of the work tree at top, whose paths start with prefix. With no gitDir,
// only the user's own excludes are left.
func (g *gitState) enter(r *rules, top, prefix, gitDir string) {
	commonDir := findCommonDir(gitDir, g.sources)
	config := gitconfig.Load(gitDir, commonDir, g.read)
	r.git, r.repository, r.ignoreCase = nil, nil, config.IgnoreCase
	r.user.git = [2]*layer{}
	for i, file := range slices.Compact([]string{config.UserExcludesFile, config.ExcludesFile}) {
		r.push(&r.user.git[i], g.read(gitconfig.Resolve(top, file)), prefix)
		if gitDir != "" {
			r.push(&r.user.git[i], g.read(filepath.Join(commonDir, "info", "exclude")), prefix)
		}
	}
	if gitDir == "" {
		return
	}
	key := repositoryKey{prefix: prefix, gitDir: gitDir, hashSize: gitindex.SHA1, ignoreCase: config.IgnoreCase}
	if config.SHA256 {
		key.hashSize = gitindex.SHA256
	}
	r.repository = g.repository(key)
}

func (g *gitState) repository(key repositoryKey) *repository {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.repositories[key] == nil {
		g.repositories[key] = &repository{repositoryKey: key}
		if earlier := g.earlier[key]; earlier != nil {
			g.repositories[key].stamp, g.repositories[key].index = earlier.stamp, earlier.index
		}
	}
	return g.repositories[key]
}
