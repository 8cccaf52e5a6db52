package subword

import (
	"slices"
	"strings"
	"unsafe"
)

// trie is a double array: the child of node n for byte b is node n.children+b, if that names n as its parent.
// Node 0 is the root. It holds no pointers, so it is used where it lies in a mapped file.
type trie []node

type node struct {
	parent, children uint32
	// value is noValue unless a key ends here.
	value uint32
}

const (
	noValue  = ^uint32(0)
	noParent = ^uint32(0)
	nodeSize = int(unsafe.Sizeof(node{}))
)

// The first byte of a key says which of four vocabularies it is in. The root's children start at node 1.
const (
	wordStarts = iota
	wordContinuations
	rawLiterals
	normalizedLiterals
	vocabularies
)

func rootOf(vocabulary int) uint32 { return 1 + uint32(vocabulary) }

func (t trie) child(parent uint32, b byte) (child uint32, ok bool) {
	child = t[parent].children + uint32(b)
	return child, t[child].parent == parent
}

// longest returns the value and length of the longest key under a node that text starts with. The length is 0 if none.
func (t trie) longest(at uint32, text []byte) (value uint32, length int) {
	for i, b := range text {
		var ok bool
		if at, ok = t.child(at, b); !ok {
			break
		}
		if v := t[at].value; v != noValue {
			value, length = v, i+1
		}
	}
	return value, length
}

// The supported processors are all little-endian, so the nodes are stored as they are in memory.
func (t trie) bytes() []byte { return unsafe.Slice((*byte)(unsafe.Pointer(&t[0])), len(t)*nodeSize) }

func trieAt(data []byte) trie {
	return unsafe.Slice((*node)(unsafe.Pointer(&data[0])), len(data)/nodeSize)
}

type entry struct {
	key   string
	value uint32
}

// buildTrie returns the trie of each vocabulary's entries. Of equal keys, the first counts.
func buildTrie(entries [vocabularies][]entry) trie {
	// A branch is a node whose children are still to be placed, and the keys below it.
	type branch struct {
		node    uint32
		depth   int
		entries []entry
	}
	var b trieBuilder
	b.claim(0, 1, []byte{wordStarts, wordContinuations, rawLiterals, normalizedLiterals})
	var pending []branch
	for vocabulary, list := range entries {
		slices.SortStableFunc(list, func(a, b entry) int { return strings.Compare(a.key, b.key) })
		list = slices.CompactFunc(list, func(a, b entry) bool { return a.key == b.key })
		pending = append(pending, branch{rootOf(vocabulary), 0, list})
	}
	var labels []byte
	// Depth first, so that the end of a word lies in few cache lines.
	for len(pending) > 0 {
		at := pending[len(pending)-1]
		pending, labels = pending[:len(pending)-1], labels[:0]
		if len(at.entries) > 0 && len(at.entries[0].key) == at.depth {
			b.nodes[at.node].value, at.entries = at.entries[0].value, at.entries[1:]
		}
		for rest := at.entries; len(rest) > 0; {
			label, n := rest[0].key[at.depth], 1
			for n < len(rest) && rest[n].key[at.depth] == label {
				n++
			}
			labels, pending = append(labels, label), append(pending, branch{0, at.depth + 1, rest[:n]})
			rest = rest[n:]
		}
		children := b.place(at.node, labels)
		for i, label := range labels {
			pending[len(pending)-len(labels)+i].node = children + uint32(label)
		}
	}
	return b.nodes
}

type trieBuilder struct {
	nodes trie
	// firstFree is where the search for room starts.
	firstFree int
}

// searchWindow bounds the search for room, which keeps building linear. Holes further back stay empty.
const searchWindow = 1024

// place finds room for the children of a node, and returns where they start.
func (b *trieBuilder) place(parent uint32, labels []byte) uint32 {
	if len(labels) == 0 {
		return 0
	}
	b.firstFree = max(b.firstFree, len(b.nodes)-searchWindow, 1)
	for b.taken(b.firstFree) {
		b.firstFree++
	}
	start := max(b.firstFree-int(labels[0]), 1)
	for slices.ContainsFunc(labels, func(label byte) bool { return b.taken(start + int(label)) }) {
		start++
	}
	b.claim(parent, start, labels)
	return uint32(start)
}

func (b *trieBuilder) taken(i int) bool { return i < len(b.nodes) && b.nodes[i].parent != noParent }

func (b *trieBuilder) claim(parent uint32, start int, labels []byte) {
	for len(b.nodes) < start+256 { // every byte must lead to some node
		b.nodes = append(b.nodes, node{parent: noParent, value: noValue})
	}
	b.nodes[parent].children = uint32(start)
	for _, label := range labels {
		b.nodes[start+int(label)].parent = parent
	}
}
