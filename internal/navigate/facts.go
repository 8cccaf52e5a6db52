package navigate

import (
	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/render"
	"sindexer/internal/search/scan"
)

// facts returns the facts of the view's files. The first call waits for those that are yet to be made, and says on
// the page if some still are.
func (n *navigation) facts(page *render.Page) (*factindex.Index, error) {
	if n.index != nil {
		return n.index, nil
	}
	defer scan.PauseTimeLimit(n.ctx)()
	table, err := n.engine.FactsOf(n.call, n.View)
	if err != nil {
		return nil, err
	}
	n.table, n.index = table, factindex.New(&n.Set, table, n.Prefix)
	n.index.Workers = n.engine.Shared.Workers
	n.index.Share(n.Stored)
	n.modules = modules.New(modules.IndexTree(n.Snapshot, n.Texts))
	n.modules.TakeFrom(n.Stored)
	n.resolver = resolve.New(n.ctx, n.index, n.modules)
	if missing := table.Missing(); missing > 0 {
		page.Partial = true
		page.Warn("the references in %s are not read yet; ask again shortly", render.Count(missing, "file"))
	}
	return n.index, nil
}

func (n *navigation) release() {
	if n.table != nil {
		n.table.Release()
	}
}
