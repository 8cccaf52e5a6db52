package pipeline_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"sindexer/pipeline"
)

func TestQuerySyntax(t *testing.T) {
	f := newFixture(t, map[string]string{
		"a.go":     goFile("purgeTokenCache"),
		"b.py":     "# purge the cache of every token\n",
		"c.md":     "The token cache is small.\n",
		"build.sh": "gcc -Wall main.c\n",
	})
	engine := f.open(pipeline.Config{})
	f.expect(engine, text("purgeTokenCache"), "a.go", "b.py", "c.md")
	f.expect(engine, text(`"purgeTokenCache"`), "a.go")
	f.expect(engine, text(`"token cache"`), "c.md")
	f.expect(engine, text(`"token cache" gcc`), "build.sh", "c.md")
	f.expect(engine, text("cache +purge"), "a.go", "b.py")
	f.expect(engine, text("cache NOT purge"), "c.md")
	f.expect(engine, text("caching language:python"), "b.py")
	f.expect(engine, text("cache relative_path:c.md"), "c.md")
	f.expect(engine, text("language:go"), "a.go")
	f.expect(engine, text("clang -Wall"), "build.sh")
	if first := f.search(engine, text("purgeTokenCache")).Hits[0]; first.Symbol != "purgeTokenCache" || first.Kind != "function" {
		t.Errorf("the definition is not first: %+v", first)
	}
}

func TestFilters(t *testing.T) {
	f := newFixture(t, map[string]string{
		"src/a.go": goFile("Needle"), "src/a_test.go": "package p // needle\n", "app/[id]/b.TS": "async function needle() {}\n",
		"guide.md": "needle\n", "c.yaml": "needle: 1\n",
	})
	engine := f.open(pipeline.Config{})
	for _, include := range []string{"src", "src/", "./src", "src/**", "*.go", "**/*.{go,c}", f.path("src")} {
		f.expect(engine, pipeline.Query{Text: "needle", Include: []string{include}}, "src/a.go", "src/a_test.go")
	}
	for _, include := range []string{".", "./", f.root} {
		f.expect(engine, pipeline.Query{Text: "needle", Include: []string{include}, Exclude: []string{"src", "*.md", "app/[id]"}}, "c.yaml")
	}
	f.expect(engine, pipeline.Query{Text: "needle", Extensions: []string{".ts", "MD"}}, "app/[id]/b.TS", "guide.md")
	for kind, want := range map[string]string{"docs": "guide.md", "config": "c.yaml", "test": "src/a_test.go"} {
		f.expect(engine, pipeline.Query{Text: "needle", Kinds: []string{kind}, Limit: 1}, want)
	}
	f.expect(engine, pipeline.Query{Text: "needle", Kinds: []string{"function"}}, "app/[id]/b.TS", "src/a.go")
	f.expect(engine, pipeline.Query{Text: "needle", Tags: []string{"async"}}, "app/[id]/b.TS")
	none := f.search(engine, pipeline.Query{Text: "needle", Include: []string{"nope"}})
	if none.Count != 0 || !strings.Contains(strings.Join(none.Warnings, ""), "match no file") {
		t.Errorf("got %+v", none)
	}
}

func TestAHitNamesTheDefinitionSought(t *testing.T) {
	f := newFixture(t, map[string]string{
		"a.py": "class Store:\n    async def refresh(self):\n        return token\n\ndef validate(token):\n    return True\n",
	})
	engine := f.open(pipeline.Config{})
	for _, c := range []struct {
		q    pipeline.Query
		want string
	}{
		{text("Store"), "class Store"},
		{text("validate"), "function validate"},
		{pipeline.Query{Text: "Store.refresh", Context: 2}, "method Store.refresh"},
		{pipeline.Query{Text: "token", Kinds: []string{"function"}}, "function validate"},
		{pipeline.Query{Text: "token", Tags: []string{"async"}}, "method Store.refresh"},
	} {
		if hits := f.search(engine, c.q).Hits; len(hits) != 1 || hits[0].Kind+" "+hits[0].Symbol != c.want {
			t.Errorf("%+v found %+v, want %s", c.q, hits, c.want)
		}
	}
}

func TestAWordThatIsFoundIsNotCalledAbsent(t *testing.T) {
	files := manyFiles(10)
	files["notes.txt"] = "okapi\n"
	f := newFixture(t, files)
	if got := f.search(f.open(pipeline.Config{}), text("okapi")); got.Count != 1 || got.Confidence == "none" {
		t.Errorf("got %+v", got)
	}
}

func TestAnyLimitIsAnsweredInPages(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": strings.Repeat("needle\n", pipeline.MaxLimit+5), "b.txt": "other\n"})
	engine := f.open(pipeline.Config{})
	f.expect(engine, pipeline.Query{Text: "other", Limit: 1 << 30}, "b.txt")
	page := f.search(engine, pipeline.Query{Text: "needle", Mode: pipeline.ModeExact, Limit: 1 << 30, MaxTokens: 1 << 20})
	if page.Count != pipeline.MaxLimit || page.NextOffset != pipeline.MaxLimit || len(page.Warnings) != 1 {
		t.Errorf("%d hits, next offset %d, warnings %q", page.Count, page.NextOffset, page.Warnings)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "x"})
	engine := f.open(pipeline.Config{})
	for want, c := range map[string]struct {
		path string
		q    pipeline.Query
	}{
		"does not exist":  {f.path("nope"), text("x")},
		"not a directory": {f.path("a.txt"), text("x")},
		"path is empty":   {"", text("x")},
		"query is empty":  {f.root, text(" \n")},
		"the most is":     {f.root, text(strings.Repeat("x", pipeline.MaxQueryBytes+1))},
		"limit is -1":     {f.root, pipeline.Query{Text: "x", Limit: -1}},
		"offset is -1":    {f.root, pipeline.Query{Text: "x", Offset: -1}},
		"unknown kind":    {f.root, pipeline.Query{Text: "x", Kinds: []string{"fun"}}},
		"alternatives":    {f.root, pipeline.Query{Text: "x", Include: []string{strings.Repeat("{*,*}", 40) + "z"}}},
		"is 1001; give":   {f.root, pipeline.Query{Text: "x", Exclude: make([]string, pipeline.MaxPatterns+1)}},
		"unknown tag":     {f.root, pipeline.Query{Text: "x", Tags: []string{"fast"}}},
		"lies outside":    {f.root, pipeline.Query{Text: "x", Include: []string{"../home"}}},
	} {
		if _, err := engine.Search(t.Context(), c.path, c.q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := "# größe\n\nimport os\n\n\ndef 读取文件(path):\n    return needle(path)\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	f := newFixture(t, map[string]string{
		"clean.py": clean, "crlf.py": strings.ReplaceAll(clean, "\n", "\r\n"), "bom.py": "\uFEFF" + clean, "UTF16.PY": utf16,
		"名前 x.py": clean, "latin1.py": "# gr\xf6\xdfe\nneedle = 1\n",
	})
	engine := f.open(pipeline.Config{})
	hits := f.search(engine, text("文件")).Hits
	for _, hit := range hits {
		if first := hits[0]; hit.Content != first.Content || hit.StartLine != first.StartLine || hit.EndLine != 7 || hit.Language != "python" {
			t.Errorf("%+v differs from %+v", hit, first)
		}
	}
	legacy := f.search(engine, text("needle relative_path:latin1.py")).Hits
	if len(hits) != 5 || len(legacy) != 1 || !utf8.ValidString(legacy[0].Content) {
		t.Errorf("got %d hits, and %+v", len(hits), legacy)
	}
	if got := f.status(engine).NotUTF8.Paths; !slices.Equal(got, []string{"latin1.py"}) {
		t.Errorf("status names %q as not UTF-8", got)
	}
}

func TestRepliesKeepTheirBudgetAndShowExactLines(t *testing.T) {
	files := manyFiles(60)
	files["long.txt"] = strings.Repeat("pad \"é\" \x01 ", 30_000) + "input " + strings.Repeat("pad ", 100_000)
	files["big.go"] = "package p\n\nfunc big() {\n" + strings.Repeat("\tuse(input, \"<quoted>\")\n", 300) + "}\n"
	f := newFixture(t, files)
	engine := f.open(pipeline.Config{})
	rapid.Check(t, func(t *rapid.T) {
		q := pipeline.Query{
			Text:  rapid.OneOf(rapid.SampledFrom([]string{"input", "pad input", "second7", "big use"}), rapid.StringN(1, 30, -1)).Draw(t, "text") + " count",
			Limit: rapid.IntRange(0, 40).Draw(t, "limit"), Context: rapid.IntRange(0, 3).Draw(t, "context"),
			MaxTokens: rapid.IntRange(pipeline.MinTokens, 3000).Draw(t, "tokens"), Explain: rapid.Bool().Draw(t, "explain"),
		}
		results := f.search(engine, q)
		if size := jsonSize(results); size > q.MaxTokens*pipeline.BytesPerToken {
			t.Fatalf("%d bytes for %d tokens", size, q.MaxTokens)
		}
		for _, hit := range results.Hits {
			lines := strings.Join(strings.Split(files[hit.RelativePath], "\n")[hit.StartLine-1:hit.EndLine], "\n")
			if hit.Content != lines && (!strings.Contains(hit.Cut, "clipped") || !strings.Contains(lines, hit.Content)) {
				t.Fatalf("%+v is not lines %d-%d", hit, hit.StartLine, hit.EndLine)
			}
		}
	})
	long := f.search(engine, pipeline.Query{Text: "input", Include: []string{"long.txt"}, MaxTokens: 200})
	if len(long.Hits) != 1 || !strings.Contains(long.Hits[0].Content, "input") {
		t.Errorf("a long line is not clipped around the match: %+v", long)
	}
	if size := jsonSize(f.search(engine, text("input"))); size >= 10_000 {
		t.Errorf("the default reply has %d bytes", size)
	}
}

func jsonSize(value any) int {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return out.Len() - 1
}

func TestPagesHaveNoGapsAndNoRepeats(t *testing.T) {
	f := newFixture(t, manyFiles(300))
	engine := f.open(pipeline.Config{})
	place := func(hit pipeline.Hit) string { return hit.RelativePath + hit.ID }
	var whole, paged []string
	for _, hit := range f.search(engine, pipeline.Query{Text: "step input", Limit: pipeline.MaxLimit}).Hits {
		whole = append(whole, place(hit))
	}
	for q := (pipeline.Query{Text: "step input", Limit: 50, MaxTokens: 3000}); ; {
		page := f.search(engine, q)
		for _, hit := range page.Hits {
			paged = append(paged, place(hit))
		}
		if q.Offset = page.NextOffset; q.Offset == 0 {
			break
		}
	}
	if len(whole) < 300 || !slices.Equal(whole, paged) || len(slices.Compact(slices.Sorted(slices.Values(paged)))) != len(paged) {
		t.Errorf("%d hits at once and %d in pages, or in another order", len(whole), len(paged))
	}
}

func TestOneIndexHoweverThePathIsSpelled(t *testing.T) {
	f := newFixture(t, map[string]string{"src/a.go": goFile("needle"), "b.go": goFile("needle"), ".gitignore": "out\n", "out/c.go": goFile("needle")})
	engine := f.open(pipeline.Config{})
	spellings := map[string][]string{f.root + "/": {"b.go", "src/a.go"}, f.path("src") + "/..": {"b.go", "src/a.go"}, f.path("src"): {"a.go"}}
	link := f.home + "-link"
	_ = os.Symlink(f.root, link) // Windows may refuse, and Wine only pretends
	if _, err := os.Lstat(link); err == nil {
		spellings[link] = []string{"b.go", "src/a.go"}
	}
	f.expect(engine, text("needle"), "b.go", "src/a.go")
	check := func(path string, want []string, indexes int) {
		results, err := engine.Search(t.Context(), path, text("needle"))
		collections, _ := engine.Collections(t.Context())
		if err != nil || !slices.Equal(filesOf(results), want) || len(collections) != indexes {
			t.Fatalf("%s: %q in %d indexes; %v", path, filesOf(results), len(collections), err)
		}
		if hit := results.Hits[0]; hit.FilePath != filepath.Join(path, hit.RelativePath) {
			t.Errorf("%s: file path %s", path, hit.FilePath)
		}
	}
	for path, want := range spellings {
		check(path, want, 1)
	}
	check(f.path("out"), []string{"c.go"}, 2) // an ignored folder gets its own
}

func TestAQueryBuildsOnlyWhereItMay(t *testing.T) {
	f := newFixture(t, manyFiles(1))
	engine := f.open(pipeline.Config{MayBuild: func(string) bool { return false }})
	if _, err := engine.Search(t.Context(), f.root, text("first0")); !errors.Is(err, pipeline.ErrNotIndexed) {
		t.Fatalf("got %v", err)
	}
	f.index(engine, pipeline.IndexOptions{})
	f.expect(engine, text("+first0"), "d0/f0.go")
}

func TestSecretsReachNeitherIndexNorReply(t *testing.T) {
	body := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n", 3) + "zqxsecret/Us8cKjMzEfYyjiWA4R4\n"
	key := fmt.Sprintf("-----BEGIN %[1]s-----\n%s-----END %[1]s-----\n", "PRIVATE KEY", body)
	f := newFixture(t, map[string]string{
		".env": "TOKEN=zqxsecret\n", "notes.txt": key, "keys.go": "package p\n\nconst marker = `\n" + key + "`\n",
		"secret_mask.py": "marker = 1\n", ".env.example": "marker=\n",
	})
	engine := f.open(pipeline.Config{})
	f.index(engine, pipeline.IndexOptions{Files: []string{".env", "notes.txt"}})
	f.expect(engine, text("zqxsecret"))
	results := f.search(engine, pipeline.Query{Text: "marker", Context: 20})
	if got := filesOf(results); !slices.Equal(got, []string{".env.example", "keys.go", "secret_mask.py"}) || strings.Contains(fmt.Sprint(results), "zqxsecret") {
		t.Errorf("got %+v", results)
	}
	if got := f.status(engine).Skipped["secret"].Paths; !slices.Equal(got, []string{".env", "notes.txt"}) {
		t.Errorf("skipped as secret: %q", got)
	}
}
