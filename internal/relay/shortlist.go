package relay

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"sindexer/bm25"
	"sindexer/internal/config"
	"sindexer/internal/files/paths"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/home"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse/lang"
	"sindexer/internal/roots"
	"sindexer/internal/search/scan"
	"sindexer/storage"
)

const (
	// serverLead is how long grep waits for a server before it starts without.
	serverLead = 50 * time.Millisecond
	// storeDelay lets a small search end before a stored index is opened.
	storeDelay = 2 * time.Millisecond
)

// shortlist is what a server knows about where a pattern may match.
type shortlist struct {
	walk.Shortlist
	// Clean has the [source.CleanKey] of those files that have nothing to mask.
	Clean []uint64
}

// sift calls ruledOut for each file of an index in whose saved bytes grep would find nothing, and kept for the others.
// It returns the keys of those others that have nothing to mask.
func sift(set *segment.Set, sieve *scan.Sieve, ruledOut func(bm25.Address), kept func(*segment.File)) (clean []uint64) {
	for at, file := range set.Files {
		isBinary := file.Skip == source.Binary || file.Extracted && file.Language == lang.Image.Name
		if isBinary || !file.Extracted && !file.NotUTF8 && sieve.RulesOut(at, file) {
			ruledOut(at)
		} else if kept(file); file.Verbatim {
			clean = append(clean, source.CleanKey(file.Path, file.Hash))
		}
	}
	return clean
}

func shortlistOf(root *roots.Root, snapshot *live.Snapshot, needs scan.Needs) (list shortlist, err error) {
	var ok bool
	if list.Shortlist, ok = root.Beside(snapshot); !ok {
		return list, errors.New("the files are changing")
	}
	err = storage.Guard(func() error {
		sieve := scan.NewSieve(needs, &snapshot.Set, root.GramsFor(snapshot))
		list.Clean = sift(&snapshot.Set, sieve, func(at bm25.Address) {
			if path := snapshot.File(at).Path; walk.IsRuleFile(path) {
				list.RuleFiles = append(list.RuleFiles, path)
			}
		}, func(file *segment.File) { list.Files = append(list.Files, file.Path) })
		return nil
	})
	return list, err
}

// Adviser finds the servers and the indexes of a config.
type Adviser config.Config

// Advise calls use with what a server, or else a stored index, knows about where a pattern may match in a folder.
// It returns when the search had best begin, which may be before that.
func (a Adviser) Advise(ctx context.Context, folder string, needs scan.Needs, use func(*walk.Guide, source.Clean)) {
	c := (*config.Config)(&a)
	sockets, asked := socketsFor(c, folder), make(chan struct{})
	go func() {
		answered := adviseFromServer(ctx, sockets, needs, use)
		if close(asked); !answered && ctx.Err() == nil {
			time.Sleep(storeDelay)
			adviseFromStore(c, folder, needs, use)
		}
	}()
	if len(sockets) > 0 {
		select {
		case <-asked:
		case <-time.After(serverLead):
		}
	}
}

func adviseFromServer(ctx context.Context, sockets []string, needs scan.Needs, use func(*walk.Guide, source.Clean)) bool {
	for _, path := range sockets {
		if a, err := ask(ctx, path, question{Needs: needs}); err == nil {
			use(a.Shortlist.Guide(), source.NewClean(a.Shortlist.Clean))
			return true
		}
	}
	return false
}

// adviseFromStore uses an index however old it is, since a file that has changed has another stamp.
func adviseFromStore(c *config.Config, folder string, needs scan.Needs, use func(*walk.Guide, source.Clean)) {
	dir, err := c.HomeDir()
	if err != nil {
		return
	}
	root := paths.Resolve(folder)
	for ; !home.Dir(dir).IndexOf(root).Exists(); root = filepath.Dir(root) {
		if root == filepath.Dir(root) {
			return
		}
	}
	_ = live.ReadStored(home.Dir(dir).IndexOf(root), func(set *segment.Set, stampOf func(bm25.Address) uint64) {
		var stamps []uint64
		kept := 0
		clean := sift(set, scan.NewSieve(needs, set, nil), func(at bm25.Address) { stamps = append(stamps, stampOf(at)) }, func(*segment.File) { kept++ })
		const readsPerStat = 4 // reading a file takes about so many times as long as examining it
		if len(stamps)*(readsPerStat-1) < kept {
			use(nil, source.NewClean(clean))
			return
		}
		use(walk.GuidePast(stamps), source.NewClean(clean))
	}) // a damaged index gives no advice
}
