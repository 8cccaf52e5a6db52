package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sindexer/pipeline"
)

// The private text is a name that starts with privateMark. Calls ask for the mark, so that no echo of a query counts.
const privateMark, privateText = "zqxMark", "zqxMarkHidden"

func privateFixture(t *testing.T) *fixture {
	definition := "func " + privateText + "() {}\n"
	body := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj\n", 3) + privateText + "/Us8cKjMzEfYyjiWA4R4\n"
	key := fmt.Sprintf("-----BEGIN %[1]s-----\n%s-----END %[1]s-----\n", "PRIVATE KEY", body)
	filler := strings.Repeat("filler\n", 1000)
	f := newFixture(t, map[string]string{
		".contextignore": "!*\n", ".git/HEAD": "", ".git/modules/m/config": definition, ".env": definition,
		".secrets/deep/a.go": definition, ".ssh/config": definition, "notes.txt": key, "picture.png": key,
		"keys.go": "package p\n\nconst open = `\n" + key + "`\n", "large.pem": filler + definition, "large.txt": filler + key,
		"../outside/a.go": "package p\n" + definition,
	})
	for link, target := range map[string]string{"file.go": "../outside/a.go", "folder": "../outside", "harmless.txt": ".env"} {
		_ = os.Symlink(filepath.FromSlash(target), f.path(link)) // Windows may refuse, and then there is no such route
	}
	return f
}

func TestPrivateTextComesOutByNoRoute(t *testing.T) {
	f, service, ctx := privateFixture(t), newMockService(t), t.Context()
	config := service.config("m")
	config.Settings.MaxFileSize = 5000
	engine := f.open(config)
	var replies strings.Builder
	note := func(reply any, err error) {
		if _, _ = fmt.Fprintf(&replies, "%+v %v\n", reply, err); strings.Contains(strings.ToLower(replies.String()), strings.ToLower(privateText)) {
			t.Fatalf("got %+v, %v", reply, err)
		}
	}
	paths := []string{
		".env", ".secrets/deep/a.go", ".ssh/config", ".git/modules/m/config", "notes.txt", "picture.png", "keys.go", "large.pem",
		"large.txt", "file.go", "folder/a.go", "harmless.txt", "../outside/a.go", f.path("../outside/a.go"), "folder/../../outside",
	}
	for _, path := range paths {
		note(engine.Index(ctx, f.root, pipeline.IndexOptions{Force: true, Files: []string{path}}))
		note(engine.Explore(ctx, f.root, pipeline.ExploreQuery{Target: path}))
		note(engine.GetChunk(ctx, f.root, pipeline.ChunkQuery{ID: path}))
		note(engine.Search(ctx, f.root, pipeline.Query{Text: ".", Mode: pipeline.ModeRegex, Include: []string{path}, Offset: 995}))
		note(engine.FindSymbol(ctx, f.root, pipeline.SymbolQuery{Name: privateMark, Prefix: true, AnchorPath: path}))
		for _, relation := range pipeline.Relations() {
			note(engine.FindReferences(ctx, f.root, pipeline.ReferenceQuery{Name: path, Relation: relation}))
		}
	}
	for _, folder := range []string{".", ".secrets", ".secrets/deep", ".ssh", ".git", ".git/modules/m"} {
		root := f.path(folder)
		note(engine.Index(ctx, root, pipeline.IndexOptions{}))
		note(engine.Status(ctx, root, pipeline.StatusOptions{Drift: true, AllPaths: true}))
		note(engine.Explore(ctx, root, pipeline.ExploreQuery{}))
		note(engine.FindReferences(ctx, root, pipeline.ReferenceQuery{Name: "Us8cKjMzEfYyjiWA4R4"}))
		for _, mode := range pipeline.QueryModes() {
			for _, words := range []string{privateMark, "PRIVATE KEY"} {
				results, err := engine.Search(ctx, f.root, pipeline.Query{Text: words, Mode: mode, Context: 20, Also: []string{root}})
				note(results, err)
				for _, hit := range results.Hits {
					note(engine.GetChunk(ctx, f.root, pipeline.ChunkQuery{ID: hit.ID, Context: 20}))
				}
			}
		}
	}
	for _, output := range []pipeline.ExportOutput{{Format: "dir"}, {Format: "json"}} { // an archive has the files of the first
		output.Path = filepath.Join(f.home, fmt.Sprint("export-", output.Format))
		_, err := engine.Export(ctx, f.root, output)
		f.must(err)
	}
	stored, _ := f.stored()
	for path := range stored {
		data, err := os.ReadFile(path)
		note(string(data), err)
	}
	sent, _ := service.take()
	if note(sent, nil); len(sent) == 0 || !strings.Contains(replies.String(), "const open") {
		t.Error("the text around a key was not shown either")
	}
}
