package changes

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"sindexer/internal/files/source"
)

// pairRenames joins each deleted file with an added one that has most of its lines.
func (s *Set) pairRenames() {
	var deleted, added []*File
	for _, f := range s.Files {
		if f.New.Path == "" && f.Old.Source != nil {
			deleted = append(deleted, f)
		} else if f.Old.Path == "" && f.New.Source != nil {
			added = append(added, f)
		}
	}
	describe := func(side *Side) likeness { return likeness{path.Base(side.Path), side.text()} }
	joined := map[*File]bool{}
	for from, to := range pairAlike(deleted, added, func(f *File) likeness { return describe(&f.Old) }, func(f *File) likeness { return describe(&f.New) }) {
		to.Old, joined[from] = from.Old, true
	}
	s.Files = slices.DeleteFunc(s.Files, func(f *File) bool { return joined[f] })
}

// likeness is what tells whether two things are one. The name only settles ties.
type likeness struct {
	name string
	text []byte
}

// pairAlike pairs things of which at least half of the text is in common, the most alike first.
func pairAlike[T comparable](before, after []T, describeBefore, describeAfter func(T) likeness) map[T]T {
	const commonLine = 32 // a line that more texts have tells them apart too little to be worth the time
	if len(before) == 0 {
		return nil
	}
	holders, sizes, names := map[uint64][]int{}, make([]int, len(after)), make([]string, len(after))
	for i, item := range after {
		l := describeAfter(item)
		names[i] = l.name
		for hash, size := range distinctLines(l.text) {
			holders[hash], sizes[i] = append(holders[hash], i), sizes[i]+size
		}
	}
	type pair struct {
		from, to int
		share    float64
	}
	var pairs []pair
	for from, item := range before {
		l, shared, total, common := describeBefore(item), map[int]int{}, 0, 0
		for hash, size := range distinctLines(l.text) {
			if total += size; len(holders[hash]) > commonLine {
				common += size
				continue
			}
			for _, to := range holders[hash] {
				shared[to] += size
			}
		}
		for to, size := range shared {
			if share := float64(size+common) / float64(max(total, sizes[to])); share >= 0.5 {
				if names[to] == l.name {
					share += 0.01
				}
				pairs = append(pairs, pair{from, to, share})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(cmp.Compare(b.share, a.share), a.from-b.from, a.to-b.to) })
	paired, taken := map[T]T{}, map[int]bool{}
	for _, p := range pairs {
		if _, done := paired[before[p.from]]; !done && !taken[p.to] {
			paired[before[p.from]], taken[p.to] = after[p.to], true
		}
	}
	return paired
}

// distinctLines returns the length of each line of a text under its hash, without indentation.
func distinctLines(text []byte) map[uint64]int {
	lines := map[uint64]int{}
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines[source.Hash(line)] = len(line)
		}
	}
	return lines
}
