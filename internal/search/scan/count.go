package scan

import (
	"context"
	"io"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"sindexer/internal/files/source"
	"sindexer/storage"
)

// Tally sums up the matching lines of one file.
type Tally struct {
	Count int
	// OffsetsHash is a hash of the lines' offsets, so it changes when they move or change in length.
	OffsetsHash uint64
	// first holds the first lines of a streamed file, which saves reading it again.
	first []Excerpt
}

func (t *Tally) add(m *Match) bool {
	const prime = 1099511628211
	t.Count, t.OffsetsHash = t.Count+1, (t.OffsetsHash*prime+uint64(m.Start))*prime+uint64(m.End)
	return true
}

// Outcome is what went wrong in [Search.Count].
type Outcome struct {
	// Stale lists the indexed files that have changed, and Unsearched the others that could not be read.
	Stale, Unsearched []string
	// Stopped says that ctx was done first.
	Stopped bool
}

// Count returns a tally for each target. At most the first wanted lines of any will be asked of [Reader.Excerpts].
func (s *Search) Count(ctx context.Context, targets []Target, wanted int) ([]Tally, Outcome, error) {
	const keptBytes = 512 << 10
	var room atomic.Int64
	room.Store(keptBytes)
	tallies := make([]Tally, len(targets))
	outcome, err := s.each(ctx, targets, func(r *Reader, place int) error {
		t, tally := &targets[place], &tallies[place]
		text, stream, err := r.whole(t, false)
		if !stream {
			r.matcher.Text(ctx, text, r.accepted(t, tally.add))
			return err
		}
		return inTurn(ctx, func() error {
			return r.countStream(ctx, t, tally, r.accepted(t, func(m *Match) bool {
				if tally.Count < wanted && room.Load() > 0 {
					const overhead = 100
					line := m.Excerpt(s.Context, s.LineBytes)
					tally.first = append(tally.first, line)
					room.Add(-int64(len(line.Text) + overhead))
				}
				return tally.add(m)
			}))
		})
	})
	return tallies, outcome, err
}

// countStream has yield fill the tally of a large file, and sketches the file if that is wanted.
func (r *Reader) countStream(ctx context.Context, t *Target, tally *Tally, yield func(*Match) bool) error {
	sketches, options := r.search.Sketches, source.StreamOptions{KeepReturns: r.matcher.NamesReturn}
	if options.KeepReturns { // sketches are of text without them
		sketches = nil
	}
	if clean := sketches.cleanHash(t); clean != 0 {
		// Masking takes longer than matching, and the hash proves afterwards that it would have changed nothing.
		if text, _ := r.direct.Open(t.File.Path, source.StreamOptions{Unmasked: true}); text != nil {
			err := r.matcher.Stream(ctx, text, r.search.Context, yield)
			text.Close()
			if hash, _ := text.Hash(); hash == clean && err == nil {
				return nil
			}
			*tally = Tally{}
		}
	}
	text, err := r.direct.Open(t.File.Path, options)
	if text == nil {
		if err == nil {
			sketches.keep(t, nil, 0)
		}
		return err
	}
	defer text.Close()
	sketch := sketches.begin(t, max(text.Size, 1))
	if sketch == nil {
		return r.matcher.Stream(ctx, text, r.search.Context, yield)
	}
	err = r.matcher.Stream(ctx, io.TeeReader(text, sketch), r.search.Context, yield)
	if hash, clean := text.Hash(); clean {
		sketch.cleanHash = hash
	}
	sketches.end(t, sketch, err == nil && ctx.Err() == nil)
	return err
}

// each calls visit, on several goroutines, with the index of each target in the list.
func (s *Search) each(ctx context.Context, targets []Target, visit func(r *Reader, place int) error) (Outcome, error) {
	outcomes := make([]Outcome, max(1, min(s.Workers, len(targets)/4)))
	var next atomic.Int64
	var group errgroup.Group
	for i := range outcomes {
		group.Go(func() error {
			r := s.Reader(s.Snapshot.Texts())
			defer func() { outcomes[i].Stale = r.texts.Stale }()
			return storage.Guard(func() error {
				for place := int(next.Add(1)) - 1; place < len(targets) && ctx.Err() == nil; place = int(next.Add(1)) - 1 {
					if visit(r, place) != nil {
						outcomes[i].Unsearched = append(outcomes[i].Unsearched, targets[place].File.Path)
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
