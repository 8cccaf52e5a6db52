// Package gitconfig reads the few settings of git that decide which files it shows, from the system's, the
// user's and the repository's configuration and the files that they include.
//
// The decoder of go-git (v5.19.5) misreads continued lines and a first line with a byte order mark, and follows no includes.
package gitconfig

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"sindexer/internal/files/environ"
)

// Config holds the settings in force.
type Config struct {
	ExcludesFile string // core.excludesFile or its default; may be empty, or relative to the work tree
	// UserExcludesFile is what ExcludesFile would be without the repository's own configuration.
	UserExcludesFile string
	IgnoreCase       bool // core.ignoreCase
	SHA256           bool // extensions.objectFormat
}

// Limits that end a loop of includes. Git has the same one on depth.
const (
	maxIncludeDepth = 10
	maxFiles        = 200
)

type loader struct {
	Config
	read              func(path string) []byte
	gitDir, commonDir string
	perWorktree       bool
	inRepository      bool // the repository's own files are being read
	files             int
	// remotes are the URLs that "hasconfig" conditions see, and needsRemotes says that there is such a condition.
	remotes      []string
	needsRemotes bool
}

// Load reads the configuration through read, which returns nothing for a missing file. gitDir is the work tree's
// own git folder and commonDir the one that all its worktrees share; outside a repository both are empty.
func Load(gitDir, commonDir string, read func(path string) []byte) Config {
	l := loader{read: read, gitDir: gitDir, commonDir: commonDir}
	if l.loadAll(); l.needsRemotes { // a condition also sees the remotes that are set after it
		l = loader{read: read, gitDir: gitDir, commonDir: commonDir, remotes: l.remotes}
		l.loadAll()
	}
	return l.Config
}

func (l *loader) loadAll() {
	l.ExcludesFile = inConfigHome("ignore")
	l.UserExcludesFile = l.ExcludesFile
	if !isTrue(environ.Get("GIT_CONFIG_NOSYSTEM")) {
		l.load(cmp.Or(environ.Get("GIT_CONFIG_SYSTEM"), systemFile()), 0)
	}
	if global, set := environ.Lookup("GIT_CONFIG_GLOBAL"); set {
		l.load(global, 0)
	} else {
		l.load(inConfigHome("config"), 0)
		l.load(ExpandHome("~/.gitconfig"), 0)
	}
	if l.gitDir != "" {
		l.inRepository = true
		l.load(filepath.Join(l.commonDir, "config"), 0)
		if l.perWorktree {
			l.load(filepath.Join(l.gitDir, "config.worktree"), 0)
		}
	}
	l.inRepository, l.files = false, 0
	l.loadEnvironment()
}

// loadEnvironment applies the pairs that GIT_CONFIG_COUNT announces.
func (l *loader) loadEnvironment() {
	count, _ := strconv.Atoi(environ.Get("GIT_CONFIG_COUNT")) // anything but a number announces none
	for i := range count {
		key := environ.Get("GIT_CONFIG_KEY_" + strconv.Itoa(i))
		first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
		if first < 0 {
			return
		}
		key = strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
		l.set(key, environ.Get("GIT_CONFIG_VALUE_"+strconv.Itoa(i)), "", 0)
	}
}

func (l *loader) load(path string, depth int) {
	if l.files++; path == "" || depth > maxIncludeDepth || l.files > maxFiles {
		return
	}
	for key, value := range settings(l.read(path)) {
		l.set(key, value, path, depth)
	}
}

// set applies one setting of a file, or of the environment if file is empty.
func (l *loader) set(key, value, file string, depth int) {
	switch {
	case key == "core.excludesfile":
		if l.ExcludesFile = ExpandHome(value); !l.inRepository {
			l.UserExcludesFile = l.ExcludesFile
		}
	case key == "core.ignorecase":
		l.IgnoreCase = isTrue(value)
	case key == "extensions.objectformat":
		l.SHA256 = value == "sha256"
	case key == "extensions.worktreeconfig":
		l.perWorktree = isTrue(value)
	case strings.HasPrefix(key, "remote.") && strings.HasSuffix(key[len("remote."):], ".url"):
		l.remotes = append(l.remotes, value)
	case l.includes(key, file):
		if value = ExpandHome(value); filepath.IsAbs(value) {
			l.load(value, depth+1)
		} else if file != "" && value != "" {
			dir, _ := filepath.Split(file)
			l.load(dir+value, depth+1) // not cleaned, since ".." may follow a symlink
		}
	}
}

// Resolve returns path as seen from folder base. An empty path stays empty.
func Resolve(base, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// ExpandHome replaces a leading "~" or "~user" with the home folder as git finds it. Without one, the result is empty.
func ExpandHome(path string) string {
	tilde, rest, _ := strings.Cut(path, "/")
	name, inHome := strings.CutPrefix(tilde, "~")
	if !inHome {
		return path
	}
	var home string
	if name == "" {
		home, _ = os.UserHomeDir()
		home = cmp.Or(environ.Get("HOME"), home)
	} else if account, err := user.Lookup(name); err == nil {
		home = account.HomeDir
	}
	if home == "" {
		return ""
	}
	return filepath.Join(home, rest)
}

func inConfigHome(name string) string {
	if dir := environ.Get("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", name)
	}
	return ExpandHome("~/.config/git/" + name)
}

func systemFile() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(environ.Get("ProgramFiles"), "Git", "etc", "gitconfig")
	}
	return "/etc/gitconfig"
}
