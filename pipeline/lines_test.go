package pipeline_test

import (
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"sindexer/internal/search/scan"
	"sindexer/pipeline"
)

// allLines pages through a search, and returns "path:line" for each hit.
func (f *fixture) allLines(engine *pipeline.Engine, q pipeline.Query) (lines []string) {
	f.t.Helper()
	for {
		page := f.search(engine, q)
		for _, hit := range page.Hits {
			lines = append(lines, fmt.Sprint(hit.RelativePath, ":", hit.StartLine))
		}
		if q.Offset = page.NextOffset; q.Offset != 0 {
			continue
		}
		if *page.Total != len(lines) || page.Partial {
			f.t.Fatalf("%d lines in all pages, but the last says %d, partial %v", len(lines), *page.Total, page.Partial)
		}
		return lines
	}
}

func TestLinesEqualRipgreps(t *testing.T) {
	if _, err := exec.LookPath("rg"); err != nil {
		t.Skip("ripgrep is not installed")
	}
	words := rapid.SampledFrom([]string{
		"purge", "Token", "cache", "CACHE", "query", "_", " ", "\n", "\n\n", "(", "->", "größe", "读取", "0x1F", "s",
		"İ", "ı", "i", "I", "ΟΔΟΣ", "οδος", "\u212a", "ſ", "привет", "٣", "\u00a0", "\u2003", "e\u0301", "Ⓐ", "\u200d", "²", "\t",
	})
	texts := rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(words, 0, 80).Draw(t, "words"), "") })
	atoms := rapid.SampledFrom([]string{
		"urge", "Token", "(?i:cache)", `\w+`, `\b`, `\(`, ".*", "^", "$", "(query|größe)", `\d`, "[a-s]_?", "读",
		`\W`, `\S`, `\s`, `\D`, `\B`, `[^\W\d]+`, `[\W_]`, `[^\S\t]`, `[\S]`, `[^\D]`, `\p{Greek}`, `\PL`, `\p{Lu}`,
		"(?i:İ)", "(?i:i)", "(?i:οδοσ)", "(?i:ПРИВЕТ)", "(?i:toKens)", `(?i:[^\Wk])`, `\r`, `\r$`, `\r?$`, `[\t\r]`,
	})
	rapid.Check(t, func(t *rapid.T) {
		files := map[string]string{"a.go": texts.Draw(t, "a"), "a/b.txt": texts.Draw(t, "b"), "c.py": texts.Draw(t, "c") + "purgeToken"}
		clean, f := newFixture(t, files), newFixture(t, files)
		for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"a.go", "a/b.txt", "c.py"}), 0, 3).Draw(t, "with CRLF") {
			f.write(name, strings.ReplaceAll(files[name], "\n", "\r\n"))
		}
		engine := f.open(pipeline.Config{Settings: pipeline.Settings{MaxFileSize: 150, ChunkBytes: 64}})
		for range 4 {
			q, flags := pipeline.Query{Mode: pipeline.ModeRegex, Limit: 3}, "-n"
			q.Text = strings.Join(rapid.SliceOfN(atoms, 1, 3).Draw(t, "pattern"), "")
			if rapid.Bool().Draw(t, "exact") {
				literal := []rune(strings.ReplaceAll(strings.Join(rapid.SliceOfN(words, 1, 3).Draw(t, "literal"), ""), "\n", " "))
				q.Mode, q.Text, flags = pipeline.ModeExact, string(literal[min(rapid.IntRange(0, 2).Draw(t, "cut"), len(literal)-1):]), "-nF"
			}
			if strings.LastIndex(q.Text, "^") > 0 {
				continue // ripgrep misses lines when another assertion comes first, as in $^ and \b^
			}
			ripgrep := exec.Command("rg", "--no-config", "--path-separator=/", flags, "-e", q.Text, "a.go", "a/b.txt", "c.py", "-j1")
			if ripgrep.Dir = clean.root; strings.Contains(q.Text, `\r`) { // only such a pattern sees how lines end
				ripgrep.Dir = f.root
			}
			output, err := ripgrep.Output()
			if err != nil && ripgrep.ProcessState.ExitCode() != 1 { // which says that nothing matches
				t.Fatalf("ripgrep failed on %q: %v", q.Text, err)
			}
			var want []string
			for line := range strings.Lines(string(output)) {
				want = append(want, strings.Join(strings.SplitN(line, ":", 3)[:2], ":"))
			}
			if pattern, _ := scan.Regexp(q.Text); want == nil && q.Mode == pipeline.ModeRegex && pattern.MayJoinLines() {
				continue // where no line matches, such a pattern is tried across lines
			}
			if got := f.allLines(engine, q); !slices.Equal(got, want) {
				t.Fatalf("%+v\ngot  %q\nwant %q", q, got, want)
			}
		}
	})
}

func TestLinesOfFilesOverTheSizeLimit(t *testing.T) {
	filler := strings.Repeat("filler text\n", pipeline.DefaultMaxFileSize/10)
	f := newFixture(t, map[string]string{"big.log": filler + "first_needle\n", "big.bin": "\x00" + filler + "first_needle\n"})
	engine := f.open(pipeline.Config{})
	exact := func(text string) pipeline.Query { return pipeline.Query{Text: text, Mode: pipeline.ModeExact} }
	time.Sleep(60 * time.Millisecond) // only a file that has settled is sketched
	f.index(engine, pipeline.IndexOptions{})
	for range 3 {
		f.expect(engine, exact("first_needle"), "big.log")
		f.expect(engine, exact("other_needle"))
	}
	f.write("big.log", filler+"other_needle\n")
	if got, want := f.allLines(engine, exact("other_needle")), fmt.Sprint("big.log:", pipeline.DefaultMaxFileSize/10+1); !slices.Equal(got, []string{want}) {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestLargeFilesAreStreamedAndMasked(t *testing.T) {
	const rows = 60_000
	random := sha512.Sum384([]byte("made up"))
	token := base64.StdEncoding.EncodeToString(random[:])
	key := fmt.Sprintf(`-----BEGIN %[1]s-----\n%s\n-----END %[1]s-----`, "PRIVATE KEY", token)
	text := strings.Repeat("1234,größe,some row\r\n", rows) + "before\r\nneedle " + key + "\r\nafter\r\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	f := newFixture(t, map[string]string{"crlf.csv": text, "line.csv": strings.ReplaceAll(text, "\r\n", " "), "utf16.csv": utf16})
	time.Sleep(60 * time.Millisecond) // only a file that has settled is sketched
	for _, limit := range []int64{0, 8 << 20} {
		engine := f.open(pipeline.Config{Home: fmt.Sprint(f.home, limit), Settings: pipeline.Settings{MaxFileSize: limit}})
		for range 3 {
			hits := f.search(engine, pipeline.Query{Text: "needle", Mode: pipeline.ModeExact, Context: 1}).Hits
			if len(hits) != 3 || hits[0].StartLine != rows+1 || hits[0].EndLine != rows+3 || hits[2].Content != hits[0].Content || hits[1].Cut == "" {
				t.Fatalf("got %+v", hits)
			}
			for _, hit := range hits {
				if !strings.Contains(hit.Content, "needle") || strings.Contains(hit.Content, token[20:]) || (hit.ID != "") != (limit > 0) {
					t.Errorf("got %+v", hit)
				}
			}
			f.expect(engine, pipeline.Query{Text: token[20:], Mode: pipeline.ModeExact})
		}
		last := f.search(engine, pipeline.Query{Text: `row\r$`, Mode: pipeline.ModeRegex, Offset: rows - 1, Limit: 1})
		if *last.Total != 2*rows || last.Hits[0].StartLine != rows || last.Hits[0].Content != "1234,größe,some row" {
			t.Errorf("got %+v", last)
		}
	}
}

func TestAHitOnALongLineShowsItsMatch(t *testing.T) {
	pad := strings.Repeat("xÉTÉ1 été1 ", 500)
	f := newFixture(t, map[string]string{"a.txt": pad + "(ÉTÉ1) " + pad})
	engine := f.open(pipeline.Config{})
	for _, pattern := range []string{`\bÉTÉ\d`, `\(ÉTÉ`, `(?i)été1\)`} {
		hits := f.search(engine, pipeline.Query{Text: pattern, Mode: pipeline.ModeRegex, MaxTokens: 300}).Hits
		if len(hits) != 1 || !strings.Contains(hits[0].Content, "(ÉTÉ1)") {
			t.Errorf("%s: got %+v", pattern, hits)
		}
	}
}

func TestMatchesAcrossLines(t *testing.T) {
	const block = "try:\r\n    f()\r\nexcept OSError:\r\n    pass\r\n"
	f := newFixture(t, map[string]string{"a.py": block + block, "big.txt": strings.Repeat("filler\n", 300_000) + block})
	engine := f.open(pipeline.Config{})
	for pattern, mode := range map[string]string{
		`except \w+:\s+pass`: pipeline.ModeRegex, `(?s)except.*?pass$`: pipeline.ModeRegex, `Error:\n +pass`: pipeline.ModeRegex,
		`Error:\r\n +pass`: pipeline.ModeRegex, "OSError:\n    pass": pipeline.ModeExact, "OSError:\r\n    pass\r\n": pipeline.ModeExact,
	} {
		got := f.search(engine, pipeline.Query{Text: pattern, Mode: mode})
		if *got.Total != 3 || len(got.Hits) != 3 || len(got.Warnings) > 0 {
			t.Fatalf("%q: got %+v", pattern, got)
		}
		for i, line := range []int{3, 7, 300_003} {
			if hit := got.Hits[i]; hit.StartLine != line || hit.EndLine != line+1 || hit.Content != "except OSError:\n    pass" {
				t.Errorf("%q: got %+v", pattern, hit)
			}
		}
	}
	for _, pattern := range []string{`pass\s+except`, `pass\s`, `\Wexcept`} {
		if got := f.search(engine, pipeline.Query{Text: pattern, Mode: pipeline.ModeRegex}); *got.Total != 0 {
			t.Errorf("%q: got %+v", pattern, got)
		}
	}
}

func TestLineHits(t *testing.T) {
	f := newFixture(t, map[string]string{"a.go": goFile("one", "two"), "long.txt": strings.Repeat("pad ", 9000) + "step(X)" + strings.Repeat(" pad", 9000)})
	engine := f.open(pipeline.Config{})
	hits := f.search(engine, pipeline.Query{Text: `step\(`, Mode: pipeline.ModeRegex, Context: 1}).Hits
	if len(hits) != 3 || hits[1].Symbol != "two" || hits[1].EndLine-hits[1].StartLine != 2 || !strings.Contains(hits[2].Content, "step(X)") {
		t.Errorf("got %+v", hits)
	}
	f.expect(engine, pipeline.Query{Text: "step(", Mode: pipeline.ModeExact, Kinds: []string{"function"}}, "a.go")
	f.expect(engine, pipeline.Query{Text: "STEP(", Mode: pipeline.ModeExact})
}

func TestLineHitsNameTheirOwnDefinition(t *testing.T) {
	f := newFixture(t, map[string]string{"a.go": "package p\n\ntype T struct{ mark int }\n\n// mark\nfunc New() {}\n\nfunc (T) Get() { mark() }\n"})
	var got []string
	for _, hit := range f.search(f.open(pipeline.Config{}), pipeline.Query{Text: "mark", Mode: pipeline.ModeExact}).Hits {
		got = append(got, hit.Kind+" "+hit.Symbol)
	}
	if want := []string{"struct T", "function New", "method T.Get"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAScanThatRunsOutOfTimeIsPartial(t *testing.T) {
	f := newFixture(t, manyFiles(20))
	engine := f.open(pipeline.Config{})
	noLiteral := pipeline.Query{Text: `^\w+\s\w$`, Mode: pipeline.ModeRegex}
	if whole := f.search(engine, noLiteral); whole.Partial || *whole.Total != 20 {
		t.Fatalf("in time: %+v", whole)
	}
	engine.SetScanTime(0)
	late := f.search(engine, noLiteral)
	if !late.Partial || *late.Total >= 20 || !strings.Contains(strings.Join(late.Warnings, ""), "the total is a lower bound") {
		t.Errorf("out of time: %+v", late)
	}
}

func TestSeveralRoots(t *testing.T) {
	f := newFixture(t, map[string]string{"one/src/a.go": goFile("shared"), "two/src/a.go": goFile("shared", "onlyThere")})
	engine := f.open(pipeline.Config{})
	for _, mode := range []string{pipeline.ModeAuto, pipeline.ModeExact} {
		q := pipeline.Query{Text: "func shared", Mode: mode, Also: []string{f.path("two"), f.path("one/src"), f.path("two/")}}
		results, err := engine.Search(t.Context(), f.path("one"), q)
		f.must(err)
		places := map[string]int{}
		for _, hit := range results.Hits {
			if hit.Symbol == "shared" {
				places[hit.RelativePath+"@"+hit.Root]++
			}
		}
		if want := map[string]int{"src/a.go@": 1, "../two/src/a.go@" + f.path("two"): 1}; !maps.Equal(places, want) {
			t.Errorf("%s: got %v", mode, places)
		}
	}
	results, err := engine.Search(t.Context(), f.path("one"), pipeline.Query{Text: "onlyThere shared", Also: []string{f.path("two")}})
	if err != nil || results.Hits[0].Symbol != "onlyThere" {
		t.Errorf("got %+v, %v", results, err)
	}
}
