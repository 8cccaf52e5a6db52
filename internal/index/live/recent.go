package live

import "sync/atomic"

// recentTexts keeps the text of the chunks that were last read, under its hash. Searches that follow one another
// mostly meet the same chunks, and opening their files again would be a quarter of their work. A nil one keeps nothing.
type recentTexts [1024]atomic.Pointer[recentText]

type recentText struct {
	hash uint64
	text []byte
}

func (r *recentTexts) get(hash uint64) []byte {
	if r != nil {
		if kept := r[hash%uint64(len(r))].Load(); kept != nil && kept.hash == hash {
			return kept.text
		}
	}
	return nil
}

func (r *recentTexts) put(hash uint64, text []byte) {
	const largest = 8 << 10
	if r != nil && text != nil && cap(text) <= largest {
		r[hash%uint64(len(r))].Store(&recentText{hash, text})
	}
}
