package server

import (
	"bytes"
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// pending is a request that has been read and not yet answered.
type pending struct {
	// replyID is the id as the client spelled it.
	replyID json.RawMessage
	// batch collects the reply, if the request came in one.
	batch *batch
	// extra is the one thing that the SDK carries from a connection to a handler, so its address names the request.
	extra mcp.RequestExtra
	// built, for a call that builds an index, is closed when it has been answered.
	built chan struct{}
	// earlierBuild is the built channel of the last such call that was under way when this one arrived.
	earlierBuild <-chan struct{}
	// cancel and toolResult are set by a tool's handler.
	cancel     context.CancelFunc
	toolResult *bytes.Buffer
}

// awaitEarlierBuild waits for an index call that was sent ahead of this one, and reports whether there was one.
// Calls run concurrently, so a query can overtake the call that was meant to prepare for it.
func (p *pending) awaitEarlierBuild(ctx context.Context) bool {
	if p.earlierBuild == nil {
		return false
	}
	select {
	case <-p.earlierBuild:
		return true
	case <-ctx.Done():
		return false
	}
}

// requestTable holds the pending requests of a connection.
type requestTable struct {
	mu        sync.Mutex
	byID      map[jsonrpc.ID]*pending
	byExtra   map[*mcp.RequestExtra]*pending
	lastBuild chan struct{}
	cancelled bool
}

// add enters a request, unless its id is in use.
func (t *requestTable) add(request *jsonrpc.Request, p *pending) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID[request.ID] != nil {
		return false
	}
	request.Extra = &p.extra
	t.byID[request.ID], t.byExtra[&p.extra] = p, p
	p.earlierBuild = t.lastBuild
	if startsBuild(request) {
		p.built = make(chan struct{})
		t.lastBuild = p.built
	}
	return true
}

// start finds the request of a handler, and notes how to cancel it.
func (t *requestTable) start(extra *mcp.RequestExtra, cancel context.CancelFunc) *pending {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.byExtra[extra]
	p.cancel = cancel
	if t.cancelled {
		cancel()
	}
	return p
}

// remove takes out the request that is about to be answered, which frees its id.
func (t *requestTable) remove(id jsonrpc.ID) *pending {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.byID[id]
	delete(t.byID, id)
	delete(t.byExtra, &p.extra)
	if p.built != nil {
		close(p.built)
		if t.lastBuild == p.built {
			t.lastBuild = nil
		}
	}
	return p
}

// cancelAll cancels every call, now and from now on.
func (t *requestTable) cancelAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cancelled = true
	for _, p := range t.byID {
		if p.cancel != nil {
			p.cancel()
		}
	}
}
