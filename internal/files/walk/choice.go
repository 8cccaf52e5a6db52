package walk

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"sindexer/internal/files/gitconfig"
	"sindexer/internal/files/ignore"
)

// Choice says which files [Each] takes. The rules are ripgrep's, not the index's: git's index and .contextignore play
// no part, .rgignore does, and .gitignore counts only inside a repository.
type Choice struct {
	Hidden, NoIgnore bool
	// Globs outrank all else. They are written as in an ignore file, but name what to take, and with "!" what to leave.
	Globs []string
	// Types and NotTypes are globs for the names of files.
	Types, NotTypes []string
	// Guide may be set at any time, even during the walk.
	Guide atomic.Pointer[Guide]
}

const dotJujutsu = ".jj"

// ignoreFiles holds the stacks of ignore files that reach a folder, the strongest first.
type ignoreFiles struct {
	ripgrep, ignore, git, exclude *layer
	inRepository                  bool
}

type chooser struct {
	*Choice
	workingFolder                  string
	globs, types, notTypes, global *ignore.List
	// needsGlob says that a file must match one of the globs.
	needsGlob bool
}

func newChooser(choice *Choice) *chooser {
	c := &chooser{Choice: choice}
	c.workingFolder, _ = os.Getwd() // without one, no relative path can be examined, and each says so
	list := func(lines []string) *ignore.List { return ignore.ParseWithBraces([]byte(strings.Join(lines, "\n"))) }
	c.globs, c.types, c.notTypes = list(choice.Globs), list(choice.Types), list(choice.NotTypes)
	for _, glob := range choice.Globs {
		c.needsGlob = c.needsGlob || c.globs != nil && !strings.HasPrefix(glob, "!")
	}
	if !choice.NoIgnore {
		c.global = ignore.ParseWithBraces(readRules(gitconfig.Load("", "", readRules).ExcludesFile))
	}
	return c
}

func readRules(path string) []byte {
	data, _ := readRegular(filepath.FromSlash(path), true, nil, maxRuleFileSize) // one that cannot be read has no rules
	return data
}

// above returns the rules that the folders above one pass down to it.
func (c *chooser) above(prefix string) (rules ignoreFiles) {
	for i := range len(prefix) - 1 {
		if prefix[i] == '/' {
			rules = c.within(rules, prefix[:i+1], func(name string) bool {
				_, err := statPath(filepath.FromSlash(prefix[:i+1]+name), true)
				return err == nil
			})
		}
	}
	return rules
}

// within adds a folder's own ignore files to the rules from above it.
func (c *chooser) within(rules ignoreFiles, prefix string, has func(name string) bool) ignoreFiles {
	if c.NoIgnore {
		return rules
	}
	push := func(stack **layer, path string) {
		if list := ignore.ParseWithBraces(readRules(path)); list != nil {
			*stack = &layer{list: list, offset: len(prefix), below: *stack}
		}
	}
	if has(dotGit) || has(dotJujutsu) {
		rules.git, rules.exclude, rules.inRepository = nil, nil, true
		if gitDir := findGitDir(filepath.FromSlash(prefix), newSources()); gitDir != "" {
			pointer := strings.TrimRight(string(readRules(inside(gitDir, "commondir"))), "\r\n")
			push(&rules.exclude, filepath.Join(cmp.Or(gitconfig.Resolve(gitDir, pointer), gitDir), "info", "exclude"))
		}
	}
	if rules.inRepository && has(gitIgnore) {
		push(&rules.git, prefix+gitIgnore)
	}
	if has(dotIgnore) {
		push(&rules.ignore, prefix+dotIgnore)
	}
	if has(".rgignore") {
		push(&rules.ripgrep, prefix+".rgignore")
	}
	return rules
}

// takes reports whether a file is to be searched, or a folder entered.
func (c *chooser) takes(rules *ignoreFiles, f *Found, name string, dir bool) bool {
	if c.globs != nil {
		if verdict := c.globs.Match(c.relative(f.Path), dir); verdict != ignore.Unmatched || c.needsGlob && !dir {
			return verdict == ignore.Excluded
		}
	}
	verdict := ignore.Unmatched
	for _, stack := range [...]*layer{rules.ripgrep, rules.ignore, rules.git, rules.exclude} {
		if verdict == ignore.Unmatched {
			verdict = stack.match(f.location, dir)
		}
	}
	if verdict == ignore.Unmatched && rules.inRepository && c.global != nil {
		verdict = c.global.Match(c.relative(f.Path), dir)
	}
	switch {
	case verdict == ignore.Excluded, !dir && c.notTypes != nil && c.notTypes.Match(name, false) != ignore.Unmatched:
		return false
	case !dir && c.types != nil:
		return c.types.Match(name, false) != ignore.Unmatched
	}
	return verdict == ignore.Included || c.Hidden || name[0] != '.'
}

// relative spells a path for the rules that belong to the working folder.
func (c *chooser) relative(path string) string {
	if rest, ok := strings.CutPrefix(path, c.workingFolder); ok && rest != "" && os.IsPathSeparator(rest[0]) {
		path = rest[1:]
	}
	return strings.TrimPrefix(filepath.ToSlash(path), "./")
}
