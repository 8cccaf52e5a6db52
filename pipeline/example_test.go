package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing/fstest"

	"sindexer/pipeline"
)

// sampleRepository makes a repository and an engine with a cache of its own. Real code can leave Home unset.
func sampleRepository() (engine *pipeline.Engine, root string, cleanUp func()) {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	root = filepath.Join(dir, "repo")
	check(os.CopyFS(root, fstest.MapFS{
		"net/retry.go": {Data: []byte("package net\n\n// Backoff doubles the pause between retries.\nfunc Backoff(n int) int { return 1 << n }\n")},
		"db/open.py":   {Data: []byte("def open_database(url):\n    # TODO: pool connections\n    return connect(url)\n")},
	}))
	engine, err = pipeline.Open(pipeline.Config{Home: filepath.Join(dir, "cache")})
	check(err)
	return engine, root, func() {
		check(engine.Close())
		check(os.RemoveAll(dir))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A search needs no step before it: it builds the index, and later ones see every edit.
func Example() {
	engine, root, cleanUp := sampleRepository()
	defer cleanUp()

	results, err := engine.Search(context.Background(), root, pipeline.Query{Text: "pause between retries"})
	check(err)
	fmt.Println(results.Hits[0].RelativePath, results.Hits[0].Symbol)
	// Output: net/retry.go Backoff
}

func ExampleEngine_Search_everyLine() {
	engine, root, cleanUp := sampleRepository()
	defer cleanUp()

	query := pipeline.Query{Text: `TODO: \w+`, Mode: pipeline.ModeRegex, Extensions: []string{"py"}}
	results, err := engine.Search(context.Background(), root, query)
	check(err)
	for _, hit := range results.Hits {
		fmt.Printf("%s:%d\n", hit.RelativePath, hit.StartLine)
	}
	// Output: db/open.py:2
}

func ExampleEngine_Index() {
	engine, root, cleanUp := sampleRepository()
	defer cleanUp()

	for range 2 {
		result, err := engine.Index(context.Background(), root, pipeline.IndexOptions{})
		check(err)
		fmt.Println(result.FilesIndexed, "files read")
	}
	// Output:
	// 2 files read
	// 0 files read
}

func ExampleEngine_Within() {
	engine, root, cleanUp := sampleRepository()
	defer cleanUp()

	guest := engine.Within([]string{filepath.Join(root, "net")})
	for _, folder := range []string{"net", "db"} {
		_, err := guest.Search(context.Background(), filepath.Join(root, folder), pipeline.Query{Text: "open"})
		fmt.Println(folder, "allowed:", err == nil)
	}
	// Output:
	// net allowed: true
	// db allowed: false
}
