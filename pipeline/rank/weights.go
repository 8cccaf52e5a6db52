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
	chunkText:       {"chunk_text", [...]float32{0.75, 1.84}},
	coverage:        {"coverage", [...]float32{1.21, 1.71}},
	nearby:          {"nearby", [...]float32{0.63, 0.54}},
	together:        {"together", [...]float32{0.84, 0.84}},
	wordPairs:       {"word_pairs", [...]float32{-0.07, 1.05}},
	wordTriples:     {"word_triples", [...]float32{0.95, 1.27}},
	identifier:      {"identifier", [...]float32{0.98, 1.71}},
	docText:         {"doc_text", [...]float32{-0.58, -0.76}},
	definesName:     {"defines_name", [...]float32{2.26, 1.58}},
	fileText:        {"file_text", [...]float32{0.79, 1.05}},
	fileSymbols:     {"file_symbols", [...]float32{0.56, 0.7}},
	ownerName:       {"owner_name", [...]float32{0.7, 0.96}},
	fileOpening:     {"file_opening", [...]float32{0.49, 0.54}},
	adjacent:        {"adjacent", [...]float32{0.58, 0.66}},
	pathOnly:        {"path_only", [...]float32{1.98, 1.83}},
	textBefore:      {"text_before", [...]float32{0.84, 0.54}},
	fileDocs:        {"file_docs", [...]float32{1.18, 0.36}},
	fileTitle:       {"file_title", [...]float32{1.11, 1.3}},
	folderTitle:     {"folder_title", [...]float32{1.94, 2.14}},
	shortfall:       {"shortfall", [...]float32{-3, -3}}, // set
	fileNameShare:   {"file_name_share", [...]float32{1.43, 0.44}},
	fileNameLead:    {"file_name_lead", [...]float32{0.72, -0.38}},
	fileNameExact:   {"file_name_exact", [...]float32{1.08, 0.2}},
	folderShare:     {"folder_share", [...]float32{0.9, 0.03}},
	fileSize:        {"file_size", [...]float32{-0.54, -0.04}},
	symbolName:      {"symbol_name", [...]float32{0.98, 0.38}},
	fileChunks:      {"file_chunks", [...]float32{0.43, 0.09}},
	depth:           {"depth", [...]float32{-1.49, -0.53}},
	branches:        {"branches", [...]float32{0.26, 0.24}},
	fileBranches:    {"file_branches", [...]float32{0.05, 0.23}},
	returns:         {"returns", [...]float32{0.4, 0.19}},
	helperFile:      {"helper_file", [...]float32{0.6, 0.49}},
	fileNameLength:  {"file_name_length", [...]float32{-0.69, -0.43}},
	isBlock:         {"is_block", [...]float32{-0.67, -0.2}},
	declaration:     {"declaration", [...]float32{-1.71, -1.48}},
	askedRole:       {"asked_role", [...]float32{0.76, 0.78}},
	askedConfig:     {"asked_config", [...]float32{1.32, 1.73}},
	askedPlainly:    {"asked_plainly", [...]float32{2.46, 2.49}},
	sideRole:        {"side_role", [...]float32{-5.43, -5.88}},
	prose:           {"prose", [...]float32{-4.74, -4.96}},
	config:          {"config", [...]float32{-1.03, -2.18}},
	vendored:        {"vendored", [...]float32{-8, -8}},           // set
	generated:       {"generated", [...]float32{-10, -10}},        // set
	namedFile:       {"named_file", [...]float32{3, 3}},           // set
	namedLine:       {"named_line", [...]float32{5, 5}},           // set
	phrase:          {"phrase", [...]float32{4, 4}},               // set
	definition:      {"definition", [...]float32{60, 60}},         // set
	repeated:        {"repeated", [...]float32{-4.5, -4}},         // set
	novel:           {"novel", [...]float32{3, 3}},                // set
	similarity:      {"similarity", [...]float32{0.3, 0.2}},       // set
	similarityAlone: {"similarity_alone", [...]float32{1.5, 1.5}}, // set
	fileSimilarity:  {"file_similarity", [...]float32{0.2, 0.15}}, // set
	baseline:        {"baseline", [...]float32{-5.48, -4.21}},
	unknownWords:    {"unknown_words", [...]float32{-0.48, 0.13}},
	unknownNames:    {"unknown_names", [...]float32{-2.86, -2.17}},
	bestCoverage:    {"best_coverage", [...]float32{1.76, 2.39}},
	bestCount:       {"best_count", [...]float32{1.98, 1.28}},
	bestName:        {"best_name", [...]float32{0.73, 0.81}},
	bestOrder:       {"best_order", [...]float32{1.16, 1.37}},
	bestScore:       {"best_score", [...]float32{2.41, 1.58}},
}
