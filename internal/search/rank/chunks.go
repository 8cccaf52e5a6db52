package rank

import (
	"bytes"
	"slices"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse/symbol"
)

func has(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// pool scores the seeds, and the best other chunks of the strongest files.
func (r *ranker) pool(seeds []bm25.Match) []Hit {
	pool := r.scratch[:0]
	numbers, strong := make([]int, 0, 2*poolFileChunks), false
	for i, seed := range seeds {
		numbers = append(numbers, seed.Chunk)
		strong = strong || seed.Score >= r.strongSeed
		if i+1 < len(seeds) && r.Set.File(seeds[i+1].Address) == r.Set.File(seed.Address) {
			continue
		}
		r.openFile(seed.Address)
		if r.kind == Report {
			numbers = r.withReported(r.withBest(numbers))
		} else if len(r.rules.optional) == 0 && (strong || r.file.signals[namedFile] > 0) {
			numbers = r.withBest(r.withReferencedLines(numbers))
		}
		for _, number := range numbers {
			pool = append(pool, Hit{})
			hit := &pool[len(pool)-1]
			hit.Address, hit.signals = r.file.address(number), r.file.signals
			r.score(hit)
		}
		numbers, strong = numbers[:0], false
	}
	r.scratch = pool
	return pool
}

func (f *candidateFile) address(number int) bm25.Address {
	return bm25.Address{Segment: f.at.Segment, Document: f.at.Document, Chunk: number}
}

func (r *ranker) admits(number int) bool {
	at := r.file.address(number)
	return r.Allows(at) && r.rules.hold(at)
}

// withBest adds the open file's chunks with the best keyword scores to a list of numbers.
func (r *ranker) withBest(numbers []int) []int {
	f := &r.file
	var store [poolFileChunks + 1]int
	best := store[:0]
	for chunk, score := range f.scores {
		if score == 0 || len(best) == poolFileChunks && score <= f.scores[best[poolFileChunks-1]] {
			continue
		}
		at := len(best)
		for at > 0 && f.scores[best[at-1]] < score {
			at--
		}
		if r.admits(f.first + chunk) {
			best = slices.Insert(best, at, chunk)
			best = best[:min(len(best), poolFileChunks)]
		}
	}
	for _, chunk := range best {
		if !slices.Contains(numbers, f.first+chunk) {
			numbers = append(numbers, f.first+chunk)
		}
	}
	return numbers
}

// withReferencedLines adds the open file's chunks whose lines the query names to a list of numbers.
func (r *ranker) withReferencedLines(numbers []int) []int {
	for i := range r.fileRefs {
		if p := &r.fileRefs[i]; p.line > 0 && p.fit(r.file.Path) > 0 {
			if number := r.chunkAt(p.line); !slices.Contains(numbers, number) && r.admits(number) {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers
}

// chunkAt returns the open file's last chunk that starts no later than a line, or else its first.
func (r *ranker) chunkAt(line int) int {
	low, high := r.file.first, r.file.end
	for high-low > 1 {
		if middle := (low + high) / 2; r.Set.Chunk(r.file.address(middle)).StartLine <= line {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// score adds a chunk's own signals to those of the open file.
func (r *ranker) score(hit *Hit) {
	f, s, chunk := &r.file, &hit.signals, r.Set.Chunk(hit.Address)
	own := hit.Chunk - f.first
	var inDoc conceptSet
	for i, mark := range f.marks[own*len(r.terms):][:len(r.terms)] {
		if mark == 0 {
			continue
		}
		t := &r.terms[i]
		if mark&segment.InDoc != 0 {
			inDoc |= t.concepts
		}
		if mark&segment.Defined != 0 {
			r.scoreDefined(s, &chunk, t)
		}
		if t.form == compound {
			s[identifier] += float32(t.weight)
		}
	}
	hit.concepts, s[chunkText] = f.held[own], f.scores[own]
	s[adjacent] = float32(r.weightOf((f.held[max(own-1, 0)] | f.held[min(own+1, len(f.held)-1)]) &^ hit.concepts))
	s[pathOnly] = float32(r.weightOf(f.inPath &^ hit.concepts))
	if own > 0 {
		s[textBefore] = f.scores[own-1]
	}
	s[branches] = roughLog(float32(1 + r.branching.MarkAt(hit.Address).Frequency()))
	s[returns] = float32(has(r.returning.MarkAt(hit.Address) != 0))
	s[coverage] = float32(r.weightOf(hit.concepts | f.inPath))
	s[docText] = float32(r.weightOf(inDoc))
	r.scoreSymbol(s, chunk.Symbol)
	s[isBlock] = float32(has(chunk.Kind == symbol.Block))
	s[declaration] = float32(has(chunk.Traits&(symbol.Declaration|symbol.Deprecated) != 0))
	if chunk.Traits&symbol.Test != 0 && s[sideRole]+s[askedRole] == 0 { // a test beside the code that it tests
		s[askedRole], s[sideRole] = float32(has(r.uses&asksTest != 0)), float32(has(r.uses&asksTest == 0))
		s[askedPlainly] = float32(has(r.requested&asksTest != 0))
	}
	s[phrase] = float32(has(r.phrased[hit.Address]))
	if r.name != nil {
		fit, line := r.name.fitIn(&chunk)
		s[definition], hit.Line = float32(fit), line
	}
	if r.kind == Report {
		r.scoreReportedChunk(hit, &chunk)
	} else if s[namedFile] > 0 {
		r.scoreFileRefs(hit)
	}
}

// scoreSymbol says how much the query matches of a chunk's symbol and its owner.
func (r *ranker) scoreSymbol(s *signals, label []byte) {
	dot := bytes.LastIndexByte(label, '.')
	if owner := label[:max(dot, 0)]; !bytes.Equal(owner, r.lastOwner) { // a file's chunks mostly have one
		share, concepts := spell(&r.nameMatcher, owner)
		r.lastOwner, r.lastOwnerName = owner, float32(share*share*r.weightOf(concepts))
	}
	share, _ := spell(&r.nameMatcher, label[dot+1:])
	s[symbolName], s[ownerName] = float32(share), r.lastOwnerName
}

// scoreDefined credits a chunk for defining a name that the query mentions.
func (r *ranker) scoreDefined(s *signals, chunk *segment.Chunk, t *term) {
	for _, m := range r.mentions {
		if !t.isHeadOf(m.whole) {
			continue
		}
		for d := range chunk.Definitions() {
			if d.Name == m.hash && definitionPriority(d) > 0 {
				worth := (1 - has(d.Traits&symbol.Declaration != 0)/2) * (0.6 + 0.4*definitionPriority(d))
				s[definesName] = max(s[definesName], float32(t.weight*worth))
			}
		}
	}
}

// isHeadOf reports whether the term stands for the whole of an identifier.
func (t *term) isHeadOf(identifier string) bool {
	var l letters
	readLetters(&l, identifier)
	n := commonPrefix(l.text[:l.length], t.text)
	return t.form == compound && n == l.length || t.form == stemmed && n >= len(t.root()) && l.edges == 1|1<<l.length
}

func (r *ranker) scoreFileRefs(hit *Hit) {
	for i := range r.fileRefs {
		p := &r.fileRefs[i]
		if fit := float32(p.fit(r.file.Path)); p.line > 0 && fit > hit.signals[namedLine] && r.chunkAt(p.line) == hit.Chunk {
			hit.signals[namedLine], hit.Line = fit, p.line
		}
	}
}
