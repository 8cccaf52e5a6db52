package search

import (
	"fmt"
)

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

	// defines says that Content shows the definition of Symbol, so that a listing need not name it.
	defines bool
}

func (r *Results) warn(format string, arguments ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, arguments...))
}
