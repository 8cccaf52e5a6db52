package bm25

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"pgregory.net/rapid"
)

type memory []byte

func (m memory) Bytes(offset, length int) []byte { return m[offset : offset+length] }

type document struct {
	title   string
	chunks  []string
	deleted bool
}

func corpusOf(segments ...[]document) *Corpus {
	corpus, builder := new(Corpus), NewBuilder()
	for _, documents := range segments {
		builder.Reset()
		deleted, live := roaring.New(), 0
		for number, d := range documents {
			if len(d.chunks) > 0 {
				builder.Title([]byte(d.title), FirstField, 0)
			}
			for _, chunk := range d.chunks {
				builder.Text([]byte(chunk), 0)
				builder.EndChunk()
			}
			builder.EndDocument()
			if d.deleted {
				deleted.AddInt(number)
			} else if len(d.chunks) > 0 {
				live++
			}
		}
		corpus.Add(Open(memory(slices.Concat(builder.Encode()...))), deleted, live)
	}
	return corpus
}

// randomSegments draws words so that a few are in most chunks and most are rare, which gives both containers.
func randomSegments(t *rapid.T) [][]document {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	words := func(most int) string {
		var text strings.Builder
		for range random.IntN(most + 1) {
			fmt.Fprintf(&text, "w%d ", random.IntN(1<<random.IntN(7)))
		}
		return text.String()
	}
	segments := make([][]document, rapid.IntRange(1, 4).Draw(t, "segments"))
	for i := range segments {
		for range rapid.IntRange(0, 120).Draw(t, "documents") {
			d := document{title: words(2), deleted: random.IntN(5) == 0}
			for range random.IntN(6) {
				d.chunks = append(d.chunks, words(1<<random.IntN(6)))
			}
			segments[i] = append(segments[i], d)
		}
	}
	return segments
}

// byNumber scales and refuses chunks by their numbers.
type byNumber struct{}

func (byNumber) Prior(at Address) uint32 {
	return []uint32{FullPrior, 0, 100, FullPrior}[at.Document%4]
}
func (byNumber) Accept(at Address) bool { return at.Chunk%7 != 3 }
func (byNumber) Compare(a, b Address) int {
	return cmp.Or(cmp.Compare(b.Segment, a.Segment), cmp.Compare(b.Chunk, a.Chunk))
}

type textClause struct {
	term   string
	title  bool
	weight uint16
}

// exhaustive scores every chunk from its text, without the index.
func exhaustive(segments [][]document, clauses []textClause, impacts *Impacts) (matches []Match) {
	for s, documents := range segments {
		chunk := -1
		for number, d := range documents {
			for _, text := range d.chunks {
				chunk++
				at, words, score := Address{s, number, chunk}, strings.Fields(text), uint64(0)
				for _, clause := range clauses {
					mark := classOfFrequency[min(strings.Count(" "+strings.Join(words, "  ")+" ", " "+clause.term+" "), 14)]
					if clause.title {
						if mark = 0; slices.Contains(strings.Fields(d.title), clause.term) {
							mark = FirstField
						}
					}
					score += uint64(clause.weight) * uint64(impacts.table[classOfLength(len(words))][mark])
				}
				score = (score*uint64(byNumber{}.Prior(at)) + FullPrior - 1) / FullPrior
				if score > 0 && !d.deleted && (byNumber{}).Accept(at) {
					matches = append(matches, Match{at, uint32(score)})
				}
			}
		}
	}
	slices.SortFunc(matches, (&bestMatches{selector: byNumber{}}).compare)
	return matches
}

func TestPrunedTopEqualsExhaustiveScoring(t *testing.T) {
	impacts := Model{K1: 1.2, B: 0.75, Pivot: 10, Fields: map[Mark]float64{FirstField: 2}}.Impacts()
	rapid.Check(t, func(t *rapid.T) {
		segments := randomSegments(t)
		corpus := corpusOf(segments...)
		var texts []textClause
		var clauses []Clause
		for range rapid.IntRange(1, 8).Draw(t, "clauses") {
			c := textClause{fmt.Sprint("w", rapid.IntRange(0, 70).Draw(t, "word")), rapid.Bool().Draw(t, "title"), rapid.Uint16().Draw(t, "weight")}
			postings := corpus.Lookup(c.term)
			if c.title {
				postings = corpus.LookupTitle(c.term)
			}
			texts, clauses = append(texts, c), append(clauses, Clause{postings, impacts, c.weight})
		}
		k := rapid.IntRange(1, 30).Draw(t, "k")
		want := exhaustive(segments, texts, impacts)
		if got := corpus.Top(clauses, k, byNumber{}); !slices.Equal(got, want[:min(k, len(want))]) {
			t.Fatalf("got %v\nwant %v", got, want[:min(k, len(want))])
		}
		seen := map[[2]int]bool{}
		want = slices.DeleteFunc(want, func(m Match) bool {
			document := [2]int{m.Segment, m.Document}
			defer func() { seen[document] = true }()
			return seen[document]
		})
		if got := corpus.TopDocuments(clauses, k, byNumber{}); !slices.Equal(got, want[:min(k, len(want))]) {
			t.Fatalf("by document: got %v\nwant %v", got, want[:min(k, len(want))])
		}
	})
}

func TestWithinAgreesWithMarkAt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		corpus := corpusOf(randomSegments(t)[0])
		postings := corpus.Lookup(fmt.Sprint("w", rapid.IntRange(0, 70).Draw(t, "word")))
		end := rapid.IntRange(0, corpus.parts[0].Chunks()).Draw(t, "end")
		first, want := rapid.IntRange(0, end).Draw(t, "first"), map[int]Mark{}
		for chunk := first; chunk < end; chunk++ {
			if mark := postings.MarkAt(Address{Chunk: chunk}); mark != 0 {
				want[chunk] = mark
			}
		}
		if got := maps.Collect(postings.Within(0, first, end)); !maps.Equal(got, want) {
			t.Fatalf("got %v\nwant %v", got, want)
		}
	})
}

func TestStatisticsIgnoreDeletedDocuments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		segments := randomSegments(t)
		kept := slices.DeleteFunc(slices.Concat(segments...), func(d document) bool { return d.deleted })
		counts := func(c *Corpus, term string) [5]int {
			return [5]int{c.Chunks, c.Documents, c.Lookup(term).Chunks, c.Lookup(term).Documents, c.LookupTitle(term).Documents}
		}
		used, fresh := corpusOf(segments...), corpusOf(kept)
		for word := range 64 {
			if term := fmt.Sprint("w", word); counts(used, term) != counts(fresh, term) {
				t.Fatalf("%s: %v with deletions, %v afresh", term, counts(used, term), counts(fresh, term))
			}
		}
	})
}

func TestEveryWordOfAnyTextIsFound(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.StringMatching(`(same_long_prefix_)?[a-cA-C_1 ]{0,120}`))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 200).Draw(t, "text"), " ")
		corpus := corpusOf([]document{{chunks: []string{text}}})
		for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 0x80 && classify(r) == separator }) {
			for _, word := range Words(field) {
				if corpus.Lookup(word.Head()).Chunks != 1 || corpus.Lookup(word.Head()+"~").Chunks != 0 {
					t.Fatalf("wrong postings for %q", word)
				}
			}
		}
	})
}

func TestAFullSegment(t *testing.T) {
	chunks := slices.Repeat([]string{"common"}, MaxChunks)
	chunks[MaxChunks-1] = "common rare"
	corpus := corpusOf([]document{{chunks: chunks}})
	if got := corpus.Lookup("common").Chunks; got != MaxChunks {
		t.Errorf("common is in %d chunks", got)
	}
	if got := len(maps.Collect(corpus.Lookup("common").Within(0, 1, MaxChunks))); got != MaxChunks-1 {
		t.Errorf("Within yields %d chunks", got)
	}
	if corpus.Lookup("rare").MarkAt(Address{Chunk: MaxChunks - 1}).Frequency() != 1 {
		t.Error("the last chunk lost its word")
	}
}
