//go:build !amd64

package scan

func indexPair(a, b []byte, x, y byte) int { return indexPairPortable(a, b, x, y) }
