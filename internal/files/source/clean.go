package source

// Clean holds the [CleanKey] of files that are known to have nothing to mask. Masking takes longer than searching.
type Clean map[uint64]struct{}

// CleanKey identifies a file's bytes, by their [Hash], at a path, on which masking also depends.
func CleanKey(path string, hash uint64) uint64 { return Hash([]byte(path)) ^ hash }

// NewClean returns the set of some keys.
func NewClean(keys []uint64) Clean {
	clean := make(Clean, len(keys))
	for _, key := range keys {
		clean[key] = struct{}{}
	}
	return clean
}

func (c Clean) has(path string, raw []byte) (clean bool) {
	if len(c) > 0 {
		_, clean = c[CleanKey(path, Hash(raw))]
	}
	return clean
}
