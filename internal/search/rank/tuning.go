package rank

import (
	"sync"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/search/query"
)

// How much a word of the query counts, beside a plain one.
const (
	markedGain      = 1.6  // in backticks, after a qualifier or before parentheses
	fillerShare     = 0.3  // "implement", "fix"
	verbShare       = 0.55 // a common verb that opens the query
	partShare       = 0.7  // a part of an identifier
	joinedShare     = 0.7  // two neighbours as one identifier
	inflectedShare  = 0.15 // the word as written, on top of its stem
	relativeShare   = 0.35 // "parser" for "parsing"
	spellingShare   = 0.5  // "cfg" for "configuration"
	synonymShare    = 0.4  // "raise" for "throw"
	correctedShare  = 0.6  // "cache" for "cahce"
	locationGain    = 1.15 // after "in" or "of", which say where
	addressShare    = 0.3  // a word of a URL
	laterWordLoss   = 0.3  // what the last word has less than the first
	repeatGain      = 0.2  // for each further use
	recurrencePower = 0.25 // of the chunks that have it, per file that has it
)

// How much a word counts in each part of a report, and how much a name does.
var (
	partShares = byPart{
		query.Title: 2, query.Prose: 0.7, query.Sample: 0.3, query.Failure: 0.5, query.Frame: 0.2, query.Link: 0.3,
		query.Form: 0.05, quoted: 0.8,
	}
	nameShares = byPart{query.Title: 2, query.Prose: 1, query.Sample: 0.6, query.Failure: 0.5, query.Frame: 0.5}
)

const (
	reportK1        = 1.5 // damps a word's further uses in one part
	reportPartShare = 0.5 // a part of an identifier
	plainNameShare  = 0.5 // a name that no punctuation or capital marks as one
	dataShare       = 0.4 // the definition of a variable or module, beside that of a function or type
	// The signals that sum the weights of a report's words are multiplied by this, over the root of the weight of all.
	reportScale = 0.4
)

// The signals that sum the weights of words are divided by this power of the weight of all.
const totalPower = 0.25

// A word's frequency in a file is divided by what BM25 would damp it with.
const (
	fileK1         = 0.6
	fileB          = 0.6
	filePivotBytes = 10_000
)

// How far apart words may stand, in bytes, to be nearby and to be together.
const nearbyBytes, togetherBytes = 160, 35

// The least chance of an answer among the first hits for each level of confidence.
const highChance, mediumChance, lowChance = 0.9, 0.5, 0.1

var chunkImpacts = sync.OnceValue(func() *bm25.Impacts {
	return bm25.Model{K1: 1.6, B: 0.8, Pivot: 120, Fields: map[bm25.Mark]float64{
		segment.InName: 3.5, segment.InMember: 0.5, segment.InScope: 0.7,
	}}.Impacts()
})

var titleImpacts = sync.OnceValue(func() *bm25.Impacts {
	return bm25.Model{K1: 1.2, Pivot: 1, Fields: map[bm25.Mark]float64{
		segment.InFileName: 1.5, segment.InFolder: 0.3,
	}}.Impacts()
})
