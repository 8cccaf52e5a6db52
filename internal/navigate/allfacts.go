package navigate

import (
	"bytes"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"sindexer/bm25"
	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
	"sindexer/storage"
)

// readAllFacts parses some files for every use of some names, since the stored facts leave out many uses of fields and
// constants. Wanted picks the other references to keep. It must come before the resolver is asked anything.
func (n *navigation) readAllFacts(files []bm25.Address, names []string, wanted func(facts.Ref) bool) error {
	var mu sync.Mutex
	var group errgroup.Group
	sought := map[facts.Name]bool{}
	for _, name := range names {
		sought[facts.Named(name)] = true
	}
	fuller, workers := map[resolve.FileID]*facts.File{}, min(n.engine.Shared.Workers, len(files))
	for first := range workers {
		group.Go(func() error {
			return storage.Guard(func() error {
				texts, parser := n.Snapshot.Texts(), parse.NewParser(parse.Options{Facts: parse.AllFacts})
				for i := first; i < len(files) && n.ctx.Err() == nil; i += workers {
					text := texts.Whole(files[i])
					if !slices.ContainsFunc(names, func(name string) bool { return bytes.Contains(text, []byte(name)) }) {
						continue
					}
					if f := parser.Parse(n.File(files[i]).Path, text).Facts; f != nil {
						f.Refs = slices.Clone(slices.DeleteFunc(f.Refs, func(r facts.Ref) bool { return !sought[r.Name] && !wanted(r) }))
						mu.Lock()
						fuller[factindex.ID(files[i])] = f
						mu.Unlock()
					}
				}
				mu.Lock()
				defer mu.Unlock()
				n.Texts.Stale = append(n.Texts.Stale, texts.Stale...)
				return nil
			})
		})
	}
	err := group.Wait()
	for name := range sought {
		n.index.Replace(fuller, name)
	}
	return err
}
