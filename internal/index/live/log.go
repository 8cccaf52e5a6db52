package live

import (
	"time"

	"sindexer/internal/files/walk"
)

func (ix *Index) logListing(began time.Time, listing walk.Listing) {
	if log := ix.shared.Log; log != nil {
		log.Debug("looked for changes", "index", ix.root, "freshness", ix.tracker.Freshness(), "whole_tree", listing.Full,
			"files", len(listing.Files), "time", time.Since(began))
	}
}

func (ix *Index) logJob(began time.Time, j *job) {
	if log := ix.shared.Log; log != nil {
		why := [...]string{catchUp: "changes", rebuild: "request", tidy: "merge"}[j.purpose]
		log.Debug("indexed", "index", ix.root, "cause", why, "files_read", j.processed.Load(), "files_indexed", j.indexed.Load(),
			"files_shared", j.borrowed.Load(), "chunks", j.chunks.Load(), "workers", j.workers, "in_memory", !j.writes,
			"failed", j.failure != nil, "time", time.Since(began))
	}
}

func (ix *Index) logWait(began time.Time) {
	if log := ix.shared.Log; log != nil {
		log.Debug("waited for another process", "index", ix.root, "time", time.Since(began))
	}
}
