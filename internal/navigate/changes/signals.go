package changes

// Signal is one sort of evidence that a test file bears on a change.
type Signal int

// The signals, which run from 0 to 1.
const (
	sameName        Signal = iota // its name is that of a changed file, but for a word such as "test"
	sameAsFolder                  // the same for that file's folder
	pathWords                     // the words that its path shares with a changed file's
	sameFolder                    // it lies beside a changed file
	namedAfter                    // the words of its name are those of changed definitions
	namedInLines                  // the words of its name are in the changed lines
	reaches                       // it calls a changed definition, or what leads to one; against the best file
	usesFile                      // it refers to names that a changed file defines
	importsFile                   // it imports a changed file
	hasWords                      // it has the rarer words of the changed lines
	hasNames                      // it has the words of the changed definitions' names
	inOneChunk                    // how many of both its best chunk has
	isAbout                       // the same for its average chunk
	changedTogether               // the share of a changed file's earlier commits that changed it too
	everTogether                  // the same, but rising steeply from the first such commit
	folderTogether                // the share for the changed file's folder
	changedJustNow                // how few commits ago it was last changed
	sameLanguage                  // it is in the language of a changed file
	SignalCount
)

// Signals holds a value for each signal.
type Signals [SignalCount]float64

// weights were fitted by bench/reviews, which prints them in this order.
var weights = Signals{
	sameName: 0.29, sameAsFolder: 1.20, pathWords: 1.01, sameFolder: 0.90, namedAfter: 0.92, namedInLines: 0.44, reaches: 0.79,
	usesFile: 0.12, importsFile: 0.57, hasWords: 0.83, hasNames: 1.20, inOneChunk: 1.18, isAbout: 1.29,
	changedTogether: 0.50, everTogether: 1.14, folderTogether: 0.75, changedJustNow: 1.19, sameLanguage: 0.88,
}

// runnableWeight favours a file that holds tests over one of helpers. It is not fitted: commits change helpers too, but
// nobody can run one.
const runnableWeight = 1

// Dot returns the sum of the products of two lists of values.
func (s *Signals) Dot(other *Signals) (sum float64) {
	for i, value := range s {
		sum += value * other[i]
	}
	return sum
}

// WithoutHistory returns the values that a folder without commits would give.
func (s *Signals) WithoutHistory() Signals {
	rest := *s
	clear(rest[changedTogether : changedJustNow+1])
	return rest
}

// hasEvidence reports whether anything ties the file to this change rather than to any.
func (s *Signals) hasEvidence() bool {
	for _, value := range s[:changedJustNow] {
		if value > 0 {
			return true
		}
	}
	return false
}

func (s *Signals) raise(signal Signal, value float64) { s[signal] = max(s[signal], value) }
