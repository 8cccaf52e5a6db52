package embedding

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"sindexer/internal/semantic/kernel"
	"sindexer/internal/semantic/models"
	"sindexer/internal/semantic/transformer"
)

const (
	sampleChunks = 32
	question     = "how can a load balancer check that the service is still alive"
)

func openTransformer(tb testing.TB) *transformer.Model {
	home := tb.TempDir()
	check(tb, models.Use(home, variable(tb, "BENCH_TRANSFORMER")))
	model, err := new(models.Current).Get(home)
	check(tb, err)
	return model.(*transformer.Model)
}

// sample returns chunks from all over the corpus.
func sample(tb testing.TB) (chunks [][]byte) {
	all := slices.DeleteFunc(corpusChunks(tb, 2000), func(chunk []byte) bool { return len(chunk) > 2*chunkBytes })
	for i := range sampleChunks {
		chunks = append(chunks, all[i*len(all)/sampleChunks])
	}
	return chunks
}

// answer is a line from transformer.py.
type answer struct {
	Seconds float64
	Rows    [][]float32
}

func startEngine(tb testing.TB, engine string, chunks [][]byte) (ask func(command string) answer) {
	driver := startDriver(tb, chunks, "transformer.py", engine, variable(tb, "BENCH_TRANSFORMER"))
	check(tb, driver.answers.Decode(new(answer)))
	return func(command string) (a answer) {
		driver.send(tb, command)
		check(tb, driver.answers.Decode(&a))
		return a
	}
}

// cosines returns the lowest and the mean cosine of the pairs of vectors.
func cosines(a, b [][]float32) (lowest, mean float64) {
	lowest = 1
	for i := range a {
		var ab, aa, bb float64
		for j, x := range a[i] {
			y := b[i][j]
			ab, aa, bb = ab+float64(x*y), aa+float64(x*x), bb+float64(y*y)
		}
		cosine := ab / math.Sqrt(aa*bb)
		lowest, mean = min(lowest, cosine), mean+cosine/float64(len(a))
	}
	return lowest, mean
}

func TestTransformerVectors(t *testing.T) {
	model, chunks := openTransformer(t), append(sample(t), []byte(question), []byte("x"))
	vectors, err := model.EmbedChunks(t.Context(), chunks)
	check(t, err)
	lowest, mean := cosines(vectors, startEngine(t, "pytorch", chunks)("all").Rows)
	t.Logf("%s, %d texts: the lowest cosine is %.5f and the mean %.5f", kernel.Name(), len(chunks), lowest, mean)
	if lowest < 0.99 || math.IsNaN(lowest) {
		t.Error("the vectors differ")
	}
}

func TestTransformerTokens(t *testing.T) {
	model, chunks, random := openTransformer(t), corpusChunks(t, 2000), rand.New(rand.NewPCG(1, 2))
	parts := strings.Split(" |  |\t|\n|\r\n|\u00a0|\u0085|\u2003|\u200b|\x00|\x1c|'|'s|'LL|'re|a|Zq|7|²|Ⅷ|_|=|é|e\u0301|日本|한|🙂|[MASK]|[CLS]|[unused3]", "|")
	for range 3000 {
		var text []byte
		for range random.IntN(20) {
			text = append(text, parts[random.IntN(len(parts))]...)
		}
		chunks = append(chunks, text)
	}
	for i, want := range startEngine(t, "tokens", chunks)("all").Rows {
		got, err := model.Tokens(chunks[i])
		check(t, err)
		if !slices.EqualFunc(got, want, func(a uint32, b float32) bool { return float32(a) == b }) {
			t.Fatalf("%q: got %v, want %v", chunks[i], got, want)
		}
	}
	t.Logf("%d texts", len(chunks))
}

// BenchmarkTransformer times each engine in turn on all cores, after a round of warming up.
func BenchmarkTransformer(b *testing.B) {
	model, chunks, tokens := openTransformer(b), sample(b), 0
	for _, chunk := range chunks {
		ids, err := model.Tokens(chunk)
		check(b, err)
		tokens += len(ids)
	}
	b.Logf("%s, %d chunks, %d tokens", kernel.Name(), len(chunks), tokens)
	ours := func(command string) answer {
		start, rows := time.Now(), make([][]float32, len(chunks))
		var group errgroup.Group
		_, cores := model.Batch()
		group.SetLimit(cores)
		if command != "all" {
			_, err := model.EmbedQuery(b.Context(), command)
			check(b, err)
			rows = nil
		}
		for i := range rows {
			group.Go(func() error {
				vectors, err := model.EmbedChunks(b.Context(), chunks[i:i+1])
				rows[i] = vectors[0]
				return err
			})
		}
		check(b, group.Wait())
		return answer{time.Since(start).Seconds(), rows}
	}
	var reference [][]float32
	for _, engine := range [][2]string{{"pytorch", "BENCH_PYTHON"}, {"sindexer", "BENCH_TRANSFORMER"}, {"onnx", "BENCH_ONNX"}, {"llama.cpp", "BENCH_LLAMA_URL"}} {
		b.Run(engine[0], func(b *testing.B) {
			variable(b, engine[1])
			ask := ours
			if engine[0] != "sindexer" {
				ask = startEngine(b, engine[0], chunks)
			}
			vectors := ask("all").Rows
			if engine[0] == "pytorch" {
				reference = vectors
			}
			var rounds, queries []float64
			for b.Loop() {
				rounds = append(rounds, ask("all").Seconds)
			}
			for range 51 {
				queries = append(queries, ask(question).Seconds)
			}
			slices.Sort(rounds)
			slices.Sort(queries)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(tokens)/rounds[len(rounds)/2], "tokens/s")
			b.ReportMetric(1000*queries[len(queries)/2], "query-ms")
			if reference != nil {
				lowest, _ := cosines(vectors, reference)
				b.ReportMetric(lowest, "lowest-cosine")
			}
		})
	}
}
