package rank

import (
	"bytes"
	"math"
	"slices"

	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
)

// tripleHasher hashes the last three words that it was given, whatever their case.
type tripleHasher [2]uint64

// hashTriple takes the next word. The hash is 0 until there have been three.
func hashTriple[T string | []byte](h *tripleHasher, word T) (triple uint64) {
	const prime = 1099511628211
	own := uint64(1)
	for i := range len(word) {
		own = (own ^ uint64(lower(word[i]))) * prime
	}
	if h[1] != 0 {
		triple = own + 31*h[0] + 961*h[1]
	}
	h[0], h[1] = own, h[0]
	return triple
}

func (p *report) readTriples(text string) {
	var h tripleHasher
	for start, end := range identifiersIn(text) {
		if triple := hashTriple(&h, text[start:end]); triple != 0 {
			p.triples[triple] = struct{}{}
		}
	}
}

// readForReport reads the best chunks, and passes evidence on from them to what they call and test.
func (r *ranker) readForReport(pool []Hit, order []sortKey, factor float32) {
	const mostCallers, mostTests = 8, 4
	var callers, tests []*Hit
	for i, key := range order {
		hit := &pool[key.index()]
		if i < reportChunksRead {
			hit.Text = r.Text(hit.Address)
			r.scoreOrder(hit, factor)
			hit.signals[copied], hit.signals[commentShare] = r.copiedFrom(hit.Text), commentShareOf(hit.Text)
		}
		if file := r.Set.File(hit.Address); isOwnCode(file) && len(callers) < mostCallers {
			callers = append(callers, hit)
		} else if !isOwnCode(file) && file.Category == parse.Code && len(tests) < mostTests {
			tests = append(tests, hit)
		}
	}
	r.creditCallees(pool, callers, called)
	r.creditCallees(pool, tests, calledByTest)
}

// copiedFrom weighs the runs of words that a text shares with the report, such as a message or a quoted line.
func (r *ranker) copiedFrom(text []byte) float32 {
	var h tripleHasher
	var words [3][]byte
	var seen []uint64
	var sum float32
	for start, end := range identifiersIn(text) {
		words = [3][]byte{text[start:end], words[0], words[1]}
		triple := hashTriple(&h, words[0])
		if _, ok := r.report.triples[triple]; ok && !slices.Contains(seen, triple) {
			seen, sum = append(seen, triple), sum+r.rarityOf(words[0])+r.rarityOf(words[1])+r.rarityOf(words[2])
		}
	}
	return roughLog(1 + sum/10)
}

// commentShareOf returns the share of a text that is in lines which start as comments do in most languages.
func commentShareOf(text []byte) float32 {
	commented := 0
	for line := range bytes.Lines(text) {
		rest := bytes.TrimLeft(line, " \t")
		for _, mark := range [...]string{"//", "/*", "* ", "# ", "-- ", ">>>"} {
			if bytes.HasPrefix(rest, []byte(mark)) {
				commented += len(line)
			}
		}
	}
	return float32(commented) / float32(len(text)+1)
}

// call is a name that a chunk calls.
type call struct {
	name   []byte
	caller *Hit
	// weight is the caller's chance beside the best one's.
	weight float32
}

// chanceBeside returns how likely a hit is beside a better one.
func chanceBeside(hit, best *Hit) float32 { return float32(math.Exp(hit.Score - best.Score)) }

// creditCallees sets a signal for the chunks that define what some others call, which are given best first.
// A rare name counts most, since a common one may mean another definition.
func (r *ranker) creditCallees(pool []Hit, callers []*Hit, credited signal) {
	const sureRarity = 6.3
	calls := map[uint32][]call{}
	for _, caller := range callers {
		if caller.Text == nil {
			caller.Text = r.Text(caller.Address)
		}
		for start, end := range identifiersIn(caller.Text) {
			if end == len(caller.Text) || caller.Text[end] != '(' {
				continue
			}
			name := caller.Text[start:end]
			hash := segment.NameHash(name)
			if known := calls[hash]; len(known) == 0 || known[len(known)-1].caller != caller {
				calls[hash] = append(known, call{name, caller, chanceBeside(caller, callers[0])})
			}
		}
	}
	for i := range pool {
		hit, chunk := &pool[i], r.Set.Chunk(pool[i].Address)
		credit := func(name uint32) {
			var sum float32
			for _, c := range calls[name] {
				if c.caller != hit && (r.Set.File(c.caller.Address) != r.Set.File(hit.Address) || !bytes.Equal(r.Set.Chunk(c.caller.Address).Symbol, chunk.Symbol)) {
					sureness := min(r.rarityOf(c.name)/sureRarity, 1)
					sum += float32(c.weight * sureness * sureness)
				}
			}
			hit.signals[credited] = max(hit.signals[credited], min(sum, 2))
		}
		credit(segment.NameHash(chunk.Symbol))
		for d := range chunk.Definitions() {
			credit(d.Name)
		}
	}
}
