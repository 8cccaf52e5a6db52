//go:build !amd64 || purego

package subword

func foldBlocks(out, text []byte, lower byte) int { return foldBlocksPortable(out, text, lower) }

func classify(text *[window]byte) (letters, marks uint64) { return classifyPortable(text) }
