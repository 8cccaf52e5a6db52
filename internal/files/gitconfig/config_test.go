package gitconfig

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// load reads files named relative to a home folder, which holds the repository "work/repo".
func load(t *testing.T, files map[string]string) (config Config, home string) {
	t.Helper()
	home = t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "")
	t.Setenv("GIT_CONFIG_SYSTEM", filepath.Join(home, "system"))
	t.Setenv("GIT_CONFIG_GLOBAL", "")
	if err := os.Unsetenv("GIT_CONFIG_GLOBAL"); err != nil {
		t.Fatal(err)
	}
	gitDir := filepath.Join(home, "work", "repo", ".git")
	return Load(gitDir, gitDir, func(path string) []byte {
		rel, _ := filepath.Rel(home, path)
		return []byte(files[filepath.ToSlash(rel)])
	}), home
}

func TestSyntax(t *testing.T) {
	for text, want := range map[string]string{
		"[core]\n\texcludesfile = a b  # comment":                    "a b",
		"\ufeff[CORE] ExcludesFile=a\r\n":                            "a",
		"[core]\nbare\n; note\nexcludesfile = \" a;\\\"\"\\\\b":      ` a;"\b`,
		"[core]\nexcludesfile = a\\\nb":                              "ab",
		"[core]\nexcludesfile = a\n[core \"x\"]\nexcludesfile = b":   "a",
		"[core]\nexcludesfile = a\n[alias]\nx = y\\\nexcludesfile=b": "a",
		"[core]\nexcludesfile = a\nexcludesfile = \"b":               "a",
		"[core]\nexcludesfile =":                                     "",
	} {
		if config, _ := load(t, map[string]string{".gitconfig": text}); config.ExcludesFile != want {
			t.Errorf("%q gave %q", text, config.ExcludesFile)
		}
	}
}

func TestLaterFilesWin(t *testing.T) {
	files := map[string]string{}
	if config, home := load(t, files); config.ExcludesFile != filepath.Join(home, ".config", "git", "ignore") || config.IgnoreCase {
		t.Errorf("defaults: %+v", config)
	}
	for _, name := range []string{
		"system", ".config/git/config", ".gitconfig", "work/repo/.git/config", "work/repo/.git/config.worktree",
	} {
		files[name] = "[extensions]\nworktreeConfig\nobjectFormat = sha256\n[core]\nignoreCase = on\nexcludesFile = ~/" + name
		want := Config{IgnoreCase: true, SHA256: true}
		config, home := load(t, files)
		want.ExcludesFile, want.UserExcludesFile = filepath.Join(home, name), filepath.Join(home, name)
		if strings.HasPrefix(name, "work/") {
			want.UserExcludesFile = filepath.Join(home, ".gitconfig")
		}
		if config != want {
			t.Errorf("after %s: %+v", name, config)
		}
	}
}

func TestIncludes(t *testing.T) {
	for section, want := range map[string]bool{
		`include`:                        true,
		`includeIf "gitdir:~/work/"`:     true,
		`includeIf "gitdir:./work/"`:     true,
		`includeIf "gitdir:repo/.git"`:   true,
		`includeIf "gitdir/i:~/WORK/"`:   true,
		`includeIf "onbranch:topic/"`:    true,
		`includeIf "gitdir:~/WORK/"`:     false,
		`includeIf "gitdir:~/work"`:      false,
		`includeIf "gitdir:~/{work,x}/"`: false,
		`includeIf "onbranch:main"`:      false,
		`submodule "x"`:                  false,
	} {
		config, _ := load(t, map[string]string{
			".gitconfig":          "[" + section + "]\npath = more/first",
			"more/first":          "[include]\npath = second\npath = first\npath = first",
			"more/second":         "[core]\nignoreCase = true",
			"work/repo/.git/HEAD": "ref: refs/heads/topic/x\n",
		})
		if config.IgnoreCase != want {
			t.Errorf("[%s] was followed: %v", section, config.IgnoreCase)
		}
	}
}
