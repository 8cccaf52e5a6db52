package scan

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/sync/errgroup"

	"sindexer/bm25"
	"sindexer/parse"
	"sindexer/pipeline/live"
	"sindexer/pipeline/role"
	"sindexer/pipeline/segment"
	"sindexer/pipeline/source"
	"sindexer/pipeline/walk"
	"sindexer/storage"
)

// LargestFile is the size above which a file is not scanned, since it is read whole.
const LargestFile = 512 << 20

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
}

// Targets returns, in the order of their paths, the files that pass a test and may hold a match,
// and the paths of those that pass but cannot be searched.
func (s *Search) Targets(passes func(*segment.File) bool) (targets []Target, unsearched []string) {
	candidates, oversize := s.candidates(), slices.Clone(s.Oversize)
	for at, file := range s.Snapshot.Files {
		switch {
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

// Reader reads targets and matches their lines, for one goroutine.
type Reader struct {
	*Matcher
	// Texts notes the indexed files that have changed.
	Texts  *live.Texts
	search *Search
	direct source.Reader
	buffer []byte
}

// Reader returns a new reader that reads indexed files through texts.
func (s *Search) Reader(texts *live.Texts) *Reader {
	r := &Reader{Matcher: s.Matcher(), Texts: texts, search: s, direct: s.Snapshot.Reader}
	r.direct.MaxFileSize = LargestFile
	return r
}

// Text returns a target's text, valid until the next call. It is nil for a file that is binary, secret or gone.
// A file that has changed since it was indexed, as a growing log always has, is read as it is and counts as not indexed.
func (r *Reader) Text(t *Target) ([]byte, error) {
	if t.Indexed {
		if text := r.Texts.Whole(t.Address); text != nil || t.File.Size == 0 {
			return text, nil
		}
		t.Indexed = false
	}
	if r.direct.IsBinary(t.File.Path) {
		r.search.Sketches.keep(t, source.Text{})
		return nil, nil
	}
	text, err := r.direct.Read(t.File.Path)
	if err == nil {
		r.search.Sketches.keep(t, text)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return text.Bytes, err
}

// textToScan is Text for counting matches. A file whose bytes were its text, and that still has their size, is
// neither decoded nor checked by hash: any line that is then shown comes from Text.
func (r *Reader) textToScan(t *Target) (text []byte, err error) {
	size := r.search.Sketches.verbatimSize(t)
	if t.Indexed && t.File.Verbatim {
		size = int(t.File.Size)
	}
	if size > 0 {
		r.buffer, err = walk.ReadFile(r.direct.Root, t.File.Path, r.direct.FollowSymlinks, r.buffer, LargestFile)
		if err == nil && len(r.buffer) == size {
			return r.buffer, nil
		}
	}
	return r.Text(t)
}

// Outcome is what went wrong in [Search.Each].
type Outcome struct {
	// Stale lists the indexed files that have changed, and Unsearched the others that could not be read.
	Stale, Unsearched []string
	// Stopped says that ctx was done first.
	Stopped bool
}

// Each calls visit, on several goroutines, with the text of each target and its place in the list.
func (s *Search) Each(ctx context.Context, targets []Target, visit func(m *Matcher, place int, text []byte)) (Outcome, error) {
	outcomes := make([]Outcome, max(1, min(s.Workers, len(targets)/4)))
	var next atomic.Int64
	var group errgroup.Group
	for i := range outcomes {
		group.Go(func() error {
			r := s.Reader(s.Snapshot.Texts())
			defer func() { outcomes[i].Stale = r.Texts.Stale }()
			return storage.Guard(func() error {
				for place := int(next.Add(1)) - 1; place < len(targets) && ctx.Err() == nil; place = int(next.Add(1)) - 1 {
					if text, err := r.textToScan(&targets[place]); err != nil {
						outcomes[i].Unsearched = append(outcomes[i].Unsearched, targets[place].File.Path)
					} else {
						visit(r.Matcher, place, text)
					}
				}
				return nil
			})
		})
	}
	err := group.Wait()
	all := Outcome{Stopped: ctx.Err() != nil}
	for _, o := range outcomes {
		all.Stale, all.Unsearched = append(all.Stale, o.Stale...), append(all.Unsearched, o.Unsearched...)
	}
	return all, err
}
