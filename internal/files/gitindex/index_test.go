package gitindex

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// gitIn returns a function that runs git in dir, with the given input and none of the user's settings.
func gitIn(t *testing.T, dir string) func(input string, args ...string) string {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	return func(input string, args ...string) string {
		t.Helper()
		cmd := exec.Command("git", append([]string{"-c", "splitIndex.maxPercentChange=100"}, args...)...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
		cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
			"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v: %s", args, err, out)
		}
		return string(out)
	}
}

func TestReadAgreesWithGit(t *testing.T) {
	for format, hashSize := range map[string]int{"sha1": SHA1, "sha256": SHA256} {
		for _, layout := range []string{"--index-version=2", "--index-version=4", "--split-index"} {
			dir := t.TempDir()
			git := gitIn(t, dir)
			stage := func(mode string, stage, from, to int, name string) {
				var lines strings.Builder
				for i := from; i < to; i++ {
					fmt.Fprintf(&lines, "%s %s %d\t%s%03d\n", mode, strings.Repeat("ab", hashSize), stage, name, i)
				}
				git(lines.String(), "update-index", "--index-info")
			}
			git("", "init", "-q", "--object-format="+format)
			stage("100644", 0, 0, 400, "dir/file")
			stage("100644", 0, 0, 2, strings.Repeat("long/", 1000))
			git("", "update-index", layout)
			stage("0", 0, 50, 250, "dir/file")
			stage("160000", 0, 300, 302, "dir/file")
			stage("100644", 2, 0, 1, "conflict")
			stage("100644", 3, 0, 1, "conflict")
			git("", "update-index", "--skip-worktree", "dir/file001")

			var want []entry
			for line := range strings.Lines(git("", "ls-files", "--stage")) {
				want = append(want, entry{path: strings.Fields(line)[3], submodule: strings.HasPrefix(line, "160000")})
			}
			readFile := func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(dir, ".git", name)) }
			if got, err := Read(readFile, hashSize); err != nil || !slices.Equal(got.entries, slices.Compact(want)) {
				t.Errorf("%s %s: %d entries of %d, %v", format, layout, len(got.entries), len(want)-1, err)
			}
			halved := func(name string) ([]byte, error) {
				data, err := readFile(name)
				return data[:len(data)/2], err
			}
			if _, err := Read(halved, hashSize); err == nil {
				t.Errorf("%s %s: half an index was accepted", format, layout)
			}
		}
	}
}

func indexOf(paths string) Index {
	var entries []entry
	for path := range strings.FieldsSeq(paths) {
		path, submodule := strings.CutSuffix(path, "@")
		entries = append(entries, entry{path: path, submodule: submodule})
	}
	return newIndex(entries)
}

func TestHasInside(t *testing.T) {
	index := indexOf("a.c a/b/c ab sparse/")
	for dir, want := range map[string]bool{"a": true, "a/b": true, "sparse": true, "a/b/c": false, "ab": false, "z": false} {
		if got := index.HasInside(dir); got != want {
			t.Errorf("%s: %v", dir, got)
		}
	}
}

func TestDiff(t *testing.T) {
	before, after := indexOf("a/b a/c gone/x/y m same"), indexOf("a/b a/new/z m@ same sparse/")
	got := slices.Compact(slices.Collect(Diff(before, after)))
	if want := []string{"a/c", "a/new", "gone", "m", "sparse"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
