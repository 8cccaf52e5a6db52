package bench

import (
	"bufio"
	"encoding/json"
	"io"
	"os/exec"
	"testing"
	"time"

	"sindexer/pipeline"
)

type object = map[string]any

// client talks to an MCP server on its standard streams, one request at a time. The SDK's client is not used
// because its decoding would be timed along with the server.
type client struct {
	tb     testing.TB
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
	lastID int
}

// connect starts a server. The caller closes it.
func connect(tb testing.TB, cmd *exec.Cmd) *client {
	input, err := cmd.StdinPipe()
	must(tb, err)
	output, err := cmd.StdoutPipe()
	must(tb, err)
	must(tb, cmd.Start())
	c := &client{tb: tb, cmd: cmd, input: input, output: bufio.NewReaderSize(output, 1<<16)}
	c.request("initialize", object{
		"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"},
	})
	c.send(object{"method": "notifications/initialized"})
	return c
}

// close ends the server's input and waits for it to exit.
func (c *client) close() {
	must(c.tb, c.input.Close())
	must(c.tb, c.cmd.Wait())
}

func (c *client) send(message object) {
	message["jsonrpc"] = "2.0"
	must(c.tb, json.NewEncoder(c.input).Encode(message))
}

const pingID = 1 << 30

// pingUntil pings once a second, because the Rust tool now and then stalls in a call until more input arrives.
func (c *client) pingUntil(answered <-chan struct{}) {
	for ping := (object{"jsonrpc": "2.0", "id": pingID, "method": "ping"}); ; {
		_ = json.NewEncoder(c.input).Encode(ping) // the request notices any failure
		select {
		case <-answered:
			return
		case <-time.After(time.Second):
		}
	}
}

// request returns the result, and the time from sending to the arrival of the reply's last byte.
func (c *client) request(method string, params object) (json.RawMessage, time.Duration) {
	c.lastID++
	answered := make(chan struct{})
	defer close(answered)
	defer time.AfterFunc(time.Second, func() { c.pingUntil(answered) }).Stop()
	start := time.Now()
	c.send(object{"id": c.lastID, "method": method, "params": params})
	for {
		line, err := c.output.ReadBytes('\n')
		elapsed := time.Since(start)
		must(c.tb, err)
		var reply struct {
			ID            int
			Method        string
			Result, Error json.RawMessage
		}
		must(c.tb, json.Unmarshal(line, &reply))
		if reply.Error != nil {
			c.tb.Fatalf("%s %v: %s", method, params, reply.Error)
		}
		if reply.Method == "" && reply.ID != pingID {
			return reply.Result, elapsed
		}
	}
}

// call decodes a tool's JSON answer into answer, and returns the time of the round trip.
func (c *client) call(tool string, arguments object, answer any) time.Duration {
	raw, elapsed := c.request("tools/call", object{"name": tool, "arguments": arguments})
	var result struct {
		IsError bool
		Content []struct{ Text string }
	}
	must(c.tb, json.Unmarshal(raw, &result))
	if result.IsError || len(result.Content) == 0 {
		c.tb.Fatalf("%s %v: %s", tool, arguments, raw)
	}
	must(c.tb, json.Unmarshal([]byte(result.Content[0].Text), answer))
	return elapsed
}

func (c *client) search(root, query string) ([]pipeline.Hit, time.Duration) {
	var results pipeline.Results
	elapsed := c.call("search_code", object{"path": root, "query": query}, &results)
	if results.Partial {
		c.tb.Fatalf("%q was answered from a partial index", query)
	}
	return results.Hits, elapsed
}

// searcher adapts the client to [timeQueries].
func (c *client) searcher(root string) searcher {
	return func(query string) (bool, time.Duration) {
		hits, elapsed := c.search(root, query)
		return len(hits) > 0, elapsed
	}
}
