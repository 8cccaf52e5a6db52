package roots

import (
	"context"
	"time"

	"sindexer/internal/search/history"
)

// historyPatience is how long a server's call waits for commits to be read. A ranking is sound without them.
const historyPatience = 3 * time.Second

// HistoryOf returns the latest commits of a root, or nil if it has none. A confined registry reads no file of git that
// lies outside the folders that it serves.
func (r *Registry) HistoryOf(ctx context.Context, index *Root) *history.Log {
	if r.Shared.Patience > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, min(r.Shared.Patience, historyPatience))
		defer stop()
	}
	var allowed func(string) bool
	if r.Confined() {
		allowed = func(path string) bool { return r.ServedRoot(path) != "" }
	}
	return index.history.Log(ctx, allowed)
}

// FollowWithHistory brings a root's history up to HEAD, if a search has ever needed it.
func (r *Registry) FollowWithHistory(ctx context.Context, index *Root) {
	if index.history.InUse() {
		r.HistoryOf(ctx, index)
	}
}
