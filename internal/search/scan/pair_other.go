//go:build !amd64

package scan

func indexPair(a, b []byte, x, y, mask byte) int { return indexPairPortable(a, b, x, y, mask) }
