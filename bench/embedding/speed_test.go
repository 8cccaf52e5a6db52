package embedding

import (
	"os"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"sindexer/internal/semantic/embed"
	"sindexer/internal/semantic/models"
)

// BenchmarkChunks embeds the corpus on all cores, with each side in turn, and reports the medians.
func BenchmarkChunks(b *testing.B) {
	model, chunks := open(b, install(b)), corpusChunks(b, maxChunks)
	megabytes := float64(len(slices.Concat(chunks...))) / 1e6
	sides := map[string]func() float64{"sindexer": func() float64 {
		start := time.Now()
		embedAll(b, model, chunks)
		return time.Since(start).Seconds()
	}}
	if os.Getenv("BENCH_PYTHON") != "" {
		python := startPython(b, chunks)
		sides["model2vec"] = func() (seconds float64) {
			python.send(b, "time")
			check(b, python.answers.Decode(&seconds))
			return seconds
		}
	}
	for _, run := range sides {
		run() // the first round loads the model
	}
	seconds := map[string][]float64{}
	for b.Loop() {
		for name, run := range sides {
			seconds[name] = append(seconds[name], run())
		}
	}
	median := func(name string) float64 { return slices.Sorted(slices.Values(seconds[name]))[len(seconds[name])/2] }
	for name := range sides {
		b.ReportMetric(megabytes/median(name), name+"-MB/s")
	}
	if len(sides) > 1 {
		b.ReportMetric(median("model2vec")/median("sindexer"), "model2vec/sindexer")
	}
	b.ReportMetric(float64(len(chunks)), "chunks")
	b.ReportMetric(0, "ns/op")
}

func embedAll(b *testing.B, model embed.Model, chunks [][]byte) {
	size, concurrency := model.Batch()
	var calls errgroup.Group
	calls.SetLimit(concurrency)
	for batch := range slices.Chunk(chunks, size) {
		calls.Go(func() error {
			_, err := model.EmbedChunks(b.Context(), batch)
			return err
		})
	}
	check(b, calls.Wait())
}

const query = "where are failed requests retried with exponential backoff"

// BenchmarkOpenAndQuery is what the model adds to a search from the command line.
func BenchmarkOpenAndQuery(b *testing.B) {
	home := install(b)
	for b.Loop() {
		_, err := open(b, home).EmbedQuery(b.Context(), query)
		check(b, err)
	}
}

// BenchmarkQuery is what it adds to a search in a server, which checks first that the model is still the active one.
func BenchmarkQuery(b *testing.B) {
	home, current := install(b), new(models.Current)
	for b.Loop() {
		model, err := current.Get(home)
		check(b, err)
		_, err = model.EmbedQuery(b.Context(), query)
		check(b, err)
	}
}
