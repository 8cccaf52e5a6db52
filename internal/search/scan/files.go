package scan

import (
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/bm25"
	"sindexer/internal/files/role"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
)

// Target is a file to scan.
type Target struct {
	// File is made up for a file that is not indexed because of its size; Address is then not set.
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
	Workers  int
	// Accepts, if set, says which matching lines count. It is called on several goroutines.
	Accepts func(*Target, *Match) bool
	// Context and LineBytes are the arguments of [Match.Excerpt].
	Context, LineBytes int
}

// Targets returns, in the order of their paths, the files that pass a test and may hold a match,
// and the paths of those that pass but cannot be searched.
func (s *Search) Targets(passes func(*segment.File) bool) (targets []Target, unsearched []string) {
	candidates, oversize := s.candidates(), slices.Clone(s.Oversize)
	for at, file := range s.Snapshot.Files {
		switch {
		case file.Skip == walk.TooLarge && file.Category == parse.Code: // its hash is of all of it
			oversize = append(oversize, walk.Skip{Path: file.Path, Stamp: file.Hash})
		case file.Skip == walk.TooLarge:
			oversize = append(oversize, walk.Skip{Path: file.Path})
		case file.IsListing(): // its own lines are text, and more than its listing has
			oversize = append(oversize, walk.Skip{Path: file.Path, Stamp: file.Stamp})
		case file.Chunks == 0 && file.Size > 0 && file.Skip == "" && passes(file): // a .meta file, whose words are not indexed
			targets = append(targets, Target{File: file, Address: at, Indexed: true})
		case file.Skip == walk.Unreadable && passes(file):
			unsearched = append(unsearched, file.Path)
		case file.Skip == "" && (candidates == nil || candidates[at.Segment].ContainsInt(at.Document)) && passes(file):
			targets = append(targets, Target{File: file, Address: at, Indexed: true})
		}
	}
	s.Sketches.keepOnly(oversize)
	parser := parse.NewParser(parse.Options{})
	for _, skip := range oversize {
		if s.Sketches.rulesOut(skip, s.Pattern) {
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

// candidates returns, for each segment, the files that may hold a match, or nil for all.
func (s *Search) candidates() (all []*roaring.Bitmap) {
	const enoughClauses, mostAlternatives = 4, 64
	used := 0
	for _, c := range s.clauses {
		if used == enoughClauses || len(c) > mostAlternatives {
			continue
		}
		if either := s.holdersOf(c); either != nil {
			for i := range all {
				either[i].And(all[i])
			}
			all, used = either, used+1
		}
	}
	return all
}

func (s *Search) holdersOf(c clause) (either []*roaring.Bitmap) {
	for _, l := range c {
		one := s.Snapshot.Corpus.MayContain(l.text)
		if one == nil {
			return nil
		}
		for i := range either {
			one[i].Or(either[i])
		}
		either = one
	}
	return either
}
