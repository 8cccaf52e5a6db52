package parse

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// labelled lists the label of each definition, with the line of its name.
func labelled(t *testing.T, path, source string) string {
	t.Helper()
	text := []byte(source)
	file := NewParser(Options{References: true}).Parse(path, text)
	if err := file.Check(text); err != nil {
		t.Errorf("%s: %v", path, err)
	}
	line := func(offset uint32) int { return 1 + strings.Count(source[:offset], "\n") }
	var labels []string
	for i, d := range file.Definitions {
		labels = append(labels, fmt.Sprintf("%d:%s", line(d.Name.Start), file.AppendLabel(nil, text, int32(i))))
	}
	for _, r := range file.References {
		labels = append(labels, fmt.Sprintf("%d:uses %s", line(r.Name.Start), r.Name.Of(text)))
	}
	return strings.Join(labels, ", ")
}

func TestLabels(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.py", "class A:\n class B:\n  def c(self): pass", "1:A, 2:A.B, 3:B.c"},
		{"a.go", "package a\nfunc (s *S) f() {}", "2:S.f, 2:uses S"},
		{"a.mdx", "# API\n## Limits\n```\n# no\n```\n### Rate\n# End", "1:API, 2:API > Limits, 6:API > Limits > Rate, 7:End"},
		{"a.md", "# Kit [![CI](a.svg)](b)\n## [1.2](c) a[0]", "1:Kit, 2:Kit > 1.2 a[0]"},
		{"fenced.json", "```json\n{\"a\": 1}\n```\n", "2:a"},
		{"a.rst", "API\n===\n\nLimits\n------\n", "1:API, 4:API > Limits"},
		{"a.docx", "# API\n```\n # no\n## Limits\n", "1:API, 4:API > Limits"},
		{"a.pdf", "[page 1]\n [page 2]\n[page 3]\na\n", "1:page 1, 3:page 3"},
		{
			"a.ipynb", "[cell 1: markdown]\n# Fit\n\n[cell 3: python]\n# no\nclass M:\n  def fit(): go()\n[cell 4: unknown]\na\n",
			"1:cell 1, 2:cell 1 > Fit, 4:cell 3, 6:cell 3 > M, 7:cell 3 > M.fit, 8:cell 4, 7:uses go",
		},
		{"a.json", "{\n\"a\": {\"b\\\"\": \"}\", // \"no\": {\n c: [1, {\"d\": 2}], /* } */},\n'e': null,\n}", `2:a, 2:a.b\", 3:a.c, 4:e`},
		{"cut.json", "{\"a\": {\"b\": \"c\n, \"d\": [", "1:a, 1:a.b, 2:a.d"},
		{"a.jsonl", "{\"a\": 1}\n\n{\"a\": 2}\n[3]\n", "1:[0-2]"},
		{
			"a.yaml", "a: &x\n  b c: |\n    no: 1\n\n    # no\n  d: {e: 1}\n{{ end }}\n  'f': \"g\n    no: 2\"\n---\nh:\n- i: 1\nj: k\n",
			"1:a, 2:a.b c, 6:a.d, 6:a.d.e, 8:a.f, 11:h, 13:j",
		},
		{
			"a.toml", "a = '''\n[no]\n'''\n[server.tls] # c\ncert = [\n  [1],\n]\n\"b c\" = { d = 1 }\n[[bin]]\n[bin.x]\n[[bin]]\n",
			"1:a, 4:server.tls, 5:server.tls.cert, 8:server.tls.b c, 8:server.tls.b c.d, 9:bin[0-1]",
		},
		{
			"a.xml", "<?xml version='1.0'?>\n<a x='>'><!-- <no> -->\n<b/><b><![CDATA[<no>]]></b>\n<c name=\"d\"><br></c>\n<e/></a>",
			"2:a, 3:a.b[0-1], 4:a.c[d], 4:a.c[d].br, 5:a.e",
		},
		{"a.css", ".cart {\n  margin: 0;\n}\n", "1:cart"},
		{
			"a.html", "<H1>1 <b>Q&amp;A</b><a>&para;</a></H1><!-- <h2>no</h2> -->\n<h2 id=a>Cost</h2>\n<script>\n" +
				"function f() { g('<h2>no</h2>') }\n</script><script type=\"text/template\">function no() {}</script>",
			"1:1 Q&A, 2:1 Q&A > Cost, 4:1 Q&A > Cost > f, 4:uses g",
		},
		{
			"a.vue", "<template>\n<Row :a=\"b > c\"/>\n</template>\n<script setup lang=\"ts\">\nimport Row from './Row.vue'\n" +
				"interface P { a: 1 }\n</script>\n<style>\n.row {\n}\n</style>\n",
			"1:template, 6:P, 6:P.a, 8:style, 9:style > row, 2:uses Row, 5:uses ./Row.vue",
		},
		{"a.svelte", "<script>\ngo()\n</script>\n{#if a<b}é{/if}\n<style></style>", "1:script, 4:template, 5:style, 2:uses go"},
		{"a.astro", "---\ntype T = 1\n---\n<Script/>\n<script>\nfunction f(a: 1) {}\n</script>", "2:T, 4:template, 6:f, 4:uses Script"},
	} {
		if got := labelled(t, c.path, c.text); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.path, got, c.want)
		}
	}
}

// chunkLabels returns the label and the text of each chunk.
func chunkLabels(path, source string) (labels, texts []string) {
	text := []byte(source)
	file := NewParser(Options{}).Parse(path, text)
	for _, c := range file.Chunks {
		var label []byte
		if c.Definition >= 0 {
			label = file.AppendLabel(nil, text, c.Definition)
		}
		labels, texts = append(labels, string(label)), append(texts, string(c.Span.Of(text)))
	}
	return labels, texts
}

func TestShortDivisionsAreChunksOfTheirOwn(t *testing.T) {
	for path, c := range map[string][]string{
		"a.md":    {"# API\n## Limits\na\n## Errors\nb\n", "API > Limits", "API > Errors"},
		"a.pdf":   {"[page 1]\na\n\n[page 2]\nb\n", "page 1", "page 2"},
		"a.ipynb": {"[cell 1: markdown]\n# A\n## B\n\n[cell 2: python]\nb = 1\n", "cell 1", "cell 2"},
	} {
		if got, _ := chunkLabels(path, c[0]); !slices.Equal(got, c[1:]) {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestRangesNameExactlyTheElementsInTheirChunks(t *testing.T) {
	layouts := []struct{ path, start, element, between, end string }{
		{"a.json", "{\n \"items\": [\n", "  {\n   \"n\": \"<%d>%s\"\n  }", ",\n", "\n ]\n}\n"},
		{"minified.json", `{"items":[`, `{"n":"<%d>%s"}`, ",", "]}"},
		{"a.jsonl", "", `{"n": "<%d>%s"}`, "\n", "\n"},
		{"a.yaml", "items:\n", "- a: 1\n  n: <%d>%s", "\n", "\n"},
		{"a.toml", "", "[[items]]\nn = '<%d>%s'", "\n\n", "\n"},
		{"a.xml", "<a>\n", "<items>\n<%d>%s\n</items>", "\n", "\n</a>\n"},
	}
	rapid.Check(t, func(t *rapid.T) {
		l := rapid.SampledFrom(layouts).Draw(t, "layout")
		padding := strings.Repeat("x", rapid.IntRange(20, 200).Draw(t, "padding"))
		elements := make([]string, rapid.IntRange(150, 400).Draw(t, "elements"))
		for i := range elements {
			elements[i] = fmt.Sprintf(l.element, i, padding)
		}
		labels, texts := chunkLabels(l.path, l.start+strings.Join(elements, l.between)+l.end)
		next := 0
		for i, label := range labels {
			first := next
			for strings.Contains(texts[i], fmt.Sprintf("<%d>", next)) {
				next++
			}
			want := strings.Replace(fmt.Sprintf("[%d-%d]", first, next-1), fmt.Sprint("-", first, "]"), "]", 1)
			// The last piece of one long line may hold two ranges, and then goes by the array's name.
			if !strings.HasSuffix(label, want) && (l.between != "," || i+1 < len(labels) || label != "items") {
				t.Fatalf("chunk %d of %q holds %s", i, labels, want)
			}
		}
	})
}

func TestLargeDataHasFewDefinitions(t *testing.T) {
	var keys strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&keys, "key%d: {a: 1, b: 2}\n", i)
	}
	file := NewParser(Options{}).Parse("a.yaml", []byte(keys.String()))
	if n := len(file.Definitions); n > 1000+4*len(file.Chunks) || file.Chunks[len(file.Chunks)-1].Definition < 0 {
		t.Errorf("%d definitions for %d chunks, the last %+v", n, len(file.Chunks), file.Chunks[len(file.Chunks)-1])
	}
}
