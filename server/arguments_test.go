package server

import (
	"reflect"
	"strings"
	"testing"

	"sindexer/pipeline"
)

func readQuery(raw string) (pipeline.Query, error) {
	var in searchInput
	_, err := readArguments([]byte(raw), searchArguments(&in)[1:])
	return in.query, err
}

func TestArgumentsAreReadAsMeant(t *testing.T) {
	type list = []string
	for members, want := range map[string]pipeline.Query{
		`"limit":"5","offset":2.0,"context":" 3 ","max_tokens":1e3`: {Limit: 5, Offset: 2, Context: 3, MaxTokens: 1000},
		`"limit":4294967295`: {Limit: 1<<31 - 1},
		`"limit":null,"kind":null,"mode":null,"explain":null`:  {},
		`"limit":"","kind":"","include":"null","tags":[]`:      {},
		`"splitter":"ast","ignorePatterns":[{}]`:               {},
		`"explain":"true"`:                                     {Explain: true},
		`"explain":1`:                                          {Explain: true},
		`"explain":"False"`:                                    {},
		`"extensions":"go"`:                                    {Extensions: list{"go"}},
		`"extensions":"go, py"`:                                {Extensions: list{"go", "py"}},
		`"extensions":" [\"go\", \"py\"]"`:                     {Extensions: list{"go", "py"}},
		`"extensions":["go",null,1],"extensionFilter":[".py"]`: {Extensions: list{"go", "1", ".py"}},
		`"kind":"docs","tags":["async"]`:                       {Kinds: list{"docs"}, Tags: list{"async"}},
		`"include":"my src/*.{go,py}","exclude":"[0]*.go"`: {
			Include: list{"my src/*.{go,py}"}, Exclude: list{"[0]*.go"},
		},
		`"include":"2024"`: {Include: list{"2024"}},
	} {
		want.Text = "q"
		if got, err := readQuery(`{"query":"q",` + members + `}`); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s = %+v, %v; want %+v", members, got, err, want)
		}
	}
}

func TestQueryIsKeptAsText(t *testing.T) {
	for raw, want := range map[string]string{
		`{"query":"null"}`:               "null",
		`{"query":"[1]"}`:                "[1]",
		`{"query":12345678901234567890}`: "12345678901234567890",
		`"{\"query\":\"sent twice\"}"`:   "sent twice",
	} {
		if got, err := readQuery(raw); err != nil || got.Text != want {
			t.Errorf("%s = %q, %v; want %q", raw, got.Text, err, want)
		}
	}
}

func TestArgumentWithNoPlainMeaningIsNamed(t *testing.T) {
	for raw, want := range map[string]string{
		`[1]`:                            "must be a JSON object",
		`{"query":["a"]}`:                `query must be a string, not ["a"]`,
		`{"query":"q","limit":"many"}`:   `limit must be a whole number, not "many"`,
		`{"query":"q","limit":"NaN"}`:    "limit must be a whole number",
		`{"query":"q","limit":2.5}`:      "limit must be a whole number",
		`{"query":"q","limit":"0"}`:      "limit must be at least 1",
		`{"query":"q","explain":"sure"}`: "explain must be true or false",
		`{"query":"q","kind":[["a"]]}`:   "kind must be a list of strings",
		`{"query":"q","kind":{}}`:        "kind must be a list of strings",
	} {
		if _, err := readQuery(raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", raw, err, want)
		}
	}
}
