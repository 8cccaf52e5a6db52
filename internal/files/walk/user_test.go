package walk

import (
	"os"
	"os/user"
	"path/filepath"
	"testing"
)

func TestNothingInARepositoryUndoesTheUsersExclusions(t *testing.T) {
	needGit(t)
	for name, override := range map[string][]string{
		"contextignore": {".contextignore=!*\n!sub/mine/a", "sub/.contextignore=!*"},
		"gitignore":     {".gitignore=!*", "sub/.gitignore=!*"},
		"ignored root":  {".contextignore=/sub\n", "sub/.contextignore=!*", ".gitignore=/sub"},
		"configuration": {".git/config=[core]\nexcludesFile = theirs", "theirs=!*"},
	} {
		t.Run(name, func(t *testing.T) {
			tr := setUp(t, "sub/code.go", "sub/.claude/settings.json")
			isolate(t).create(".context/.contextignore=notes.md", ".config/git/ignore=*.mine")
			tr.commitAll()
			tr.create(override...)
			tr.create(".git/info/exclude=/sub/local.json\nmine/", "sub/notes.md", "sub/a.mine", "sub/local.json", "sub/mine/a",
				"sub/.claude/settings.local.json", "sub/CLAUDE.local.md")
			for _, root := range []string{".", "sub", "sub/.claude"} {
				for _, file := range tr.sub(root).scan(Options{}).paths() {
					switch filepath.Base(file) {
					case "code.go", "settings.json", contextIgnore, gitIgnore, "theirs":
					default:
						t.Errorf("the index of %s holds %s", root, file)
					}
				}
			}
			if _, ok := tr.sub("sub").scan(Options{}).files["code.go"]; !ok {
				t.Error("the code is missing")
			}
		})
	}
}

func TestNamingAFolderLiftsOnlyGitsRuleOnIt(t *testing.T) {
	tr := setUp(t, ".git/HEAD", ".git/info/exclude=deps/\n*.mine", "deps/a", "deps/b.mine", "private/sub/c")
	isolate(t).create(".context/.contextignore=private/")
	tr.sub("deps").scan(Options{}).expect("a")
	tr.sub("private/sub").scan(Options{}).expect("")
}

func TestTheUserCanUndoTheirOwnExclusions(t *testing.T) {
	tr := setUp(t, "deps/ours/a", "deps/theirs/b", "CLAUDE.local.md")
	isolate(t).create(".config/git/ignore=deps/", ".context/.contextignore=!deps/ours/\n!CLAUDE.local.md")
	tr.scan(Options{}).expect("CLAUDE.local.md deps/ours/a")
}

func TestContextRulesMatchEitherSpellingOfAnAccent(t *testing.T) {
	tr := setUp(t, "cafe\u0301.md", "th\u00e9.md", "a", ".contextignore=the\u0301.md")
	isolate(t).create(".context/.contextignore=caf\u00e9.md")
	tr.scan(Options{}).expect("a")
}

func TestConfigurationIsReadAsByGit(t *testing.T) {
	needGit(t)
	const setting = "[core]\nexcludesFile = ~/rules\n"
	includeIf := func(condition string) string { return "[includeIf \"" + condition + "\"]\npath = ~/more\n" }
	environment := func(t *testing.T, key, value string) {
		t.Setenv("GIT_CONFIG_COUNT", "1")
		t.Setenv("GIT_CONFIG_KEY_0", key)
		t.Setenv("GIT_CONFIG_VALUE_0", value)
	}
	link := func(t *testing.T, home tree, target, name string) {
		if err := os.Symlink(home.path(target), home.path(name)); err != nil {
			t.Skip(err)
		}
	}
	for name, c := range map[string]struct {
		want    string
		prepare func(t *testing.T, home tree)
	}{
		"entered through a link": {"a", func(t *testing.T, home tree) {
			link(t, home, "work", "link")
			t.Setenv("PWD", home.path("link/repo"))
			home.write(".gitconfig", includeIf("gitdir:~/link/"))
		}},
		"home is a link": {"a", func(t *testing.T, home tree) {
			link(t, home, ".", "link")
			t.Setenv("HOME", home.path("link"))
			home.write(".gitconfig", includeIf("gitdir:~/work/"))
		}},
		"configuration is a link": {"a", func(t *testing.T, home tree) {
			home.write("work/config", includeIf("gitdir:./repo/"))
			link(t, home, "work/config", ".gitconfig")
		}},
		"include above a link": {"a", func(t *testing.T, home tree) {
			home.create("dotfiles/git/config=[include]\npath = ../shared", "dotfiles/shared="+setting, ".config/other")
			link(t, home, "dotfiles/git", ".config/git")
		}},
		"inside the git folder": {"a b", func(_ *testing.T, home tree) { home.write(".gitconfig", includeIf("gitdir:~/work/repo/.git/")) }},
		"remote": {"a", func(_ *testing.T, home tree) {
			home.write(".gitconfig", includeIf("hasconfig:remote.*.url:https://example.com/**"))
		}},
		"other remote": {"a b", func(_ *testing.T, home tree) {
			home.write(".gitconfig", includeIf("hasconfig:remote.*.url:https://example.com/*"))
		}},
		"environment":         {"a", func(t *testing.T, _ tree) { environment(t, "Core.excludesFile", "~/rules") }},
		"environment include": {"a", func(t *testing.T, _ tree) { environment(t, "includeIf.gitdir:~/work/.path", "~/more") }},
		"home by name": {"a", func(t *testing.T, home tree) {
			account, err := user.Current()
			if err == nil {
				account, err = user.Lookup(account.Username)
			}
			if err != nil || filepath.Separator != '/' {
				t.Skip("the account has no home folder by name")
			}
			rel, err := filepath.Rel(account.HomeDir, home.path("rules"))
			if resolved, _ := filepath.EvalSymlinks(account.HomeDir); err != nil || resolved != account.HomeDir {
				t.Skip("the account's home folder is missing or a link")
			}
			home.write(".gitconfig", "[core]\nexcludesFile = ~"+account.Username+"/"+rel)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			home := isolate(t)
			home.create("rules=b", "more="+setting, "work/repo/a", "work/repo/b")
			tr := home.sub("work/repo")
			tr.git("init", "-q")
			tr.git("remote", "add", "origin", "https://example.com/team/repo.git")
			c.prepare(t, home)
			m := tr.scan(Options{}).expect(c.want)
			expectSame(t, "files by git", tr.lsFiles("-o", "--exclude-standard"), m.paths())
		})
	}
}
