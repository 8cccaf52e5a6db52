package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"sindexer/pipeline"
)

// count is a number of results, and how many of them are right.
type count struct{ given, right int }

// tally sums up the answers to the questions of one relation.
type tally struct {
	questions, wanted int
	confirmed, all    count
	excused           map[string]int
}

// fault is a wrong result, or a right one that is missing or not confirmed.
type fault struct{ kind, place string }

// add compares an answer with the compiler's.
func (t *tally) add(q question, results []pipeline.Reference) (faults []fault) {
	isConfirmed := map[string]bool{}
	for _, r := range results {
		place := fmt.Sprintf("%s:%d", r.RelativePath, r.StartLine)
		if counted, ok := q.wanted[place]; ok {
			place = counted
		}
		isConfirmed[place] = isConfirmed[place] || !r.NameOnly && r.Context != "indirect"
	}
	for place, confirmed := range isConfirmed {
		right := 0
		switch {
		case q.wanted[place] != "":
			if right = 1; !confirmed {
				faults = append(faults, fault{"unconfirmed", place})
			}
		case q.excuse(place) != "":
			t.excused[q.excuse(place)]++
			continue
		case confirmed:
			faults = append(faults, fault{"wrong", place})
		default:
			faults = append(faults, fault{"noise", place})
		}
		if t.all = (count{t.all.given + 1, t.all.right + right}); confirmed {
			t.confirmed = count{t.confirmed.given + 1, t.confirmed.right + right}
		}
	}
	t.questions++
	for place, counted := range q.wanted {
		if place != counted {
			continue
		}
		t.wanted++
		if _, ok := isConfirmed[place]; !ok {
			faults = append(faults, fault{"missed", place})
		}
	}
	slices.SortFunc(faults, func(a, b fault) int { return strings.Compare(a.place, b.place) })
	return faults
}

func (t *tally) write(w io.Writer, title string) {
	percent := func(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
	fmt.Fprintf(w, "%s: %d questions, %d true lines | confirmed: recall %.1f%%, precision %.1f%% | all: recall %.1f%%, precision %.1f%%\n",
		title, t.questions, t.wanted, percent(t.confirmed.right, t.wanted), percent(t.confirmed.right, t.confirmed.given),
		percent(t.all.right, t.wanted), percent(t.all.right, t.all.given))
	for _, excuse := range slices.Sorted(maps.Keys(t.excused)) {
		fmt.Fprintf(w, "  not counted: %d that %s\n", t.excused[excuse], excuse)
	}
}
