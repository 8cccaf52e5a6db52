package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sindexer/pipeline"
)

func TestEveryToolNamesAnUnknownArgument(t *testing.T) {
	root, c := repository(t, sampleFiles...), connect(t, testOptions(t))
	hits := succeeds[pipeline.Results](c, "search_code", object{"path": root, "query": "retries"}).Hits
	for _, tool := range tools() {
		arguments := object{"colour": "red"}
		for name, value := range (object{"path": root, "query": "retries", "name": "RetryRequest", "id": hits[0].ID, "collection_name": "x"}) {
			if tool.describe().InputSchema.(*schema).Properties[name] != nil {
				arguments[name] = value
			}
		}
		if result, text := c.call(tool.toolName(), arguments); result.IsError || !strings.Contains(text, "unknown arguments") || !strings.Contains(text, "colour") {
			t.Errorf("%s gave %s", tool.toolName(), text)
		}
	}
	c.fails("search_code", object{"folder": root}, `"folder"`)
}

func TestNoErrorEchoesALongInput(t *testing.T) {
	root := repository(t, sampleFiles...)
	c, team := connect(t, testOptions(t)), startTeam(t, teamOptions(t, strings.Repeat("t", 40), root), tools()...)
	for _, long := range []string{"/(" + strings.Repeat("x", 50_000), "/(" + strings.Repeat("line\n", 20)} {
		for _, tool := range tools() {
			for name := range tool.describe().InputSchema.(*schema).Properties {
				arguments := object{"path": root, "query": "a", "mode": "regex", "name": "a", "id": "a"}
				arguments[name] = long
				if result, text := c.call(tool.toolName(), arguments); result.IsError && (len(text) > 1000 || strings.Contains(text, "\n")) {
					t.Errorf("%s of %s gave %d bytes: %.200s", name, tool.toolName(), len(text), text)
				}
			}
		}
		for _, line := range []string{
			callLine(1, long, nil), callLine(1, "explore", object{"path": long}), fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q}`, long),
		} {
			status, overHTTP := team.post(strings.Repeat("t", 40), line)
			replies := strings.Join(pipeLines(t, testOptions(t), initialize, line)[1:], "")
			if status == http.StatusUnauthorized || len(overHTTP) > 1500 || len(replies) > 1500 {
				t.Errorf("%.60s gave %d %.200s and %.200s", line, status, overHTTP, replies)
			}
		}
	}
}

// bulkyTool counts its calls.
func bulkyTool(calls *atomic.Int64, replyBytes int) definition {
	reply := plainText(strings.Repeat("x", replyBytes))
	return testTool("bulky", func(context.Context, call, *struct{}) (plainText, error) {
		calls.Add(1)
		return reply, nil
	})
}

// settled returns a counter's value once it has started and stopped rising.
func settled(counter *atomic.Int64) (last int64) {
	for last == 0 || last != counter.Load() {
		last = counter.Load()
		time.Sleep(300 * time.Millisecond)
	}
	return last
}

func TestAStreamThatIsNotReadIsPushedBack(t *testing.T) {
	const requests = maxUnanswered + 200
	var calls, sent atomic.Int64
	r := startWith(t, grace, testOptions(t), bulkyTool(&calls, 100))
	go func() {
		for id := range requests {
			if _, err := io.WriteString(r.in, callLine(id, "bulky", nil)+"\n"); err == nil {
				sent.Add(1)
			}
		}
	}()
	if ran := settled(&calls); ran > maxCalls || settled(&sent) > maxUnanswered {
		t.Fatalf("%d requests were read and %d run", sent.Load(), ran)
	}
	for range requests {
		must(r.lines.ReadString('\n'))
	}
}

func TestAnHTTPClientThatDoesNotReadHoldsUpOnlyItself(t *testing.T) {
	const requests = 400
	var calls atomic.Int64
	deaf, other := strings.Repeat("d", 40), strings.Repeat("o", 40)
	s := startTeam(t, teamOptions(t, deaf+"\n"+other, folder(t)), bulkyTool(&calls, 256<<10))
	var batch []string
	for id := range requests {
		batch = append(batch, callLine(id, "bulky", nil))
	}
	request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, s.url, strings.NewReader("["+strings.Join(batch, ",")+"]")))
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Authorization": {"Bearer " + deaf},
	}
	response := must(s.web.Do(request)) //nolint:bodyclose // it is, on the next line
	defer response.Body.Close()
	if ran := settled(&calls); ran > requests*3/4 {
		t.Errorf("%d calls ran", ran)
	}
	s.expectStatus(http.StatusOK, other, callLine(1, "bulky", nil))
	if must(io.Copy(io.Discard, response.Body)); calls.Load() != requests+1 {
		t.Errorf("%d calls ran in the end", calls.Load())
	}
}
