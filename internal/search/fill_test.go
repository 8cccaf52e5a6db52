package search

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/render"

	"pgregory.net/rapid"
)

func TestATightBudgetShortensTheOnlyHit(t *testing.T) {
	d := draft{Hit: Hit{FilePath: "/a.go", StartLine: 1}, text: []byte(strings.Repeat("a line of some length\n", 20)), focus: -1}
	var tight, tooTight Results
	tight.fill([]draft{d, d}, &Query{MaxTokens: 100})
	if tight.Count != 1 || !strings.HasPrefix(tight.Hits[0].Content, "a line of some length") {
		t.Errorf("got %+v", tight)
	}
	tooTight.fill([]draft{d, d}, &Query{MaxTokens: render.MinTokens})
	if tooTight.Count != 0 || !slices.Equal(tooTight.Warnings, []string{noRoomWarning}) {
		t.Errorf("got %+v", tooTight)
	}
}

func TestWarningsAndOddNamesKeepTheBudget(t *testing.T) {
	anyBytes := rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 400), func(b []byte) string { return string(b) })
	rapid.Check(t, func(t *rapid.T) {
		r := Results{Confidence: "medium", Total: new(1 << 30), Warnings: rapid.SliceOfN(anyBytes, 0, 9).Draw(t, "warnings")}
		name, text := anyBytes.Draw(t, "name"), rapid.String().Draw(t, "text")
		q := Query{MaxTokens: rapid.IntRange(render.MinTokens, 1500).Draw(t, "tokens")}
		r.fill([]draft{{Hit: Hit{FilePath: name, StartLine: 1}, text: []byte(text), focus: -1}}, &q)
		var sent bytes.Buffer
		encoder := json.NewEncoder(&sent)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(r); err != nil || sent.Len()-len("\n") > q.MaxTokens*render.BytesPerToken {
			t.Fatalf("%d bytes for %d tokens; %v", sent.Len(), q.MaxTokens, err)
		}
	})
}

func TestAListingKeepsTheBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := Results{Confidence: "medium", Warnings: rapid.SliceOfN(rapid.String(), 0, 3).Draw(t, "warnings")}
		q := Query{Compact: true, hasOwnBudget: true, MaxTokens: rapid.IntRange(render.MinTokens, 600).Draw(t, "tokens")}
		if rapid.Bool().Draw(t, "lines") {
			q.Mode, r.Total = ModeExact, new(1<<30)
		}
		drafts := make([]draft, rapid.IntRange(0, 12).Draw(t, "hits"))
		for i := range drafts {
			lines := rapid.SliceOfN(rapid.String(), 1, 20).Draw(t, "text")
			drafts[i] = draft{text: []byte(strings.Join(lines, "\n")), focus: -1, place: i, Hit: Hit{
				RelativePath: strings.Repeat("a:", 1+i/3), Symbol: rapid.String().Draw(t, "symbol"), StartLine: 1 + 90*i,
			}}
		}
		if r.fill(drafts, &q); len(r.Text()) > q.MaxTokens*render.BytesPerToken {
			t.Fatalf("%d bytes for %d tokens:\n%s", len(r.Text()), q.MaxTokens, r.Text())
		}
	})
}

func TestTheBestHitsAreWholeAndTheRestPointers(t *testing.T) {
	var drafts []draft
	for i := range DefaultLimit {
		hit := Hit{RelativePath: string(rune('a'+i)) + ".go", Symbol: "f", StartLine: 1, Score: -float32(i) / 2}
		drafts = append(drafts, draft{Hit: hit, text: []byte(strings.Repeat("a line of some length\n", 70) + "end"), focus: -1, place: i})
	}
	wholeOnes := func(q Query) (whole int) {
		var r Results
		if r.fill(slices.Clone(drafts), &q); r.Count != len(drafts) {
			t.Errorf("%+v: %d hits", q, r.Count)
		}
		for i, hit := range r.Hits {
			if hit.Cut == "" {
				whole++
			} else if i > whole && len(hit.Content) > leastFor(&q) {
				t.Errorf("%+v: hit %d is a fragment of %d bytes", q, i, len(hit.Content))
			}
		}
		return whole
	}
	listing := Query{MaxTokens: render.DefaultMaxTokens, Compact: true}
	if inJSON, listed := wholeOnes(Query{MaxTokens: render.DefaultMaxTokens}), wholeOnes(listing); inJSON < 4 || listed < 4 {
		t.Errorf("%d and %d hits are whole", inJSON, listed)
	}
	if drafts[0].Score = 60; wholeOnes(listing) != 1 {
		t.Error("a listing should show only the hit that is far ahead")
	}
}
