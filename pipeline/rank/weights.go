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
	chunkText:       {"chunk_text", [...]float32{0.68, 1.69}},
	coverage:        {"coverage", [...]float32{0.83, 1.39}},
	nearby:          {"nearby", [...]float32{0.94, 0.78}},
	together:        {"together", [...]float32{0.91, 0.8}},
	wordPairs:       {"word_pairs", [...]float32{-0.43, 1}},
	wordTriples:     {"word_triples", [...]float32{0.84, 1.28}},
	identifier:      {"identifier", [...]float32{1.2, 1.89}},
	docText:         {"doc_text", [...]float32{-0.57, -0.85}},
	definesName:     {"defines_name", [...]float32{2.43, 1.63}},
	fileText:        {"file_text", [...]float32{0.79, 1.08}},
	fileSymbols:     {"file_symbols", [...]float32{0.6, 0.7}},
	ownerName:       {"owner_name", [...]float32{0.77, 0.96}},
	fileOpening:     {"file_opening", [...]float32{0.41, 0.52}},
	adjacent:        {"adjacent", [...]float32{0.6, 0.7}},
	pathOnly:        {"path_only", [...]float32{2.02, 1.89}},
	textBefore:      {"text_before", [...]float32{0.74, 0.55}},
	fileDocs:        {"file_docs", [...]float32{1.2, 0.35}},
	fileTitle:       {"file_title", [...]float32{1.17, 1.34}},
	folderTitle:     {"folder_title", [...]float32{1.91, 2.15}},
	shortfall:       {"shortfall", [...]float32{-3, -3}}, // set
	fileNameShare:   {"file_name_share", [...]float32{1.46, 0.44}},
	fileNameLead:    {"file_name_lead", [...]float32{0.71, -0.32}},
	fileNameExact:   {"file_name_exact", [...]float32{1.08, 0.17}},
	folderShare:     {"folder_share", [...]float32{0.87, 0.03}},
	fileSize:        {"file_size", [...]float32{-0.54, -0.05}},
	symbolName:      {"symbol_name", [...]float32{0.94, 0.42}},
	fileChunks:      {"file_chunks", [...]float32{0.43, 0.08}},
	depth:           {"depth", [...]float32{-1.48, -0.54}},
	branches:        {"branches", [...]float32{0.27, 0.2}},
	fileBranches:    {"file_branches", [...]float32{0.05, 0.24}},
	returns:         {"returns", [...]float32{0.35, 0.24}},
	helperFile:      {"helper_file", [...]float32{0.62, 0.48}},
	fileNameLength:  {"file_name_length", [...]float32{-0.68, -0.43}},
	isBlock:         {"is_block", [...]float32{-0.6, -0.25}},
	declaration:     {"declaration", [...]float32{-2.24, -2.05}},
	askedRole:       {"asked_role", [...]float32{1.45, 1.96}},
	askedConfig:     {"asked_config", [...]float32{1.89, 2.15}},
	sideRole:        {"side_role", [...]float32{-5.42, -5.86}},
	prose:           {"prose", [...]float32{-4.73, -4.95}},
	config:          {"config", [...]float32{-1.07, -2.18}},
	vendored:        {"vendored", [...]float32{-8, -8}},           // set
	generated:       {"generated", [...]float32{-10, -10}},        // set
	namedFile:       {"named_file", [...]float32{3, 3}},           // set
	namedLine:       {"named_line", [...]float32{5, 5}},           // set
	phrase:          {"phrase", [...]float32{4, 4}},               // set
	definition:      {"definition", [...]float32{60, 60}},         // set
	repeated:        {"repeated", [...]float32{-4.5, -4.5}},       // set
	novel:           {"novel", [...]float32{3, 3}},                // set
	similarity:      {"similarity", [...]float32{0.3, 0.2}},       // set
	similarityAlone: {"similarity_alone", [...]float32{1.5, 1.5}}, // set
	fileSimilarity:  {"file_similarity", [...]float32{0.2, 0.15}}, // set
	baseline:        {"baseline", [...]float32{-5.1, -3.45}},
	unknownWords:    {"unknown_words", [...]float32{-0.24, 0.11}},
	unknownNames:    {"unknown_names", [...]float32{-3.16, -2.24}},
	bestCoverage:    {"best_coverage", [...]float32{2.42, 3.18}},
	bestCount:       {"best_count", [...]float32{1.97, 1.1}},
	bestName:        {"best_name", [...]float32{1.62, 1.03}},
	bestDefined:     {"best_defined", [...]float32{2.72, 2.46}},
	bestOrder:       {"best_order", [...]float32{1.86, 2.14}},
	bestSubject:     {"best_subject", [...]float32{0.42, 0.01}},
	bestScore:       {"best_score", [...]float32{0.1, 0.1}},
}
