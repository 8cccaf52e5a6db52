package search

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sindexer/internal/filter"
	"sindexer/internal/limits"
	"sindexer/internal/render"
	"sindexer/internal/search/query"
)

// Defaults of a [Query].
const (
	DefaultLimit = 10
	// DefaultLineLimit is the limit in the modes whose hits are lines.
	DefaultLineLimit = 40
	// DefaultCompactLineLimit takes its place in a Compact query, where a line costs far less.
	DefaultCompactLineLimit = 200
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
	// SimilarTo is the id of a chunk, or path:line, to find other chunks like it.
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
	// Compact fits the reply's Text to the budget, in place of its JSON. The default budget then stays within 36 KB,
	// and a matching line without Context loses its indentation.
	Compact bool

	// hasOwnBudget says that the caller gave MaxTokens.
	hasOwnBudget bool
}

func (q *Query) criteria(parsed query.Query) filter.Criteria {
	return filter.Criteria{
		Extensions: q.Extensions, Include: q.Include, Exclude: q.Exclude, Kinds: q.Kinds, Tags: q.Tags,
		Languages: parsed.Languages, Paths: parsed.Paths,
	}
}

func (q *Query) findsLines() bool { return q.Mode == ModeExact || q.Mode == ModeRegex }

func (q *Query) validate() error {
	mostOffset := limits.MaxOffset
	if q.findsLines() {
		mostOffset = math.MaxInt32
	}
	switch hasText := strings.TrimSpace(q.Text) != "" || q.findsLines() && strings.Trim(q.Text, "\r\n") != ""; {
	case !hasText && q.SimilarTo == "":
		return errors.New("the query is empty; give words, a name or a piece of code to look for")
	case q.SimilarTo != "" && (hasText || len(q.Also) > 0 || q.findsLines()):
		return errors.New("similar_to stands in place of a query, in a ranked search of one folder; leave out query, also and mode")
	case len(q.Text) > limits.MaxQueryBytes:
		return fmt.Errorf("the query has %d bytes, and the most is %d; keep its most telling part", len(q.Text), limits.MaxQueryBytes)
	case q.Mode != "" && !slices.Contains(QueryModes(), q.Mode):
		return fmt.Errorf("unknown mode %q; use one of: %s", q.Mode, strings.Join(QueryModes(), ", "))
	case q.Limit < 0:
		return fmt.Errorf("limit is %d; give at least 1", q.Limit)
	}
	if err := render.CheckMaxTokens(q.MaxTokens); err != nil {
		return err
	}
	return errors.Join(
		limits.InRange("offset", q.Offset, mostOffset),
		limits.InRange("context", q.Context, limits.MaxContextLines), limits.InRange("the number of folders in also", len(q.Also), limits.MaxAlso),
		limits.InRange("the number of patterns in include and exclude", len(q.Include)+len(q.Exclude), limits.MaxPatterns))
}
