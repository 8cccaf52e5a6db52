package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"sindexer/internal/files/walk"
	"sindexer/pipeline"
)

// scratch holds the built binary and every index for the length of the run.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "sindexer-bench"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// required returns a variable's value, and skips the caller if it is unset.
func required(tb testing.TB, variable string) string {
	tb.Helper()
	value := os.Getenv(variable)
	if value == "" {
		tb.Skipf("%s is not set", variable)
	}
	return value
}

func resolved(tb testing.TB, path string) string {
	tb.Helper()
	path, err := filepath.Abs(path)
	must(tb, err)
	path, err = filepath.EvalSymlinks(path)
	must(tb, err)
	return path
}

// eachCorpus runs a sub-benchmark for every tree in BENCH_CORPORA.
func eachCorpus(b *testing.B, run func(b *testing.B, root string)) {
	for _, root := range filepath.SplitList(required(b, "BENCH_CORPORA")) {
		b.Run(filepath.Base(root), func(b *testing.B) { run(b, resolved(b, root)) })
	}
}

// repositories returns the folders in BENCH_REPOS, in order of name.
func repositories(tb testing.TB) []string {
	folder := required(tb, "BENCH_REPOS")
	entries, err := os.ReadDir(folder)
	must(tb, err)
	var roots []string
	for _, entry := range entries {
		if entry.IsDir() {
			roots = append(roots, resolved(tb, filepath.Join(folder, entry.Name())))
		}
	}
	return roots
}

// listFiles returns the relative paths of the files that sindexer would read, in order.
func listFiles(tb testing.TB, root string) []string {
	tracker := walk.NewTracker(root, walk.Options{MaxFileSize: pipeline.DefaultMaxFileSize})
	defer tracker.Close()
	listing, err := tracker.Changes(tb.Context(), nil)
	must(tb, err)
	paths := make([]string, len(listing.Files))
	for i, file := range listing.Files {
		paths[i] = file.Path
	}
	slices.Sort(paths)
	return paths
}

var buildSindexer = sync.OnceValues(func() (string, error) {
	build := exec.Command("go", "build", "-o", scratch, "sindexer/cmd/sindexer")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building sindexer: %w\n%s", err, output)
	}
	return filepath.Join(scratch, "sindexer"), nil
})

func sindexerBinary(tb testing.TB) string {
	if binary := os.Getenv("BENCH_SINDEXER"); binary != "" {
		return binary
	}
	binary, err := buildSindexer()
	must(tb, err)
	return binary
}

// isolated prepares a process that keeps its files in home. It inherits nothing but PATH, so that no setting of
// the caller's points it at a service or at another index.
func isolated(home, binary string, args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_CACHE_HOME=" + home,
		"SINDEXER_AUTO_EMBEDDING=0", "SINDEXER_USAGE_LOG=0", // the Rust tool's port probe and log
	}
	return cmd
}

// outputOf runs a process that has to succeed.
func outputOf(tb testing.TB, cmd *exec.Cmd) []byte {
	tb.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return output
}

// openLibrary returns an engine whose indexes are where an isolated process keeps them, with root indexed.
// The caller closes it.
func openLibrary(tb testing.TB, home, root string) *pipeline.Engine {
	engine, err := pipeline.Open(pipeline.Config{Home: filepath.Join(home, "sindexer")})
	must(tb, err)
	_, err = engine.Index(tb.Context(), root, pipeline.IndexOptions{})
	must(tb, err)
	return engine
}

func searchLibrary(tb testing.TB, engine *pipeline.Engine, root, text string) pipeline.Results {
	results, err := engine.Search(tb.Context(), root, pipeline.Query{Text: text})
	must(tb, err)
	return results
}
