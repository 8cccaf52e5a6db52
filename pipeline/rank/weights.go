package rank

import (
	"sync"

	"sindexer/bm25"
	"sindexer/pipeline/segment"
)

// How much a word of the query counts, beside a plain one.
const (
	markedGain      = 1.6  // in backticks, after a qualifier or before parentheses
	fillerShare     = 0.3  // "implement", "fix"
	verbShare       = 0.45 // a common verb that opens the query
	partShare       = 0.8  // a part of an identifier
	joinedShare     = 0.7  // two neighbours as one identifier
	inflectedShare  = 0.2  // the word as written, on top of its stem
	relativeShare   = 0.35 // "parser" for "parsing"
	spellingShare   = 0.5  // "cfg" for "configuration"
	laterWordLoss   = 0.25 // what the last word has less than the first
	repeatGain      = 0.2  // for each further use
	recurrencePower = 0.35 // of the chunks that have it, per file that has it
)

// The signals that sum the weights of words are divided by these powers of the most that a chunk holds, and of all.
const (
	bestPower  = 0.15
	totalPower = 0.3
)

// A word's frequency in a file is divided by what BM25 would damp it with.
const (
	fileK1         = 0.6
	fileB          = 0.6
	filePivotBytes = 10_000
)

// nearWords is how far apart words may stand and be nearby.
const nearWords = 10

// The least chance of an answer among the first hits for each level of confidence.
const highChance, mediumChance, lowChance = 0.75, 0.4, 0.1

var chunkImpacts = sync.OnceValue(func() *bm25.Impacts {
	return bm25.Model{K1: 1.6, B: 0.6, Pivot: 120, Fields: map[bm25.Mark]float64{
		segment.InName: 3.5, segment.InMember: 0.5, segment.InScope: 0.7,
	}}.Impacts()
})

var titleImpacts = sync.OnceValue(func() *bm25.Impacts {
	return bm25.Model{K1: 1.2, Pivot: 1, Fields: map[bm25.Mark]float64{
		segment.InFileName: 1.5, segment.InFolder: 0.3,
	}}.Impacts()
})

// weights holds each signal's name, and its weights for a Topic and for a Detail.
// Scores are log odds. bench/fit fits all but those marked as set.
var weights = [signalCount]struct {
	name string
	by   [kindCount]float32
}{
	chunkText:       {"chunk_text", [...]float32{0.31, 0.87}},
	coverage:        {"coverage", [...]float32{2.46, 2.83}},
	nearby:          {"nearby", [...]float32{0.69, 1.22}},
	wordPairs:       {"word_pairs", [...]float32{-0.19, 0.53}},
	wordTriples:     {"word_triples", [...]float32{2.01, 2.1}},
	identifier:      {"identifier", [...]float32{2.12, 2.69}},
	docText:         {"doc_text", [...]float32{-0.42, -0.78}},
	definesName:     {"defines_name", [...]float32{2.87, 2.1}},
	fileText:        {"file_text", [...]float32{1.5, 1.65}},
	fileSymbols:     {"file_symbols", [...]float32{0.64, 0.89}},
	ownerName:       {"owner_name", [...]float32{0.75, 1.02}},
	fileNext:        {"file_next", [...]float32{0.18, 0.62}},
	fileDocs:        {"file_docs", [...]float32{1.06, 0.53}},
	fileTitle:       {"file_title", [...]float32{1.19, 0.91}},
	folderTitle:     {"folder_title", [...]float32{2.57, 2.46}},
	fileNameWhole:   {"file_name_whole", [...]float32{0.52, 0.4}},
	fileNameShare:   {"file_name_share", [...]float32{1.76, 0.66}},
	fileNameLead:    {"file_name_lead", [...]float32{0.77, -0.29}},
	fileNameExact:   {"file_name_exact", [...]float32{1.36, 0.37}},
	folderShare:     {"folder_share", [...]float32{0.76, 0.15}},
	fileSize:        {"file_size", [...]float32{-0.38, 0.11}},
	symbolName:      {"symbol_name", [...]float32{1.32, 0.69}},
	fileChunks:      {"file_chunks", [...]float32{0.51, 0.15}},
	depth:           {"depth", [...]float32{-1.52, -0.65}},
	isCallable:      {"is_callable", [...]float32{0.01, 0.67}},
	isBlock:         {"is_block", [...]float32{-0.93, -0.28}},
	declaration:     {"declaration", [...]float32{-2.53, -2.4}},
	askedRole:       {"asked_role", [...]float32{1.3, 1.79}},
	askedConfig:     {"asked_config", [...]float32{1.96, 1.98}},
	sideRole:        {"side_role", [...]float32{-5.8, -6.13}},
	prose:           {"prose", [...]float32{-5.05, -4.59}},
	config:          {"config", [...]float32{-0.74, -1.49}},
	vendored:        {"vendored", [...]float32{-8, -8}},    // set
	generated:       {"generated", [...]float32{-10, -10}}, // set
	namedFile:       {"named_file", [...]float32{2.37, 2.62}},
	namedLine:       {"named_line", [...]float32{2.63, 2.91}},
	phrase:          {"phrase", [...]float32{4, 4}},       // set
	definition:      {"definition", [...]float32{60, 60}}, // set
	repeated:        {"repeated", [...]float32{-4.5, -4}}, // set
	novel:           {"novel", [...]float32{3, 3}},        // set
	similarity:      {"similarity", [...]float32{0.01, 0.01}},
	similarityAlone: {"similarity_alone", [...]float32{2, 2}}, // set
	fileSimilarity:  {"file_similarity", [...]float32{0.01, 0.01}},
	baseline:        {"baseline", [...]float32{-4.84, -3.56}},
	unknownWords:    {"unknown_words", [...]float32{-0.18, 0.07}},
	unknownNames:    {"unknown_names", [...]float32{-3.36, -2.17}},
	bestCoverage:    {"best_coverage", [...]float32{3.41, 3.31}},
	bestCount:       {"best_count", [...]float32{0.72, 0.71}},
	bestName:        {"best_name", [...]float32{1.9, 0.99}},
	bestDefined:     {"best_defined", [...]float32{0.01, 0.01}},
	bestOrder:       {"best_order", [...]float32{2.36, 1.86}},
	bestSubject:     {"best_subject", [...]float32{0.73, 0.36}},
}
