package pipeline_test

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sindexer/pipeline"
	"sindexer/storage"
)

// Where the files in testdata/released were made.
const (
	releasedRoot, releasedName      = "/tmp/released/repo", "repo_fe4cf74e5bbf8677"
	releasedService, releasedMilvus = "http://127.0.0.1:36807", "http://127.0.0.1:46799"
)

// releasedFixture has a home as version 0.1 stored it. Only the root's path and name, and the given URLs, are replaced.
func releasedFixture(t *testing.T, home string, urls ...string) (f *fixture, moved *strings.Replacer) {
	f = newFixture(t, nil)
	f.must(os.CopyFS(f.root, os.DirFS("testdata/released/repo")))
	f.must(os.CopyFS(f.home, os.DirFS("testdata/released/"+home)))
	scratch := f.open(pipeline.Config{Home: t.TempDir()})
	f.index(scratch, pipeline.IndexOptions{})
	listed, err := scratch.Collections(t.Context())
	f.must(err)
	encode := func(path string) string { return base64.StdEncoding.EncodeToString([]byte(path)) }
	moved = strings.NewReplacer(append(urls, releasedName, listed[0].Name, encode(releasedRoot), encode(listed[0].Root))...)
	for _, kind := range []string{"indexes", "vectors"} {
		dir := filepath.Join(f.home, kind, listed[0].Name)
		f.must(os.Rename(filepath.Join(f.home, kind, releasedName), dir))
		models, _ := storage.Names(dir)
		for _, model := range append(models, ".") {
			for _, record := range []storage.Record{storage.Identity, storage.Manifest} {
				var body json.RawMessage
				store := storage.NewStore(filepath.Join(dir, model))
				if _, err := store.Read(record, &body); !os.IsNotExist(err) {
					f.must(err)
					_, err = store.Write(record, json.RawMessage(moved.Replace(string(body))), false)
					f.must(err)
				}
			}
		}
	}
	return f, moved
}

func releasedCluster(t *testing.T) (*cluster, *fixture) {
	c := newCluster(t)
	f, moved := releasedFixture(t, "service", releasedService, c.service.URL, releasedMilvus, c.URL)
	var requests []struct {
		Route string
		Body  json.RawMessage
	}
	data, err := os.ReadFile("testdata/released/milvus.json")
	f.must(err)
	f.must(json.Unmarshal(data, &requests))
	for _, r := range requests {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.URL+r.Route, strings.NewReader(moved.Replace(string(r.Body))))
		f.must(err)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		f.must(err)
		f.must(response.Body.Close())
	}
	c.TakeCalls()
	return c, f
}

func (f *fixture) packs() map[string]int64 {
	stored, _ := f.stored()
	maps.DeleteFunc(stored, func(path string, _ int64) bool {
		return filepath.Ext(path) != ".seg" || !strings.HasPrefix(path, filepath.Join(f.home, "vectors"))
	})
	return stored
}

func TestReleasedServiceDataOpensWhole(t *testing.T) {
	c, f := releasedCluster(t)
	engine := f.open(pipeline.Config{})
	f.expectFirst(engine, byMeaning("automobile"), "garage.txt")
	f.index(engine, pipeline.IndexOptions{Force: true})
	if calls := c.TakeCalls(); calls["entities/search"] == 0 || calls["entities/upsert"]+calls["entities/delete"]+calls["collections/create"] > 0 {
		t.Errorf("Milvus got %v", calls)
	}
	c.service.expectEmbedded(t, 0)
	// Nine chunks, of which two are alike, take the stored chunk size.
	if status := f.status(engine); status.VectorsInserted != 9 || status.Semantic.Missing != 0 || len(c.Rows(f.milvusName(engine))) != 8 {
		t.Errorf("got %+v", status)
	}
	f.write("new.txt", "boat")
	f.write("over.txt", strings.Repeat("past the stored limit\n", 300))
	f.expectFirst(f.open(pipeline.Config{}), byMeaning("boat"), "new.txt")
	c.service.expectFiles(t, "new.txt")

	f.replace(map[string]string{"other.txt": "car"})
	f.search(f.open(pipeline.Config{}), text("car"))
	c.service.expectFiles(t)
}

func TestReleasedConsentDoesNotPassToALaterFolder(t *testing.T) {
	c, f := releasedCluster(t)
	f.replace(map[string]string{"other.txt": "car"})
	for range 2 { // before and after the record is migrated
		f.expect(f.open(pipeline.Config{}), text("car"), "other.txt")
	}
	if _, requests := c.service.take(); len(requests)+len(c.TakeCalls()) > 0 {
		t.Error("a folder made after the consent was sent")
	}
}

func TestReleasedLocalModelAndVectorsOpenWhole(t *testing.T) {
	f, _ := releasedFixture(t, "local")
	before, engine := f.packs(), f.open(pipeline.Config{})
	f.expectFirst(engine, byMeaning("pot pan"), "kitchen.txt")
	f.index(engine, pipeline.IndexOptions{Force: true})
	if status := f.status(engine); status.Semantic.Model != "tiny" || status.VectorsInserted != 7 || len(before) != 1 || !maps.Equal(f.packs(), before) {
		t.Errorf("got %+v, and packs %v after %v", status, f.packs(), before)
	}
}
