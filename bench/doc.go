// Package bench measures sindexer's speed beside other tools, and the quality of its ranking.
// It holds only benchmarks and tests, which skip unless environment variables name their inputs; see README.md.
package bench
