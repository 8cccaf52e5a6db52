package subword

import (
	"bytes"
	"container/heap"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/unicode/norm"
)

const (
	byteValues = 256
	mergeSize  = int(unsafe.Sizeof(merge{}))
)

// merge says that two tokens become a third. Lower ranks go first, and 0 marks an empty slot.
type merge struct{ left, right, rank, id uint32 }

// mergeTable is a hash table whose size is a power of two. It is used where it lies in a mapped file.
type mergeTable []merge

// slot returns the merge of two tokens, or the empty slot where it belongs.
func (t mergeTable) slot(left, right uint32) *merge {
	for i := (uint64(left)<<32 | uint64(right)) * 0x9e3779b97f4a7c15 >> 36; ; i++ {
		if m := &t[i&uint64(len(t)-1)]; m.rank == 0 || m.left == left && m.right == right {
			return m
		}
	}
}

// BPE is a tokenizer by byte-level byte-pair encoding, as GPT-2 has. Each goroutine needs its own.
type BPE struct {
	settings        BPESettings
	raw, normalized literals
	bytes           []merge
	merges          mergeTable
	symbols         []symbol
	queue           mergeQueue
}

// NewBPE returns a tokenizer for what [CompileBPE] returned. It uses the tables in place, aligned to 4 bytes.
func NewBPE(settings BPESettings, literals, merges []byte) *BPE {
	t, slots := trieAt(literals), unsafe.Slice((*merge)(unsafe.Pointer(&merges[0])), len(merges)/mergeSize)
	return &BPE{
		settings: settings, raw: newLiterals(t, rawLiterals), normalized: newLiterals(t, normalizedLiterals),
		bytes: slots[:byteValues], merges: slots[byteValues:],
	}
}

func (s BPESettings) normalize(text []byte) []byte {
	if text = bytes.ToValidUTF8(text, nil); s.Compose {
		return norm.NFC.Bytes(text)
	}
	return text
}

// Append appends the ids of text's tokens to ids, up to a total of limit. Bytes that are not UTF-8 are left out.
func (t *BPE) Append(ids []uint32, text []byte, limit int) []uint32 {
	ids = t.raw.split(ids, text, func(ids []uint32, plain []byte) []uint32 {
		return t.normalized.split(ids, t.settings.normalize(plain), func(ids []uint32, plain []byte) []uint32 {
			if t.settings.AddSpace && len(plain) > 0 && plain[0] != ' ' {
				plain = append([]byte{' '}, plain...)
			}
			for len(plain) > 0 && len(ids) < limit {
				end := wordEnd(plain)
				ids, plain = t.appendWord(ids, plain[:end]), plain[end:]
			}
			return ids
		})
	})
	return ids[:min(len(ids), limit)]
}

type class int

const (
	letter class = iota
	number
	space
	other
)

func classAt(text []byte) (c class, width int) {
	switch r, width := utf8.DecodeRune(text); {
	case unicode.IsLetter(r):
		return letter, width
	case unicode.IsNumber(r):
		return number, width
	case unicode.IsSpace(r):
		return space, width
	default:
		return other, width
	}
}

// wordEnd returns the length of the first word: an English contraction, or a run of one class of characters with up
// to one space before it. A run of white space leaves its last character to what follows.
func wordEnd(text []byte) int {
	if text[0] == '\'' {
		for _, ending := range [...]string{"s", "t", "re", "ve", "m", "ll", "d"} {
			if bytes.HasPrefix(text[1:], []byte(ending)) {
				return 1 + len(ending)
			}
		}
	}
	run, end := classAt(text)
	if text[0] == ' ' && len(text) > 1 {
		run, _ = classAt(text[1:])
	}
	for last := 0; end < len(text); {
		next, width := classAt(text[end:])
		if next != run && run == space && last > 0 {
			return last
		}
		if next != run {
			break
		}
		last, end = end, end+width
	}
	return end
}

// symbol is a token of a word, in a list by the place of its first byte.
type symbol struct {
	id             uint32
	previous, next int
}

// mergeQueue is a heap of a merge's rank in the high half and its place in the low one.
type mergeQueue []uint64

func (q *mergeQueue) Len() int           { return len(*q) }
func (q *mergeQueue) Less(i, j int) bool { return (*q)[i] < (*q)[j] }
func (q *mergeQueue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *mergeQueue) Push(x any)         { *q = append(*q, x.(uint64)) }

func (q *mergeQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func (t *BPE) appendWord(ids []uint32, word []byte) []uint32 {
	symbols := t.symbols[:0]
	for i, b := range word {
		symbols = append(symbols, symbol{t.bytes[b].id, i - 1, i + 1})
	}
	t.symbols = symbols
	mergeAt := func(at int) merge {
		if at < 0 || symbols[at].next == len(word) {
			return merge{}
		}
		return *t.merges.slot(symbols[at].id, symbols[symbols[at].next].id)
	}
	offer := func(at int) {
		if rank := mergeAt(at).rank; rank != 0 {
			heap.Push(&t.queue, uint64(rank)<<32|uint64(at))
		}
	}
	for at := range word {
		offer(at)
	}
	for len(t.queue) > 0 {
		first := heap.Pop(&t.queue).(uint64)
		at := int(uint32(first))
		m := mergeAt(at)
		if m.rank != uint32(first>>32) { // one of the two has been merged with another since
			continue
		}
		left, right := &symbols[at], &symbols[symbols[at].next]
		left.id, left.next, right.next = m.id, right.next, len(word)
		if left.next < len(word) {
			symbols[left.next].previous = at
		}
		offer(left.previous)
		offer(at)
	}
	for at := 0; at < len(word); at = symbols[at].next {
		ids = append(ids, symbols[at].id)
	}
	return ids
}
