package fuzz

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log"
	"strings"
	"testing"
	"unicode/utf8"

	"sindexer/pipeline"
	"sindexer/server"
)

const (
	mcpHandshake = `{"jsonrpc":"2.0","id":"first","method":"initialize","params":` +
		`{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"fuzz","version":"1"}}}`
	mcpLastPing = `{"jsonrpc":"2.0","id":"the last ping","method":"ping"}`
)

// converse sends input between a handshake and a ping. Every line of output must be JSON, and the ping be answered.
func converse(t *testing.T, opts server.Options, input string) string {
	var out, logged bytes.Buffer
	opts.Log = log.New(&logged, "", 0)
	in := io.MultiReader(strings.NewReader(mcpHandshake+"\n"+input), strings.NewReader("\n"+mcpLastPing))
	if err := server.Serve(t.Context(), in, &out, opts); err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(out.Bytes()) {
		if !json.Valid(line) || !utf8.Valid(line) {
			t.Fatalf("output %q", line)
		}
	}
	if !strings.Contains(out.String(), `"id":"the last ping"`) || strings.Contains(logged.String(), "panic") {
		t.Fatalf("output %s\nlog %s", &out, &logged)
	}
	return out.String()
}

// FuzzServerLines checks that no input ends the server or spoils its output.
func FuzzServerLines(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"cursor":"x"}}`,
		`[{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","id":1,"method":"ping"},2]`,
		`{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"update_index","arguments":null}}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":[]}}`,
		`{"jsonrpc":"2.0","id":2,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true}}}`,
		"{\"jsonrpc\":\n\xff\r\n",
	} {
		f.Add(seed)
	}
	// Without an engine, no made-up path can be indexed or cleared.
	opts := server.Options{ConfigErr: errors.New("no engine")}
	f.Fuzz(func(t *testing.T, input string) { converse(t, opts, input) })
}

// FuzzServerArguments checks that a search with any JSON value for an argument gets a tool's result.
func FuzzServerArguments(f *testing.F) {
	names := []string{"query", "limit", "extensions", "include", "kind", "mode", "context", "max_tokens", "explain"}
	for i, seed := range []string{`404`, `"5"`, `"[\"go\"]"`, `"[a"`, `[null,{}]`, `true`, `-1e400`, `""`, `"0"`} {
		f.Add(uint8(i), seed)
	}
	root, opts := f.TempDir(), server.Options{Config: pipeline.Config{
		Home: f.TempDir(), NoWatch: true, MayBuild: func(string) bool { return true },
	}}
	f.Fuzz(func(t *testing.T, which uint8, value string) {
		arguments := map[string]any{"path": root, "query": "x"}
		arguments[names[int(which)%len(names)]] = json.RawMessage(value)
		line, err := json.Marshal(map[string]any{
			"jsonrpc": "2.0", "id": 1, "method": "tools/call",
			"params": map[string]any{"name": "search_code", "arguments": arguments},
		})
		if err != nil || len(value) > 1000 { // the SDK refuses deeper nesting than that
			t.Skip()
		}
		if out := converse(t, opts, string(line)); !strings.Contains(out, `"id":1,"result":{`) {
			t.Fatalf("output %s", out)
		}
	})
}
