package server

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"sindexer/internal/render"
)

// outbox writes the replies to one HTTP request, and counts the bytes that its client has yet to take.
type outbox struct {
	http.ResponseWriter
	unsent atomic.Int64
	// tokenUnsent is shared by the requests of one token, so that a client that does not read holds up nobody else.
	tokenUnsent *atomic.Int64
	refusing    bool
}

// outboxKey is where a request's context holds its [outbox].
type outboxKey struct{}

func (o *outbox) WriteHeader(status int) {
	o.refusing = status >= http.StatusBadRequest && strings.HasPrefix(o.Header().Get("Content-Type"), "text/plain")
	o.ResponseWriter.WriteHeader(status)
}

func (o *outbox) Write(data []byte) (int, error) {
	if o.refusing { // the SDK quotes what it refuses
		_, err := io.WriteString(o.ResponseWriter, render.BriefLine(strings.TrimSpace(string(data)))+"\n")
		return len(data), err
	}
	o.count(len(data))
	defer o.count(-len(data))
	return o.ResponseWriter.Write(data)
}

// Flush counts too, since it is where a small reply waits.
func (o *outbox) Flush() {
	o.count(1)
	defer o.count(-1)
	_ = http.NewResponseController(o.ResponseWriter).Flush() // the next write reports the same failure
}

func (o *outbox) count(bytes int) {
	o.unsent.Add(int64(bytes))
	o.tokenUnsent.Add(int64(bytes))
}

func (o *outbox) full() bool { return o.unsent.Load() > 0 || o.tokenUnsent.Load() > maxHeldBytes }

// acquireCall takes a place for a call at a moment when its client is keeping up with its replies.
func (t *team) acquireCall(ctx context.Context, out *outbox) error {
	for pause := time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		if err := t.calls.Acquire(ctx, 1); err != nil || !out.full() {
			return err
		}
		t.calls.Release(1)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}
