package server

import (
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/pipeline"
)

func search(c client, arguments object) pipeline.Results {
	c.t.Helper()
	return succeeds[pipeline.Results](c, "search_code", arguments)
}

func pathsOf(results pipeline.Results) string {
	var paths []string
	for _, hit := range results.Hits {
		paths = append(paths, hit.RelativePath)
	}
	slices.Sort(paths)
	return strings.Join(slices.Compact(paths), " ")
}

func TestHandshake(t *testing.T) {
	got := connect(t, testOptions(t)).InitializeResult()
	if capabilities := string(must(json.Marshal(got.Capabilities))); capabilities != `{"tools":{}}` {
		t.Errorf("capabilities = %s", capabilities)
	}
	if got.ServerInfo.Name != "sindexer" || got.ServerInfo.Version != "1.2.3" || got.Instructions != instructions {
		t.Errorf("server = %+v, instructions = %q", got.ServerInfo, got.Instructions)
	}
}

func TestLifeOfAnIndex(t *testing.T) {
	const lexical = " (lexical only; set EMBEDDING_URL for semantic search)"
	c, root := connect(t, testOptions(t)), folder(t, sampleFiles...)
	path := object{"path": root}
	status := func() pipeline.Status { return succeeds[pipeline.Status](c, "get_indexing_status", path) }
	if got := status(); got.State != pipeline.Idle {
		t.Errorf("before indexing: %+v", got)
	}
	c.fails("search_code", object{"path": root, "query": "retries"}, "index_codebase")

	built := succeeds[IndexReply](c, "index_codebase", path)
	if !built.Success || built.Message != "Indexed "+root+lexical || built.Path != root ||
		built.FilesIndexed != 3 {
		t.Errorf("index = %+v", built)
	}
	again := succeeds[IndexReply](c, "update_index", path)
	if again.Message != "Updated "+root+" (already up to date)"+lexical || again.FilesIndexed != 0 {
		t.Errorf("update = %+v", again)
	}
	if got := succeeds[IndexReply](c, "index_codebase", object{"path": root, "force": "true"}); got.FilesIndexed != 3 {
		t.Errorf("forced index = %+v", got)
	}
	if got := status(); got.State != pipeline.Completed || got.TotalChunks != built.ChunksCreated {
		t.Errorf("after indexing: %+v", got)
	}
	if _, text := c.call("cancel_indexing", path); !strings.Contains(text, "not indexing") {
		t.Errorf("cancel = %q", text)
	}
	for range 2 {
		if got := succeeds[ClearReply](c, "clear_index", path); !got.Success || got.Path != root {
			t.Errorf("clear = %+v", got)
		}
	}
	if got := status(); got.State != pipeline.Idle || got.TotalChunks != 0 {
		t.Errorf("after clearing: %+v", got)
	}
}

func TestUpdateOfSomeFilesLeavesDrift(t *testing.T) {
	opts := testOptions(t)
	opts.Config.NoWatch = true
	c, root := connect(t, opts), folder(t, sampleFiles...)
	succeeds[IndexReply](c, "index_codebase", object{"path": root})
	for _, name := range []string{"a.txt", "b.txt"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte("new\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	succeeds[IndexReply](c, "update_index", object{"path": root, "files": "a.txt"})
	drift := succeeds[pipeline.Status](c, "get_indexing_status", object{"path": root, "drift": true}).Drift
	if !slices.Equal(drift.Missing.Paths, []string{"b.txt"}) {
		t.Errorf("drift = %+v", drift)
	}
}

func TestCollections(t *testing.T) {
	c, root := connect(t, testOptions(t)), folder(t, sampleFiles...)
	chunks := succeeds[IndexReply](c, "index_codebase", object{"path": root}).ChunksCreated
	list := succeeds[CollectionsReply](c, "list_collections", nil)
	if list.Count != 1 || list.Collections[0].Root != root || list.Collections[0].RowCount != chunks {
		t.Fatalf("list = %+v", list)
	}
	name := list.Collections[0].Name
	for _, want := range []StatsReply{{CollectionName: name, RowCount: chunks, Root: root}, {CollectionName: name}} {
		if got := succeeds[StatsReply](c, "collection_stats", object{"collection_name": name}); !reflect.DeepEqual(got, want) {
			t.Errorf("stats = %+v, want %+v", got, want)
		}
		got := succeeds[DropReply](c, "drop_collection", object{"collection_name": name})
		if got.Success != (want.RowCount > 0) || got.CollectionName != name {
			t.Errorf("drop = %+v with %d rows", got, want.RowCount)
		}
	}
	if got := succeeds[CollectionsReply](c, "list_collections", nil); got.Count != 0 {
		t.Errorf("list = %+v", got)
	}
}

func TestSearchArgumentsReachTheLibrary(t *testing.T) {
	c, root := connect(t, testOptions(t)), repository(t, sampleFiles...)
	for _, row := range []struct {
		name  string
		value any
		want  string
	}{
		{"mode", "keyword", "guide.md src/retry.go src/retry.py"},
		{"unheard_of", 1, "guide.md src/retry.go src/retry.py"},
		{"extensions", []string{"GO"}, "src/retry.go"},
		{"extensionFilter", []string{".py"}, "src/retry.py"},
		{"include", "src", "src/retry.go src/retry.py"},
		{"exclude", "src/**", "guide.md"},
		{"kind", "docs", "guide.md"},
		{"tags", "async", "src/retry.py"},
		{"offset", 100, ""},
	} {
		if got := pathsOf(search(c, object{"path": root, "query": "retries", row.name: row.value})); got != row.want {
			t.Errorf("%s %v finds %q, want %q", row.name, row.value, got, row.want)
		}
	}
	typed := search(c, object{"path": root, "query": "retries", "limit": 1, "extensions": []string{"go", "py"}})
	loose := search(c, object{"path": root, "query": "retries", "limit": "1", "extensions": `["go","py"]`})
	if typed.Count != 1 || !reflect.DeepEqual(typed, loose) {
		t.Errorf("typed arguments give %+v, and strings %+v", typed, loose)
	}
}

func TestReplyKeepsCodeReadableAndTheRepositoryClean(t *testing.T) {
	c, root := connect(t, testOptions(t)), repository(t, sampleFiles...)
	before := must(filepath.Glob(filepath.Join(root, "*")))
	_, text := c.call("search_code", object{"path": root, "query": "RetryRequest"})
	if !strings.Contains(text, "n < 3 && n > 0") {
		t.Errorf("text = %s", text)
	}
	if after := must(filepath.Glob(filepath.Join(root, "*"))); !slices.Equal(before, after) {
		t.Errorf("the repository held %q, and now %q", before, after)
	}
}

func TestDefaultReplyIsUnderTenKilobytes(t *testing.T) {
	c, arguments := connect(t, testOptions(t)), object{"path": repository(t, generatedFiles(500)...), "query": "log"}
	_, text := c.call("search_code", arguments)
	if got := search(c, arguments); len(text) >= 10_000 || got.Count == 0 || got.NextOffset == 0 {
		t.Errorf("%d bytes, %d hits, next offset %d", len(text), got.Count, got.NextOffset)
	}
}

func TestFailuresSayWhatToDo(t *testing.T) {
	c, root := connect(t, testOptions(t)), repository(t, sampleFiles...)
	for _, name := range []string{
		"search_code", "index_codebase", "update_index", "get_indexing_status", "clear_index", "cancel_indexing",
	} {
		c.fails(name, object{"query": "x"}, "give the absolute path")
		c.fails(name, object{"path": "src", "query": "x"}, "Path must be absolute")
	}
	for _, name := range []string{"search_code", "index_codebase", "update_index"} {
		c.fails(name, object{"path": filepath.Join(root, "nope"), "query": "x"}, "Path does not exist")
		c.fails(name, object{"path": filepath.Join(root, "guide.md"), "query": "x"}, "Path is not a directory")
	}
	c.fails("search_code", object{"path": root}, "query is empty")
	c.fails("search_code", object{"path": root, "query": "x", "also": "src"}, "Path must be absolute")
	c.fails("search_code", object{"path": root, "similar_to": "nope"}, "nope")
	c.fails("search_code", object{"path": root, "query": " "}, "query")
	c.fails("search_code", object{"path": root, "query": "x", "limit": 0}, "limit must be at least 1")
	c.fails("search_code", object{"path": root, "query": "x", "limit": -1}, "limit")
	c.fails("search_code", object{"path": root, "query": "x", "kind": "nope"}, "function")
	c.fails("search_code", object{"path": root, "query": "x", "mode": "nope"}, "keyword")
	c.fails("drop_collection", nil, "list_collections")
}

func TestServerStartedInHomeDoesNotCrawlIt(t *testing.T) {
	home := folder(t, append(gitFiles("project"), "project/a.go", "package needle\n", "diary.txt", "needle\n")...)
	setHome(t, home)
	t.Chdir(home)
	c := connect(t, testOptions(t))
	c.fails("search_code", object{"query": "needle"}, "give the absolute path")
	c.fails("search_code", object{"path": home, "query": "needle"}, "index_codebase")
	if got := pathsOf(search(c, object{"path": filepath.Join(home, "project"), "query": "needle"})); got != "a.go" {
		t.Errorf("found %q", got)
	}
	if got := succeeds[CollectionsReply](c, "list_collections", nil); got.Count != 1 {
		t.Errorf("indexes = %+v", got)
	}
}

func TestBadSettingIsLoggedAndAnswersEveryCall(t *testing.T) {
	var logged strings.Builder
	c := connect(t, Options{ConfigErr: errors.New("CHUNK_SIZE is wrong"), Log: log.New(&logged, "", 0)})
	for name := range c.tools {
		c.fails(name, nil, "CHUNK_SIZE is wrong")
	}
	if !strings.Contains(logged.String(), "CHUNK_SIZE is wrong") {
		t.Errorf("log = %q", &logged)
	}
}

func TestLongBuildGoesOnInTheBackground(t *testing.T) {
	opts, root := testOptions(t), folder(t, generatedFiles(1000)...)
	opts.Config.Patience = time.Nanosecond
	replies := pipe(t, opts, callLine(1, "index_codebase", object{"path": root}))
	got := convert[IndexReply](replies["1"].Result.StructuredContent)
	if !got.Success || !got.Background || !strings.Contains(got.Message, "goes on in the background") {
		t.Errorf("reply = %+v", got)
	}
	// The first server stopped with its input, and left the index fit for the next to finish.
	opts.Config.Patience = 0
	c := connect(t, opts)
	succeeds[IndexReply](c, "index_codebase", object{"path": root})
	if got := succeeds[pipeline.Status](c, "get_indexing_status", object{"path": root}); got.ProcessedFiles != 1000 {
		t.Errorf("status = %+v", got)
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	root := repository(b, generatedFiles(200)...)
	for name, line := range map[string]string{
		"ping":   ping("1"),
		"search": callLine(1, "search_code", object{"path": root, "query": "log step"}),
	} {
		b.Run(name, func(b *testing.B) {
			r := startServer(b, testOptions(b)).handshake()
			r.send(line)
			if got := r.receive(); got.Error != nil || got.Result.IsError {
				b.Fatalf("reply = %+v", got)
			}
			b.ReportAllocs()
			for b.Loop() {
				r.send(line)
				must(r.lines.ReadSlice('\n'))
			}
		})
	}
}
