package pipeline

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/cespare/xxhash/v2"
)

const shiftedWarning = "files changed since the page before, so this offset may skip or repeat results; start again at offset 0"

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

// pagedQuery is one query in one folder, whichever page of it is asked for.
type pagedQuery struct {
	*bookmarks
	file, key string
}

// paged takes a query without the arguments that choose or size its page.
func (e *Engine) paged(f folder, query any) pagedQuery {
	return pagedQuery{&e.bookmarks, filepath.Join(e.shared.Home, "bookmarks"), fmt.Sprintf("%q %T%+v ", f.dir, query, query)}
}

func (q pagedQuery) keyAt(offset int) uint64 { return xxhash.Sum64String(fmt.Sprint(q.key, offset)) }

// remember notes what comes before the next page.
func (q pagedQuery) remember(offset int, before uint64) {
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

// hasShifted reports whether an offset was given out when something else came before it.
func (q pagedQuery) hasShifted(offset int, before uint64) bool {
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

// order identifies a search's results from the first on, in runs that each come from one file or chunk.
type order []run

type run struct {
	key   uint64
	count int
}

func (o order) add(name string, content uint64, count int) order {
	return append(o, run{identify(name, content), count})
}

func identify(name string, content uint64) uint64 {
	return xxhash.Sum64String(name) * (content<<1 | 1)
}

// before identifies the results before an offset. How they are ordered among themselves is of no matter to a later page.
func (o order) before(offset int) (sum uint64) {
	for i := 0; i < len(o) && offset > 0; i++ {
		sum, offset = sum+o[i].key*uint64(min(o[i].count, offset)), offset-o[i].count
	}
	return sum
}

// fillPage cuts a search's page to its budget, and keeps track of its place among the results.
func (e *Engine) fillPage(p *page, q *Query) {
	whole := *q
	whole.Offset, whole.Limit, whole.MaxTokens, whole.Context, whole.Explain = 0, 0, 0, 0, false
	paged := e.paged(p.folder, whole)
	if q.Offset > 0 && paged.hasShifted(q.Offset, p.order.before(q.Offset)) {
		p.Warnings = append([]string{shiftedWarning}, p.Warnings...) // the last are the first to be cut
	}
	if p.fill(p.drafts, q); p.NextOffset > q.Offset {
		paged.remember(p.NextOffset, p.order.before(p.NextOffset))
	}
}

// state identifies the content of a view's files. Navigation works out no results before its page, so it goes by that.
func (v *view) state() (sum uint64) {
	for _, file := range v.Files {
		if _, inside := v.relative(file.Path); inside {
			sum += identify(file.Path, file.Hash)
		}
	}
	for _, skip := range v.index.Oversize() {
		if _, inside := v.relative(skip.Path); inside {
			sum += identify(skip.Path, uint64(skip.Size))
		}
	}
	return sum
}

// navigationQuery is a query with [Paging].
type navigationQuery interface {
	// split returns the paging, and the query without it.
	split() (Paging, any)
}

func (q SymbolQuery) split() (p Paging, _ any)    { p, q.Paging = q.Paging, p; return p, q }
func (q ReferenceQuery) split() (p Paging, _ any) { p, q.Paging = q.Paging, p; return p, q }
func (q ExploreQuery) split() (p Paging, _ any)   { p, q.Paging = q.Paging, p; return p, q }
func (q ChunkQuery) split() (p Paging, _ any)     { p, q.Paging = q.Paging, p; return p, q }

// navigatePage is [Engine.navigate] for an answer that fills a page, and keeps track of its place among the results.
func (e *Engine) navigatePage(ctx context.Context, path string, q navigationQuery, filled *Page, answer func(*navigation, Page) error) error {
	paging, whole := q.split()
	return e.navigate(ctx, path, paging, func(n *navigation, page Page) error {
		paged, state := e.paged(n.folder, whole), sync.OnceValue(n.state)
		if paging.Offset > 0 && paged.hasShifted(paging.Offset, state()) {
			page.warn(shiftedWarning)
		}
		err := answer(n, page)
		if err == nil && filled.NextOffset > 0 {
			paged.remember(filled.NextOffset, state())
		}
		return err
	})
}
