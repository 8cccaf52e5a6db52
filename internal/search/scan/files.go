package scan

import (
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/files/role"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
)

// Target is a file to scan.
type Target struct {
	// File may be made up for a file that is not indexed because of its size; Address is then not set.
	File    *segment.File
	Address bm25.Address
	Indexed bool
	stamp   uint64
}

// Search is a scan of one snapshot. Use it inside [storage.Guard].
type Search struct {
	*Pattern
	Snapshot *live.Snapshot
	// Oversize lists the files that are too large for the index.
	Oversize []walk.Skip
	// Sketches, if set, remembers enough of those files to pass over them later.
	Sketches *Sketches
	// Grams, if set, knows more of the indexed files than their words.
	Grams   *Grams
	Workers int
	// Accepts, if set, says which matching lines count. It is called on several goroutines.
	Accepts func(*Target, *Match) bool
	// Context and LineBytes are the arguments of [Match.Excerpt].
	Context, LineBytes int
}

// Targets returns, in the order of their paths, the files that pass a test and may hold a match,
// and the paths of those that pass but cannot be searched.
func (s *Search) Targets(passes func(*segment.File) bool) (targets []Target, unsearched []string) {
	needs := s.Needs()
	sieve, oversize := NewSieve(needs, &s.Snapshot.Set, s.Grams), slices.Clone(s.Oversize)
	for at, file := range s.Snapshot.Files {
		switch {
		case !file.IsListing() && sieve.RulesOut(at, file):
		case file.Summarized: // it needs no sketch
			if passes(file) {
				targets = append(targets, Target{File: file})
			}
		case file.Skip == walk.TooLarge:
			oversize = append(oversize, walk.Skip{Path: file.Path})
		case file.IsListing(): // its own lines are text, and more than its listing has
			oversize = append(oversize, walk.Skip{Path: file.Path, Stamp: file.Stamp})
		case file.Skip == walk.Unreadable && passes(file):
			unsearched = append(unsearched, file.Path)
		case file.Skip == "" && passes(file):
			targets = append(targets, Target{File: file, Address: at, Indexed: true})
		}
	}
	s.Sketches.keepOnly(oversize)
	parser := parse.NewParser(parse.Options{})
	for _, skip := range oversize {
		if s.Sketches.rulesOut(skip, needs) {
			continue
		}
		kind := parser.Parse(skip.Path, nil)
		file := &segment.File{
			Path: skip.Path, Language: kind.Language, Category: kind.Category, Role: role.Of(skip.Path, nil, kind.Category == parse.Docs),
		}
		if passes(file) {
			targets = append(targets, Target{File: file, stamp: skip.Stamp})
		}
	}
	slices.SortFunc(targets, func(a, b Target) int { return strings.Compare(a.File.Path, b.File.Path) })
	return targets, unsearched
}
