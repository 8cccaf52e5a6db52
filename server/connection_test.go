package server

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func ping(id string) string { return `{"jsonrpc":"2.0","id":` + id + `,"method":"ping"}` }

func TestBadLineIsAnsweredAndServingGoesOn(t *testing.T) {
	root := repository(t, sampleFiles...)
	for name, c := range map[string]struct {
		line, id string
		code     int64
	}{
		"broken":         {`{"jsonrpc":"2.0","id":`, "null", jsonrpc.CodeParseError},
		"not JSON":       {"hello \xff\x00", "null", jsonrpc.CodeParseError},
		"two on a line":  {ping("8") + ping("9"), "null", jsonrpc.CodeParseError},
		"too long":       {ping(`"` + strings.Repeat("x", maxLineBytes) + `"`), "null", jsonrpc.CodeParseError},
		"too deep":       {strings.Repeat("[", 1<<20), "null", jsonrpc.CodeParseError},
		"not an object":  {`42`, "null", jsonrpc.CodeInvalidRequest},
		"empty batch":    {`[]`, "null", jsonrpc.CodeInvalidRequest},
		"huge batch":     {"[" + strings.Repeat("1,", maxBatch) + "1]", "null", jsonrpc.CodeInvalidRequest},
		"no version":     {`{"id":7,"method":"ping"}`, "7", jsonrpc.CodeInvalidRequest},
		"no method":      {`{"jsonrpc":"2.0","id":7}`, "7", jsonrpc.CodeInvalidRequest},
		"numeric method": {`{"jsonrpc":"2.0","id":7,"method":1}`, "7", jsonrpc.CodeInvalidRequest},
		"null id":        {ping("null"), "null", jsonrpc.CodeInvalidRequest},
		"object id":      {ping("{}"), "null", jsonrpc.CodeInvalidRequest},
		"unknown method": {`{"jsonrpc":"2.0","id":7,"method":"nope"}`, "7", jsonrpc.CodeMethodNotFound},
		"unknown tool":   {callLine(7, "nope", nil), "7", jsonrpc.CodeInvalidParams},
		"bad params":     {`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":[]}`, "7", jsonrpc.CodeInvalidParams},
	} {
		t.Run(name, func(t *testing.T) {
			search := callLine(2, "search_code", object{"path": root, "query": "RetryRequest"})
			replies := pipe(t, testOptions(t), c.line, ping("1"), search)
			if got := replies[c.id].Error; got == nil || got.Code != c.code {
				t.Errorf("error = %+v, want code %d", got, c.code)
			}
			if pong, ok := replies["1"]; !ok || pong.Error != nil {
				t.Errorf("ping = %+v", pong)
			}
			if got := string(replies["2"].Result.StructuredContent); !strings.Contains(got, "func RetryRequest") {
				t.Errorf("search = %+v", replies["2"])
			}
		})
	}
}

func TestLinesThatNeedNoReply(t *testing.T) {
	got := pipeLines(t, testOptions(t), "\ufeff"+ping("1")+"\r", "", " \t",
		`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"parse error"}}`,
		`{"jsonrpc":"2.0","id":5,"result":{}}`,
		`{"jsonrpc":"2.0","method":"notifications/unheard_of"}`,
		`[{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":3}}]`)
	if want := []string{`{"jsonrpc":"2.0","id":1,"result":{}}`}; !slices.Equal(got, want) {
		t.Errorf("output = %q, want %q", got, want)
	}
}

func TestIDComesBackAsSpelled(t *testing.T) {
	long := `"` + strings.Repeat("x", 100_000) + `"`
	for _, id := range []string{"0", "-1", "1.5", "9007199254740993", `""`, `"<é>"`, long} {
		if reply, ok := pipe(t, testOptions(t), ping(id))[id]; !ok || reply.Error != nil {
			t.Errorf("ping with id %.20s = %+v", id, reply)
		}
	}
}

func TestBatchIsAnsweredAsOneList(t *testing.T) {
	lines := pipeLines(t, testOptions(t), initialize,
		"["+ping("1")+`,{"jsonrpc":"2.0","method":"notifications/x"},17,`+callLine(2, "list_collections", nil)+"]")
	slices.Sort(lines)
	var got []string
	for _, m := range convert[[]message](json.RawMessage(lines[0])) {
		got = append(got, fmt.Sprintf("%s %v %s", m.ID, m.Error != nil, m.Result.StructuredContent))
	}
	slices.Sort(got)
	if want := []string{"1 false ", `2 false {"collections":[],"count":0}`, "null true "}; !slices.Equal(got, want) {
		t.Errorf("replies = %q, want %q", got, want)
	}
}

func TestEveryPipedRequestGetsItsOwnReply(t *testing.T) {
	var lines []string
	for i := range 300 {
		lines = append(lines, callLine(i, "collection_stats", object{"collection_name": fmt.Sprint("name", i)}))
	}
	replies := pipe(t, testOptions(t), lines...)
	for i := range lines {
		got := convert[StatsReply](replies[strconv.Itoa(i)].Result.StructuredContent)
		if want := fmt.Sprint("name", i); got.CollectionName != want {
			t.Fatalf("reply %d is about %q", i, got.CollectionName)
		}
	}
}

func TestPipedSearchWaitsForTheIndexCallAheadOfIt(t *testing.T) {
	root := folder(t, sampleFiles...) // not a place where a search may build
	for range 20 {
		replies := pipe(t, testOptions(t), callLine(1, "index_codebase", object{"path": root}),
			callLine(2, "search_code", object{"path": root, "query": "RetryRequest"}))
		if replies["1"].Result.IsError || !strings.Contains(replies["2"].Result.Content[0].Text, "func RetryRequest") {
			t.Fatalf("index: %s\nsearch: %s", replies["1"].Result.Content, replies["2"].Result.Content)
		}
	}
}

func TestCallBeforeHandshakeIsAnInvalidRequest(t *testing.T) {
	reply := parseMessage(t, pipeLines(t, testOptions(t), callLine(1, "list_collections", nil))[0])
	if reply.Error == nil || reply.Error.Code != jsonrpc.CodeInvalidRequest {
		t.Errorf("error = %+v", reply.Error)
	}
}

func TestRevisionWithoutHandshake(t *testing.T) {
	reply := parseMessage(t, pipeLines(t, testOptions(t), `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":`+
		`{"name":"list_collections","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",`+
		`"io.modelcontextprotocol/clientCapabilities":{}}}}`)[0]).Result
	if reply.ResultType != "complete" || string(reply.StructuredContent) != `{"collections":[],"count":0}` {
		t.Errorf("result = %+v", reply)
	}
}

func TestCallWithoutHandshakeMustNameItsRevisionAndCapabilities(t *testing.T) {
	for meta, code := range map[string]int64{
		`"2026-07-28"`: jsonrpc.CodeInvalidParams,
		`"2099-01-01","io.modelcontextprotocol/clientCapabilities":{}`: mcp.CodeUnsupportedProtocolVersion,
		`"2025-11-25","io.modelcontextprotocol/clientCapabilities":{}`: jsonrpc.CodeInvalidRequest,
	} {
		reply := parseMessage(t, pipeLines(t, testOptions(t), `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":`+
			`{"name":"list_collections","_meta":{"io.modelcontextprotocol/protocolVersion":`+meta+`}}}`)[0])
		if reply.Error == nil || reply.Error.Code != code {
			t.Errorf("with %s, error = %+v, want code %d", meta, reply.Error, code)
		}
	}
}

// startStuck returns a server whose call with id 1 is under way, and ends only when it is cancelled.
func startStuck(t *testing.T, grace time.Duration) *running {
	started := make(chan struct{})
	stuck := testTool("stuck", func(ctx context.Context, _ call, _ *struct{}) (plainText, error) {
		close(started)
		<-ctx.Done()
		return "", ctx.Err()
	})
	r := startWith(t, grace, testOptions(t), stuck)
	r.send(callLine(1, "stuck", nil))
	<-started
	return r
}

func TestUnfinishedCallIsAnsweredWhenItIsStopped(t *testing.T) {
	for name, stop := range map[string]func(*running){
		"input ends": func(r *running) { r.in.Close() },
		"signal":     func(r *running) { r.stop() },
	} {
		t.Run(name, func(t *testing.T) {
			r := startStuck(t, 500*time.Millisecond)
			stop(r)
			if got := r.receive(); !got.Result.IsError || got.Result.Content[0].Text != errInterrupted.Error() {
				t.Errorf("reply = %+v", got)
			}
			if <-r.done; r.err != nil {
				t.Error(r.err)
			}
		})
	}
}

func TestCallThatTheClientCancelsGetsNoReply(t *testing.T) {
	r := startStuck(t, time.Hour)
	r.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
	r.in.Close()
	if output := must(io.ReadAll(r.lines)); len(output) > 0 {
		t.Errorf("output = %s", output)
	}
}

func TestIDInUseIsRefused(t *testing.T) {
	r := startStuck(t, time.Hour)
	r.send(ping("1"))
	if got := r.receive(); string(got.ID) != "null" || !strings.Contains(got.Error.Message, "id 1 is in use") {
		t.Errorf("reply = %+v", got)
	}
}

func TestBrokenOutputEndsTheServer(t *testing.T) {
	r := startStuck(t, time.Hour)
	r.out.Close()
	r.send(ping("2"))
	if <-r.done; r.err == nil || !strings.Contains(r.err.Error(), "cannot write to the client") {
		t.Errorf("error = %v", r.err)
	}
}

func TestPanicBecomesAnErrorResult(t *testing.T) {
	faulty := testTool("faulty", func(context.Context, call, *struct{}) (plainText, error) {
		panic("out of range")
	})
	var logged strings.Builder
	opts := testOptions(t)
	opts.Log = log.New(&logged, "", 0)
	r := startWith(t, grace, opts, faulty)
	for range 2 {
		r.send(callLine(1, "faulty", nil))
		if got := r.receive().Result; !got.IsError || !strings.Contains(got.Content[0].Text, "out of range") {
			t.Errorf("result = %+v", got)
		}
	}
	if !strings.Contains(logged.String(), "connection_test.go") {
		t.Errorf("the log has no stack: %s", &logged)
	}
}
