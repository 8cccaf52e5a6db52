// Package gitconfig reads the few settings of git that decide which files it shows, from the system's, the
// user's and the repository's configuration and the files that they include.
package gitconfig

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Config holds the settings in force.
type Config struct {
	ExcludesFile string // core.excludesFile or its default; may be empty, or relative to the work tree
	IgnoreCase   bool   // core.ignoreCase
	SHA256       bool   // extensions.objectFormat
}

// Limits that end a loop of includes. Git has the same one on depth.
const (
	maxIncludeDepth = 10
	maxFiles        = 200
)

type loader struct {
	Config
	read        func(path string) []byte
	gitDir      string
	perWorktree bool
	files       int
}

// Load reads the configuration through read, which returns nothing for a missing file. gitDir is the work tree's
// own git folder and commonDir the one that all its worktrees share; outside a repository both are empty.
func Load(gitDir, commonDir string, read func(path string) []byte) Config {
	l := loader{read: read, gitDir: gitDir}
	l.ExcludesFile = inConfigHome("ignore")
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		l.load(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), systemFile()), 0)
	}
	if global, set := os.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		l.load(global, 0)
	} else {
		l.load(inConfigHome("config"), 0)
		l.load(ExpandHome("~/.gitconfig"), 0)
	}
	if gitDir != "" {
		l.load(filepath.Join(commonDir, "config"), 0)
		if l.perWorktree {
			l.load(filepath.Join(gitDir, "config.worktree"), 0)
		}
	}
	return l.Config
}

func (l *loader) load(path string, depth int) {
	if l.files++; path == "" || depth > maxIncludeDepth || l.files > maxFiles {
		return
	}
	for key, value := range settings(l.read(path)) {
		switch key {
		case "core.excludesfile":
			l.ExcludesFile = ExpandHome(value)
		case "core.ignorecase":
			l.IgnoreCase = isTrue(value)
		case "extensions.objectformat":
			l.SHA256 = value == "sha256"
		case "extensions.worktreeconfig":
			l.perWorktree = isTrue(value)
		default:
			if l.includes(key, path) {
				l.load(Resolve(filepath.Dir(path), ExpandHome(value)), depth+1)
			}
		}
	}
}

// includes reports whether key, found in file, is an include whose condition holds.
func (l *loader) includes(key, file string) bool {
	section, isPath := strings.CutSuffix(key, ".path")
	condition, conditional := strings.CutPrefix(section, "includeif.")
	if !isPath || !conditional || l.gitDir == "" {
		return key == "include.path"
	}
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "gitdir":
		return matches(gitDirPattern(pattern, file), filepath.ToSlash(l.gitDir))
	case "gitdir/i":
		return matches(strings.ToLower(gitDirPattern(pattern, file)), strings.ToLower(filepath.ToSlash(l.gitDir)))
	case "onbranch":
		head := strings.TrimSpace(string(l.read(filepath.Join(l.gitDir, "HEAD"))))
		branch, onBranch := strings.CutPrefix(head, "ref: refs/heads/")
		return onBranch && matches(pattern, branch)
	}
	return false
}

func gitDirPattern(pattern, file string) string {
	if strings.HasPrefix(pattern, "./") {
		pattern = filepath.Dir(file) + pattern[1:]
	}
	if pattern = ExpandHome(pattern); !filepath.IsAbs(pattern) {
		pattern = "**/" + pattern
	}
	return filepath.ToSlash(pattern)
}

// matches takes braces literally, as git does.
func matches(pattern, name string) bool {
	matched, err := doublestar.Match(strings.ReplaceAll(pattern, "{", `\{`), name)
	return matched && err == nil
}

// Resolve returns path as seen from folder base. An empty path stays empty.
func Resolve(base, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}

// ExpandHome replaces a leading "~/" with the home folder as git finds it. Without one, the result is empty.
func ExpandHome(path string) string {
	rest, inHome := strings.CutPrefix(path, "~/")
	if !inHome {
		return path
	}
	home, _ := os.UserHomeDir()
	if home = cmp.Or(os.Getenv("HOME"), home); home == "" {
		return ""
	}
	return filepath.Join(home, rest)
}

func inConfigHome(name string) string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", name)
	}
	return ExpandHome("~/.config/git/" + name)
}

func systemFile() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("ProgramFiles"), "Git", "etc", "gitconfig")
	}
	return "/etc/gitconfig"
}
