// Package embedding compares the local embedding model with the Python package model2vec: for equal tokens and
// vectors, and for speed. It has only tests and benchmarks; README.md says how to run them.
package embedding
