package rank

import "slices"

// signal is one kind of evidence about a chunk.
type signal int

const (
	// These sum the weights of the query's words, and are scaled to the query.

	chunkText        signal = iota // BM25F of the chunk
	coverage                       // words in the chunk or its path
	nearby                         // words within a few lines of each other
	together                       // words within half a line of each other
	wordPairs                      // pairs of words in the query's order
	wordTriples                    // longer runs
	identifier                     // identifiers of several parts, as written
	docText                        // words in its doc comment
	definesName                    // it defines an identifier of the query
	fileText                       // how often the whole file has the words
	fileSymbols                    // words in the names that the file defines
	ownerName                      // words in the name of its symbol's owner, as far as they spell all of it
	fileOpening                    // words in the file's first chunk
	adjacent                       // words that only the chunks before and after it have
	pathOnly                       // words that only its path has
	textBefore                     // BM25F of the chunk before it, which may be its documentation
	fileDocs                       // words in the file's doc comments
	fileTitle                      // words in the file's name, by their rarity among paths
	folderTitle                    // words in its folders, by their rarity among paths
	fileTitleWords                 // words of a report's title in the whole file
	fileFormWords                  // the same for its form, whose words any report might have
	proseWords                     // words of its sentences in the chunk
	quotedWords                    // the same for what it has in backticks
	distinctWords                  // words that few other chunks of the file have
	commitWords                    // words that the file's commits have more often than others
	commitTitleWords               // the same for the title

	// These do not grow with the query.

	shortfall       // it has next to none of the words that another chunk has
	fileNameShare   // how much of the file's name the query spells
	fileNameLead    // the same, if the query's first word is in it
	fileNameExact   // an identifier of the query, or a rare word of a report, is the file's name
	folderShare     // how much of its folder's name the query spells
	fileSize        // the logarithm of the file's size
	symbolName      // how much of its symbol's name the query spells
	fileChunks      // the logarithm of its number of chunks
	depth           // the logarithm of the file's depth
	branches        // the logarithm of how often it says "if"
	fileBranches    // the same for its file
	returns         // it says "return"
	helperFile      // its file's name says that it gathers helpers, and so names no subject
	fileNameLength  // the logarithm of the length of the file's name
	isBlock         // the chunk lies outside every definition
	declaration     // its symbol is only declared, or deprecated
	askedRole       // a test, example, document or changelog that was asked for
	askedConfig     // a configuration file that was asked for
	askedPlainly    // the query opens by asking for its sort: "test that", "example of"
	sideRole        // a test, example or changelog that was not
	prose           // a document that was not
	config          // a configuration file that was not
	vendored        // another project's code
	generated       // a generated, minified or lock file
	namedFile       // the query names the file
	namedLine       // the query names a line of the chunk
	phrase          // it holds a quoted phrase
	definition      // it defines the name that the query is
	linkedName      // a web address in a report has its file's name
	tracedFile      // a report's trace runs through its file, the more so the nearer to the fault
	tracedLine      // the same for one of its lines
	tracedSymbol    // the trace names its symbol
	fileDefines     // its file defines a name that the report repeats
	namedSymbol     // the report names it, and it is a function
	namedOwner      // the report names its owner
	qualifiedName   // the report names one of its definitions after the owner
	copied          // it has runs of the report's words, such as a message
	called          // one of the best chunks calls it
	calledByTest    // one of the best tests calls it
	testedFile      // one of the best tests is named after its file
	counterpartFile // its file has the name of one of the best files
	importedFile    // one of the best files opens with its file's name, as in an import
	folderEvidence  // the report's names and similar commits point to some file in its folder
	outranked       // the logarithms of its file's places by several other signals
	chunkSize       // the logarithm of its size
	commentShare    // how much of it is comments
	callable        // it is a function of some sort
	private         // it is not exported
	similarCommits  // commits with subjects like the report changed its file
	changedLately   // the logarithm of its file's recent commits
	changedEver     // the same for all that were read
	changedLast     // how few commits have followed its file's last
	bestChunk       // the score, within its file, of the file's best chunk
	repeated        // its file has better chunks
	novel           // it has words that those lack
	similarity      // its vector's nearness to the query's
	similarityAlone // the same, as far as no chunk has the query's words
	fileSimilarity  // that of its file's nearest candidate

	// These describe the search as a whole.

	baseline     // always 1
	unknownWords // the share of the query that the index lacks
	unknownNames // the share of its identifiers that the index lacks
	bestCoverage // the greatest share of the query in one of the first hits
	bestCount    // the logarithm of their number of words
	bestName     // how well the query names one of them
	bestOrder    // how far one has words in the query's order
	bestScore    // the first hit's score
	lead         // how far the first hits are ahead of the other files
	signalCount

	firstUnscaled = shortfall
	firstOfSearch = baseline
)

type signals [signalCount]float32

// weightsByKind is the table of weights, laid out for sum.
var weightsByKind = func() (byKind [kindCount]signals) {
	for i, w := range weights {
		for kind, weight := range w.By {
			byKind[kind][i] = weight
		}
	}
	return byKind
}()

func (s *signals) sum(kind Kind) float64 {
	w := &weightsByKind[kind]
	var even, odd float32
	for i := 0; i < len(s)-1; i += 2 {
		// The conversions forbid fused arithmetic, which differs by processor.
		even, odd = even+float32(s[i]*w[i]), odd+float32(s[i+1]*w[i+1])
	}
	if last := len(s) - 1; last%2 == 0 {
		even += float32(s[last] * w[last])
	}
	return float64(even + odd)
}

// Explain returns each signal's share of the score.
func (h *Hit) Explain() map[string]float32 {
	shares := map[string]float32{}
	for i, value := range h.signals {
		by := &weights[i].By
		share := value * by[h.kind]
		if h.file != nil && signal(i) < firstOfSearch {
			share = h.file[i]*(by[Report]-float32(has(signal(i) == bestChunk))) + value*by[WithinFile]
		}
		if share != 0 {
			shares[weights[i].Name] = share
		}
	}
	return shares
}

// Signals returns the values of a hit's signals, in the order of [Weights], and for a report those of its file.
func (h *Hit) Signals() (own, file []float32) {
	if h.file == nil {
		return h.signals[:], nil
	}
	return h.signals[:], h.file[:]
}

// Weight is a signal's name, as [Hit.Explain] gives it, and its weight for each kind of query.
type Weight struct {
	Name string
	By   [kindCount]float32
}

// Weights returns the weights of all signals.
func Weights() []Weight { return slices.Clone(weights[:]) }
