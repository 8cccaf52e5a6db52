package scan

import "golang.org/x/sys/cpu"

// indexPair is indexPairPortable, 64 bytes at a time.
func indexPair(a, b []byte, x, y, mask byte) int {
	if len(a) < 64 || !cpu.X86.HasAVX2 {
		return indexPairPortable(a, b, x, y, mask)
	}
	return indexPairAVX2(&a[0], &b[:len(a)][0], len(a), x, y, mask)
}

// indexPairAVX2 needs a length of at least 64.
//
//go:noescape
func indexPairAVX2(a, b *byte, length int, x, y, mask byte) int
