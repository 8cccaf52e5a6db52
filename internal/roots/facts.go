package roots

import (
	"context"
	"time"

	"sindexer/internal/index/factstore"
	"sindexer/internal/index/live"
)

// FollowWithFacts has an index's facts catch up in the background, given the snapshot that a call has used, if any.
// With no Patience set, as on the command line, the process may exit at any time, and they wait until they are needed.
func (r *Registry) FollowWithFacts(index *Root, used *live.Snapshot) {
	if r.Shared.Patience > 0 {
		index.Facts.Follow(used)
	}
}

// FactsOf returns the facts of a view's files, which the caller releases. It waits for those that are yet to be made,
// until the call has used up its patience.
func (r *Registry) FactsOf(ctx context.Context, v *View) (*factstore.Table, error) {
	if r.Shared.Patience > 0 {
		const leastWait = 2 * time.Second // which is ample for edits and for large files
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, max(r.Shared.Patience-time.Since(v.began), leastWait))
		defer stop()
	}
	table, err := v.Root.Facts.Table(ctx, v.Snapshot, v.Missing == 0)
	if err == nil {
		v.Texts.Stale = append(v.Texts.Stale, table.Stale...)
	}
	return table, err
}
