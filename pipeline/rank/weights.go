package rank

import (
	"sync"

	"sindexer/bm25"
	"sindexer/pipeline/segment"
)

// signal is one kind of evidence about a chunk, mostly between 0 and 1.
type signal int

const (
	chunkText signal = iota
	fileText
	coverage
	fileName
	folderName
	symbolName
	definition
	phrase
	similarity
	sideRole
	repeated
	signalCount
)

var weights = [signalCount]struct {
	name   string
	weight float64
}{
	chunkText:  {"chunk_text", 1},
	fileText:   {"file_text", 1},
	coverage:   {"coverage", 0.1},
	fileName:   {"file_name", 0.6},
	folderName: {"folder_name", 0.2},
	symbolName: {"symbol_name", 0.2},
	definition: {"definition", 3},
	phrase:     {"phrase", 2},
	similarity: {"similarity", 0.5},
	sideRole:   {"side_role", -0.5},
	repeated:   {"repeated", -0.5},
}

var chunkImpacts = sync.OnceValue(bm25.Model{
	K1: 1.2, B: 0.6, Pivot: 120,
	Fields: map[bm25.Mark]float64{segment.InName: 3, segment.InMember: 0.5, segment.InDoc: 0.5, segment.InScope: 1},
}.Impacts)

var titleImpacts = sync.OnceValue(bm25.Model{
	K1: 1.2, Pivot: 1,
	Fields: map[bm25.Mark]float64{segment.InFileName: 1, segment.InFolder: 0.3},
}.Impacts)

type signals [signalCount]float64

func (s *signals) sum() (score float64) {
	for i, value := range s {
		score += float64(value * weights[i].weight) // the conversion forbids fused arithmetic, which differs by processor
	}
	return score
}

// Explain returns each signal's share of the score.
func (h *Hit) Explain() map[string]float32 {
	shares := map[string]float32{}
	for i, value := range h.signals {
		if value != 0 {
			shares[weights[i].name] = float32(value * weights[i].weight)
		}
	}
	return shares
}
