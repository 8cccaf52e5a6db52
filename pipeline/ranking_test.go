package pipeline_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"sindexer/pipeline"
)

// pythonFunction returns a function that is long enough to be a chunk of its own.
func pythonFunction(name, doc, statement string) string {
	return fmt.Sprintf("def %s(value):\n    \"\"\"%s\"\"\"\n    if value is None:\n        return None\n    %s\n    return value\n\n\n",
		name, doc, statement)
}

// rankedProject has several files of each sort that speak of the same things.
func rankedProject(t *testing.T) (*fixture, *pipeline.Engine) {
	retry := pythonFunction("retry_request", "Retry a request with backoff.", "sleep(backoff)")
	files := manyFiles(20)
	for name, text := range map[string]string{
		"net/retry.py":        retry,
		"vendor/lib/retry.py": retry,
		"net/retry_pb2.py":    retry,
		"tests/test_retry.py": pythonFunction("test_retry_request", "Retry a request with backoff.", "sleep(backoff)"),
		"examples/retry.py":   pythonFunction("main", "Retry a request with backoff.", "retry_request(backoff)"),
		"docs/retry.md":       "# Retry\n\nRetry a request with backoff.\n",
		"retry.toml":          "[retry]\nrequest = 3\nbackoff = 2\n",
		"net/auth.py":         pythonFunction("sign", "Sign it.", "digest(value)"),
		"net/threadpool.py":   pythonFunction("submit", "Queue a thread.", "digest(value)"),
		"net/lock.py": pythonFunction("acquire", "Take the lease.", "hold(value)") + pythonFunction("extend", "Renew the lease.", "hold(value)") +
			pythonFunction("release", "Drop the lease.", "hold(value)"),
		"net/limits.py": pythonFunction("shuffled", "Check.", `warn("large is too body the frame of")`) +
			pythonFunction("ordered", "Check.", `warn("the body of frame is too large")`),
		"api.h":     "int open_port(int number);\n",
		"z/impl.c":  "int open_port(int number) {\n  return number;\n}\n",
		"user.c":    "void use(void) {\n" + strings.Repeat("  open_port(1);\n", 9) + "}\n",
		"shapes.rb": "class Circle\n  def area\n    1\n  end\n\n  def <=>(other)\n    0\n  end\nend\n",
		"square.rb": "class Square\n  def area\n    2\n  end\nend\n",
	} {
		files[name] = text
	}
	f := newFixture(t, files)
	return f, f.open(pipeline.Config{})
}

func TestFirstHit(t *testing.T) {
	f, engine := rankedProject(t)
	trace := "Traceback (most recent call last):\n  File \"/app/net/auth.py\", line 5, in f\n  File \"/app/net/lock.py\", line 13, in g\nOops"
	for query, want := range map[string]string{
		"retry a request with backoff":             "net/retry.py",
		"test for retrying a request with backoff": "tests/test_retry.py",
		"example of a retry with backoff":          "examples/retry.py",
		"docs on retry backoff":                    "docs/retry.md",
		"setting for retry backoff":                "retry.toml",
		"authentication":                           "net/auth.py",
		"thread pool":                              "net/threadpool.py",
		"open_port":                                "z/impl.c",
		"open_port()":                              "z/impl.c",
		"Square.area":                              "square.rb",
		"Circle#area":                              "shapes.rb",
		"Square::area":                             "square.rb",
		"<=>":                                      "shapes.rb",
		"lock.py":                                  "net/lock.py",
		"the body of frame is too large":           "net/limits.py ordered",
		trace:                                      "net/lock.py extend",
	} {
		hits := f.search(engine, text(query)).Hits
		if len(hits) == 0 || !strings.HasPrefix(hits[0].RelativePath+" "+hits[0].Symbol, want) {
			t.Errorf("%q: want %s first, got %+v", query, want, hits[:min(len(hits), 1)])
		}
	}
}

func TestCopiesComeAfterTheProjectsOwnFiles(t *testing.T) {
	f, engine := rankedProject(t)
	hits := f.search(engine, text("retry a request with backoff")).Hits
	if len(hits) != 7 || !slices.Equal(filesOf(pipeline.Results{Hits: hits[5:]}), []string{"net/retry_pb2.py", "vendor/lib/retry.py"}) {
		t.Errorf("got %+v", hits)
	}
}

func TestAFileShowsSeveralAnswers(t *testing.T) {
	f, engine := rankedProject(t)
	var symbols []string
	for _, hit := range f.search(engine, text("take, renew and drop the lease for some work")).Hits {
		symbols = append(symbols, hit.Symbol)
	}
	for _, want := range []string{"acquire", "extend", "release"} {
		if !slices.Contains(symbols, want) {
			t.Errorf("%s is not among %q", want, symbols)
		}
	}
}

func TestConfidence(t *testing.T) {
	f, engine := rankedProject(t)
	for query, want := range map[string][]pipeline.Confidence{
		"retry_request":                        {"high"},
		"retry a request with backoff":         {"high"},
		"bluetooth pairing request encryption": {"low", "none"},
		"bluetooth":                            {"none"},
	} {
		if got := f.search(engine, text(query)).Confidence; !slices.Contains(want, got) {
			t.Errorf("%q: got %s, want %s", query, got, want)
		}
	}
}

func TestExplainedSharesMakeUpTheScore(t *testing.T) {
	f, engine := rankedProject(t)
	for _, hit := range f.search(engine, pipeline.Query{Text: "renew the lease of a request", Explain: true}).Hits {
		var sum float32
		for _, share := range hit.Explain {
			sum += share
		}
		if len(hit.Explain) == 0 || math.Abs(float64(sum-hit.Score)) > 1e-3 {
			t.Errorf("%v does not add up to %v", hit.Explain, hit.Score)
		}
	}
}

func TestFiltersApplyBeforeTheBestAreChosen(t *testing.T) {
	files := manyFiles(200)
	files["far/weak.txt"] = strings.Repeat("other words ", 80) + "input\n"
	f := newFixture(t, files)
	engine := f.open(pipeline.Config{})
	f.expect(engine, pipeline.Query{Text: "step input count", Limit: 1, Include: []string{"far"}}, "far/weak.txt")
	f.expect(engine, pipeline.Query{Text: "step input count", Limit: 1, Exclude: []string{"*.go"}}, "far/weak.txt")
	none := f.search(engine, pipeline.Query{Text: "step input count", Kinds: []string{"enum"}})
	if none.Count != 0 || none.Confidence != "none" || !strings.Contains(strings.Join(none.Warnings, ""), "kind and tags") {
		t.Errorf("got %+v", none)
	}
}

func TestOrderDoesNotDependOnHowTheIndexCameToBe(t *testing.T) {
	files := manyFiles(60)
	atOnce, grown := newFixture(t, files), newFixture(t, map[string]string{"gone.go": goFile("second7")})
	engine := grown.open(pipeline.Config{})
	for i, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		if grown.write(name, files[name]); i%20 == 0 {
			grown.search(engine, text("input"))
		}
	}
	grown.write("gone.go", "")
	fresh := atOnce.open(pipeline.Config{})
	same := func(a, b pipeline.Hit) bool { return a.ID == b.ID && a.Score == b.Score }
	for _, query := range []string{"input", "second7", "count each step of the input"} {
		q := pipeline.Query{Text: query, Limit: 100}
		if want := atOnce.search(fresh, q).Hits; len(want) == 0 || !slices.EqualFunc(grown.search(engine, q).Hits, want, same) {
			t.Errorf("%q ranks differently in an index that was edited", query)
		}
	}
}
