package graph

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
)

// mostPrefixChunks bounds the chunks that one lookup by prefix reads.
const mostPrefixChunks = 2000

// WithPrefix returns the definitions whose names start with name.Base, in any case if that has no capital.
// If there are too many to list, it keeps to the shortest names and says that the list is not complete.
func (g *Graph) WithPrefix(name Name) (entries []Entry, complete bool) {
	const otherCase = 1000 // puts a name after all that are in the case given
	chunks, complete := g.chunksDefining(g.headsWithPrefix(name.Base), name.Scope)
	lengths, anyCase := map[uint32]int{}, name.Base == strings.ToLower(name.Base)
	for _, at := range chunks {
		for e, spelling := range g.spellings(at) {
			if strings.HasPrefix(spelling, name.Base) || anyCase && strings.HasPrefix(strings.ToLower(spelling), name.Base) {
				if entries, lengths[e.Name] = append(entries, e.rated()), len(spelling); !strings.HasPrefix(spelling, name.Base) {
					lengths[e.Name] += otherCase
				}
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		const depthBits = 8 // shorter names count for more than shallower files
		return cmp.Or((b.standing-1)>>depthBits-(a.standing-1)>>depthBits, lengths[a.Name]-lengths[b.Name], compareEntries(a, b))
	})
	return g.inScope(g.inFile(entries, name), name.Scope), complete
}

// headsWithPrefix returns the terms under which names with a prefix may be defined, the shortest first.
func (g *Graph) headsWithPrefix(prefix string) []string {
	words := bm25.Words(prefix)
	heads := map[string]bool{}
	if len(words) > 0 {
		prefix, heads[words[0].Head()] = words[0].Whole, true
	} else {
		prefix = ""
	}
	for term, fields := range g.Corpus.TermsWithPrefix(prefix) {
		if fields&segment.Defined != 0 {
			heads[string(term)] = true
		} else if fields&(segment.InName|segment.InMember) != 0 { // the stem of "parsing" does not start with "parsi"
			heads[bm25.Stem(string(term))] = true
		}
	}
	return slices.SortedFunc(maps.Keys(heads), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
}

// chunksDefining returns, in order, the chunks that define a name with one of the heads and may lie in a scope.
func (g *Graph) chunksDefining(heads []string, scope string) (chunks []bm25.Address, complete bool) {
	inScope := func(bm25.Address) bool { return true }
	if qualifiers := wordsOf(scope); len(qualifiers) > 0 {
		last := qualifiers[len(qualifiers)-1]
		if mentions := rarest(last, g.Corpus.Lookup); mentions != nil {
			inScope = func(at bm25.Address) bool { return mentions.MarkAt(at) != 0 || strings.Contains(g.File(at).Path, last) }
		}
	}
	for ; len(heads) > 0 && len(chunks) <= mostPrefixChunks; heads = heads[1:] {
		for at := range g.Corpus.Each(g.Corpus.Lookup(heads[0]), segment.Defined) {
			if g.inside(g.File(at)) && inScope(at) {
				chunks = append(chunks, at)
			}
		}
	}
	slices.SortFunc(chunks, g.Compare)
	return slices.Compact(chunks), len(heads) == 0
}

// spellings yields the definitions of a chunk with their names. The index holds only hashes of most, but
// a word on the definition's line with the same hash is nearly always there, and spares parsing the file.
func (g *Graph) spellings(at bm25.Address) func(yield func(Entry, string) bool) {
	return func(yield func(Entry, string) bool) {
		chunk := g.Chunk(at)
		var lines [][]byte
		for e := range g.entriesAt(at) {
			name := ParseName(string(chunk.Symbol)).Base
			if segment.NameHash([]byte(name)) != e.Name {
				if lines == nil {
					lines = bytes.Split(g.texts.InOrder(at), []byte("\n"))
				}
				name = g.spell(e, lines[min(e.Line-chunk.StartLine, len(lines)-1)])
			}
			if name != "" && !yield(e, name) {
				return
			}
		}
	}
}

func (g *Graph) spell(e Entry, line []byte) string {
	if name := wordWith(line, func(word []byte) bool { return segment.NameHash(word) == e.Name }); name != "" {
		return name
	}
	if s, ok := g.Load(e); ok {
		return ParseName(s.Name(s.Index)).Base
	}
	return ""
}

// Suggest returns a few defined names that are close to one that is not defined.
func (g *Graph) Suggest(name Name) (names []string) {
	const most = 5
	add := func(name string) {
		if len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	namesakes := g.named(name.Base)
	for _, e := range namesakes[:min(len(namesakes), most)] {
		if s, ok := g.Describe(e); ok {
			add(s.Title(s.Index))
		}
	}
	for _, head := range g.closeHeads(name.Base) {
		if len(names) == most {
			break
		}
		chunks, _ := g.chunksDefining([]string{head}, "")
		slices.SortStableFunc(chunks, func(a, b bm25.Address) int {
			return cmp.Or(cmp.Compare(g.File(a).Category, g.File(b).Category), cmp.Compare(g.File(a).Role, g.File(b).Role))
		})
		for _, at := range chunks[:min(len(chunks), 2*most)] {
			for _, spelling := range g.spellings(at) {
				if words := bm25.Words(spelling); len(words) == 1 && words[0].Head() == head && spelling != name.Base {
					add(spelling)
				}
			}
		}
	}
	distance := func(other string) int { return editDistance(name.Base, []byte(ParseName(other).Base), most) }
	slices.SortStableFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	return names
}

// closeHeads returns the heads of defined names that a few edits, or an ending, would make of a name, closest first.
func (g *Graph) closeHeads(name string) []string {
	const most, smallCorpus = 20, 100_000
	words := bm25.Words(name)
	if len(words) == 0 {
		return nil
	}
	whole, head := words[0].Whole, words[0].Head()
	start := "" // a slip in the first letters is looked for only where the dictionary is small
	if g.Corpus.Chunks > smallCorpus {
		start = whole[:min(len(whole), 2)]
	}
	limit, distances := 1+len(whole)/5, map[string]int{}
	for term, fields := range g.Corpus.TermsWithPrefix(start) {
		if fields&segment.Defined == 0 {
			continue
		}
		if distance := min(editDistance(whole, term, limit), editDistance(head, term, limit)); distance <= limit {
			distances[string(term)] = distance
		} else if bytes.Contains(term, []byte(whole)) || 2*len(term) > len(whole) && strings.Contains(whole, string(term)) {
			distances[string(term)] = limit + max(len(term)-len(whole), len(whole)-len(term))
		}
	}
	heads := slices.SortedFunc(maps.Keys(distances), func(a, b string) int { return cmp.Or(distances[a]-distances[b], strings.Compare(a, b)) })
	return heads[:min(len(heads), most)]
}

// editDistance counts the insertions, deletions, changes and swaps between two terms, or returns more than limit.
func editDistance(a string, b []byte, limit int) int {
	const longest = 127
	if len(a)-len(b) > limit || len(b)-len(a) > limit || len(b) > longest {
		return limit + 1
	}
	var rows [3][longest + 1]uint8
	for j := range len(b) + 1 {
		rows[0][j] = uint8(j)
	}
	for i := 1; i <= len(a); i++ {
		row, above, twoAbove := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		row[0] = uint8(i)
		for j := 1; j <= len(b); j++ {
			if row[j] = min(above[j], row[j-1], above[j-1]) + 1; a[i-1] == b[j-1] {
				row[j] = above[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], twoAbove[j-2]+1)
			}
		}
		if int(slices.Min(row[:len(b)+1])) > limit {
			return limit + 1
		}
	}
	return int(rows[len(a)%3][len(b)])
}
