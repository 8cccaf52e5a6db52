package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"sindexer/pipeline"
)

func TestReadingByPlaceOrName(t *testing.T) {
	f := newFixture(t, map[string]string{
		"app/shop.py": "import os\n\nclass Cart:\n    size = 0\n\n    def add(self):\n        return 1\n",
		"old/shop.py": "def add():\r\n    return 2\r\n", "big.log": strings.Repeat("some line\n", 150_000) + "the last",
		"big.py":     strings.Repeat("# filler\n", 149_999) + "\ndef far():\n" + strings.Repeat("    pass\n", 30),
		".gitignore": "out/\n", "out/a.txt": "hidden\n", ".env": "A=hidden\n", "empty.txt": "",
	})
	engine := f.open(pipeline.Config{})
	const method = "app/shop.py\nin Cart.add\n6|    def add(self):\n7|        return 1\n"
	for what, want := range map[string]string{
		"app/shop.py:7": method, "Cart.add": method, "app/shop.py:Cart.add": method, "app/shop.py:6-99": method,
		"app/shop.py:4":       "app/shop.py\n3|class Cart:\n4|    size = 0\n5|\n6|",
		"old/shop.py":         "old/shop.py\n1|def add():\n2|    return 2\n",
		"app/shop.py:1-2,2-3": "app/shop.py\n1|import os\n2|\n3|class Cart:\n",
		"add":                 "note: add is also defined at app/shop.py:6\nold/shop.py\n",
		"big.log:150000-":     "big.log\n150000|some line\n150001|the last\n",
		"big.py:150025":       "big.py\n150001|def far():\n",
		"app/shop.py:1-1,8":   "note: not read: \"app/shop.py\" has only 7 lines\napp/shop.py\n1|import os\n",
	} {
		if got, err := engine.GetChunk(t.Context(), f.root, pipeline.ChunkQuery{ID: what}); err != nil || !strings.HasPrefix(got.Text(), want) {
			t.Errorf("%s gave %v\n%.300s", what, err, got.Text())
		}
	}
	for what, want := range map[string]string{
		"shop.py:1": "may be any of", "out/a.txt:1": "ignored", ".env:1": "never searched", "../a:1": "outside", "app": "is a folder",
		"app/shop.py:5-2": "backwards", "big.log:200000": "only 150001 lines", "empty.txt:1": "empty", "Cart.ad": "such as", ".git/HEAD:1": "",
	} {
		if _, err := engine.GetChunk(t.Context(), f.root, pipeline.ChunkQuery{ID: what}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", what, err)
		}
	}
}

func TestALongDefinitionIsOutlined(t *testing.T) {
	class, function := "class Big:\n", "def long():\n"
	for i := range 5 {
		class += fmt.Sprintf("    def step%d(self):\n%s", i, strings.Repeat("        self.count += 1\n", 20))
		function += fmt.Sprintf("    if ready(%d):\n%s", i, strings.Repeat("        count += 1\n", 20))
	}
	f := newFixture(t, map[string]string{"a.py": class, "b.py": function})
	engine, paging := f.open(pipeline.Config{}), pipeline.Paging{MaxTokens: 150}
	for name, want := range map[string]string{"Big": "\n23-43|def step1(self)", "long": "\n23-43|if ready(1):\n"} {
		if got := f.symbols(engine, pipeline.SymbolQuery{Name: name, Paging: paging}).Text(); !strings.Contains(got, want) || !strings.HasPrefix(got, "note: the body does not fit") {
			t.Errorf("got\n%s", got)
		}
	}
	paging.Offset = 4
	if got := f.symbols(engine, pipeline.SymbolQuery{Kinds: []string{"function"}, Paging: paging}); got.Total != 6 || len(got.Results) != 2 || got.Results[1].Name != "long" {
		t.Errorf("got\n%s", got.Text())
	}
}

func TestALineIsListedUnderTheDefinitionThatHoldsIt(t *testing.T) {
	f := newFixture(t, map[string]string{"a.py": "import mark\n\ndef one():\n    return mark\n\nprint(mark)\n\n" +
		"class K:\n    def two(self):\n        mark()\n    if mark:\n        pass\n"})
	got, err := f.open(pipeline.Config{}).Search(t.Context(), f.root, pipeline.Query{Text: "mark", Mode: pipeline.ModeExact})
	f.must(err)
	var under []string
	for _, hit := range got.Hits {
		under = append(under, hit.Symbol)
	}
	if strings.Join(under, ",") != ",one,,K.two,K" {
		t.Errorf("got\n%s", got.Text())
	}
}
