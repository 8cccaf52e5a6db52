package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sindexer/internal/index/segment"
	"sindexer/internal/search/query"
	"sindexer/internal/search/rank"
)

// report is a bug report with the lines that its fix changed, and the candidates that the ranker found for it.
type report struct {
	Commit, Text string
	// Edits holds the first and last line of each change, by path.
	Edits map[string][][2]int

	repository string
	weight     float64
	files      []reportFile
	// whole is the signals of the search, and stray those for another repository's report at the same commit.
	whole, stray []float64
}

// reportFile is a candidate file with its chunks.
type reportFile struct {
	candidate
	chunks []candidate
}

// readReports reads the reports of each repository, from a folder of files OWNER+NAME.jsonl.
func readReports(folder string) (byRepository [][]*report, err error) {
	const enough = 15 // the reports of a repository that has more count less
	tables, err := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	for _, table := range tables {
		data, err := os.ReadFile(table)
		if err != nil {
			return nil, err
		}
		var reports []*report
		count := float64(bytes.Count(data, []byte("\n")))
		for line := range bytes.Lines(data) {
			r := &report{repository: strings.TrimSuffix(filepath.Base(table), ".jsonl"), weight: min(1, math.Sqrt(enough/count))}
			if err := json.Unmarshal(line, r); err != nil {
				return nil, fmt.Errorf("%s: %w", table, err)
			}
			reports = append(reports, r)
		}
		byRepository = append(byRepository, reports)
	}
	if len(byRepository) < 2 {
		return nil, fmt.Errorf("%s should have the reports of several repositories", folder)
	}
	return byRepository, err
}

// gatherReports ranks each report at the commit before its fix.
func gatherReports(ctx context.Context, withHistory bool) (all []*report, err error) {
	byRepository, err := readReports(filepath.Join(*public, "reports"))
	for i, reports := range byRepository {
		name, others := reports[0].repository, byRepository[(i+len(byRepository)/2)%len(byRepository)]
		var commits []string
		for _, r := range reports {
			commits = append(commits, r.Commit)
		}
		v, err := openVersions(ctx, filepath.Join(*home, "versions", strconv.Itoa(segment.Format), name), filepath.Join(*clones, name, "repo"), commits)
		if err != nil {
			return nil, err
		}
		for j, r := range reports {
			request := v.requestAt(r.Commit, withHistory)
			request.Query, request.Count = query.Parse(r.Text), 1000
			if request.Query.Report == nil {
				return nil, fmt.Errorf("a report of %s is not read as one: %.80q", name, r.Text)
			}
			r.keep(&request, rank.Rank(request).Hits)
			if request.Query, request.Count = query.Parse(others[j%len(others)].Text), 1; j%4 == 0 {
				for _, hit := range rank.Rank(request).Hits {
					own, _ := hit.Signals()
					r.stray = widened(own)
				}
			}
		}
		all = append(all, reports...)
	}
	return all, err
}

func widened(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = float64(value)
	}
	return wide
}

// keep notes the hits of the pool, by file.
func (r *report) keep(request *rank.Request, hits []rank.Hit) {
	for i := range hits {
		hit := &hits[i]
		own, ofFile := hit.Signals()
		if ofFile == nil { // beyond the pool
			return
		}
		path, first := request.Set.File(hit.Address).Path, request.Set.Chunk(hit.Address).StartLine
		last := first + bytes.Count(request.Text(hit.Address), []byte("\n"))
		at := slices.IndexFunc(r.files, func(f reportFile) bool { return f.path == path })
		if at < 0 {
			at = len(r.files)
			r.files = append(r.files, reportFile{candidate: candidate{path: path, file: at, values: widened(ofFile)}})
		}
		chunk := candidate{file: len(r.files[at].chunks), values: widened(own)}
		if chunk.values[indexOf(repeated)] = 0; i == 0 {
			r.whole = widened(own)
		}
		if slices.ContainsFunc(r.Edits[path], func(edit [2]int) bool { return first <= edit[1] && edit[0] <= last }) {
			chunk.answers = 1
		}
		r.files[at].chunks = append(r.files[at].chunks, chunk)
	}
}
