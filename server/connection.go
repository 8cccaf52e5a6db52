package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// connection carries JSON-RPC messages, one per line. It stands in for the SDK's own, which ends the session at
// the first bad line and drops the replies that are outstanding when input ends.
type connection struct {
	in *bufio.Reader
	// queue holds the messages of the last line that next has yet to return.
	queue    []*pending
	forSDK   chan *jsonrpc.Request
	requests requestTable
	roots    clientRoots
	// unanswered counts the requests whose replies have not been written, and answered gets a signal after each.
	unanswered atomic.Int64
	answered   chan struct{}
	// held counts the bytes of those requests and of the replies being written. The reader is signalled on room.
	held atomic.Int64
	room chan struct{}

	writeMu sync.Mutex
	out     io.Writer

	// calls is the context of the tool calls.
	calls       context.Context
	cancelCalls context.CancelFunc
	grace       time.Duration
	// ended gets what ended the input, or broke the output.
	ended chan error
	// finished is closed when the server has stopped.
	finished chan struct{}
}

func newConnection(in io.Reader, out io.Writer, grace time.Duration) *connection {
	c := &connection{
		in: bufio.NewReader(in), out: out, grace: grace,
		forSDK: make(chan *jsonrpc.Request), requests: requestTable{byID: map[jsonrpc.ID]*pending{}},
		answered: make(chan struct{}, 1), room: make(chan struct{}, 1),
		ended: make(chan error, 1), finished: make(chan struct{}),
	}
	c.calls, c.cancelCalls = context.WithCancel(context.Background())
	c.roots.send = c.writeLine
	return c
}

// Connect makes the connection its own [mcp.Transport].
func (c *connection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

// SessionID is empty, as a stream has only one session.
func (c *connection) SessionID() string { return "" }

// Close does nothing: the streams belong to the caller of [Serve].
func (c *connection) Close() error { return nil }

// Read gives the SDK the next message that is forwarded. It outlasts the input, since the SDK writes nothing more
// once it learns that input has ended.
func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case request := <-c.forSDK:
		return request, nil
	case <-c.finished:
		return nil, io.EOF
	}
}

// forward hands a message to the SDK, unless the server has stopped.
func (c *connection) forward(p *pending) bool {
	select {
	case c.forSDK <- p.Request:
		return true
	case <-c.finished:
		return false
	}
}

// next returns the next request or notification, or nil at the end. It answers the lines that hold neither.
func (c *connection) next() *pending {
	for len(c.queue) == 0 {
		if !c.awaitRoom() {
			return nil
		}
		line, err := readLine(c.in)
		switch {
		case errors.Is(err, errLineTooLong):
			c.refuse(nil, err, nil)
		case err != nil:
			c.end(err)
			return nil
		case bytes.HasPrefix(line, []byte("[")):
			c.acceptBatch(line)
		case len(line) > 0:
			c.accept(line, nil)
		}
	}
	p := c.queue[0]
	c.queue = c.queue[1:]
	return p
}

// awaitRoom leaves the input unread while too much is outstanding, which in the end blocks a client that sends without
// reading. It returns false if the server has stopped.
func (c *connection) awaitRoom() bool {
	for c.unanswered.Load() >= maxUnanswered || c.held.Load() > maxHeldBytes {
		select {
		case <-c.room:
		case <-c.finished:
			return false
		}
	}
	return true
}

// hold counts bytes in, or out if the number is negative.
func (c *connection) hold(bytes int) {
	c.held.Add(int64(bytes))
	signal(c.room)
}

func signal(waiter chan<- struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}

func (c *connection) accept(message []byte, within *batch) {
	request, replyID, err := decodeRequest(message)
	p := &pending{Request: request, replyID: replyID, batch: within, answered: make(chan struct{})}
	switch {
	case err != nil:
		c.refuse(replyID, err, within)
	case request == nil:
		c.roots.receive(message)
	case !request.IsCall():
		c.queue = append(c.queue, p)
	case c.requests.add(p):
		c.hold(p.size())
		c.expect(within)
		c.queue = append(c.queue, p)
	default:
		// Under its own id, the error would pass for the answer to the earlier request.
		c.refuse(nil, invalidRequest(fmt.Sprintf("id %.80s is in use", replyID)), within)
	}
}

func (c *connection) acceptBatch(line []byte) {
	var messages []json.RawMessage
	if err := json.Unmarshal(line, &messages); err != nil {
		c.refuse(nil, parseError(err), nil)
		return
	}
	if len(messages) == 0 || len(messages) > maxBatch {
		c.refuse(nil, invalidRequest(fmt.Sprintf("a batch holds 1 to %d messages", maxBatch)), nil)
		return
	}
	within := new(batch)
	c.expect(within)
	for _, message := range messages {
		c.accept(message, within)
	}
	c.deliver(nil, within)
}

// expect notes that one more call of deliver is to come.
func (c *connection) expect(within *batch) {
	c.unanswered.Add(1)
	if within != nil {
		within.waiting.Add(1)
	}
}

// refuse answers a message that is no valid request. A nil replyID is sent as null.
func (c *connection) refuse(replyID json.RawMessage, cause error, within *batch) {
	c.expect(within)
	c.deliver(encodeResponse(replyID, nil, cause), within)
}

// Write sends a message from the SDK. A broken output is reported by wait, so that the SDK goes on
// handing over replies and every request is accounted for.
func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		c.respond(c.requests.find(response.ID), response.Result, response.Error)
		return nil
	}
	notification, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		c.writeLine(notification)
	}
	return err
}

func (c *connection) notifyProgress(ctx context.Context, progress *mcp.ProgressNotificationParams) error {
	params, err := json.Marshal(progress)
	if err != nil || ctx.Err() != nil {
		return err
	}
	return c.Write(ctx, &jsonrpc.Request{Method: "notifications/progress", Params: params})
}

func (c *connection) respond(p *pending, result any, failure error) {
	p.failed = failure != nil
	c.finish(p, encodeResponse(p.replyID, result, failure))
}

// finish ends a request with its reply, which may be empty.
func (c *connection) finish(p *pending, reply []byte) {
	c.requests.remove(p.ID)
	c.deliver(reply, p.batch)
	c.hold(-p.size())
	close(p.answered)
}

// deliver writes a reply, or keeps it until its batch is complete.
func (c *connection) deliver(reply []byte, within *batch) {
	if within != nil {
		reply = within.collect(reply)
	}
	if len(reply) > 0 {
		c.writeLine(reply)
	}
	c.unanswered.Add(-1)
	signal(c.answered)
	signal(c.room)
}

func (c *connection) writeLine(message []byte) {
	message = append(message, '\n')
	c.hold(len(message))
	defer c.hold(-len(message))
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	if _, err := c.out.Write(message); err != nil {
		c.end(fmt.Errorf("cannot write to the client: %w", err))
		c.cancelCalls()
	}
}

func (c *connection) end(cause error) {
	select {
	case c.ended <- cause:
	default:
	}
}

// wait returns when the conversation is over and the requests have been answered. It cancels the calls if ctx is
// done, or if input has ended and none of them finishes within the time of grace.
func (c *connection) wait(ctx context.Context) (err error) {
	defer close(c.finished)
	select {
	case <-ctx.Done():
	case err = <-c.ended:
		c.drain(ctx)
	}
	c.cancelCalls()
	c.drain(context.WithoutCancel(ctx))
	if errors.Is(err, io.EOF) {
		select {
		case err = <-c.ended:
		default:
			return nil
		}
	}
	return err
}

// drain waits until every request is answered, or none has been for the time of grace.
func (c *connection) drain(ctx context.Context) {
	for c.unanswered.Load() > 0 {
		select {
		case <-c.answered:
		case <-time.After(c.grace):
			return
		case <-ctx.Done():
			return
		}
	}
}
