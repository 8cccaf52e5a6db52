package rank

import (
	"iter"
	"math"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/search/query"
)

// These bound the search for the definitions of a report's names.
const (
	maxReportNames   = 160
	maxNamePostings  = 400_000
	maxDefiningFiles = 48 // a name that more files define points to none of them
)

// reportName is a word of a report that may be the name of something in the code.
type reportName struct {
	word string
	hash uint32
	// sureness says for each part how clearly it is written as a name there, and uses counts them all.
	sureness byPart
	uses     int
	// qualifiers holds the owner hash of each word that it follows, as in Owner.name.
	qualifiers []uint16
	// share is less, the more files define it.
	share float32
}

// strength says how much the report stresses the name.
func (n *reportName) strength() (sum float32) {
	for part, sureness := range n.sureness {
		sum += float32(sureness * nameShares[part])
	}
	return sum
}

// namedDefinition is a definition of one of a report's names.
type namedDefinition struct {
	segment.Definition
	name *reportName
	at   bm25.Address
}

// share says how surely the name means this definition.
func (d *namedDefinition) share() float32 {
	if d.Kind.IsData() || d.Kind == symbol.Module {
		return dataShare * d.name.share
	}
	return d.name.share
}

// identifiersIn yields the start and end of each run of letters, digits and underscores.
func identifiersIn[T string | []byte](text T) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for at < len(text) && (classOfByte[text[at]] != between || text[at] == '_') {
				at++
			}
			if at > start && !yield(start, at) {
				return
			}
		}
	}
}

// readNames notes the words of a span that are written as names are.
func (p *report) readNames(span query.Span) {
	text, before, beforeEnd, ticks := span.Text, "", 0, 0
	for start, end := range identifiersIn(text) {
		word, gap, owner := text[start:end], text[beforeEnd:start], before
		before, beforeEnd, ticks = word, end, ticks+strings.Count(gap, "`")
		if len(word) < 2 || word[0] <= '9' {
			continue
		}
		qualified := owner != "" && slices.Contains([]string{".", "::", "#", "->", `\`, "()."}, gap)
		sureness := float32(1)
		switch {
		case qualified, ticks%2 == 1, strings.HasPrefix(text[end:], "("), looksLikeCode(word[1:]):
		case span.Part != query.Prose && usages()[strings.ToLower(word)]&stopWord == 0, word[0] < 'a' && owner != "":
			sureness = plainNameShare
		default:
			continue
		}
		hash := segment.NameHash([]byte(word))
		name := p.names[hash]
		if name == nil {
			name = &reportName{word: word, hash: hash, share: 1}
			p.names[hash], p.namesInOrder = name, append(p.namesInOrder, name)
		}
		name.sureness[span.Part], name.uses = max(name.sureness[span.Part], sureness), name.uses+1
		if qualified {
			name.qualifiers = append(name.qualifiers, segment.OwnerHash([]byte(owner)))
		}
	}
}

// findDefinitions looks up the report's names in the project's own code.
func (r *ranker) findDefinitions() {
	p, budget := r.report, maxNamePostings
	for _, name := range p.namesInOrder[:min(len(p.namesInOrder), maxReportNames)] {
		postings := r.postingsOf(name.word)
		if postings == nil || postings.Chunks > budget/8 {
			continue
		}
		budget -= postings.Chunks
		definitions, files := r.definitionsOf(name, postings)
		name.share = float32(1 / math.Sqrt(float64(max(files, 1))))
		for _, d := range definitions {
			file := r.Set.File(d.at)
			p.defined[file] = append(p.defined[file], d)
		}
	}
}

// definitionsOf returns a name's definitions, and the number of files that they are in.
func (r *ranker) definitionsOf(name *reportName, postings *bm25.Postings) (definitions []namedDefinition, files int) {
	var last *segment.File
	for at := range r.corpus.Each(postings, segment.Defined) {
		file := r.Set.File(at)
		if !isOwnCode(file) {
			continue
		}
		chunk := r.Set.Chunk(at)
		for d := range chunk.Definitions() {
			if d.Name == name.hash && d.Kind <= symbol.Macro && d.Traits&symbol.Test == 0 {
				definitions, files, last = append(definitions, namedDefinition{d, name, at}), files+int(has(file != last)), file
			}
		}
		if files > maxDefiningFiles {
			return nil, files
		}
	}
	return definitions, files
}

// postingsOf returns where an identifier stands, or nil if it has no letter or digit.
func (r *ranker) postingsOf(identifier string) *bm25.Postings {
	postings, known := r.report.postings[identifier]
	if !known {
		if words := bm25.Words(identifier); len(words) > 0 {
			postings = r.corpus.Lookup(words[0].Head())
		}
		r.report.postings[identifier] = postings
	}
	return postings
}

// rarityOf returns the inverse document frequency of an identifier.
func (r *ranker) rarityOf(identifier []byte) float32 {
	if postings := r.postingsOf(string(identifier)); postings != nil {
		return float32(bm25.IDF(postings.Chunks, r.corpus.Chunks))
	}
	return 0
}
