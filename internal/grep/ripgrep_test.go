package grep

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// ripgrep returns the program in RIPGREP or on the PATH. Before version 15, it treats some rare cases in other ways.
func ripgrep(t *testing.T) (program string, isCurrent bool) {
	program = cmp.Or(os.Getenv("RIPGREP"), "rg")
	output, err := exec.CommandContext(t.Context(), program, "--version").Output()
	var version int
	if _, _ = fmt.Sscanf(string(output), "ripgrep %d", &version); err != nil {
		t.Skip("no ripgrep")
	}
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	return program, version >= 15
}

// arguments spells the options for ripgrep.
func arguments(o *Options) []string {
	args := []string{"--no-config", "-j2", fmt.Sprint("-A", o.After), fmt.Sprint("-B", o.Before)}
	for flag, isSet := range map[string]bool{
		"-F": o.Fixed, "-v": o.Invert, "-U": o.Multiline, "-i": o.Case == IgnoreCase, "-S": o.Case == SmartCase,
		"-w": o.Bounds == WholeWords, "-x": o.Bounds == WholeLines, "--hidden": o.Hidden, "--no-ignore": o.NoIgnore,
		"-c": o.Mode == Counts, "-l": o.Mode == MatchingFiles, "--json": o.Mode == JSON, "--files": o.Mode == AllFiles,
		"-n": o.LineNumbers, "-o": o.OnlyMatching, "-q": o.Quiet, "--heading": o.Terminal, "--color=always": o.Colour,
	} {
		if isSet {
			args = append(args, flag)
		}
	}
	for _, list := range []struct {
		flag   string
		values []string
	}{{"-e", o.Patterns}, {"-g", o.Globs}, {"-t", o.Types}, {"-T", o.NotTypes}} {
		for _, value := range list.values {
			args = append(args, list.flag, value)
		}
	}
	if o.MaxCount != nil {
		args = append(args, fmt.Sprint("-m", *o.MaxCount))
	}
	return append(args, o.Paths...)
}

// unsteady matches the times in JSON, and the counts that depend on how ripgrep reads.
var unsteady = regexp.MustCompile(`"elapsed(_total)?":\{[^}]*\}|"bytes_searched":\d+|"type":"summary".*|"searches":\d+`)

// agree fails unless ripgrep prints the same and exits with the same code. Files may come in any order.
func agree(t rapid.TB, program string, o Options, input string) {
	t.Helper()
	command := exec.Command(program, arguments(&o)...) //nolint:noctx // it ends by itself
	if o.InputIsPiped {
		command.Stdin = strings.NewReader(input)
	}
	theirs, _ := command.Output()
	ours, complaints, code := search(o, input)
	comparable := func(output string) []string {
		lines := strings.SplitAfter(unsteady.ReplaceAllString(output, ""), "\n")
		if len(o.Paths) > 1 || len(o.Paths) == 0 && !o.InputIsPiped || len(o.Paths) == 1 && isFolder(o.Paths[0]) {
			slices.Sort(lines)
		}
		return lines
	}
	a, b := comparable(ours), comparable(string(theirs))
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if want := command.ProcessState.ExitCode(); code != want || len(a)+len(b) > 0 {
		t.Fatalf("%q on %.300q\nfrom the first difference: ours (%d) %.300q %s\nrg's (%d) %.300q", command.Args[3:], input, code, strings.Join(a, ""), complaints, want, strings.Join(b, ""))
	}
}

func drawPattern(t *rapid.T) string {
	atoms := rapid.SampledFrom([]string{
		"a", "ab", "B", "é", "k", " ", ".", `\w`, `\W`, `\s`, `\S`, `\d`, `\b`, "^", "$", "[a-b]", "[^a]", "(a|ab)", `\*`, `\n`, `\r`, `\<`, `\>`,
	})
	var pattern string
	for range rapid.IntRange(1, 3).Draw(t, "atoms") {
		atom := atoms.Draw(t, "atom")
		if pattern += atom; !slices.Contains([]string{`\b`, "^", "$", `\<`, `\>`}, atom) {
			pattern += rapid.SampledFrom([]string{"", "", "", "+", "*", "?", "+?", "{2}"}).Draw(t, "times")
		}
	}
	return pattern
}

func drawText(t *rapid.T, pieces ...string) string {
	pieces = append(pieces, "a", "ab", "b", "B", "A", " ", "\n", "\n", "\n", "\r\n", "1", "*", "\t", `"`)
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "text"), "")
}

func drawOptions(t *rapid.T) Options {
	seldom := func(name string) bool { return rapid.IntRange(0, 3).Draw(t, name) == 3 }
	lines := rapid.SampledFrom([]int{0, 0, 1, 2})
	o := Options{
		Patterns: rapid.SliceOfN(rapid.Custom(drawPattern), 1, 2).Draw(t, "patterns"),
		Fixed:    seldom("F") && seldom("F again"), Invert: seldom("v"), Multiline: seldom("U"), LineNumbers: seldom("n"), OnlyMatching: seldom("o"),
		Quiet: seldom("q") && seldom("q again"), Before: lines.Draw(t, "B"), After: lines.Draw(t, "A"),
		Case:   rapid.SampledFrom([]Case{CaseCounts, IgnoreCase, SmartCase}).Draw(t, "case"),
		Bounds: rapid.SampledFrom([]Bounds{Anywhere, Anywhere, Anywhere, WholeWords, WholeLines}).Draw(t, "bounds"),
		Mode:   rapid.SampledFrom([]Mode{Lines, Lines, Lines, JSON, Counts, MatchingFiles}).Draw(t, "mode"),
	}
	if seldom("m") && (!o.Invert || !o.Multiline) { // with both, ripgrep prints more lines than the limit
		o.MaxCount = new(rapid.IntRange(0, 3).Draw(t, "most"))
		if o.Invert || o.Quiet || o.Multiline || o.Mode == Counts { // ripgrep then goes past the limit by way of the context
			o.After = 0
		}
	}
	if r := (&run{Options: o}); o.Multiline && r.compile() == nil {
		if _, end := r.pattern.Matcher().Find(nil, 0); end == 0 { // ripgrep prints context for a match past the last line
			o.Before = 0
		}
	}
	if o.Mode != JSON && seldom("terminal") {
		o.Terminal, o.Colour, o.LineNumbers = true, true, true
	}
	return o
}

var wordEdge = regexp.MustCompile(`\\[b<>]`)

func TestOutputIsRipgreps(t *testing.T) {
	program, isCurrent := ripgrep(t)
	if !isCurrent {
		t.Skip("set RIPGREP to version 15 or later")
	}
	t.Chdir(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		o, wide := drawOptions(t), []string{"é", "É", "\u212a"}
		if all := strings.Join(o.Patterns, "|"); strings.ContainsAny(all, "*?") && (o.Bounds == WholeWords || wordEdge.MatchString(all)) {
			wide = nil // ripgrep then finds empty matches between the bytes of a character
		}
		text := drawText(t, wide...)
		o.Paths = rapid.SampledFrom([][]string{{"f"}, {"f"}, {"f", "g"}, {"."}, nil}).Draw(t, "paths")
		o.InputIsPiped = o.Paths == nil
		write(t, map[string]string{"f": text, "g": "ab\n\n\n\na B\n"})
		agree(t, program, o, text)
	})
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	program, _ := ripgrep(t)
	t.Chdir(t.TempDir())
	filler := strings.Repeat("some other line\n", 50_000)
	files := map[string]string{
		"bom": "\ufeffab\n", "crlf": "ab\r\nb\r\n", "cr": "ab\rab\r", "latin": "a\xe9b ab\na\xffb\n", "empty": "", "open": "b\nab",
		"utf16": "\xff\xfea\x00b\x00\n\x00", "utf16be": "\xfe\xff\x00a\x00b\x00\n", "binary": "some ab\nab\n\x00ab\n",
		"late": "x ab\n" + filler + "\x00ab\nab\n", "large": "ab\n" + filler + "ab\n" + filler + "a b",
		// It is hidden because a long line grows the buffer that ripgrep goes on to use for other files.
		".long": strings.Repeat("x", 1<<20) + "ab\n",
	}
	write(t, files)
	for _, o := range []Options{
		{Patterns: []string{"ab"}, LineNumbers: true, Before: 2, After: 1}, {Patterns: []string{`a.b|^ab$`}}, {Patterns: []string{"ab"}, Mode: Counts},
		{Patterns: []string{"ab"}, Mode: MatchingFiles}, {Patterns: []string{`b\s+\w`}, Multiline: true, LineNumbers: true},
		{Patterns: []string{`[a-b]{2}`}, OnlyMatching: true, LineNumbers: true},
	} {
		agree(t, program, o, "")
		for name, text := range files {
			o.Paths = []string{name}
			agree(t, program, o, name)
			if name != "late" { // what is shown of it depends on how the pipe is filled
				o.Paths, o.InputIsPiped = nil, true
				agree(t, program, o, text)
				o.InputIsPiped = false
			}
		}
	}
}

func TestFilesAreRipgreps(t *testing.T) {
	program, _ := ripgrep(t)
	top := t.TempDir()
	t.Chdir(top)
	names := []string{"a.go", "b.py", ".h.go", "d/a.go", "d/c.md", "d/e/b.py", "d/e/Makefile", ".x/a.go", "n/a.go", "n/d/b.py"}
	rules := rapid.SampledFrom([]string{"*.go", "!*.go", "d", "/d/e", "d/", "!d", "e/", "**/b.py", "!.x", "!.h.go", "*.{md,py}", "d/*", "!d/e/", "/a.go", "d/**"})
	types := rapid.SliceOfN(rapid.SampledFrom([]string{"go", "py", "make", "md"}), 0, 1)
	round := 0
	rapid.Check(t, func(t *rapid.T) {
		round++
		files, root := map[string]string{}, filepath.Join(top, fmt.Sprint(round))
		for _, name := range names {
			files[name] = ""
		}
		for _, name := range []string{".gitignore", ".ignore", ".rgignore", "d/.gitignore", "d/.ignore", "n/.gitignore", ".git/info/exclude", "n/.git/info/exclude"} {
			if rapid.Bool().Draw(t, name) {
				files[name] = strings.Join(rapid.SliceOfN(rules, 0, 3).Draw(t, "rules"), "\n")
				files[strings.Replace(name, "info/exclude", "HEAD", 1)] += ""
			}
		}
		if err := cmp.Or(os.Mkdir(root, 0o700), os.Chdir(root)); err != nil { //nolint:usetesting // rapid has no Chdir, and the test's own undoes this
			t.Fatal(err)
		}
		write(t, files)
		_, _ = os.Symlink("a.go", "link.go"), os.Symlink("d", "linked") // Windows may not allow them
		agree(t, program, Options{
			Mode: AllFiles, Hidden: rapid.Bool().Draw(t, "hidden"), NoIgnore: rapid.IntRange(0, 4).Draw(t, "no-ignore") == 4,
			Globs: rapid.SliceOfN(rules, 0, 2).Draw(t, "globs"), Types: types.Draw(t, "types"), NotTypes: types.Draw(t, "not"),
			Paths: rapid.SampledFrom([][]string{nil, nil, {"."}, {root}, {"n/"}, {"a.go", ".x", "missing"}}).Draw(t, "paths"),
		}, fmt.Sprint(files))
	})
}

func search(o Options, input string) (output, complaints string, code int) {
	var out, errs bytes.Buffer
	o.Input, o.Output, o.Errors = strings.NewReader(input), &out, &errs
	code = Run(context.Background(), o)
	return out.String(), errs.String(), code
}

func write(t rapid.TB, files map[string]string) {
	for name, text := range files {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}
