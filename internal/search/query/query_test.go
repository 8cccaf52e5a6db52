package query

import (
	"reflect"
	"testing"
)

func TestSyntax(t *testing.T) {
	for text, want := range map[string]Query{
		`"token cache" purge`:      {Text: "token cache purge", Free: "purge", Phrases: []string{"token cache"}},
		`+retry +"back off" http`:  {Text: "retry back off http", Free: "retry back off http", Required: []string{"retry", "back off"}},
		`retry NOT test NOT "a b"`: {Text: "retry", Free: "retry", Excluded: []string{"test", "a b"}},
		`retry NOT TODO`:           {Text: "retry", Free: "retry", Excluded: []string{"TODO"}},
		`NOT 测试 缓存`:                {Text: "缓存", Free: "缓存", Excluded: []string{"测试"}},
		`lock AND wait`:            {Text: "lock wait", Free: "lock wait", Required: []string{"lock", "wait"}},
		`lock OR wait`:             {Text: "lock wait", Free: "lock wait"},
		`lock AND NOT wait`:        {Text: "lock", Free: "lock", Required: []string{"lock"}, Excluded: []string{"wait"}},
		`a AND b language:go`:      {Text: "a b", Free: "a b", Required: []string{"a", "b"}, Languages: Filter{Any: []string{"go"}}},
		`x language:go NOT language:c relative_path:"a b/c.go"`: {
			Text: "x", Free: "x", Languages: Filter{Any: []string{"go"}, None: []string{"c"}}, Paths: Filter{Any: []string{"a b/c.go"}},
		},
	} {
		if got := Parse(text); !reflect.DeepEqual(got, want) {
			t.Errorf("Parse(%q) = %+v, want %+v", text, got, want)
		}
	}
}

func TestCodeAndMessagesAreText(t *testing.T) {
	for _, text := range []string{
		`a->b`, `std::vec`, `--force`, `gcc -Wall`, `i + 1`, `++i`, `f+0x1f +0x40`, `say "unclosed`, `""`, `(a OR b`, `NOT`,
		`error: expected ';'`, `language::Go`, `language: go`, `NOT NULL constraint failed`, `id integer NOT NULL,`,
		`DO NOT EDIT`, `404 NOT FOUND`, `WHERE a = 1 AND b = 2`, `f("a b")`, "+added line\n-removed NOT this",
	} {
		if got := Parse(text); !reflect.DeepEqual(got, Query{Text: text, Free: text}) {
			t.Errorf("Parse(%q) = %+v", text, got)
		}
	}
}
