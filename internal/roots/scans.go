package roots

import (
	"context"
	"sync/atomic"

	"sindexer/internal/index/live"
	"sindexer/internal/search/scan"
)

// scanMemory is what a root keeps so that later scans read fewer files.
type scanMemory struct {
	count    atomic.Int64
	sketches scan.Sketches
	grams    scan.Grams
	// open ends the work on the grams.
	open   context.Context
	forget context.CancelFunc
}

// scansAgain counts a scan. A process that scans only once would remember in vain.
func (m *scanMemory) scansAgain(snapshot *live.Snapshot) bool {
	if m.count.Add(1) == 1 {
		return false
	}
	if work := m.grams.Follow(snapshot.Segments, snapshot.Reader); work != nil {
		go work(m.open)
	}
	return true
}

// GramsFor counts a scan of a snapshot that another process makes, and returns what is known of its files' bytes.
func (o *Root) GramsFor(snapshot *live.Snapshot) *scan.Grams {
	o.scans.scansAgain(snapshot)
	return &o.scans.grams
}

// ScanOf prepares a scan of a view's files, those too large for the index included.
func (r *Registry) ScanOf(v *View, pattern *scan.Pattern) *scan.Search {
	s := &scan.Search{Pattern: pattern, Snapshot: v.Snapshot, Oversize: v.Root.Oversize(), Workers: r.Shared.Workers}
	if memory := &v.Root.scans; memory.scansAgain(v.Stored) {
		s.Sketches, s.Grams = &memory.sketches, &memory.grams
	}
	return s
}
