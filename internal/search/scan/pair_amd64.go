package scan

// indexPair is indexPairPortable, 32 bytes at a time.
func indexPair(a, b []byte, x, y, mask byte) int {
	whole := len(a) &^ 31
	if whole > 0 {
		if at := indexPairSSE2(&a[0], &b[:whole][0], whole, x, y, mask); at < whole {
			return at
		}
	}
	return whole + indexPairPortable(a[whole:], b[whole:], x, y, mask)
}

// indexPairSSE2 needs a length that is a positive multiple of 32. Every amd64 processor has SSE2.
//
//go:noescape
func indexPairSSE2(a, b *byte, length int, x, y, mask byte) int
