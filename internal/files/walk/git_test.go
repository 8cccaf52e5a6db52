package walk

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Few names, so that patterns and paths meet often.
var (
	folderNames = []string{"a", "b", "ab", "C", "build", ".h", "a b"}
	fileNames   = []string{"x", "y.c", "x.o", "Z.O", "#n", "!n", "é", ".f", "dist"}
	globParts   = []string{
		"*", "*", "**", "**", "?", "*.o", "*.[co]", "[!a]*", "a*", "*b", "[[:upper:]]*", "[a-c]", `\#n`, `\!n`, ".*",
		`a\ b`, "[", "??",
	}
)

func drawFolder(t *rapid.T) string {
	return path.Join(rapid.SliceOfN(rapid.SampledFrom(folderNames), 0, 3).Draw(t, "folder")...)
}

func drawFile(t *rapid.T) string {
	return path.Join(drawFolder(t), rapid.SampledFrom(fileNames).Draw(t, "name"))
}

func drawRules(t *rapid.T) string {
	part := rapid.SampledFrom(slices.Concat(folderNames, fileNames, globParts))
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "", "!", "!", "/", "!/"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(part, 1, rapid.IntRange(1, 3).Draw(t, "depth")).Draw(t, "parts"), "/") +
			rapid.SampledFrom([]string{"", "", "", "/", "  ", "\r"}).Draw(t, "end")
	})
	return strings.Join(rapid.SliceOfN(line, 0, 5).Draw(t, "rules"), "\n") + "\n"
}

func chance(t *rapid.T, label string) bool { return rapid.IntRange(0, 3).Draw(t, label) == 1 }

// populate adds random files and ignore files, and returns the former.
func populate(t *rapid.T, tr tree) []string {
	files := rapid.SliceOfN(rapid.Custom(drawFile), 6, 20).Draw(t, "files")
	tr.create(files...)
	for range rapid.IntRange(0, 3).Draw(t, "ignore files") {
		dir := path.Dir(rapid.SampledFrom(append(files, ".", ".", ".")).Draw(t, "beside"))
		tr.write(path.Join(dir, gitIgnore), drawRules(t))
	}
	return files
}

func (tr tree) lsFiles(flags ...string) []string {
	tr.t.Helper()
	return strings.FieldsFunc(tr.git(append([]string{"ls-files", "-z"}, flags...)...), func(c rune) bool { return c == 0 })
}

// shownByGit lists the files on disk that git shows, less those that the hidden rule and the user's own rules remove.
func shownByGit(tr tree) (shown []string) {
	tracked := tr.lsFiles("-c")
	for _, file := range slices.Concat(tracked, untrackedFiles(tr)) {
		info, err := os.Lstat(tr.path(file))
		switch {
		case err != nil || strings.HasSuffix(file, "/") || !passesBuiltInRules(file, tracked):
		case info.IsDir():
			for _, inner := range shownByGit(tr.sub(file)) {
				shown = append(shown, file+"/"+inner)
			}
		default:
			shown = append(shown, file)
		}
	}
	return shown
}

// untrackedFiles lists those that git shows, and would also show without the project's ignore files and configuration.
func untrackedFiles(tr tree) []string {
	files := tr.lsFiles("-o", "--exclude-standard")
	info := strings.TrimSpace(tr.git("rev-parse", "--path-format=absolute", "--git-path", "info/exclude"))
	usual := path.Join(os.Getenv("HOME"), ".config/git/ignore")
	configured := strings.TrimSpace(tr.git("config", "--path", "--default", usual, "core.excludesFile"))
	for _, global := range slices.Compact([]string{usual, configured}) {
		flags := []string{"-o"}
		for _, file := range []string{global, info} {
			if _, err := os.Stat(file); err == nil {
				flags = append(flags, "--exclude-from="+file)
			}
		}
		allowed := tr.lsFiles(flags...)
		files = slices.DeleteFunc(files, func(file string) bool { return !slices.Contains(allowed, file) })
	}
	return files
}

func passesBuiltInRules(file string, tracked []string) bool {
	for p := file; p != "."; p = path.Dir(p) {
		name := path.Base(p)
		holdsTracked := slices.ContainsFunc(tracked, func(other string) bool { return under(other, []string{p}) })
		if name[0] == '.' && !holdsTracked {
			return false
		}
	}
	return true
}

// drawRepository builds a random work tree, of one of the kinds that git has. It also returns the part in which new
// files may go: outside a sparse checkout's cone, git judges them by objects that we do not read.
func drawRepository(t *rapid.T, home tree, scratch string) (tr, checkedOut tree) {
	tr = newTree(t, scratch)
	format := "--object-format=" + rapid.SampledFrom([]string{"sha1", "sha256"}).Draw(t, "hash")
	populate(t, tr)
	tr.commitAll(format)
	tr.write(".git/info/exclude", drawRules(t))
	if chance(t, "worktree") {
		linked := newTree(t, scratch)
		tr.git("worktree", "add", "-q", linked.root)
		tr = linked
	}
	switch rapid.IntRange(0, 4).Draw(t, "index") {
	case 1:
		tr.git("update-index", "--index-version", "4")
	case 2:
		tr.git("update-index", "--split-index")
	case 3:
		sparse := rapid.SampledFrom([]string{"--sparse-index", "--no-sparse-index"}).Draw(t, "sparse")
		tr.git("sparse-checkout", "set", "--cone", sparse, "a", "build/b")
		return tr, tr.sub(rapid.SampledFrom([]string{"a", "build/b"}).Draw(t, "cone"))
	}
	if chance(t, "submodule") {
		inner := tr.sub(path.Join(drawFolder(t), "module"))
		populate(t, inner)
		inner.commitAll(format)
		populate(t, inner)
		if !chance(t, "untracked") {
			tr.git("add", "-f", inner.root)
		}
	}
	some := func(files []string) string { return rapid.SampledFrom(files).Draw(t, "file") }
	if file := some(tr.lsFiles("-c")); !strings.HasSuffix(file, "module") {
		tr.git("--literal-pathspecs", "rm", "-qf", "--cached", "--", file)
	}
	tr.git("--literal-pathspecs", "add", "-f", rapid.SampledFrom([]string{"-N", "-v"}).Draw(t, "intent"), "--",
		some(populate(t, tr)))
	if chance(t, "configured") {
		tr.git("config", "core.excludesFile", "~/mine")
		home.write("mine", drawRules(t))
	}
	if chance(t, "ignore case") {
		tr.git("config", "core.ignoreCase", "true")
	}
	return tr, tr
}

func TestFilesAreThoseThatGitShows(t *testing.T) {
	needGit(t)
	limitChecks(t, "30")
	home, scratch := isolate(t), t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		home.write(".config/git/ignore", drawRules(t))
		tr, checkedOut := drawRepository(t, home, scratch)
		for range 2 {
			populate(t, checkedOut)
			want := shownByGit(tr)
			expectSame(t, "files", tr.scan(Options{Workers: 3}).paths(), want)
			checkSubfolder(tr, drawFolder(t), want)
		}
	})
}

// checkSubfolder checks that an index of a covered folder holds just what the enclosing one holds of it.
func checkSubfolder(tr tree, dir string, all []string) {
	if dir == "" || !Covers(tr.root, tr.path(dir), Options{}) {
		return
	}
	var want []string
	for _, file := range all {
		if rel, ok := strings.CutPrefix(file, dir+"/"); ok {
			want = append(want, rel)
		}
	}
	expectSame(tr.t, "files of "+dir, tr.sub(dir).scan(Options{}).paths(), want)
}

// Patterns need no history, so this test can afford many more of them.
func TestPatternsMatchAsInGit(t *testing.T) {
	needGit(t)
	tr := setUp(t)
	tr.git("init", "-q")
	for _, dir := range []string{".", "a", "a/b", "a/b/a", "ab", "b/C", "C/a b", "a/ab/b"} {
		for _, name := range fileNames {
			tr.write(path.Join(dir, name), "")
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		tr := tree{t, tr.root}
		for _, file := range []string{".gitignore", "a/.gitignore", "a/b/.gitignore", ".git/info/exclude"} {
			tr.write(file, drawRules(t))
		}
		tr.git("config", "core.ignoreCase", rapid.SampledFrom([]string{"no", "yes"}).Draw(t, "ignore case"))
		expectSame(t, "files", tr.scan(Options{}).paths(), shownByGit(tr))
	})
}
