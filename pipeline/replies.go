package pipeline

// Results is the answer to a [Query]. Its JSON form stays within the query's token budget.
type Results struct {
	Hits  []Hit `json:"results"`
	Count int   `json:"count"`
	// Confidence says how likely it is that the hits hold what was asked for.
	Confidence Confidence `json:"confidence"`
	// Partial is set while indexing is under way and some files are not yet covered.
	Partial bool `json:"partial"`
	// Total is the number of matching lines, in the modes whose hits are lines.
	Total *int `json:"total,omitempty"`
	// NextOffset is the Query.Offset of the next page, or 0 when there is none.
	NextOffset int      `json:"next_offset,omitempty"`
	Warnings   []string `json:"warnings"`
}

// Confidence is "high", "medium", "low" or "none".
type Confidence string

// Hit is one chunk of a file, or the best lines of it.
type Hit struct {
	FilePath string `json:"file_path"`
	// RelativePath leads from the folder that was searched to the file, with forward slashes.
	RelativePath string `json:"relative_path"`
	// Root is set for a hit in one of Query.Also: the folder in which its ID holds.
	Root string `json:"root,omitempty"`
	// Content is exactly lines StartLine to EndLine, which count from 1, unless Cut says that a line was clipped.
	Content   string `json:"content"`
	Language  string `json:"language"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	// Score promises only its order.
	Score float32 `json:"score"`
	// ID comes from the chunk's path and content.
	ID string `json:"id"`
	// Symbol is the definition that the chunk belongs to, with its owner, as in "Server.Serve".
	Symbol string `json:"symbol"`
	Kind   string `json:"kind"`
	// Cut says what was left out to fit the budget, and is empty for a whole chunk.
	Cut string `json:"cut,omitempty"`
	// Explain holds each signal's share of the score, if the query asked for it.
	Explain map[string]float32 `json:"explain,omitempty"`
}

// Progress is how far a run of indexing has come.
type Progress struct {
	Files, TotalFiles, Chunks int
	// Vectors follow once the files are done, if there is a model.
	Vectors, TotalVectors int
}

// IndexResult is the outcome of [Engine.Index]. The counts cover this run only.
type IndexResult struct {
	Path          string `json:"path"`
	FilesIndexed  int    `json:"files_indexed"`
	ChunksCreated int    `json:"chunks_created"`
	FilesRemoved  int    `json:"files_removed"`
	// Model is the name of the model that gives the vectors, or empty if search is by keyword only.
	Model string `json:"model,omitempty"`
	// VectorsCreated counts the chunks that got a vector in this run.
	VectorsCreated int `json:"vectors_created,omitempty"`
	// Background is set when the work outlasted Config.Patience and goes on.
	Background bool `json:"background"`
	// Cancelled is set when [Engine.Cancel] stopped the work. What was done is kept.
	Cancelled bool     `json:"cancelled"`
	Warnings  []string `json:"warnings"`
}

// State is the condition of an index.
type State string

// The states.
const (
	Idle      State = "idle" // never indexed, or stopped before it was complete
	Indexing  State = "indexing"
	Completed State = "completed"
	Failed    State = "failed"
)

// Status describes the index that answers for a folder.
type Status struct {
	State          State `json:"status"`
	TotalFiles     int   `json:"total_files"`
	ProcessedFiles int   `json:"processed_files"`
	TotalChunks    int   `json:"total_chunks"`
	// EmbeddingsGenerated and VectorsInserted count the chunks that have vectors.
	EmbeddingsGenerated int `json:"embeddings_generated"`
	VectorsInserted     int `json:"vectors_inserted"`
	// Root is the indexed folder, which may enclose the one asked about.
	Root string `json:"root,omitempty"`
	// Error is the cause when State is Failed.
	Error        string `json:"error,omitempty"`
	IndexedBytes int64  `json:"indexed_bytes"`
	IndexBytes   int64  `json:"index_bytes"`
	// Languages counts the indexed files of each language.
	Languages map[string]int `json:"languages"`
	// Skipped lists what is not indexed, by reason. A folder's path ends in a slash.
	Skipped map[string]Paths `json:"skipped"`
	// NotUTF8 lists the files that are indexed although some of their bytes are not text.
	NotUTF8 Paths `json:"not_utf8,omitzero"`
	// Semantic is set if the index has a model.
	Semantic *SemanticStatus `json:"semantic,omitempty"`
	// Freshness says how changes are noticed: by watching, or by scanning and why.
	Freshness string   `json:"freshness,omitempty"`
	Drift     *Drift   `json:"drift,omitempty"`
	Warnings  []string `json:"warnings"`
}

// SemanticStatus describes an index's model and vectors.
type SemanticStatus struct {
	Model string `json:"model"`
	// Service is the URL of the embedding service, or empty for a local model.
	Service string `json:"service,omitempty"`
	// Milvus is the URL and the name of the collection, if there is one.
	Milvus string `json:"milvus,omitempty"`
	// Missing counts the chunks that have no vector yet.
	Missing int `json:"missing"`
	// Error is why this process's last work on the vectors failed.
	Error string `json:"error,omitempty"`
}

// Paths is a count of files, and the first of them in order.
type Paths struct {
	Count int      `json:"count"`
	Paths []string `json:"paths"`
}

// Drift is how the stored index differs from the files as they are now.
type Drift struct {
	Stale    Paths `json:"stale"`    // indexed with other content
	Missing  Paths `json:"missing"`  // not indexed yet
	Orphaned Paths `json:"orphaned"` // indexed, but gone or now skipped
}

// Collection describes one stored index, or a Milvus collection of vectors, which has no Root.
type Collection struct {
	Name     string `json:"name"`
	RowCount int    `json:"row_count"` // chunks
	Root     string `json:"root"`
}
