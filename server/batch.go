package server

import (
	"bytes"
	"fmt"
	"sync"
	"sync/atomic"
)

// maxBatch keeps a line of many tiny messages from turning into a reply of gigabytes.
const maxBatch = 1000

// batch collects the replies to a list of requests, which revision 2025-03-26 of the protocol allows.
type batch struct {
	// waiting counts the replies to come, and the reader until it has seen the whole list.
	waiting atomic.Int64
	mu      sync.Mutex
	replies [][]byte
}

// collect adds a reply, unless it is empty. After the last it returns the list of them, if there are any.
func (b *batch) collect(reply []byte) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(reply) > 0 {
		b.replies = append(b.replies, reply)
	}
	if b.waiting.Add(-1) > 0 || len(b.replies) == 0 {
		return nil
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(b.replies, []byte(",")))
}
