package bench

import (
	"bytes"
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
						tool.home(b, root)
						sides = append(sides, side{tool.name, starter(b, tool, root, until == "search")})
					}
				}
				compare(b, identifiers(b, root, 15), sides...)
			})
		}
	})
}

// starter starts a server for each query. The Rust tool sometimes never answers its first search, so it gets more tries.
func starter(tb testing.TB, tool indexer, root string, withSearch bool) searcher {
	return func(query string) (bool, time.Duration) {
		for range 10 {
			start := time.Now()
			server := tool.serve(tb, root)
			found, answered := true, true
			if withSearch {
				found, answered = server.searchOrKill(root, query)
			}
			elapsed := time.Since(start)
			if answered {
				server.close()
				return found, elapsed
			}
			if tool.name != rustIndexer().name {
				break
			}
		}
		tb.Fatalf("%s did not answer its first search", tool.name)
		return false, 0
	}
}

// searchOrKill ends a server that gives no answer in a few seconds.
func (c *client) searchOrKill(root, query string) (found, answered bool) {
	defer time.AfterFunc(5*time.Second, func() { _ = c.cmd.Process.Kill() }).Stop()
	c.send(object{"id": "first", "method": "tools/call", "params": object{
		"name": "search_code", "arguments": object{"path": root, "query": query},
	}})
	reply, err := c.output.ReadBytes('\n')
	if err != nil {
		_ = c.cmd.Wait() // reports the kill
	}
	return bytes.Contains(reply, []byte("relative_path")), err == nil
}
