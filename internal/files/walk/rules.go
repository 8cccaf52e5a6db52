package walk

import (
	"path/filepath"
	"strings"

	"sindexer/internal/files/gitconfig"
	"sindexer/internal/files/ignore"
	"sindexer/internal/files/secret"
)

// The names that change the rules of the folder that holds them.
const (
	dotGit        = ".git"
	gitIgnore     = ".gitignore"
	dotIgnore     = ".ignore"
	contextIgnore = ".contextignore"
)

func shapesRules(name string) bool {
	return name == dotGit || name == gitIgnore || name == dotIgnore || name == contextIgnore
}

// A layer is one ignore file on top of those that it overrides.
type layer struct {
	list   *ignore.List
	offset int // where, in a path, the part relative to the file's folder begins
	below  *layer
}

func (l *layer) match(path string, dir bool) ignore.Verdict {
	for ; l != nil; l = l.below {
		if verdict := l.list.Match(precompose(path[l.offset:]), dir); verdict != ignore.Unmatched {
			return verdict
		}
	}
	return ignore.Unmatched
}

// without returns the stack less the patterns that exclude a folder.
func (l *layer) without(dir string) *layer {
	if l == nil {
		return nil
	}
	return &layer{list: l.list.Without(precompose(dir[l.offset:])), offset: l.offset, below: l.below.without(dir)}
}

func (l *layer) includesInside(dir string) bool {
	for ; l != nil; l = l.below {
		if l.list.IncludesInside(precompose(dir[l.offset:])) {
			return true
		}
	}
	return false
}

// rules judge the entries of one folder. Their paths are relative to the top of the work tree that holds the root,
// or to the root if there is none. A subfolder starts from a copy.
type rules struct {
	git, ignore, context *layer
	user                 userRules
	repository           *repository // nil outside git
	ignoreCase           bool
	// skipReason is why the folder would be skipped, had it not been entered for the sake of particular files.
	skipReason Reason
}

// push puts an ignore file from the folder with the given prefix on top of one of r's stacks.
func (r *rules) push(stack **layer, data []byte, prefix string) {
	parse := ignore.Parse
	if stack == &r.context || stack == &r.user.context { // only sindexer reads these files, so they need not behave exactly as in git
		parse = ignore.ParseNormalized
	}
	if list := parse(data, r.ignoreCase); list != nil {
		*stack = &layer{list: list, offset: len(prefix), below: *stack}
	}
}

// pushFolder adds a folder's own ignore files.
func (r *rules) pushFolder(prefix string, read func(name string) []byte) {
	r.push(&r.git, read(gitIgnore), prefix)
	r.push(&r.ignore, read(dotIgnore), prefix)
	r.push(&r.context, read(contextIgnore), prefix)
}

// A decision says whether an entry is indexed: it is, unless there is a reason to skip it.
type decision struct {
	reason Reason
	origin Origin
	enter  bool // despite the reason, the folder holds something to index
	forced bool // asked for by a "!" in .contextignore
}

func (d decision) skips() bool { return d.reason != "" && !d.enter }

// judge applies every rule that depends on the path alone, except those on secrets and personal files.
func (r *rules) judge(path, name string, dir bool) decision {
	origin := r.user.excludes(path, dir)
	if origin == FromProject {
		return r.judgeByProject(path, name, dir)
	}
	if origin == FromUserContext {
		return decision{reason: Ignored, origin: origin}
	}
	// As in git, these rules pass over what is tracked.
	tracked := r.repository.tracks(path, dir)
	if tracked && !dir {
		return r.judgeByProject(path, name, dir)
	}
	enter := dir && (tracked || r.user.context.includesInside(path)) && !r.judgeByProject(path, name, dir).skips()
	return decision{reason: Ignored, origin: origin, enter: enter}
}

// judgeByProject judges an entry that the user's own rules do not exclude.
func (r *rules) judgeByProject(path, name string, dir bool) decision {
	verdict := r.context.match(path, dir)
	if verdict == ignore.Unmatched {
		verdict = r.user.context.match(path, dir)
	}
	if verdict == ignore.Included {
		return decision{forced: true}
	}
	if verdict == ignore.Excluded || r.ignore.match(path, dir) == ignore.Excluded {
		return decision{reason: Ignored}
	}
	reason := r.reasonIfUntracked(path, name, dir)
	switch {
	case reason == "":
		return decision{}
	case !r.repository.tracks(path, dir):
		return decision{reason: reason, enter: dir && r.includesInside(path)}
	case dir && reason == Ignored: // git shows its tracked files, but no new ones
		return decision{reason: reason, enter: true}
	}
	return decision{}
}

// includesInside reports whether a "!" in a .contextignore names a path inside a folder.
func (r *rules) includesInside(dir string) bool {
	return r.context.includesInside(dir) || r.user.context.includesInside(dir)
}

func (r *rules) reasonIfUntracked(path, name string, dir bool) Reason {
	switch {
	case r.skipReason != "":
		return r.skipReason
	case r.git.match(path, dir) == ignore.Excluded:
		return Ignored
	case name[0] == '.' && (dir || !secret.EnvTemplate(name)):
		return Hidden
	}
	return ""
}

// rootRules returns the rules that reach root from above, and the prefix of the paths in it.
func (g *gitState) rootRules(root string) (r rules, prefix string) {
	top, gitDir := findWorkTree(root, g.sources)
	if gitDir == "" {
		top = root
	}
	g.enter(&r, top, "", gitDir)
	r.push(&r.user.context, g.read(gitconfig.ExpandHome(UserIgnoreFile)), "")
	ignored := false
	names := strings.FieldsFuncSeq(filepath.ToSlash(root[len(top):]), func(c rune) bool { return c == '/' })
	for name := range names {
		r.pushFolder(prefix, func(file string) []byte { return g.readIgnoreFile(top, file) })
		top, prefix = inside(top, name), prefix+name
		// Whoever names an ignored folder wants it indexed, so the project's rules that shut it out are dropped.
		// Of the user's rules for git only those very patterns go, and UserIgnoreFile stays whole.
		switch r.user.excludes(prefix, true) {
		case FromUserContext:
			r.user.excludedBy = FromUserContext
		case FromUserGit:
			ignored, r.user.git = true, [...]*layer{r.user.git[0].without(prefix), r.user.git[1].without(prefix)}
		case FromProject:
		}
		ignored = ignored || r.git.match(prefix, true) == ignore.Excluded
		for _, stack := range [...]**layer{&r.ignore, &r.context} {
			if (*stack).match(prefix, true) == ignore.Excluded {
				*stack = nil
			}
		}
		prefix += "/"
	}
	if ignored {
		r.git = nil
		if !r.repository.tracks(strings.TrimSuffix(prefix, "/"), true) {
			r.repository = nil
		}
	}
	return r, prefix
}

// readIgnoreFile reads, and records for later checks, an ignore file whose edits the watcher would miss.
func (g *gitState) readIgnoreFile(dir, name string) []byte {
	path := inside(dir, name)
	data := g.read(path)
	if name == gitIgnore && len(data) > 0 {
		if s, err := statPath(path, false); err != nil || s.kind == kindSymlink {
			return nil // git does not follow it either
		}
	}
	return data
}
