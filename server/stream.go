package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"sindexer/pipeline"
)

// statelessRevision is the first revision that has no handshake, and names itself in every request.
const statelessRevision = "2026-07-28"

// stream serves one client on a connection. It runs tool calls itself, and leaves every other message to the SDK.
// The SDK decodes a call three times and scans its reply four times, which added 60% to the CPU time of a search's
// round trip (search_code on the Redis repository).
type stream struct {
	*server
	conn  *connection
	tools []definition
	self  *mcp.Implementation
	// turn hands the reading to a goroutine that has nothing to do.
	turn chan struct{}
	// calls bounds those that are running or whose replies are being written.
	calls *semaphore.Weighted

	// The rest belongs to the goroutine that is reading.
	greeted bool
	// lastBuild is closed when the last call that builds an index has been answered.
	lastBuild <-chan struct{}
}

func newStream(s *server, conn *connection, self *mcp.Implementation, tools []definition) *stream {
	return &stream{server: s, conn: conn, tools: tools, self: self, turn: make(chan struct{}), calls: semaphore.NewWeighted(maxCalls)}
}

// work reads messages until one is a tool call, passes the job of reading to another goroutine, and runs the call
// itself. That way a call never waits for a thread to wake, and it reuses a stack that earlier calls have grown.
func (s *stream) work() {
	for {
		p := s.conn.next()
		if p == nil {
			return
		}
		run := s.route(p)
		if run == nil {
			continue
		}
		select {
		case s.turn <- struct{}{}:
		default:
			go s.work()
		}
		run()
		select {
		case <-s.turn:
		case <-s.conn.finished:
			return
		}
	}
}

// route deals with a message, or returns the work of a tool call.
func (s *stream) route(p *pending) (run func()) {
	switch {
	case p.Method == "tools/call" && p.IsCall():
		return s.prepare(p)
	case p.Method == "initialize":
		s.conn.roots.greet(p.Params)
	case p.Method == "notifications/roots/list_changed":
		s.conn.roots.forget()
	case p.Method == "notifications/cancelled":
		if cancelled := s.conn.requests.find(cancelledID(p.Params)); cancelled != nil && cancelled.cancel != nil {
			cancelled.cancel(errWithdrawn)
		}
	}
	if s.conn.forward(p) && p.Method == "initialize" && p.IsCall() {
		<-p.answered // a piped call must not overtake the handshake
		s.greeted = s.greeted || !p.failed
	}
	return nil
}

// prepare returns the work of a tool call, or nil once it has seen to its refusal.
func (s *stream) prepare(p *pending) (run func()) {
	var params callParams
	err := json.Unmarshal(p.Params, &params)
	known, meta := slices.IndexFunc(s.tools, func(t definition) bool { return t.toolName() == params.Name }), &params.Meta
	stateless := meta.Revision >= statelessRevision
	switch {
	case err != nil, known < 0,
		stateless && (meta.Capabilities == nil || !slices.Contains(mcp.SupportedProtocolVersions(), meta.Revision)):
		s.conn.forward(p) // the SDK words these refusals
		return nil
	case !stateless && !s.greeted:
		s.conn.respond(p, nil, invalidRequest("send initialize before calling a tool"))
		return nil
	}
	c := call{engine: s.engine, arguments: params.Arguments, progressToken: meta.ProgressToken, notify: s.conn.notifyProgress}
	c.workspace.client = &s.conn.roots
	t, earlierBuild := s.tools[known], s.lastBuild
	isBuild := t.buildsIndex()
	if isBuild {
		s.lastBuild = p.answered
	}
	var ctx context.Context
	ctx, p.cancel = context.WithCancelCause(s.conn.calls)
	return func() {
		defer p.cancel(nil)
		reply, failure := any(nil), errInterrupted
		switch {
		case isBuild: // it bypasses the limit on calls, which queries that are waiting for it may have used up
			reply, failure = s.answer(ctx, t, c)
		case s.calls.Acquire(ctx, 1) == nil:
			defer s.calls.Release(1)
			reply, failure = s.answerAfter(ctx, earlierBuild, t, c)
		}
		if errors.Is(context.Cause(ctx), errWithdrawn) {
			s.conn.finish(p, nil)
			return
		}
		result := newToolResult(reply, failure)
		if stateless {
			result.ResultType, result.Meta = "complete", mcp.Meta{mcp.MetaKeyServerInfo: s.self}
		}
		s.conn.respond(p, result, nil)
	}
}

// answerAfter answers a call. Calls run concurrently, so a query can overtake the index call that was sent ahead to
// prepare for it: if it finds no index, it tries again after that call.
func (s *stream) answerAfter(ctx context.Context, build <-chan struct{}, t definition, c call) (any, error) {
	reply, err := s.answer(ctx, t, c)
	if errors.Is(err, pipeline.ErrNotIndexed) && build != nil {
		select {
		case <-build:
			reply, err = s.answer(ctx, t, c)
		case <-ctx.Done():
			err = errInterrupted
		}
	}
	if errors.Is(err, pipeline.ErrNotIndexed) {
		err = fmt.Errorf("%w, and a query builds an index only in a git repository or under the server's "+
			"working folder; if this is the folder you mean, call index_codebase on it first", err)
	}
	return reply, err
}

// listing makes the SDK list tools that it does not have. It encodes and decodes the schemas of the tools that are
// added to it, which cost a tenth more CPU time from the server's start to its first search result.
func listing(tools []definition) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if list, ok := result.(*mcp.ListToolsResult); ok && err == nil {
				for _, t := range tools {
					list.Tools = append(list.Tools, t.describe())
				}
			}
			return result, err
		}
	}
}
