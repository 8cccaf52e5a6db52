package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/files/source"
	"sindexer/internal/index/grams"
	"sindexer/internal/index/segment"
)

func TestAMatchMeetsTheNeeds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		expression := drawExpression(t) + drawExpression(t)
		p, _ := Regexp(expression)
		text := rapid.StringMatching(strings.NewReplacer(`\b`, "", `\B`, "", "^)", ")", "$", "").Replace(expression)).Draw(t, "text")
		if !regexp.MustCompile("(?m)" + expression).MatchString(text) {
			return
		}
		holds := func(l literal) bool {
			return strings.Contains(text, l.Text) || l.Folded && strings.Contains(strings.ToLower(text), l.Text)
		}
		if needs := p.Needs(); !needs.metBy(holds) || needs.hashes().passing(1, []grams.Short{grams.Short(nil).Fill([]byte(text))}).IsEmpty() {
			t.Fatalf("%q does not meet %v", text, needs)
		}
	})
}

func TestNeighboursAreSpelledTogether(t *testing.T) {
	for expression, want := range map[string]string{
		`copy_(to|from)_user`: "[[{copy_to_user false} {copy_from_user false}]]",
		`\bcolou?r\w+[12]x`:   "[[{color false} {colour false}] [{1x false} {2x false}]]",
		`A(?i:b)\r\s+c\nd`:    "[[{c false}] [{d false}]]",
		`a[a-z]b`:             "[[{a false}] [{b false}]]",
	} {
		if p, _ := Regexp(expression); fmt.Sprint(p.Needs()) != want {
			t.Errorf("%s: got %v", expression, p.Needs())
		}
	}
}

func TestGramsSeeWhatWordsDoNot(t *testing.T) {
	root, text := t.TempDir(), strings.Repeat("mutex_lock(&device->lock); // xxx\n", 99)
	if err := os.WriteFile(filepath.Join(root, "a.c"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file := segment.File{Path: "a.c", Hash: source.Hash([]byte(text)), Verbatim: true}
	edited := file
	edited.Hash++
	segments := []*segment.Segment{{Files: []segment.File{file, edited}}}
	var known Grams
	known.Follow(segments, source.Reader{Root: root})(t.Context())
	filters := known.of(segments)[0]
	for expression, want := range map[string]bool{`->mutex\)`: true, "XXX": true, "(?i)XXX": false, `_lock\(&\w+->lock`: false} {
		p, _ := Regexp(expression)
		if passing := p.Needs().hashes().passing(2, filters); passing.Contains(0) == want || !passing.Contains(1) {
			t.Errorf("%s: ruled out is not %v", expression, want)
		}
	}
	if known.Follow(segments, source.Reader{}) != nil || known.Follow(nil, source.Reader{}) != nil || known.bytes != 0 {
		t.Errorf("work is repeated, or %d bytes are kept", known.bytes)
	}
}

func TestACommonLiteralGivesWayToARareOne(t *testing.T) {
	p, _ := Regexp(`return \w+_ops`)
	m, text := p.Matcher(), []byte(strings.Repeat("return nothing;\n", 1000))
	for range 10 {
		for range m.Lines(t.Context(), text) {
			t.Fatal("there is no match")
		}
	}
	if wasted := m.choices[0].wasted; wasted > 4*len(text) {
		t.Errorf("%d bytes were read in vain", wasted)
	}
}
