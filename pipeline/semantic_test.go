package pipeline_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"sindexer/internal/semantic/models"
	"sindexer/internal/semantic/static/statictest"
	"sindexer/pipeline"
)

func notes() map[string]string {
	return map[string]string{"garage.txt": "car car engine", "shed.txt": "car bicycle spade", "kitchen.txt": "pot pan stove", "desk.txt": "pen paper"}
}

func byMeaning(text string) pipeline.Query {
	return pipeline.Query{Text: text, Mode: pipeline.ModeSemantic}
}

func (f *fixture) expectFirst(engine *pipeline.Engine, q pipeline.Query, want string) pipeline.Results {
	f.t.Helper()
	results := f.search(engine, q)
	if len(results.Hits) == 0 || results.Hits[0].RelativePath != want {
		f.t.Fatalf("%+v gave %+v, want %s first", q, results, want)
	}
	return results
}

func warns(warnings []string, about string) bool {
	return strings.Contains(strings.Join(warnings, "\n"), about)
}

func TestSearchByMeaning(t *testing.T) {
	f, service := newFixture(t, notes()), newMockService(t)
	engine := f.open(service.config("m"))
	if got := f.index(engine, pipeline.IndexOptions{}); got.Model != "m" || got.VectorsCreated != 4 || len(got.Warnings) > 0 {
		t.Fatalf("got %+v", got)
	}
	if chunks, _ := service.take(); !slices.Contains(chunks, "garage.txt\ncar car engine") {
		t.Errorf("embedded %q", chunks)
	}
	f.expect(engine, pipeline.Query{Text: "automobile", Mode: pipeline.ModeKeyword})
	f.expectFirst(engine, text("automobile"), "garage.txt")
	first := f.expectFirst(engine, byMeaning("automobile"), "garage.txt").Hits[0]
	f.expectFirst(engine, pipeline.Query{Text: "automobile", Exclude: []string{"garage.txt"}}, "shed.txt")
	f.expectFirst(engine, pipeline.Query{SimilarTo: first.ID}, "shed.txt")
	f.write("new.txt", "automobile automobile automobile automobile")
	f.expectFirst(engine, byMeaning("car"), "new.txt")
	if status := f.status(engine); status.VectorsInserted != 5 || status.Semantic.Model != "m" || status.State != pipeline.Completed {
		t.Errorf("got %+v", status)
	}
}

func TestCodeLeavesOnlyOnPurpose(t *testing.T) {
	f, service, other := newFixture(t, notes()), newMockService(t), newMockService(t)
	config := service.config("m")
	config.Embedding.Key = "secret-key"
	engine := f.open(config)
	if got := f.search(engine, text("car")); !warns(got.Warnings, "index_codebase") {
		t.Errorf("got %+v", got)
	}
	if _, requests := service.take(); len(requests) > 0 {
		t.Fatal("a search sent something")
	}
	f.index(engine, pipeline.IndexOptions{})
	service.expectEmbedded(t, 4)

	// A process with another service and key uses the root's own, and keeps its key to itself.
	elsewhere := other.config("m")
	elsewhere.Embedding.Key = "other-key"
	f.write("later.txt", "edit")
	f.expectFirst(f.open(elsewhere), byMeaning("automobile"), "garage.txt")
	chunks, keys := service.take()
	if _, requests := other.take(); len(requests) > 0 || len(chunks) != 1 || strings.Join(keys, "") != "" {
		t.Errorf("%d requests to the other service; embedded %q with keys %q", len(requests), chunks, keys)
	}
	stored, _ := f.stored()
	for path := range stored {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "secret-key") {
			t.Errorf("%s holds the key", path)
		}
	}

	f.must(f.open(pipeline.Config{}).Clear(t.Context(), f.root))
	stored, _ = f.stored()
	for path := range stored {
		// Windows keeps the segments that the other engines have mapped.
		if runtime.GOOS != "windows" || !strings.HasSuffix(path, ".seg") {
			t.Errorf("left after clearing: %s", path)
		}
	}
	f.expect(engine, text("automobile"))
	if _, requests := service.take(); len(requests) > 0 {
		t.Error("something was sent after clearing")
	}
}

func TestAVectorIsComputedOncePerContentAndModel(t *testing.T) {
	f, service := newFixture(t, notes()), newMockService(t)
	index := func(model string, options pipeline.IndexOptions, want int) {
		t.Helper()
		engine := f.open(service.config(model))
		f.index(engine, options)
		f.must(engine.Close())
		service.expectEmbedded(t, want)
	}
	index("m", pipeline.IndexOptions{}, 4)
	index("m", pipeline.IndexOptions{Force: true}, 0)
	for i := range 20 { // enough packs to be merged
		f.write("desk.txt", fmt.Sprint("branch ", i))
		index("m", pipeline.IndexOptions{}, 1)
	}
	f.write("desk.txt", "branch 3")
	index("m", pipeline.IndexOptions{}, 0)
	index("other", pipeline.IndexOptions{}, 4)
	f.index(f.open(pipeline.Config{}), pipeline.IndexOptions{})
	manifests, _ := filepath.Glob(filepath.Join(f.home, "vectors", "*", "*", "manifest"))
	for _, manifest := range manifests {
		f.must(os.Truncate(manifest, 20))
	}
	index("m", pipeline.IndexOptions{}, 0)

	// A worktree borrows the vectors, even after the first checkout is gone.
	worktree := f.root + "-worktree"
	f.must(os.Rename(f.root, worktree))
	f.root = worktree
	f.write("desk.txt", "only here")
	index("m", pipeline.IndexOptions{}, 1)
}

func TestDamagedVectorsAreComputedAgain(t *testing.T) {
	f, service := newFixture(t, manyFiles(100)), newMockService(t)
	first := f.open(service.config("m"))
	f.index(first, pipeline.IndexOptions{})
	want := f.search(first, byMeaning("first7 work"))
	f.must(first.Close())
	packs, _ := filepath.Glob(filepath.Join(f.home, "vectors", "*", "*", "*.seg"))
	data, err := os.ReadFile(packs[0])
	f.must(err)
	data[5000] ^= 1
	f.must(os.WriteFile(packs[0], data, 0o600))
	if got := f.search(f.open(service.config("m")), byMeaning("first7 work")); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSearchOutlivesItsService(t *testing.T) {
	status := func(code int, body string) fault {
		return func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
			w.Header().Set("Retry-After-Ms", "1")
			http.Error(w, body, code)
			return true
		}
	}
	for cause, fault := range map[string]fault{
		"HTTP 503": status(503, "overloaded, secret-key"), "EMBEDDING_API_KEY": status(401, "wrong key secret-k***"),
		"no such model": status(400, `{"error":{"message":"no such model"}}`), "not a list": status(200, "<html>"),
		"0 vectors": status(200, `{"data":[]}`), "quota": status(429, `{"error":{"message":"quota","code":"insufficient_quota"}}`),
		"no answer": func(http.ResponseWriter, *http.Request, []string) bool { panic(http.ErrAbortHandler) },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			f, service := newFixture(t, notes()), newMockService(t)
			service.fault = fault
			config := service.config("m")
			config.Embedding.Key = "secret-key"
			engine := f.open(config)
			built, found := f.index(engine, pipeline.IndexOptions{}), f.expectFirst(engine, text("stove"), "kitchen.txt")
			all := fmt.Sprint(built.Warnings, found.Warnings, f.status(engine).Semantic)
			if strings.Count(all, cause) < 3 || strings.Contains(all, "secret-k") {
				t.Errorf("got %s", all)
			}
			service.fail(nil)
			f.index(engine, pipeline.IndexOptions{})
			if got := f.expectFirst(engine, text("automobile"), "garage.txt"); len(got.Warnings) > 0 {
				t.Errorf("got %+v", got.Warnings)
			}
		})
	}
}

func TestAServiceThatHangsIsLeftAlone(t *testing.T) {
	t.Parallel()
	f, service := newFixture(t, notes()), newMockService(t)
	engine := f.open(service.config("m"))
	f.index(engine, pipeline.IndexOptions{})
	service.take()
	var givenUp, waiting atomic.Int32
	service.fail(func(_ http.ResponseWriter, r *http.Request, _ []string) bool {
		waiting.Add(1)
		<-r.Context().Done()
		waiting.Add(-1)
		givenUp.Add(1)
		return true
	})
	for range 3 {
		if got := f.expectFirst(engine, text("stove"), "kitchen.txt"); !warns(got.Warnings, "did not answer") {
			t.Errorf("got %+v", got)
		}
	}
	f.await("one query given up, and one request that lets the model load", func() bool { return givenUp.Load() == 1 && waiting.Load() == 1 })
	f.must(engine.Close())
	f.await("the end of that request", func() bool { return waiting.Load() == 0 })
}

func TestARefusedInputIsIsolated(t *testing.T) {
	files := notes()
	maps.Copy(files, map[string]string{"bad.txt": "poison", "long.txt": strings.Repeat("boat ", 300)})
	f, service := newFixture(t, files), newMockService(t)
	service.fault = func(w http.ResponseWriter, _ *http.Request, inputs []string) bool {
		refused := slices.ContainsFunc(inputs, func(input string) bool { return strings.Contains(input, "\npoison") || len(input) > 1000 })
		if refused {
			http.Error(w, `{"detail":"bad input"}`, http.StatusBadRequest)
		}
		return refused
	}
	engine := f.open(service.config("m"))
	f.index(engine, pipeline.IndexOptions{})
	service.expectEmbedded(t, 5)
	f.expectFirst(engine, byMeaning("boat"), "long.txt")
	if got := filesOf(f.search(engine, text("poison"))); !slices.Contains(got, "bad.txt") {
		t.Errorf("found %q", got)
	}
	service.take()
	f.index(engine, pipeline.IndexOptions{})
	if _, requests := service.take(); len(requests) > 0 {
		t.Error("the refused input was sent again")
	}
}

func TestVectorsOfAnotherLengthAreNotMixed(t *testing.T) {
	f, service := newFixture(t, notes()), newMockService(t)
	engine := f.open(service.config("m"))
	f.index(engine, pipeline.IndexOptions{})
	service.change(func() { service.dimensions = 32 })
	f.write("new.txt", "kettle")
	if got := f.expectFirst(engine, text("kettle"), "new.txt"); !warns(got.Warnings, "32 dimensions") {
		t.Errorf("got %+v", got)
	}
}

func TestAModelSwappedUnderItsNameIsNotMixedIn(t *testing.T) {
	f, service := newFixture(t, notes()), newMockService(t)
	f.index(f.open(service.config("m")), pipeline.IndexOptions{})
	service.take()
	service.change(func() { service.turn = 1 })
	f.write("new.txt", "kettle")
	if got := f.search(f.open(service.config("m")), text("automobile")); len(got.Hits) > 0 || !warns(got.Warnings, "another model") {
		t.Errorf("got %+v", got)
	}
	service.expectEmbedded(t, 0)

	service.change(func() { service.turn = 0 })
	f.expectFirst(f.open(service.config("m")), text("automobile"), "garage.txt")
	service.expectEmbedded(t, 1)

	// A worktree does not borrow the old model's vectors.
	service.change(func() { service.turn = 1 })
	f.must(os.Rename(f.root, f.root+"-worktree"))
	f.root += "-worktree"
	engine := f.open(service.config("m"))
	f.index(engine, pipeline.IndexOptions{})
	service.expectEmbedded(t, 5)
	f.expectFirst(engine, text("automobile"), "garage.txt")
}

func TestALocalModelAppliesAtOnce(t *testing.T) {
	f := newFixture(t, notes())
	engine := f.open(pipeline.Config{})
	if _, err := engine.Search(t.Context(), f.root, byMeaning("stove")); err == nil || !strings.Contains(err.Error(), "model pull") {
		t.Errorf("got %v", err)
	}
	f.must(models.Use(f.home, statictest.New("car", "pot", "pan", "stove", "pen").Folder(t, "tiny")))
	f.expectFirst(engine, byMeaning("pot pan stove"), "kitchen.txt")
	f.expect(engine, text("zzz")) // the model knows no such word, so nothing is near
	if got := f.status(engine); got.VectorsInserted != 4 {
		t.Errorf("got %+v", got)
	}
	f.must(models.Off(f.home))
	if got := f.status(engine); got.Semantic != nil {
		t.Errorf("got %+v", got.Semantic)
	}
}

func TestOpenAIVariablesCountOnlyWhereMeant(t *testing.T) {
	for _, c := range []struct{ env, url, key, ignored string }{
		{env: "OPENAI_API_KEY=k"},
		{env: "EMBEDDING_API_KEY=e", ignored: "EMBEDDING_API_KEY"},
		{env: "SINDEXER_COLLECTION_IDENTITY=i SINDEXER_COLLECTION_ROOT=r", ignored: "SINDEXER_COLLECTION_IDENTITY"},
		{env: "OPENAI_API_KEY=k OPENAI_BASE_URL=https://a.example/v1", ignored: "OPENAI_BASE_URL"},
		{env: "OPENAI_API_KEY=k OPENAI_BASE_URL=https://a.example/v1/ EMBEDDING_MODEL=m", url: "https://a.example/v1", key: "k"},
		{env: "OPENAI_API_KEY=k EMBEDDING_URL=https://api.openai.com/v1", url: "https://api.openai.com/v1", key: "k"},
		{env: "OPENAI_API_KEY=k EMBEDDING_URL=https://api.openai.com.example", url: "https://api.openai.com.example", ignored: "OPENAI_API_KEY"},
		{env: "OPENAI_API_KEY=k EMBEDDING_API_KEY=e EMBEDDING_URL=http://localhost:1", url: "http://localhost:1", key: "e"},
	} {
		config, err := pipeline.ConfigFromEnv(func(name string) string {
			_, rest, _ := strings.Cut(" "+c.env, " "+name+"=")
			value, _, _ := strings.Cut(rest, " ")
			return value
		})
		ignored, _, _ := strings.Cut(strings.Join(config.Notices, ""), " ")
		if err != nil || config.Embedding.URL != c.url || config.Embedding.Key != c.key || ignored != c.ignored {
			t.Errorf("%s gave %+v, %q, %v", c.env, config.Embedding.Endpoint, config.Notices, err)
		}
	}
}
