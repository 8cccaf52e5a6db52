package rank

import (
	"sync"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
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
	synonymShare    = 0.4  // "reject" for "refuse"
	locationGain    = 1.15 // after "in" or "of", which say where
	addressShare    = 0.3  // a word of a URL
	laterWordLoss   = 0.3  // what the last word has less than the first
	repeatGain      = 0.2  // for each further use
	recurrencePower = 0.25 // of the chunks that have it, per file that has it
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
const highChance, mediumChance, lowChance = 0.8, 0.5, 0.1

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

// weights holds each signal's name, and its weights for a Topic and for a Detail.
// Scores are log odds. bench/fit fits all but those marked as set.
var weights = [signalCount]struct {
	name string
	by   [kindCount]float32
}{
	chunkText:       {"chunk_text", [...]float32{0.83, 1.63}},
	coverage:        {"coverage", [...]float32{1.17, 1.53}},
	nearby:          {"nearby", [...]float32{0.76, 1}},
	together:        {"together", [...]float32{0.73, 0.79}},
	wordPairs:       {"word_pairs", [...]float32{-0.04, 1.1}},
	wordTriples:     {"word_triples", [...]float32{0.97, 1.25}},
	identifier:      {"identifier", [...]float32{1.03, 1.82}},
	docText:         {"doc_text", [...]float32{-0.61, -0.8}},
	definesName:     {"defines_name", [...]float32{2.48, 1.65}},
	fileText:        {"file_text", [...]float32{0.8, 1.03}},
	fileSymbols:     {"file_symbols", [...]float32{0.54, 0.72}},
	ownerName:       {"owner_name", [...]float32{0.68, 0.96}},
	fileOpening:     {"file_opening", [...]float32{0.48, 0.54}},
	adjacent:        {"adjacent", [...]float32{0.54, 0.71}},
	pathOnly:        {"path_only", [...]float32{2.02, 1.92}},
	textBefore:      {"text_before", [...]float32{0.77, 0.55}},
	fileDocs:        {"file_docs", [...]float32{1.17, 0.34}},
	fileTitle:       {"file_title", [...]float32{1.14, 1.33}},
	folderTitle:     {"folder_title", [...]float32{1.95, 2.17}},
	shortfall:       {"shortfall", [...]float32{-3, -3}}, // set
	fileNameShare:   {"file_name_share", [...]float32{1.44, 0.44}},
	fileNameLead:    {"file_name_lead", [...]float32{0.71, -0.38}},
	fileNameExact:   {"file_name_exact", [...]float32{1.04, 0.18}},
	folderShare:     {"folder_share", [...]float32{0.9, 0.03}},
	fileSize:        {"file_size", [...]float32{-0.54, -0.04}},
	symbolName:      {"symbol_name", [...]float32{1.02, 0.4}},
	fileChunks:      {"file_chunks", [...]float32{0.41, 0.08}},
	depth:           {"depth", [...]float32{-1.5, -0.54}},
	branches:        {"branches", [...]float32{0.19, 0.22}},
	fileBranches:    {"file_branches", [...]float32{0.08, 0.24}},
	returns:         {"returns", [...]float32{0.47, 0.21}},
	helperFile:      {"helper_file", [...]float32{0.61, 0.49}},
	fileNameLength:  {"file_name_length", [...]float32{-0.7, -0.42}},
	isBlock:         {"is_block", [...]float32{-0.55, -0.22}},
	declaration:     {"declaration", [...]float32{-2.06, -1.74}},
	askedRole:       {"asked_role", [...]float32{0.79, 0.85}},
	askedConfig:     {"asked_config", [...]float32{1.36, 1.77}},
	askedPlainly:    {"asked_plainly", [...]float32{2.5, 2.55}},
	sideRole:        {"side_role", [...]float32{-5.42, -5.87}},
	prose:           {"prose", [...]float32{-4.8, -5.02}},
	config:          {"config", [...]float32{-1, -2.16}},
	vendored:        {"vendored", [...]float32{-8, -8}},           // set
	generated:       {"generated", [...]float32{-10, -10}},        // set
	namedFile:       {"named_file", [...]float32{3, 3}},           // set
	namedLine:       {"named_line", [...]float32{5, 5}},           // set
	phrase:          {"phrase", [...]float32{4, 4}},               // set
	definition:      {"definition", [...]float32{60, 60}},         // set
	repeated:        {"repeated", [...]float32{-4.5, -4}},         // set
	novel:           {"novel", [...]float32{3, 3}},                // set
	similarity:      {"similarity", [...]float32{0.2, 0.1}},       // set
	similarityAlone: {"similarity_alone", [...]float32{0.8, 0.4}}, // set
	fileSimilarity:  {"file_similarity", [...]float32{0.25, 0.2}}, // set
	baseline:        {"baseline", [...]float32{-5.26, -3.86}},
	unknownWords:    {"unknown_words", [...]float32{-0.23, 0.41}},
	unknownNames:    {"unknown_names", [...]float32{-2.9, -2.2}},
	bestCoverage:    {"best_coverage", [...]float32{1.63, 2.74}},
	bestCount:       {"best_count", [...]float32{1.54, 0.75}},
	bestName:        {"best_name", [...]float32{0.88, 0.82}},
	bestOrder:       {"best_order", [...]float32{0.94, 1.18}},
	bestScore:       {"best_score", [...]float32{1.9, 0.93}},
}
