package patch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"pgregory.net/rapid"
)

func TestHeaders(t *testing.T) {
	const hunk = "@@ -1 +1 @@\n-a\n+b\n"
	for text, want := range map[string]string{
		"diff --git a/x y b/x y\nindex 1..2 100644\n--- a/x y\t\n+++ b/x y\t\n" + hunk:                       `"a/x y" "b/x y" false false [[-a +b]]`,
		"diff --git \"a/\\303\\251\" \"b/\\303\\251\"\nnew file mode 100644\n":                               `"" "b/é" false false []`,
		"diff --git a/x b/long\nsimilarity index 100%\nrename from x\nrename to long\n":                      `"x" "long" true false []`,
		"diff --git a/x b/x\ndeleted file mode 100644\nBinary files a/x and /dev/null differ\n":              `"a/x" "" false true []`,
		"diff --git a/m b/m\nindex 1..2 160000\n--- a/m\n+++ b/m\n" + hunk:                                   `"a/m" "b/m" false true [[-a +b]]`,
		"--- x.orig  2020-01-01 10:00:00\r\n+++ x\t2020-01-01\r\n@@ -1 +1 @@\r\n-a\r\r\n+b\r\n":              `"x.orig" "x" false false [[-a +b]]`,
		"Subject: fix\n---\n x | 2\n\n--- x\n+++ x\n" + hunk + "\\ No newline at end of file\n-- \n2.39.5\n": `"x" "x" false false [[-a +b]]`,
		"--- x\n+++ x\n@@ -1 +1 @@\n--- comment\n+++ counter\n":                                              `"x" "x" false false [[--- comment +++ counter]]`,
		"--- x\n+++ x\n@@ -1,9 +1,9 @@\n a\n\n-b\n--- y\n+++ y\n" + hunk:                                     `"x" "x" false false [[ a   -b]]"y" "y" false false [[-a +b]]`,
		"--- x\n+++ x\n@@ def f():\n-a\n+b\n\n```":                                                           `"x" "x" false false [[-a +b]]`,
		"\x1b[1m--- x\x1b[m\n\x1b[1m+++ x\x1b[m\n@@ -1 +1 @@\n\x1b[31m-a\x1b[m\n+b\n":                        `"x" "x" false false [[-a +b]]`,
		"\n": "",
	} {
		files, err := Parse(text)
		var got strings.Builder
		for _, f := range files {
			var lines [][]string
			for _, h := range f.Hunks {
				lines = append(lines, h.Lines)
			}
			fmt.Fprintf(&got, "%q %q %v %v %v", f.Old, f.New, f.Exact, f.Opaque, lines)
		}
		if err != nil || got.String() != want {
			t.Errorf("%q\ngives %s, %v\n want %s", text, &got, err, want)
		}
	}
	for _, text := range []string{"main", "diff --cc x\n"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q is taken for a diff", text)
		}
	}
}

func TestADiffLeadsFromEitherTextToTheOther(t *testing.T) {
	texts := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "d\n", "\n", "-- x\n", "++ y\n", "@@\n"}), 0, 30),
		func(lines []string) string { return strings.Join(lines, "") })
	rapid.Check(t, func(t *rapid.T) {
		before, after := texts.Draw(t, "before"), texts.Draw(t, "after")
		files, err := Parse(string(diff.Diff("x", []byte(before), "x", []byte(after))))
		if err != nil || len(files) > 1 || len(files) == 0 != (before == after) {
			t.Fatal(files, err)
		}
		for _, f := range files {
			done, _ := Apply(before, f.Hunks, Forward)
			undone, _ := Apply(after, f.Hunks, Backward)
			if done.Text != after || undone.Text != before || done.Drift+undone.Drift > 0 {
				t.Fatal(done, undone)
			}
		}
	})
}

func TestAHunkIsFoundElsewhereAndBehindAMask(t *testing.T) {
	hunks := []Hunk{{Lines: []string{" key = hidden", "-a", "+b"}}}
	if got, ok := Apply("new\nkey = ******\na  \n", hunks, Forward); !ok || got != (Result{"new\nkey = ******\nb\n", 2, 1}) {
		t.Error(got, ok)
	}
	if _, ok := Apply("key = others\na\n", hunks, Forward); ok {
		t.Error("a hunk was applied to other lines")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n", "a\nb\n")
	f.Fuzz(func(t *testing.T, text, file string) {
		files, _ := Parse(text)
		for _, f := range files {
			for _, direction := range []Direction{Forward, Backward} {
				if r, _ := Apply(file, f.Hunks, direction); len(r.Text) > len(text)+len(file)+2 {
					t.Errorf("the result has %d bytes", len(r.Text))
				}
			}
		}
	})
}
