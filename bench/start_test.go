package bench

import (
	"testing"
	"time"
)

// BenchmarkStart times a new server up to the end of its handshake, and up to the answer to its first search.
func BenchmarkStart(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		for _, until := range []string{"handshake", "search"} {
			b.Run(until, func(b *testing.B) {
				var sides []side
				for _, tool := range []indexer{ourIndexer(b), rustIndexer()} {
					if tool.binary != "" {
						sides = append(sides, side{tool.name, starter(b, tool, root, until == "search")})
					}
				}
				compare(b, identifiers(b, root, 15), sides...)
			})
		}
	})
}

// starter starts a server for each query, on an index that is already built.
func starter(tb testing.TB, tool indexer, root string, withSearch bool) searcher {
	tool.home(tb, root)
	return func(query string) (bool, time.Duration) {
		start := time.Now()
		server := tool.serve(tb, root)
		elapsed := time.Since(start)
		defer server.close()
		found, searching := server.searcher(root)(query)
		if withSearch {
			elapsed += searching
		}
		return found, elapsed
	}
}
