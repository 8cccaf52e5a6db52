package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/internal/search/query"
	"sindexer/internal/search/rank"
	"sindexer/pipeline"
)

// set is a collection of queries, and its say in the fit.
type set struct {
	name string
	// queries holds NAME.json, and trees a folder NAME, for each repository.
	queries, trees string
	weight         float64
}

// question is a query with its answers, and the candidates that the engine found for it.
type question struct {
	Query               string
	Relevant, Secondary []answer

	set        *set
	root       string
	weight     float64 // each repository has an equal share of its set's
	kind       rank.Kind
	candidates []candidate
}

// answer is a file, or lines of it.
type answer struct {
	Path      string
	StartLine int `json:"start_line"`
	EndLine   int `json:"end_line"`
}

// UnmarshalJSON also accepts a bare path.
func (a *answer) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &a.Path)
	}
	type plain answer
	return json.Unmarshal(data, (*plain)(a))
}

// shownBy allows for paths that start above or below the folder that was searched.
func (a answer) shownBy(hit *pipeline.Hit) bool {
	found, wanted := "/"+hit.RelativePath, "/"+a.Path
	return (strings.HasSuffix(found, wanted) || strings.HasSuffix(wanted, found)) &&
		(a.EndLine == 0 || hit.StartLine <= a.EndLine && hit.EndLine >= a.StartLine)
}

// read returns the set's short questions about the repositories that are there.
func (s *set) read() (all []*question, err error) {
	trees, err := os.ReadDir(s.trees)
	if err != nil {
		return nil, err
	}
	repositories := 0.0
	for _, tree := range trees {
		questions, err := readQuestions(filepath.Join(s.queries, tree.Name()+".json"))
		if os.IsNotExist(err) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s of %s: %w", s.name, tree.Name(), err)
		}
		questions = slices.DeleteFunc(questions, func(q *question) bool { return query.Parse(q.Query).Report != nil })
		for _, q := range questions {
			q.set, q.root, q.weight = s, filepath.Join(s.trees, tree.Name()), 1/float64(len(questions))
			q.Relevant = append(q.Relevant, q.Secondary...)
		}
		all, repositories = append(all, questions...), repositories+1
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no queries about a folder in %s", s.queries, s.trees)
	}
	for _, q := range all {
		q.weight *= s.weight / repositories
	}
	return all, nil
}

// readQuestions reads a list of questions, bare or under the key "queries".
func readQuestions(path string) ([]*question, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct{ Queries []*question }
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		err = json.Unmarshal(data, &file.Queries)
	} else {
		err = json.Unmarshal(data, &file)
	}
	return file.Queries, err
}
