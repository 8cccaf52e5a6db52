package changes

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/parse/symbol"
)

// testWords say of a name only that it is a test's.
var testWords = []string{"test", "spec", "unittest", "suit"}

// partsOf returns the stems of the parts of the words of a name or path, in order.
func partsOf(text string) (parts []string) {
	for _, word := range bm25.Words(text) {
		if len(word.Parts) == 0 {
			word.Parts = []string{word.Whole}
		}
		for _, part := range word.Parts {
			if part = bm25.Stem(part); !slices.Contains(testWords, part) {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// pathParts are the parts of a file's name, of its folder's name, and of its whole path.
type pathParts struct{ name, folder, whole []string }

func partsOfPath(file string) pathParts {
	stem := modules.Stem(file)
	return pathParts{partsOf(path.Base(stem)), partsOf(path.Base(path.Dir(file))), slices.Compact(slices.Sorted(slices.Values(partsOf(stem))))}
}

// compareNames compares the tests' paths with those of the changed files, and with the words of the change.
func (t *Tests) compareNames() {
	parts, holders := make([]pathParts, len(t.Files)), map[string]int{}
	for i, test := range t.Files {
		parts[i] = partsOfPath(test.Path)
		for _, part := range parts[i].whole {
			holders[part]++
		}
	}
	// share is how much of a list is in another, the parts that few tests have counting most.
	share := func(list []string, has func(string) bool) float64 {
		shared, total := 0.0, 1e-9
		for _, part := range list {
			weight := bm25.IDF(max(holders[part], 1), len(t.Files))
			shared, total = shared+weight*oneIf(has(part)), total+weight
		}
		return shared / total
	}
	alike := func(a, b []string) float64 {
		return math.Sqrt(share(a, func(p string) bool { return slices.Contains(b, p) }) * share(b, func(p string) bool { return slices.Contains(a, p) }))
	}
	for _, f := range t.sources {
		own := partsOfPath(f.Path())
		for i, test := range t.Files {
			name := strings.Join(parts[i].name, "")
			test.Signals.raise(sameName, f.weight*oneIf(name != "" && name == strings.Join(own.name, "")))
			test.Signals.raise(sameAsFolder, f.weight*oneIf(name != "" && name == strings.Join(own.folder, "")))
			test.Signals.raise(pathWords, f.weight*alike(own.whole, parts[i].whole))
			test.Signals.raise(sameFolder, f.weight*oneIf(path.Dir(test.Path) == path.Dir(f.Path())))
		}
	}
	inNames, inLines := map[string]bool{}, map[string]bool{}
	for set, texts := range map[*map[string]bool][]string{&inNames: t.changedNames(), &inLines: t.changedLines()} {
		for _, part := range partsOf(strings.Join(texts, "\n")) {
			(*set)[part] = true
		}
	}
	for i, test := range t.Files {
		test.Signals[namedAfter] = share(parts[i].name, func(part string) bool { return inNames[part] })
		test.Signals[namedInLines] = share(parts[i].name, func(part string) bool { return inLines[part] })
	}
}

func (t *Tests) changedNames() (names []string) {
	for i := range t.edits {
		p := t.edits[i].Latest()
		names = append(names, p.Source.Title(p.Index))
	}
	return names
}

func (t *Tests) changedLines() (lines []string) {
	const mostLines, longestLine = 200, 400
	for _, f := range t.sources {
		for _, side := range [][]Line{f.Old.Lines, f.New.Lines} {
			for _, line := range side[:min(len(side), mostLines)] {
				lines = append(lines, line.Text[:min(len(line.Text), longestLine)])
			}
		}
	}
	return lines
}

// termsOf counts the index's terms for the words of a text.
func termsOf(text string) map[string]float64 {
	terms := map[string]float64{}
	for _, word := range bm25.Words(text) {
		terms[word.Head()]++
		for _, part := range word.Parts {
			terms[bm25.Stem(part)] += 1 / float64(len(word.Parts))
		}
	}
	return terms
}

// compareWords searches the tests for the words of the changed lines and names.
func (t *Tests) compareWords() {
	const mostTerms, mostChunks = 100, 50_000
	byChunk := map[bm25.Address]float64{}
	for signal, texts := range [...][]string{hasWords: t.changedLines(), hasNames: t.changedNames()} {
		if len(texts) == 0 {
			continue
		}
		terms, postings := termsOf(strings.Join(texts, "\n")), map[string]*bm25.Postings{}
		for term, count := range terms {
			if p := t.Corpus.Lookup(term); p.Documents > 0 && p.Chunks < mostChunks {
				postings[term], terms[term] = p, math.Log1p(count)*bm25.IDF(p.Documents, t.Corpus.Documents)
			}
		}
		best := slices.SortedFunc(maps.Keys(postings), func(a, b string) int { return cmp.Or(cmp.Compare(terms[b], terms[a]), strings.Compare(a, b)) })
		for _, term := range best[:min(len(best), mostTerms)] {
			counts, chunks := map[*TestFile]float64{}, []bm25.Address(nil)
			for at := range t.Corpus.Each(postings[term], 0) {
				if test := t.byFile[factindex.ID(at)]; test != nil {
					counts[test], chunks = counts[test]+1, append(chunks, at)
				}
			}
			weight := terms[term] * bm25.IDF(len(counts), len(t.Files))
			t.words[term] += weight
			for _, at := range chunks {
				byChunk[at] += weight
			}
			for test, count := range counts {
				all := float64(t.index.File(test.file).Chunks)
				test.Signals[signal] += weight * count / (count + 0.7 + 0.1*math.Sqrt(all))
				test.Signals[isAbout] += weight * count / (all + 1)
			}
		}
		t.scale(Signal(signal), 1)
	}
	for at, weight := range byChunk {
		t.byFile[factindex.ID(at)].Signals.raise(inOneChunk, weight)
	}
	t.scale(inOneChunk, 1)
	t.scale(isAbout, 1)
}

// Names returns the tests of a file that bear on the change, the likeliest first: those that are changed, that lead to
// the change, or that have its words.
func (t *Tests) Names(test *TestFile, f *graph.File) (names []string) {
	type scored struct {
		index int32
		score float64
	}
	const changed = 10 // outweighs all else
	var tests []scored
	isGroup, reached := map[int32]bool{}, map[int32]float64{}
	for i, d := range slices.Backward(f.Definitions) {
		isGroup[d.Parent] = isGroup[d.Parent] || d.Traits&symbol.Test != 0 || isGroup[int32(i)]
		if !isGroup[int32(i)] && d.Traits&symbol.Test != 0 {
			for line := f.Line(d.Span.Start); line <= f.LastLine(d.Span); line++ {
				reached[int32(i)] = max(reached[int32(i)], test.reached[uint32(line)])
			}
		}
	}
	mostWords, mostReached := 1.0, 0.1
	for i, d := range f.Definitions {
		if d.Traits&symbol.Test == 0 || isGroup[int32(i)] {
			continue
		}
		s := scored{index: int32(i)}
		inName, inText := termsOf(f.Name(s.index)), termsOf(string(d.Span.Of(f.Text)))
		for _, term := range slices.Sorted(maps.Keys(inText)) {
			s.score += t.words[term] * (1 + oneIf(inName[term] > 0))
		}
		s.score /= math.Log(20 + float64(len(inText)))
		tests, mostWords, mostReached = append(tests, s), max(mostWords, s.score), max(mostReached, reached[s.index])
	}
	for i, s := range tests {
		span, side := f.Definitions[s.index].Span, t.changed[test.file]
		isChanged := side != nil && side.touches(f.Line(span.Start), f.LastLine(span))
		tests[i].score = s.score/mostWords + reached[s.index]/mostReached + changed*oneIf(isChanged)
	}
	slices.SortStableFunc(tests, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for _, s := range tests {
		if s.score > 0 && s.score >= min(tests[0].score/2, changed) {
			names = append(names, f.Title(s.index))
		}
	}
	return slices.Compact(names)
}
