package pipeline

// Defaults of a [Query].
const (
	DefaultLimit = 10
	// DefaultLineLimit is the limit in the modes whose hits are lines.
	DefaultLineLimit = 40
	DefaultMaxTokens = 2400
	// BytesPerToken is the size of a token wherever a budget is counted.
	BytesPerToken = 4
)

// The modes of a [Query].
const (
	// ModeAuto ranks by keywords and, where there is a model, by meaning too.
	ModeAuto     = "auto"
	ModeKeyword  = "keyword"
	ModeSemantic = "semantic"
	// ModeExact and ModeRegex find every line that holds the text, or matches it as a regular expression.
	ModeExact = "exact"
	ModeRegex = "regex"
)

// QueryModes lists the values of Query.Mode.
func QueryModes() []string {
	return []string{ModeAuto, ModeKeyword, ModeSemantic, ModeExact, ModeRegex}
}

// Query is a search. Only Text, or SimilarTo in its place, is required.
type Query struct {
	// Text is any string: words, identifiers, code or a pasted error. "Quoted phrases", +required terms,
	// NOT term, language:NAME and relative_path:PATH have a meaning of their own.
	Text string
	// SimilarTo is the id of a chunk, to find others like it.
	SimilarTo string
	// Mode is one of [QueryModes]; empty means ModeAuto.
	Mode string
	// Also names further folders to search, for one merged ranking.
	Also []string
	// Limit is the most hits to return; 0 means DefaultLimit or DefaultLineLimit. A page has at most MaxLimit.
	Limit int
	// Offset is how many of the best hits to pass over.
	Offset int
	// Extensions keeps the files with one of these extensions, in any case, with or without the dot.
	Extensions []string
	// Include keeps, and Exclude drops, the files that match a glob or lie in a folder.
	Include, Exclude []string
	// Kinds keeps the chunks with a definition of one of these kinds, such as "function" or "class",
	// or in one of these sorts of file: "code", "test", "docs", "config".
	Kinds []string
	// Tags keeps the chunks with a definition that has all these traits, such as "async" or "exported".
	Tags []string
	// Context is how many lines to show on each side of a hit.
	Context int
	// MaxTokens bounds the reply; 0 means DefaultMaxTokens, grown in step with a Limit above its default.
	MaxTokens int
	// Explain adds each hit's score by signal. The default budget grows to hold them.
	Explain bool
}

// IndexOptions adjust [Engine.Index].
type IndexOptions struct {
	// Force reads every file again. The old index answers until the new one is ready.
	Force bool
	// Files limits the run to these files or folders, relative to the root or absolute.
	Files []string
	// Progress, if set, is called from the calling goroutine several times a second.
	Progress func(Progress)
}

// StatusOptions adjust [Engine.Status].
type StatusOptions struct {
	// Drift compares the index with the files.
	Drift bool
	// AllPaths lists every path, where otherwise only the first few of each list are given.
	AllPaths bool
}
