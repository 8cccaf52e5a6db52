package pipeline_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/internal/semantic/milvus"
	"sindexer/internal/semantic/milvus/milvustest"
	"sindexer/pipeline"
)

// cluster is an embedding service and a Milvus server.
type cluster struct {
	*testing.T
	*milvustest.Server
	service *mockService
}

func newCluster(t *testing.T) *cluster {
	t.Parallel()
	return &cluster{t, milvustest.New(t), newMockService(t)}
}

func (c *cluster) config() pipeline.Config {
	config := c.service.config("m")
	config.Milvus.URL = c.URL
	return config
}

func (f *fixture) milvusName(engine *pipeline.Engine) string {
	_, name, _ := strings.Cut(f.status(engine).Semantic.Milvus, " ")
	return name
}

func (c *cluster) contents(name string) (contents []string) {
	for _, row := range c.Rows(name) {
		contents = append(contents, row.Content)
	}
	slices.Sort(contents)
	return contents
}

func (c *cluster) expectRows(name string, want ...string) {
	c.Helper()
	if got := c.contents(name); !slices.Equal(got, want) {
		c.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

// expectAnswer checks that a search by meaning goes to Milvus, has no warning, and shows that text first.
func (c *cluster) expectAnswer(f *fixture, engine *pipeline.Engine, query, path, content string) pipeline.Results {
	c.Helper()
	c.TakeCalls()
	got := f.expectFirst(engine, byMeaning(query), path)
	if calls := c.TakeCalls(); calls["entities/search"] == 0 || len(got.Warnings) > 0 || got.Hits[0].Content != content {
		c.Fatalf("%q gave %+v after %v", query, got, calls)
	}
	return got
}

func TestMilvusFollowsTheFiles(t *testing.T) {
	c, f := newCluster(t), newFixture(t, map[string]string{"a/garage.txt": "\ncar\nengine\n"})
	engine := f.open(c.config())
	f.search(engine, text("car"))
	if calls := c.TakeCalls(); len(calls) > 0 {
		t.Fatalf("a search without consent made %v", calls)
	}
	f.index(engine, pipeline.IndexOptions{})
	name := f.milvusName(engine)
	want := []milvustest.Row{{Content: "car\nengine", Metadata: map[string]any{
		"file_path": filepath.Join(f.status(engine).Root, "a", "garage.txt"), "relative_path": "a/garage.txt",
		"start_line": 2.0, "end_line": 3.0, "language": f.search(engine, text("car")).Hits[0].Language,
	}}}
	if got := c.Rows(name); !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	f.write("a/garage.txt", "boat")
	f.write("shed.txt", "car")
	c.expectAnswer(f, engine, "automobile", "shed.txt", "car")
	c.expectRows(name, "boat", "car")
	f.must(os.Remove(f.path("shed.txt")))
	c.expectAnswer(f, f.open(c.config()), "automobile", "a/garage.txt", "boat")
	c.expectRows(name, "boat")

	f.index(f.open(c.config()), pipeline.IndexOptions{Force: true})
	if calls := c.TakeCalls(); calls["entities/upsert"]+calls["entities/delete"] > 0 {
		t.Errorf("nothing changed, yet %v", calls)
	}
	c.service.expectEmbedded(t, 3)
	f.must(engine.Clear(t.Context(), f.root))
	if _, found, err := engine.Collection(t.Context(), name); found || err != nil {
		t.Errorf("after clearing: %v, %v", found, err)
	}
}

func TestADroppedCollectionIsMadeAgain(t *testing.T) {
	c, f := newCluster(t), newFixture(t, map[string]string{"garage.txt": "car"})
	engine := f.open(c.config())
	f.index(engine, pipeline.IndexOptions{})
	name := f.milvusName(engine)
	drop := func() {
		_, err := engine.Drop(t.Context(), name)
		f.must(err)
		c.expectRows(name)
	}
	drop()
	if got := f.expectFirst(f.open(c.config()), byMeaning("automobile"), "garage.txt"); !warns(got.Warnings, "update_index") {
		t.Errorf("got %+v", got)
	}
	f.index(engine, pipeline.IndexOptions{})
	c.expectRows(name, "car")
	drop()
	f.write("shed.txt", "spade")
	c.expectAnswer(f, engine, "automobile", "garage.txt", "car")
	c.service.expectEmbedded(t, 2)
}

func TestCheckoutsShareACollection(t *testing.T) {
	c, identity := newCluster(t), "team@"+rand.Text()
	checkout := func(files map[string]string, pays int) (*fixture, *pipeline.Engine) {
		f, config := newFixture(t, files), c.config()
		config.Milvus.Identity, config.Milvus.IdentityRoot = identity, f.root
		engine := f.open(config)
		f.index(engine, pipeline.IndexOptions{})
		c.service.expectEmbedded(t, pays)
		return f, engine
	}
	old, oldEngine := checkout(map[string]string{"same.txt": "pot pan", "garage.txt": "car", "gone.txt": "boat"}, 3)
	next, nextEngine := checkout(map[string]string{"same.txt": "\n\npot pan", "garage.txt": "bicycle", "new.txt": "car car"}, 2)
	name := old.milvusName(oldEngine)
	checkOld := func() {
		t.Helper()
		c.expectRows(name, "bicycle", "boat", "car", "car car", "pot pan")
		if got := c.expectAnswer(old, oldEngine, "automobile", "garage.txt", "car"); fmt.Sprint(filesOf(got)) != "[garage.txt gone.txt same.txt]" {
			t.Fatalf("got %+v", got)
		}
	}
	checkOld()
	c.expectAnswer(next, nextEngine, "automobile", "new.txt", "car car")
	if hit := c.expectAnswer(next, nextEngine, "pot pan", "same.txt", "pot pan").Hits[0]; hit.StartLine != 3 || !strings.HasPrefix(hit.FilePath, next.root) {
		t.Errorf("got %+v", hit)
	}

	next.must(os.Remove(next.path("same.txt")))
	next.index(nextEngine, pipeline.IndexOptions{Force: true})
	checkOld()
	next.must(nextEngine.Clear(t.Context(), next.root))
	checkOld()
	next.index(nextEngine, pipeline.IndexOptions{})
	c.service.expectEmbedded(t, 0)

	if found, err := nextEngine.Drop(t.Context(), name); !found || err != nil {
		t.Fatalf("got %v, %v", found, err)
	}
	c.expectRows(name)
	old.expectFirst(oldEngine, byMeaning("automobile"), "garage.txt")
}

func TestOtherCollectionsAreNotTouched(t *testing.T) {
	c, f := newCluster(t), newFixture(t, notes())
	engine := f.open(c.config())
	f.index(engine, pipeline.IndexOptions{})
	ours := f.milvusName(engine)
	rustName := ours[:strings.LastIndexByte(ours, '_')]
	client, err := milvus.New(pipeline.Endpoint{URL: c.URL})
	f.must(err)
	others := []string{"other_" + rand.Text(), rustName}
	for _, name := range others {
		f.must(client.Collection(name).Create(t.Context(), 2))
		f.must(client.Collection(name).Upsert(t.Context(), []milvus.Row{{Vector: []float32{1, 0}, Content: "theirs"}}))
	}
	listed, err := engine.Collections(t.Context())
	if err != nil || !slices.Contains(listed, pipeline.Collection{Name: ours, RowCount: 4}) || strings.Contains(fmt.Sprint(listed), others[0]) {
		t.Errorf("listed %+v, %v", listed, err)
	}
	f.index(engine, pipeline.IndexOptions{Force: true})
	for _, name := range others { // the second is also the name of the local index
		_, err := engine.Drop(t.Context(), name)
		f.must(err)
		c.expectRows(name, "theirs")
	}
}

func TestSearchOutlivesMilvus(t *testing.T) {
	for cause, fault := range map[string]http.HandlerFunc{
		"no answer":    func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"MILVUS_TOKEN": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
	} {
		t.Run(cause, func(t *testing.T) {
			c, f := newCluster(t), newFixture(t, map[string]string{"shed.txt": "spade"})
			config := c.config()
			config.Patience = time.Minute
			engine := f.open(config)
			c.Fail(fault)
			built := f.index(engine, pipeline.IndexOptions{})
			f.write("garage.txt", "car")
			if found := f.expectFirst(engine, byMeaning("automobile"), "garage.txt"); !warns(built.Warnings, cause) || !warns(found.Warnings, cause) {
				t.Errorf("got %q and %q", built.Warnings, found.Warnings)
			}
			c.Fail(nil)
			f.awaitVectors(engine, 2)
			c.expectAnswer(f, engine, "automobile", "garage.txt", "car")
			c.service.expectEmbedded(t, 2)
		})
	}
}

func TestAMilvusThatHangsHoldsUpOneSearch(t *testing.T) {
	c, f := newCluster(t), newFixture(t, map[string]string{"shed.txt": "spade"})
	config := c.config()
	config.Patience = time.Minute
	engine := f.open(config)
	f.index(engine, pipeline.IndexOptions{})
	c.TakeCalls()
	thaw := make(chan struct{})
	c.Fail(func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-r.Context().Done():
		case <-thaw:
		}
	})
	for range 3 {
		if got := f.expectFirst(engine, byMeaning("spade"), "shed.txt"); !warns(got.Warnings, "Milvus") {
			t.Errorf("got %+v", got)
		}
	}
	if calls := c.TakeCalls(); calls["entities/search"] != 1 {
		t.Errorf("made %v", calls)
	}
	for _, word := range []string{"boat", "car"} { // the second edit finds the first still on its way to Milvus
		f.write(word+".txt", word)
		if got := f.expectFirst(engine, byMeaning(word), word+".txt"); got.Partial {
			t.Errorf("got %+v", got)
		}
	}
	c.Fail(nil)
	close(thaw)
	f.awaitVectors(engine, 3)
	c.expectRows(f.milvusName(engine), "boat", "car", "spade")
	c.expectAnswer(f, engine, "automobile", "car.txt", "car")
}
