package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/bm25"
	"sindexer/internal/files/source"
	"sindexer/internal/parse"
)

// termNumbers writes each term as a number, which every tokenizer leaves as it is.
type termNumbers map[string]string

func (n termNumbers) of(text string) (numbers []string) {
	add := func(term string) {
		if n[term] == "" {
			n[term] = strconv.Itoa(len(n))
		}
		numbers = append(numbers, n[term])
	}
	for _, word := range bm25.Words(text) {
		add(word.Head())
		for _, part := range word.Parts {
			add(bm25.Stem(part))
		}
	}
	return numbers
}

// plainIndex is a bm25 corpus without fields, in which each text is a document.
type plainIndex struct {
	bm25.Corpus
	impacts *bm25.Impacts
}

type heldBytes []byte

func (b heldBytes) Bytes(offset, length int) []byte { return b[offset : offset+length] }

func (*plainIndex) Prior(bm25.Address) uint32 { return bm25.FullPrior }
func (*plainIndex) Accept(bm25.Address) bool  { return true }
func (*plainIndex) Compare(a, b bm25.Address) int {
	return cmp.Compare(lineOf(a), lineOf(b))
}

func lineOf(at bm25.Address) int { return at.Segment*bm25.MaxChunks + at.Chunk }

func newPlainIndex(texts [][]byte) *plainIndex {
	x, words := new(plainIndex), 0
	for some := range slices.Chunk(texts, bm25.MaxChunks) {
		builder := bm25.NewBuilder()
		for _, text := range some {
			builder.Text(text, 0)
			builder.EndChunk()
			builder.EndDocument()
			words += 1 + bytes.Count(text, []byte(" "))
		}
		x.Add(bm25.Open(heldBytes(slices.Concat(builder.Encode()...))), roaring.New(), len(some))
	}
	x.impacts = bm25.Model{K1: 1.2, B: 0.75, Pivot: float64(words) / float64(len(texts))}.Impacts() // Tantivy's parameters
	return x
}

func (x *plainIndex) top(terms []string) (lines []int) {
	const weightPerIDF = 1000
	var clauses []bm25.Clause
	for _, term := range terms {
		postings := x.Lookup(term)
		weight := uint16(weightPerIDF * bm25.IDF(postings.Chunks, x.Chunks))
		clauses = append(clauses, bm25.Clause{Postings: postings, Impacts: x.impacts, Weight: weight})
	}
	for _, match := range x.Top(clauses, 10, x) {
		lines = append(lines, lineOf(match.Address))
	}
	return lines
}

func numberedChunks(tb testing.TB, root string, numbers termNumbers) (texts [][]byte) {
	parser := parse.NewParser(parse.Options{})
	for _, path := range listFiles(tb, root) {
		raw, err := os.ReadFile(filepath.Join(root, path))
		must(tb, err)
		text := source.Decode("", raw).Bytes
		for _, chunk := range parser.Parse(path, text).Chunks {
			texts = append(texts, []byte(strings.Join(numbers.of(string(chunk.Span.Of(text))), " ")))
		}
	}
	return texts
}

// startTantivy returns a function that gives Tantivy's top 10 for some terms, and its time.
func startTantivy(tb testing.TB, python string, texts [][]byte) func(terms []string) ([]int, time.Duration) {
	file := filepath.Join(tb.TempDir(), "texts")
	must(tb, os.WriteFile(file, bytes.Join(texts, []byte("\n")), 0o600))
	cmd := exec.CommandContext(tb.Context(), python, "tantivy_latency.py", file)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	must(tb, err)
	out, err := cmd.StdoutPipe()
	must(tb, err)
	cmd.Cancel = in.Close // it then removes its index
	must(tb, cmd.Start())
	tb.Cleanup(func() { _ = cmd.Wait() })
	replies := bufio.NewReader(out)
	return func(terms []string) (lines []int, elapsed time.Duration) {
		_, err := fmt.Fprintln(in, strings.Join(terms, " "))
		must(tb, err)
		reply, err := replies.ReadString('\n')
		must(tb, err)
		for i, field := range strings.Fields(reply) {
			number, err := strconv.ParseFloat(field, 64)
			if must(tb, err); i == 0 {
				elapsed = time.Duration(number * float64(time.Second))
			} else {
				lines = append(lines, int(number))
			}
		}
		return lines, elapsed
	}
}

// BenchmarkTopTen times plain BM25 beside Tantivy, on the same texts and terms.
func BenchmarkTopTen(b *testing.B) {
	python := required(b, "BENCH_TANTIVY")
	eachCorpus(b, func(b *testing.B, root string) {
		numbers := termNumbers{}
		texts := numberedChunks(b, root, numbers)
		ours, theirs := newPlainIndex(texts), startTantivy(b, python, texts)
		eachQueryKind(b, root, func(b *testing.B, queries []string) {
			terms, common, all := map[string][]string{}, 0, 0
			for _, query := range queries {
				terms[query] = slices.Compact(slices.Sorted(slices.Values(numbers.of(query))))
				want, _ := theirs(terms[query])
				for _, line := range ours.top(terms[query]) {
					if all++; slices.Contains(want, line) {
						common++
					}
				}
			}
			compare(b, queries, side{"sindexer", func(query string) (bool, time.Duration) {
				start := time.Now()
				return len(ours.top(terms[query])) > 0, time.Since(start)
			}}, side{"tantivy", func(query string) (bool, time.Duration) {
				lines, elapsed := theirs(terms[query])
				return len(lines) > 0, elapsed
			}})
			b.ReportMetric(float64(common)/float64(all), "same-hits")
		})
	})
}
