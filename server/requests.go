package server

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// errWithdrawn is the cause with which a call is cancelled when its client no longer wants a reply.
var errWithdrawn = errors.New("cancelled by the client")

// pending is a message that has been read and, if it is a request, not yet answered.
type pending struct {
	*jsonrpc.Request
	// replyID is the id as the client spelled it.
	replyID json.RawMessage
	// batch collects the reply, if the request came in one.
	batch *batch
	// answered is closed once the reply is on its way, and failed then says whether it is a protocol error.
	answered chan struct{}
	failed   bool
	// cancel stops a tool call.
	cancel context.CancelCauseFunc
}

func (p *pending) size() int { return len(p.replyID) + len(p.Method) + len(p.Params) }

// requestTable holds the pending requests of a connection.
type requestTable struct {
	mu   sync.Mutex
	byID map[jsonrpc.ID]*pending
}

// add enters a request, unless its id is in use.
func (t *requestTable) add(p *pending) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID[p.ID] != nil {
		return false
	}
	t.byID[p.ID] = p
	return true
}

// find returns nil if the request has been answered.
func (t *requestTable) find(id jsonrpc.ID) *pending {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byID[id]
}

// remove frees the id of a request that is about to be answered.
func (t *requestTable) remove(id jsonrpc.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byID, id)
}
