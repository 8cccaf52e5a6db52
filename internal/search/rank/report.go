package rank

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/search/query"
)

// How many files enter a report's pool for each reason, and how many chunks have their text read.
const (
	reportFiles        = 40
	reportTitleFiles   = 16
	reportNamedFiles   = 16
	reportHistoryFiles = 10
	reportNamedChunks  = 8 // of one file
	reportChunksRead   = 48
)

// report is what a bug report or a task says besides its terms.
type report struct {
	names        map[uint32]*reportName
	namesInOrder []*reportName
	defined      map[*segment.File][]namedDefinition
	places       []mentionedFile
	past         pastCommits
	// triples holds the hash of each run of three words.
	triples map[uint64]struct{}
	// postings keeps what has been looked up, by identifier.
	postings map[string]*bm25.Postings
}

// isOwnCode reports whether a file is part of the project's implementation.
func isOwnCode(file *segment.File) bool { return file.Role == 0 && file.Category == parse.Code }

func (r *ranker) readReport() {
	p := &report{
		names: map[uint32]*reportName{}, defined: map[*segment.File][]namedDefinition{},
		triples: map[uint64]struct{}{}, postings: map[string]*bm25.Postings{},
	}
	words := wordsOfReport(r.Query.Report)
	r.report, r.queryTerms = p, newReportTerms(r.Set.Corpus, bm25.Words(r.Query.Report[0].Text), words)
	for _, span := range r.Query.Report {
		if span.Part != query.Form && span.Part != query.Link {
			p.readNames(span)
			p.readTriples(span.Text)
		}
	}
	r.findDefinitions()
	r.findPlaces()
	if r.History != nil {
		p.past = readHistory(r.History, words)
	}
}

// openingWords returns the first words that the reporter wrote, whose order is compared with the code's.
func openingWords(spans []query.Span) (words []bm25.Word) {
	for _, p := range spans {
		if p.Part != query.Form && p.Part != query.Link && len(words) < maxSequenceWords {
			words = append(words, bm25.Words(p.Text)...)
		}
	}
	return words
}

// reportSeeds returns a chunk of each file that the report's words, its title, its names, its paths or the history point to.
func (r *ranker) reportSeeds() []bm25.Match {
	p, title := r.report, queryTerms{corpus: r.corpus}
	for _, t := range r.terms {
		if t.uses[query.Title] > 0 {
			t.weight *= float64(t.uses[query.Title]) / t.share
			title.terms = append(title.terms, t)
		}
	}
	wanted := selector{r.Set, r.prior, r.rules.hold}
	seeds := r.corpus.TopDocuments(r.clauses(poolPostings), reportFiles, wanted)
	if len(seeds) == 0 { // what the filters pass may have only common words
		seeds = r.corpus.TopDocuments(r.clauses(math.MaxInt), reportFiles, wanted)
	}
	seeds = slices.Concat(seeds, r.corpus.TopDocuments(title.clauses(poolPostings/2), reportTitleFiles, wanted), r.bestDefining())
	for _, named := range p.places {
		seeds = append(seeds, bm25.Match{Address: named.at})
	}
	seeds = slices.Concat(seeds, r.bestInHistory(p.past.alike, reportHistoryFiles), r.bestInHistory(p.past.described, reportHistoryFiles))
	return slices.DeleteFunc(seeds, func(m bm25.Match) bool { return !r.Allows(m.Address) || !r.rules.hold(m.Address) })
}

// bestDefining returns, for the files that define the names that the report stresses most, the chunk that does.
func (r *ranker) bestDefining() []bm25.Match {
	const scale = 1 << 16
	var best []bm25.Match
	for definitions := range maps.Values(r.report.defined) {
		var match bm25.Match
		for _, d := range definitions {
			if score := uint32(scale * d.name.strength() * d.name.share * d.name.share); score > match.Score && r.Allows(d.at) {
				match = bm25.Match{Address: d.at, Score: score}
			}
		}
		if match.Score > 0 {
			best = append(best, match)
		}
	}
	slices.SortFunc(best, func(a, b bm25.Match) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), r.Set.Compare(a.Address, b.Address))
	})
	return best[:min(len(best), reportNamedFiles)]
}

// withReported adds the open file's chunks that the report names, by a line or a definition, to a list of numbers.
func (r *ranker) withReported(numbers []int) []int {
	const leastStrength = 0.4
	f, most := &r.file, len(numbers)+reportNamedChunks
	add := func(number int) {
		if !slices.Contains(numbers, number) && r.admits(number) {
			numbers = append(numbers, number)
		}
	}
	for _, named := range r.report.places {
		if named.line > 0 && r.Set.File(named.at) == f.File {
			add(r.chunkAt(named.line))
		}
	}
	for _, d := range r.report.defined[f.File] {
		if len(numbers) >= most || d.share()*d.name.strength() < leastStrength {
			continue
		}
		add(d.at.Chunk)
		// The first piece of a long definition may be all documentation.
		if next := d.at.Chunk + 1; next < f.end && bytes.Equal(r.Set.Chunk(d.at).Symbol, r.Set.Chunk(f.address(next)).Symbol) {
			add(next)
		}
	}
	return numbers
}

// scoreReportedFile adds the signals that only a report has to the open file.
func (r *ranker) scoreReportedFile() {
	f, s := &r.file, &r.file.signals
	module := strings.ReplaceAll(moduleOf(f.Path), "_", "")
	stem := bm25.Stem(module)
	for i := range r.terms {
		t := &r.terms[i]
		if t.text == module || t.text == stem {
			s[fileNameExact] = float32(min(t.fileWeight/t.share/3, 1))
		}
		if frequency := float32(f.counts[i].uses); frequency > 0 {
			present := float32(t.weight/t.share) * roughLog(1+frequency/f.damping) / 2
			s[fileTitleWords] += float32(present * t.uses[query.Title] * partShares[query.Title])
			s[fileFormWords] += float32(present * t.uses[query.Form] * 2)
		}
		if t.uses[query.Link] > 0 && t.title.MarkAt(f.at)&segment.InFileName != 0 {
			s[linkedName] += float32(t.titleWeight/t.share) * t.uses[query.Link] / 5
		}
	}
	for _, d := range r.report.defined[f.File] {
		s[fileDefines] = max(s[fileDefines], d.share()*roughLog(float32(1+d.name.uses)))
	}
	for _, named := range r.report.places {
		if r.Set.File(named.at) != f.File {
			continue
		}
		if named.part == query.Frame {
			s[tracedFile] = max(s[tracedFile], named.weight)
		} else {
			s[namedFile] = max(s[namedFile], named.weight)
		}
		f.isSubject = f.isSubject || named.part == query.Title
	}
	if r.History != nil {
		r.scoreHistory()
	}
}

// scoreReportedChunk adds the signals that only a report has to a chunk of the open file.
func (r *ranker) scoreReportedChunk(hit *Hit, chunk *segment.Chunk) {
	f, s, own := &r.file, &hit.signals, hit.Chunk-r.file.first
	length, impacts := r.Set.Segments[hit.Segment].Index.Lengths(hit.Chunk, hit.Chunk+1)[0], chunkImpacts()
	for i, mark := range f.marks[own*len(r.terms):][:len(r.terms)] {
		if mark != 0 {
			t := &r.terms[i]
			present := float32(t.weight) * float32(impacts.Of(length, mark)) / bm25.MaxImpact
			s[distinctWords] += present / float32(math.Sqrt(float64(f.counts[i].chunks)))
			s[proseWords] += present * t.uses[query.Prose] / float32(t.share)
			s[quotedWords] += 2 * present * t.uses[quoted] / float32(t.share)
		}
	}
	s[chunkSize] = roughLog(1 + float32(chunk.Span.End-chunk.Span.Start)/200)
	s[callable] = float32(has(chunk.Kind.IsCallable()))
	s[private] = float32(has(chunk.Traits&symbol.Exported == 0))
	r.scoreReportedNames(s, chunk, hit.Chunk)
	for _, named := range r.report.places {
		if named.line == 0 || r.Set.File(named.at) != f.File || r.chunkAt(named.line) != hit.Chunk {
			continue
		}
		kind := namedLine
		if named.part == query.Frame {
			kind = tracedLine
		}
		if named.weight > s[kind] {
			s[kind], hit.Line = named.weight, named.line
		}
	}
}

func (r *ranker) scoreReportedNames(s *signals, chunk *segment.Chunk, number int) {
	p := r.report
	if name := p.names[segment.NameHash(chunk.Symbol)]; name != nil {
		s[tracedSymbol] = name.sureness[query.Frame]
		s[namedSymbol] = name.strength() * float32(has(chunk.Kind.IsCallable())) / 2
	}
	if dot := bytes.LastIndexByte(chunk.Symbol, '.'); dot > 0 {
		if name := p.names[segment.NameHash(chunk.Symbol[:dot])]; name != nil {
			s[namedOwner] = name.strength() * name.share / 2
		}
	}
	for _, d := range p.defined[r.file.File] {
		if d.at.Chunk == number && slices.Contains(d.name.qualifiers, d.Owner) {
			s[qualifiedName] = max(s[qualifiedName], d.name.strength()/2)
		}
	}
}
