package rank

import (
	"math"
	"slices"
	"testing"

	"sindexer/bm25"
	"sindexer/internal/index/segment"

	"sindexer/internal/search/query"
)

func TestSpell(t *testing.T) {
	var s nameMatcher
	s.learn(&queryTerms{concepts: []concept{
		{word: "authentication", stem: "authent"}, {word: "pool", stem: "pool"}, {word: "recovery", stem: "recoveri"}, {word: "in", stem: "in"},
	}})
	for name, want := range map[string]float64{
		"auth": 1, "AuthPool": 1, "auth_pools": 1, "recoverer": 1, "mempool": 4. / 7, "author": 0, "index": 0, "": 0, "--": 0,
	} {
		if got, _ := spell(&s, name); got != want {
			t.Errorf("%q: got %v, want %v", name, got, want)
		}
	}
}

func TestPlacesIn(t *testing.T) {
	for text, want := range map[string][]fileRef{
		"at f (/app/a.js:12:7)\nat g (b.js:3:1)":                                 {{"/app/a.js", 12, 1}, {"b.js", 3, 2. / 3}},
		"(most recent call last):\nFile \"a.py\", line 1\nFile \"b.py\", line 2": {{"b.py", 2, 1}, {"a.py", 1, 2. / 3}},
		`at A.B() in C:\src\A.cs:line 40`:                                        {{"/src/A.cs", 40, 1}},
		"#0 /www/a.php(9): f()":                                                  {{"/www/a.php", 9, 1}},
		"see src/a.go.":                                                          {{"src/a.go", 0, 1}},
		"version 1.2 of it.":                                                     nil,
	} {
		if got := fileRefsIn(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestNameIn(t *testing.T) {
	for text, want := range map[string][2]string{
		"run": {"", "run"}, "a::B::run()": {"B", "run"}, "b->run": {"b", "run"}, "B#empty?": {"B", "empty?"},
		"B.#secret": {"B", "#secret"}, "class Foo": {"", "Foo"}, "B::operator()": {"B", "operator()"}, "B.<*>": {"B", "<*>"},
	} {
		n := nameIn(text)
		if n == nil || n.hash != segment.NameHash([]byte(want[1])) || n.qualified != (want[0] != "") ||
			n.qualified && n.owner != segment.OwnerHash([]byte(want[0])) {
			t.Errorf("%q is not read as %q", text, want)
		}
	}
	if nameIn("run it") != nil {
		t.Error("a sentence is read as a name")
	}
}

func TestKindOf(t *testing.T) {
	for text, want := range map[string]Kind{
		"Router": Topic, "retry middleware and backoff": Topic, "how the cache is cleared": Topic,
		"drop credentials on redirect": Detail, "crash when the pool is empty": Detail, "oops\n  at f": Detail,
	} {
		if got := KindOf(query.Parse(text)); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestAgentNounVariant(t *testing.T) {
	for _, pair := range [][2]string{{"parsing", "parser"}, {"logging", "logger"}, {"routes", "router"}, {"writer", "write"}, {"logger", "log"}} {
		if got, want := agentNounVariant(pair[0], bm25.Stem(pair[0])), bm25.Stem(pair[1]); got != want {
			t.Errorf("%s: got %q, want %q", pair[0], got, want)
		}
	}
}

func TestRoughLog(t *testing.T) {
	for x := float32(0.01); x < 1e7; x *= 1.07 {
		if got, want := float64(roughLog(x)), math.Log(float64(x)); math.Abs(got-want) > 0.01 {
			t.Errorf("log %v: got %v, want %v", x, got, want)
		}
	}
}

func TestAnAddressNeitherAsksNorWeighs(t *testing.T) {
	const text = "timeout for url: https://example.com/docs"
	for _, word := range keywordsOf(text, bm25.Words(text), nil) {
		if inAddress := word.Whole != "timeout" && word.Whole != "url"; word.use&asksAny != 0 || inAddress != (word.emphasis <= addressShare) {
			t.Errorf("got %+v", word)
		}
	}
}

func TestOpeningOf(t *testing.T) {
	for text, want := range map[string]usage{
		"test that it retries": asksTest, "an example of paging": asksExample, "docs on timeouts": asksDocs,
		"test runner": 0, "add tests for paging": 0, "run the tests for it": 0, "tests": 0,
	} {
		if got := requestedFileType(bm25.Words(text)); got != want {
			t.Errorf("%q: got %b, want %b", text, got, want)
		}
	}
}
