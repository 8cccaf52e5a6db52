package factindex

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/storage"
)

// inShares calls work with shares of some files, each at least so many, on several goroutines if that is worth it.
// It returns the results in order.
func inShares[T any](workers int, files []resolve.FileID, least int, work func([]resolve.FileID) T) []T {
	const sharesEach = 4
	if workers > 1 && len(files) >= 2*least {
		shares := slices.Collect(slices.Chunk(files, max(least, len(files)/(sharesEach*workers)+1)))
		results := make([]T, len(shares))
		var group errgroup.Group
		group.SetLimit(workers)
		for i, share := range shares {
			group.Go(func() error {
				return storage.Guard(func() error {
					results[i] = work(share)
					return nil
				})
			})
		}
		if group.Wait() == nil { // Otherwise the damage is met again, inside the caller's Guard.
			return results
		}
	}
	return []T{work(files)}
}

// Preload decodes the facts of many files ahead of their use.
func (x *Index) Preload(files []resolve.FileID) {
	const least = 16
	if x.Workers < 2 || len(files) < 2*least {
		return
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file resolve.FileID) bool { return x.preloaded[file] != nil || x.isWithheld(file) })
	decoded := slices.Concat(inShares(x.Workers, files, least, func(share []resolve.FileID) (all []*facts.File) {
		for _, file := range share {
			all = append(all, x.table.Facts(Address(file)))
		}
		return all
	})...)
	for i, file := range files {
		x.preloaded[file] = decoded[i]
	}
}

// EachImport is that of [modules.Index], for files that Files has given.
func (x *Index) EachImport(files []resolve.FileID, fits func(facts.Import) bool, visit func(resolve.FileID, facts.Import)) {
	const least = 256
	type found struct {
		imports []facts.Import
		from    []resolve.FileID
	}
	for _, f := range inShares(x.Workers, files, least, func(share []resolve.FileID) found {
		f := found{make([]facts.Import, 0, len(share)), make([]resolve.FileID, 0, len(share))}
		for _, file := range share {
			for f.imports = x.table.ImportsThat(f.imports, Address(file), fits); len(f.from) < len(f.imports); {
				f.from = append(f.from, file)
			}
		}
		return f
	}) {
		for i := range f.imports {
			visit(f.from[i], f.imports[i])
		}
	}
}
