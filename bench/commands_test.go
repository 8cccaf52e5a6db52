package bench

import (
	"testing"
	"time"
)

// BenchmarkCommands times whole commands while a server has the root open, and the same ones when they work alone.
func BenchmarkCommands(b *testing.B) {
	const subjectCount = 10
	eachCorpus(b, func(b *testing.B, root string) {
		ours := ourIndexer(b)
		home := ours.storeGraph(b, root)
		verbs := append(questions(),
			question{name: "search", subjects: definedNames, verb: func(root, name string) []string { return []string{"search", root, name} }},
			question{name: "status", subjects: definedNames, verb: func(root, _ string) []string { return []string{"status", root} }},
		)
		engine, subjects := openLibrary(b, home, root), map[string][]string{}
		for _, q := range verbs {
			subjects[q.name] = q.subjects(b, engine, root, subjectCount)
		}
		must(b, engine.Close())
		server := ours.serveGraph(b, root)
		defer server.close()
		for _, q := range verbs {
			with := func(env ...string) searcher {
				return func(subject string) (bool, time.Duration) {
					cmd, start := isolated(home, ours.binary, q.verb(root, subject)...), time.Now()
					cmd.Env = append(cmd.Env, env...)
					return len(outputOf(b, cmd)) > 0, time.Since(start)
				}
			}
			b.Run(q.name, func(b *testing.B) {
				compare(b, subjects[q.name], side{"sindexer", with()}, side{"alone", with("SINDEXER_WATCH=0")})
			})
		}
	})
}
