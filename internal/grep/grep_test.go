package grep

import (
	"bufio"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestAMaskedValueCannotBeProbed(t *testing.T) {
	t.Chdir(t.TempDir())
	token := "ghp_" + strings.Repeat("aZ3", 12)
	line := "remote: " + token + "\r\n"
	wide := "\xff\xfe" + strings.Join(strings.Split(line, ""), "\x00") + "\x00"
	files := map[string]string{"small": line, "large": strings.Repeat("filler\n", 100_000) + line, "wide": wide}
	write(t, files)
	for name, text := range files {
		for _, paths := range [][]string{{name}, {"-"}} {
			for pattern, want := range map[string]int{
				"aZ3": ExitNoMatch, `ghp_a`: ExitNoMatch, "remote": ExitMatched, `ghp_a|\*{9}`: ExitMatched, `ghp_b|\*{9}`: ExitMatched, `ghp_b|_\b`: ExitMatched,
			} {
				output, _, code := search(Options{Patterns: []string{pattern}, Paths: paths}, text)
				if code != want || code == ExitMatched && output != "remote: ghp_"+strings.Repeat("*", 36)+"\r\n" {
					t.Errorf("%s in %s as %s: code %d, %q", pattern, name, paths, code, output)
				}
			}
		}
	}
}

func TestFoldersAboveAProjectDoNotWeakenMasking(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{"tests/app/.git/HEAD": "", "tests/app/db.py": `password = "Summer` + `2024!"`})
	for _, path := range []string{".", "tests/app", "tests/app/db.py"} {
		if output, _, _ := search(Options{Patterns: []string{"password"}, Paths: []string{path}}, ""); !strings.HasSuffix(output, `"***********"`+"\n") {
			t.Errorf("%s: got %q", path, output)
		}
	}
}

func TestSecretFilesAreSkippedAndNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	key := "-----BEGIN " + "PRIVATE KEY-----\nword\n"
	write(t, map[string]string{".env": "word", ".ssh/config": "word", "notes": key, "plain": "word"})
	for paths, want := range map[string]string{"": ".env, .ssh, notes", "plain .env .ssh/config -": ".env, .ssh/config, <stdin>"} {
		for pattern, wantOutput := range map[string]string{"word": "plain:word\n", "absent": ""} {
			output, complaints, _ := search(Options{Patterns: []string{pattern}, Paths: strings.Fields(paths), Hidden: true}, key)
			if output != wantOutput || complaints != "sindexer: skipped as secret: "+want+"\n" {
				t.Errorf("%s in %q: got %q and %q", pattern, paths, output, complaints)
			}
		}
	}
	if os.Symlink(".env", "link") == nil {
		if output, _, _ := search(Options{Patterns: []string{"word"}, Paths: []string{"link"}}, ""); output != "" {
			t.Errorf("a link gave %q", output)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	for want, o := range map[string]Options{
		"missing closing ): `a(`": {Patterns: []string{"b", "a("}, Case: IgnoreCase}, "-U": {Patterns: []string{`a\nb`}},
		"operation on classes": {Patterns: []string{`[a-z&&b]`}}, "file type: nope": {Mode: AllFiles, Types: []string{"nope"}},
		`glob "*.{a"`: {Mode: AllFiles, Globs: []string{"*.{a"}}, "gone: ": {Patterns: []string{"a"}, Paths: []string{"gone"}},
		"no files were searched": {Patterns: []string{"a"}},
	} {
		if _, complaints, code := search(o, ""); code != ExitError || !strings.Contains(complaints, want) {
			t.Errorf("got %d and %q, want %q", code, complaints, want)
		}
	}
}

func TestAPipeIsAnsweredBeforeItEnds(t *testing.T) {
	input, feed := io.Pipe()
	answers, output := io.Pipe()
	code := make(chan int)
	go func() {
		code <- Run(t.Context(), Options{Patterns: []string{"b"}, LineNumbers: true, Input: input, InputIsPiped: true, Output: output})
	}()
	lines := bufio.NewReader(answers)
	for _, step := range [][2]string{{"a\nb\nha", "2:b\n"}, {"lf b\n", "3:half b\n"}} {
		_, _ = io.WriteString(feed, step[0])
		if got, _ := lines.ReadString('\n'); got != step[1] {
			t.Errorf("got %q, want %q", got, step[1])
		}
	}
	answers.CloseWithError(syscall.EPIPE)
	_, _ = io.WriteString(feed, "b\n")
	if got := <-code; got != ExitMatched {
		t.Errorf("a closed pipe gave code %d", got)
	}
}

func FuzzTranslate(f *testing.F) {
	f.Add(`\<a[]b[:alpha:]]\u{41}(?P<n>x){2}\`)
	f.Fuzz(func(t *testing.T, pattern string) {
		got, err := translate(pattern, new(letterCases))
		if err == nil && got != pattern && !strings.Contains(pattern, `\`) {
			t.Errorf("%q became %q", pattern, got)
		}
	})
}
