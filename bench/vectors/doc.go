// Package vectors measures the hnsw package beside hnswlib and USearch. It holds only benchmarks, which skip
// unless environment variables name their inputs; see README.md.
package vectors
