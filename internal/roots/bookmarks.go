package roots

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/cespare/xxhash/v2"

	"sindexer/internal/files/paths"
)

// ShiftedWarning is for a page whose offset no longer means what it did.
const ShiftedWarning = "files changed since the page before, so this offset may skip or repeat results; start again at offset 0"

// bookmarks remember what came before each next_offset that was given out. An offset is a plain number, which cannot
// itself show that an edit has moved the results under it.
//
// The next page may be asked of another process, so they are also appended to a file in the home folder. Its records
// are two little-endian uint64: the hash of the query with the offset, and that of what came before.
type bookmarks struct {
	mu sync.Mutex
	// own has this engine's, which the same query in another process must not replace.
	own map[uint64]uint64
}

const (
	bookmarkBytes = 16
	// mostBookmarks is how many an engine or a file holds before it starts anew. The last full file is kept.
	mostBookmarks = 1 << 14
)

// PagedQuery is one query in one folder, whichever page of it is asked for.
type PagedQuery struct {
	*bookmarks
	file, key string
}

// Paged takes a query without the arguments that choose or size its page.
func (r *Registry) Paged(f paths.Folder, query any) PagedQuery {
	return PagedQuery{&r.bookmarks, filepath.Join(r.Shared.Home, "bookmarks"), fmt.Sprintf("%q %T%+v ", f.Dir, query, query)}
}

func (q PagedQuery) keyAt(offset int) uint64 { return xxhash.Sum64String(fmt.Sprint(q.key, offset)) }

// Remember notes what comes before the next page.
func (q PagedQuery) Remember(offset int, before uint64) {
	key := q.keyAt(offset)
	q.mu.Lock()
	if q.own == nil || len(q.own) == mostBookmarks {
		q.own = map[uint64]uint64{}
	}
	q.own[key] = before
	q.mu.Unlock()

	// A home that cannot be written must not fail a search.
	file, err := os.OpenFile(q.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	_, _ = file.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, key), before))
	info, err := file.Stat()
	if _ = file.Close(); err == nil && info.Size() >= mostBookmarks*bookmarkBytes {
		_ = os.Rename(q.file, q.file+".old")
	}
}

// HasShifted reports whether an offset was given out when something else came before it.
func (q PagedQuery) HasShifted(offset int, before uint64) bool {
	key := q.keyAt(offset)
	q.mu.Lock()
	then, ok := q.own[key]
	q.mu.Unlock()
	if ok {
		return then != before
	}
	for _, name := range []string{q.file, q.file + ".old"} {
		records, _ := os.ReadFile(name)
		if at := bytes.LastIndex(records, binary.LittleEndian.AppendUint64(nil, key)); at >= 0 && at+bookmarkBytes <= len(records) {
			return binary.LittleEndian.Uint64(records[at+8:]) != before
		}
	}
	return false
}

// Order identifies a search's results from the first on, in runs that each come from one file or chunk.
type Order []stretch

type stretch struct {
	key   uint64
	count int
}

// Add appends a number of results from one file or chunk.
func (o Order) Add(name string, content uint64, count int) Order {
	return append(o, stretch{identify(name, content), count})
}

func identify(name string, content uint64) uint64 {
	return xxhash.Sum64String(name) * (content<<1 | 1)
}

// Before identifies the results before an offset. How they are ordered among themselves is of no matter to a later page.
func (o Order) Before(offset int) (sum uint64) {
	for i := 0; i < len(o) && offset > 0; i++ {
		sum, offset = sum+o[i].key*uint64(min(o[i].count, offset)), offset-o[i].count
	}
	return sum
}

// State identifies the content of a view's files. Navigation works out no results before its page, so it goes by that.
func (v *View) State() (sum uint64) {
	type stateKey struct{ prefix string }
	if known, ok := v.Derived.Load(stateKey{v.Prefix}); ok {
		sum = known.(uint64)
	} else {
		for _, file := range v.Files {
			if _, inside := v.Relative(file.Path); inside {
				sum += identify(file.Path, file.Hash)
			}
		}
		v.Derived.Store(stateKey{v.Prefix}, sum)
	}
	for _, skip := range v.Root.Oversize() {
		if _, inside := v.Relative(skip.Path); inside {
			sum += identify(skip.Path, uint64(skip.Size))
		}
	}
	return sum
}
