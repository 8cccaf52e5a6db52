package server

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func compactOptions(t testing.TB) Options {
	opts := testOptions(t)
	opts.Compact = true
	return opts
}

// says returns the reply to a call, which must be text alone.
func (c client) says(name string, arguments object) string {
	c.t.Helper()
	result, text := c.call(name, arguments)
	if result.IsError || result.StructuredContent != nil {
		c.t.Fatalf("%s %v gave %s", name, arguments, text)
	}
	return text
}

func TestTheCompactSetIsSmall(t *testing.T) {
	listed := pipe(t, compactOptions(t), `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)["1"].Result.Tools
	t.Logf("%d bytes", len(listed))
	tools := convert[[]struct{ Name string }](listed)
	if len(listed) >= 6000 || len(tools) < 6 || len(tools) > 7 || strings.Contains(string(listed), "outputSchema") {
		t.Errorf("%d tools in %d bytes: %s", len(tools), len(listed), listed)
	}
}

func TestCompactRepliesAreTextFromTheWorkingFolder(t *testing.T) {
	root := repository(t, sampleFiles...)
	t.Chdir(root)
	c := connect(t, compactOptions(t))
	const body = "src/retry.go\n3|// RetryRequest handles retries with backoff.\n4|func RetryRequest(n int) bool {\n5|\treturn n < 3 && n > 0\n6|}\n"
	for _, test := range []struct {
		tool      string
		arguments object
		want      string
	}{
		{"search_code", object{"query": "n < 3", "mode": "exact"}, "src/retry.go\nin RetryRequest\n5|return n < 3 && n > 0\n"},
		{"search_code", object{"query": "retries", "mode": "exact", "path": "guide.md"}, "guide.md\nin Guide\n3|How retries work.\n"},
		{"find_symbol", object{"name": "RetryRequest"}, body},
		{"get_chunk", object{"id": "src/retry.go:5"}, body},
		{"get_chunk", object{"ids": []string{"retry.go:4-5", "RetryRequest"}}, body},
		{"index_codebase", object{"status": true}, "completed: 3 of 3 files"},
	} {
		_, got, _ := strings.Cut(c.says(test.tool, test.arguments), filepath.Base(root))
		if _, got, _ = strings.Cut(got, "\n"); !strings.HasPrefix(got, test.want) {
			t.Errorf("%s %v gave\n%s", test.tool, test.arguments, got)
		}
	}
	if got := c.says("find_symbol", object{"name": "RetryRequest", "path": root}); got != body {
		t.Errorf("with an absolute path got\n%s", got)
	}
	setHome(t, root)
	c.fails("search_code", object{"query": "retries"}, "give path")
}

func TestPathFollowsTheClientsRoots(t *testing.T) {
	r := startServer(t, compactOptions(t))
	r.send(strings.Replace(initialize, `"capabilities":{}`, `"capabilities":{"roots":{"listChanged":true}}`, 1))
	r.receive()
	for _, name := range []string{"first one.txt", "second.txt"} {
		root := filepath.Join(folder(t, "my app/"+name, "needle\n"), "my app")
		r.send(callLine(1, "search_code", object{"query": "needle"}))
		asked := r.receive()
		if asked.Method != "roots/list" {
			t.Fatalf("got %+v", asked)
		}
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(root), "/")}
		r.send(string(must(json.Marshal(object{"jsonrpc": "2.0", "id": asked.ID, "result": object{"roots": []object{{"uri": uri.String()}}}}))))
		if got := r.receive().Result.Content[0].Text; !strings.HasPrefix(got, fmt.Sprintf("root %q\n", root)) || !strings.Contains(got, name) {
			t.Errorf("got %s", got)
		}
		r.send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
	}
}

func TestNoCompactReplyPassesWhatClientsAccept(t *testing.T) {
	t.Chdir(repository(t, append(generatedFiles(150), "long.txt", strings.Repeat("log line\n", 20_000))...))
	c := connect(t, compactOptions(t))
	for tool, calls := range map[string][]object{
		"search_code": {{"query": "log step", "limit": 1000, "explain": true}, {"query": "log", "mode": "exact", "limit": 1000, "context": 3}},
		"get_chunk":   {{"id": "long.txt"}},
	} {
		for _, arguments := range calls {
			got := c.says(tool, arguments)
			if top := strings.SplitN(got, "\n", 3)[1]; len(got) > 36_000 || len(got) < 10_000 || !strings.Contains(top, ", offset ") {
				t.Errorf("%s %v gave %d bytes under %q", tool, arguments, len(got), top)
			}
		}
	}
}

// TestLinesCostAboutWhatGrepPrints searches this module's own packages, and writes each match as rg -n does.
func TestLinesCostAboutWhatGrepPrints(t *testing.T) {
	root := must(filepath.Abs("../internal/files"))
	c, full := connect(t, compactOptions(t)), connect(t, testOptions(t))
	for _, pattern := range []string{`errors\.New`, `^func Resolve`, `filepath\.(Rel|Abs)`, `sniffBytes`, `return nil, err`, `^package`} {
		arguments := object{"path": root, "query": pattern, "mode": "regex", "limit": 1000}
		type hit struct {
			Path            string `json:"relative_path"`
			Line            int    `json:"start_line"`
			Content, Symbol string
		}
		hits, got, grep := succeeds[struct{ Results []hit }](full, "search_code", arguments).Results, c.says("search_code", arguments), 0
		for _, h := range hits {
			grep += len(fmt.Sprintf("%s:%d:%s\n", h.Path, h.Line, h.Content))
		}
		isLeftOut := func(h hit) bool {
			return !strings.Contains(got, strings.TrimSpace(h.Content)) || !strings.Contains(got, fmt.Sprintf("%.14s", h.Symbol[strings.LastIndex(h.Symbol, ".")+1:]))
		}
		if len(hits) == 0 || slices.ContainsFunc(hits, isLeftOut) || float64(len(got)) > 1.15*float64(grep) {
			t.Errorf("%s: %d bytes against %d:\n%s", pattern, len(got), grep, got)
		}
	}
}

func TestATeamServerOffersTheCompactSet(t *testing.T) {
	root, token := repository(t, sampleFiles...), strings.Repeat("t", 40)
	opts := teamOptions(t, token, root)
	opts.Compact = true
	offered, _ := opts.offer()
	c := startTeam(t, opts, offered...).connect(token)
	if got := c.says("get_chunk", object{"id": "src/retry.go:5"}); !strings.HasPrefix(got, "root ") || !strings.Contains(got, "5|\treturn") {
		t.Errorf("got %s", got)
	}
	c.says("index_codebase", object{"status": true})
	c.fails("index_codebase", object{}, "read-only")
	c.fails("search_code", object{"query": "x", "path": ".."}, "not a folder that is served")
	c.fails("get_chunk", object{"id": "../a.txt:1"}, "lies outside")
}
