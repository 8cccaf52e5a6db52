//go:build !purego

package subword

import "golang.org/x/sys/cpu"

func foldBlocks(out, text []byte, lower byte) int {
	done := 0
	if cpu.X86.HasAVX2 {
		done = foldBlocksAVX2(out, text, lower)
	}
	return done + foldBlocksPortable(out[done:], text[done:], lower)
}

func classify(text *[window]byte) (letters, marks uint64) {
	if cpu.X86.HasAVX2 {
		return classifyAVX2(text)
	}
	return classifyPortable(text)
}

//go:noescape
func foldBlocksAVX2(out, text []byte, lower byte) int

//go:noescape
func classifyAVX2(text *[window]byte) (letters, marks uint64)
