// Package navigate answers questions about definitions, references and the layout of folders.
package navigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"sindexer/bm25"
	"sindexer/internal/index/factstore"
	"sindexer/internal/index/live"
	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
	"sindexer/internal/roots"
	"sindexer/internal/search/scan"
)

// navigation is one call that finds its way by definitions and references.
type navigation struct {
	*roots.View
	engine *roots.Registry
	// call is the caller's context, and ctx also ends at the time limit of a scan.
	call, ctx context.Context
	graph     *graph.Graph
	// These are made at first need; see [navigation.facts].
	table    *factstore.Table
	index    *factindex.Index
	modules  *modules.Resolver
	resolver *resolve.Resolver
	spelled  *factText
	// needs, if set by the answer, picks large files that it needs beside those that the graph has missed.
	needs roots.LargeTest
	// mayRepeat says that the answer will be made again if it needs a large file, and unfinished that it must be.
	mayRepeat, unfinished bool
}

// navigate calls answer with a current view of a folder, and the start of its page.
func navigate(ctx context.Context, registry *roots.Registry, path string, paging render.Paging, answer func(*navigation, render.Page) error) error {
	if err := paging.Check(); err != nil {
		return err
	}
	return registry.Read(ctx, path, func(v *roots.View) error {
		limited, stop := scan.WithTimeLimit(ctx, registry.ScanTime)
		defer stop()
		// Which large files an answer needs shows only in the making, so it is made again with them.
		const rounds = 6
		for round := 1; ; round++ {
			options := graph.Options{Texts: v.Texts, Cache: &registry.Parsed, Prefix: v.Prefix}
			n := &navigation{View: v, engine: registry, call: ctx, ctx: limited, graph: graph.New(limited, v.Snapshot, options)}
			n.mayRepeat = round < rounds
			page := render.Page{Partial: v.Missing > 0, Warnings: []string{}, Paging: paging}
			if page.Partial {
				page.Warn(roots.UnfinishedWarning, v.Missing)
			}
			err := func() error {
				defer n.release()
				err := answer(n, page)
				if n.modules != nil && len(v.Texts.Stale) == 0 { // nor after a panic, which leaves answers half made
					n.modules.LeaveIn(v.Stored)
				}
				return err
			}()
			if failure := ctx.Err(); failure != nil {
				return failure
			}
			if round > rounds || limited.Err() != nil && !n.unfinished {
				return err
			} else if round == rounds { // the last answer only names what is still missing
				v.Reached = live.LargeBudget
			}
			if met, failure := v.Widen(v.Needed(n.needsLarge)); !met {
				return cmp.Or(failure, err)
			}
		}
	})
}

func (n *navigation) needsLarge(at bm25.Address) bool {
	summary := n.Summary(at)
	return n.needs != nil && n.needs(n.File(at), summary) || n.graph.Needs(summary) || n.index != nil && n.index.Needs(at)
}

// awaitsLarge reports whether the answer will be made again with a large file, so that it need not be finished.
func (n *navigation) awaitsLarge() bool {
	n.unfinished = n.mayRepeat && len(n.Needed(n.needsLarge)) > 0
	return n.unfinished
}

func checkName(name string) error {
	const most = 1000
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("the name is empty; give a name such as parse or Server.Serve")
	case len(name) > most || strings.Contains(strings.TrimSpace(name), "\n"):
		return fmt.Errorf("a name is one line of at most %d bytes; use search_code for longer text", most)
	}
	return nil
}

func traitNames(traits symbol.Traits) []string {
	names := []string{}
	for i, name := range symbol.TraitNames {
		if traits&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// navigationQuery is a query with [Paging].
type navigationQuery interface {
	// split returns the paging, and the query without it.
	split() (render.Paging, any)
}

func (q SymbolQuery) split() (p render.Paging, _ any) { p, q.Paging = q.Paging, p; return p, q }

func (q ReferenceQuery) split() (p render.Paging, _ any) { p, q.Paging = q.Paging, p; return p, q }

func (q ExploreQuery) split() (p render.Paging, _ any) { p, q.Paging = q.Paging, p; return p, q }

func (q ChunkQuery) split() (p render.Paging, _ any) { p, q.Paging = q.Paging, p; return p, q }

// navigatePage is [navigate] for an answer that fills a page, and keeps track of its place among the results.
func navigatePage(ctx context.Context, registry *roots.Registry, path string, q navigationQuery, filled *render.Page, answer func(*navigation, render.Page) error) error {
	paging, whole := q.split()
	return navigate(ctx, registry, path, paging, func(n *navigation, page render.Page) error {
		paged, state := registry.Paged(n.Folder, whole), sync.OnceValue(n.State)
		if paging.Offset > 0 && paged.HasShifted(paging.Offset, state()) {
			page.Warn(roots.ShiftedWarning)
		}
		err := answer(n, page)
		if err == nil && filled.NextOffset > 0 {
			paged.Remember(filled.NextOffset, state())
		}
		return err
	})
}
