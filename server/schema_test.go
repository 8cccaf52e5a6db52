package server

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"sindexer/pipeline"
)

// checkPortable fails on the forms of schema that one of Claude Code, Codex, Gemini and VS Code rejects.
func checkPortable(t *testing.T, where string, value any) {
	t.Helper()
	schema, _ := value.(object)
	for keyword := range schema {
		if !slices.Contains([]string{"type", "description", "properties", "items", "enum", "required"}, keyword) {
			t.Errorf("%s has the keyword %s", where, keyword)
		}
	}
	switch schema["type"] {
	case "object":
		properties, _ := schema["properties"].(object)
		for name, property := range properties {
			checkPortable(t, where+"."+name, property)
		}
	case "array":
		checkPortable(t, where+"[]", schema["items"])
	case "string", "integer", "number", "boolean":
	default:
		t.Errorf("%s is %v, want a schema with one type", where, value)
	}
}

func TestToolDefinitions(t *testing.T) {
	const reads, writes, deletes = "read-only", "destructive=false", "destructive=true"
	want := map[string]struct{ effect, required, optional string }{
		"search_code": {reads, "path",
			"also context exclude explain extensions include kind limit max_tokens mode offset query similar_to tags"},
		"find_symbol":         {reads, "path", "anchor_path include kind max_tokens name offset prefix"},
		"find_references":     {reads, "path name", "also depth exclude include kind max_tokens offset relation"},
		"explore":             {reads, "path", "depth max_tokens offset target"},
		"get_chunk":           {reads, "path", "context id ids max_tokens offset"},
		"review_changes":      {reads, "path", "base diff max_tokens offset"},
		"index_codebase":      {writes + " open", "path", "files force"},
		"update_index":        {writes + " open", "path", "files"},
		"get_indexing_status": {reads, "path", "drift"},
		"cancel_indexing":     {writes, "path", ""},
		"clear_index":         {deletes, "path", ""},
		"list_collections":    {reads, "", ""},
		"collection_stats":    {reads, "collection_name", ""},
		"drop_collection":     {deletes, "collection_name", ""},
	}
	c := connect(t, testOptions(t))
	if len(c.tools) != len(want) {
		t.Errorf("%d tools, want %d", len(c.tools), len(want))
	}
	for name, tool := range c.tools {
		checkPortable(t, name, tool.InputSchema)
		if !slices.Contains([]string{"cancel_indexing", "find_symbol", "find_references", "explore", "get_chunk"}, name) {
			checkPortable(t, name+" output", tool.OutputSchema)
		}
		input := convert[struct {
			Properties object
			Required   []string
		}](tool.InputSchema)
		if input.Properties == nil {
			t.Errorf("%s has no properties, which OpenAI's models need even when empty", name)
		}
		for _, required := range input.Required {
			delete(input.Properties, required)
		}
		got := want[name]
		got.effect, got.required = reads, strings.Join(input.Required, " ")
		got.optional = strings.Join(slices.Sorted(maps.Keys(input.Properties)), " ")
		if !tool.Annotations.ReadOnlyHint {
			got.effect = fmt.Sprint("destructive=", *tool.Annotations.DestructiveHint)
		}
		if *tool.Annotations.OpenWorldHint {
			got.effect += " open"
		}
		if got != want[name] || tool.Description == "" {
			t.Errorf("%s = %+v with %+v, want %+v", name, got, tool.Annotations, want[name])
		}
	}
}

func TestToolDefinitionsAreSmall(t *testing.T) {
	list := pipe(t, testOptions(t), `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)["1"].Result.Tools
	tokens := len(list) / pipeline.BytesPerToken
	t.Logf("%d tokens", tokens)
	if tokens == 0 || tokens >= 3000 {
		t.Errorf("the definitions take %d tokens", tokens)
	}
}
