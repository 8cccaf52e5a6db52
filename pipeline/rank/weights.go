package rank

import (
	"sync"

	"sindexer/bm25"
	"sindexer/pipeline/segment"
)

// How the query's words count.
const (
	laterWordLoss   = 0.25
	fillerShare     = 0.3
	partShare       = 0.8
	repeatGain      = 0.2
	recurrencePower = 0.4
	compoundShare   = 1.0
	joinedShare     = 0.7
	inflectedShare  = 0.15
	relativeShare   = 0.35
	spellingShare   = 0.5
	standInShare    = 0.8
	bestPower       = 0.15
	totalPower      = 0.2
	chunkK1         = 1.6
	chunkB          = 0.6
	nameField       = 3.5
	memberField     = 0.5
	scopeField      = 0.7
	chunksRead      = 12
	nearWords       = 8
	standingGain    = 0.4
	markedGain      = 1.2
	verbShare       = 0.8
	poolFiles       = 32
	fileK1          = 0.6
	fileB           = 0.6
	symbolsK1       = 1.0
	titleField      = 1.5
)

// The least chance of an answer among the first hits for each level of confidence.
const highChance, mediumChance, lowChance = 0.75, 0.4, 0.1

const filePivotBytes = 10_000

var chunkImpacts = sync.OnceValue(func() *bm25.Impacts {
	return bm25.Model{K1: chunkK1, B: chunkB, Pivot: 120, Fields: map[bm25.Mark]float64{
		segment.InName: nameField, segment.InMember: memberField, segment.InScope: scopeField,
	}}.Impacts()
})

var titleImpacts = sync.OnceValue(func() *bm25.Impacts {
	return bm25.Model{K1: 1.2, Pivot: 1, Fields: map[bm25.Mark]float64{segment.InFileName: titleField, segment.InFolder: 0.3}}.Impacts()
})

// weights holds each signal's name, and its weights for a Topic and for a Detail.
// Scores are log odds. bench/fit fits all but those marked as set.
var weights = [signalCount]struct {
	name string
	by   [kindCount]float32
}{
	chunkText:       {"chunk_text", [...]float32{0.66, 1.05}},
	coverage:        {"coverage", [...]float32{1.93, 2.47}},
	nearby:          {"nearby", [...]float32{1.02, 1.25}},
	wordPairs:       {"word_pairs", [...]float32{0.01, 0.71}},
	wordTriples:     {"word_triples", [...]float32{1.65, 1.69}},
	identifier:      {"identifier", [...]float32{2.08, 2.67}},
	docText:         {"doc_text", [...]float32{-0.33, -0.74}},
	symbolWhole:     {"symbol_whole", [...]float32{1.14, 0.97}},
	definesName:     {"defines_name", [...]float32{3.04, 2.44}},
	fileText:        {"file_text", [...]float32{1.38, 1.55}},
	fileNext:        {"file_next", [...]float32{0.33, 0.55}},
	fileSymbols:     {"file_symbols", [...]float32{0.8, 0.93}},
	fileDocs:        {"file_docs", [...]float32{0.98, 0.46}},
	fileTitle:       {"file_title", [...]float32{1.17, 0.8}},
	folderTitle:     {"folder_title", [...]float32{2.58, 2.51}},
	fileNameWhole:   {"file_name_whole", [...]float32{0.32, 0.37}},
	fileNameShare:   {"file_name_share", [...]float32{1.96, 0.85}},
	fileNameLead:    {"file_name_lead", [...]float32{0.73, -0.32}},
	fileNameExact:   {"file_name_exact", [...]float32{1.46, 0.31}},
	folderShare:     {"folder_share", [...]float32{0.82, 0.18}},
	fileSize:        {"file_size", [...]float32{-0.43, 0.08}},
	fileChunks:      {"file_chunks", [...]float32{0.56, 0.19}},
	depth:           {"depth", [...]float32{-1.53, -0.56}},
	isCallable:      {"is_callable", [...]float32{-0.11, 0.59}},
	isBlock:         {"is_block", [...]float32{-0.98, -0.34}},
	declaration:     {"declaration", [...]float32{-2.21, -1.92}},
	askedRole:       {"asked_role", [...]float32{1.25, 1.73}},
	askedConfig:     {"asked_config", [...]float32{1.94, 2.07}},
	sideRole:        {"side_role", [...]float32{-5.98, -6.35}},
	prose:           {"prose", [...]float32{-5.67, -5.6}},
	config:          {"config", [...]float32{-1.12, -1.79}},
	vendored:        {"vendored", [...]float32{-8, -8}},    // set
	generated:       {"generated", [...]float32{-10, -10}}, // set
	namedFile:       {"named_file", [...]float32{2.11, 2.33}},
	namedLine:       {"named_line", [...]float32{2.57, 2.84}},
	phrase:          {"phrase", [...]float32{4, 4}},       // set
	definition:      {"definition", [...]float32{60, 60}}, // set
	repeated:        {"repeated", [...]float32{-4.5, -4}}, // set
	novel:           {"novel", [...]float32{3, 3}},        // set
	similarity:      {"similarity", [...]float32{0.01, 0.01}},
	similarityAlone: {"similarity_alone", [...]float32{0.01, 0.01}},
	fileSimilarity:  {"file_similarity", [...]float32{0.01, 0.01}},
	baseline:        {"baseline", [...]float32{-4.8, -3.5}},
	unknownWords:    {"unknown_words", [...]float32{-0.51, -0.1}},
	unknownNames:    {"unknown_names", [...]float32{-3.43, -2.27}},
	bestCoverage:    {"best_coverage", [...]float32{3.46, 3.46}},
	bestCount:       {"best_count", [...]float32{0.96, 0.91}},
	bestName:        {"best_name", [...]float32{1.94, 1.08}},
	bestOrder:       {"best_order", [...]float32{2.42, 2.08}},
	bestSubject:     {"best_subject", [...]float32{0.45, 0.05}},
}
