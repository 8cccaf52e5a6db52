package main

import (
	"slices"
	"testing"

	"sindexer/bench/oracle/truth"
	"sindexer/pipeline"
)

func TestTally(t *testing.T) {
	o := &truth.Oracle{
		Files: []string{"a"},
		Definitions: []*truth.Definition{
			{ID: "f", At: "a:90", Owner: "T", Name: "f", Calls: []string{"a:1", "a:2"}, Mentions: []string{"a:4"}, Overrides: []string{"base"}},
			{ID: "overload", At: "a:91", Owner: "T", Name: "f", Calls: []string{"a:3"}},
			{ID: "base", Name: "f", Calls: []string{"a:5"}},
			{ID: "sibling", Name: "f", Calls: []string{"a:7"}, Overrides: []string{"base"}},
		},
		Unresolved: []truth.Unresolved{{At: "a:6", Name: "f"}, {At: "a:8", Name: "g"}},
	}
	questions := definitionQuestions(o)
	if len(questions) != 1 || questions[0].name != "a:T.f" {
		t.Fatalf("questions: %v", questions)
	}
	results := []pipeline.Reference{{RelativePath: "other", StartLine: 1}}
	for _, line := range []int{1, 2, 4, 5, 6, 7, 8} {
		results = append(results, pipeline.Reference{RelativePath: "a", StartLine: line, NameOnly: line == 2 || line == 8})
	}
	sum := tally{excused: map[string]int{}}
	faults := sum.add(questions[0], results)
	if want := []fault{{"unconfirmed", "a:2"}, {"missed", "a:3"}, {"wrong", "a:7"}, {"noise", "a:8"}}; !slices.Equal(faults, want) {
		t.Errorf("got %v, want %v", faults, want)
	}
	if sum.wanted != 3 || sum.confirmed != (count{2, 1}) || sum.all != (count{4, 2}) {
		t.Errorf("sums: %+v", sum)
	}
}
