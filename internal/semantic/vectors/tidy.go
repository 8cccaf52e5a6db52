package vectors

import (
	"context"
	"math/bits"
	"slices"
	"time"
)

const (
	// mergeWidth packs of about one size become one.
	mergeWidth = 8
	// linkRows is the size from which a graph repays the time to build it.
	linkRows = 50_000
	// Vectors of chunks that are gone serve when a branch comes back. They are dropped only when there are more of
	// them than of live ones plus spareRows and, if they were paid for, after spareTime.
	spareRows = 20_000
	spareTime = 30 * 24 * time.Hour
)

// mergeTask is some packs that are to become one.
type mergeTask struct {
	packs []*pack
	// only, if set, is the view whose live rows alone are kept.
	only *View
	link bool
}

// fullTier returns small packs of like size, if there are enough of them to merge.
func fullTier(packs []*pack) *mergeTask {
	tiers := map[int][]*pack{}
	for _, p := range packs {
		if p.Rows < linkRows && p.Rows*p.Dimensions < packBytes/mergeWidth*2 {
			tier := bits.Len(uint(p.Rows)/16) / 3
			if tiers[tier] = append(tiers[tier], p); len(tiers[tier]) == mergeWidth {
				return &mergeTask{packs: tiers[tier]}
			}
		}
	}
	return nil
}

// nextMerge returns the next merge, or nil.
func (k *Keeper) nextMerge(v *View) *mergeTask {
	if c := fullTier(v.packs); c != nil {
		return c
	}
	spare := -v.Covered
	for _, p := range v.packs {
		spare += p.Rows
	}
	for i, p := range v.packs {
		live := int(v.live[i].GetCardinality())
		if spare > v.Covered+spareRows && 2*live < p.Rows && (!k.isCostly() || time.Since(p.Written) > spareTime) {
			return &mergeTask{packs: []*pack{p}, only: v}
		}
		if !p.Linked && live >= linkRows && k.Mirror == nil {
			return &mergeTask{packs: []*pack{p}, link: true}
		}
	}
	return nil
}

func (r *run) tidy(ctx context.Context) (err error) {
	for more := true; more && err == nil && ctx.Err() == nil; {
		err = r.withView(func(v *View) error {
			c := r.nextMerge(v)
			if more = c != nil; !more {
				return nil
			}
			return r.rewrite(ctx, c)
		})
	}
	return err
}

// mergeSmall keeps packs few while a long run saves them often.
func (r *run) mergeSmall() error {
	for {
		r.mu.Lock()
		c := fullTier(r.packs)
		if c == nil {
			r.mu.Unlock()
			return nil
		}
		retain(c.packs)
		r.mu.Unlock()
		err := r.rewrite(context.Background(), c)
		if release(c.packs); err != nil {
			return err
		}
	}
}

func (r *run) rewrite(ctx context.Context, c *mergeTask) error {
	var b packBuilder
	for _, p := range c.packs {
		mirrored := r.mirroredRows(p)
		for row := range p.Rows {
			if c.only != nil && c.only.owners[slices.Index(c.only.packs, p)][row] == 0 {
				continue
			}
			if mirrored.ContainsInt(row) {
				b.mirrored.AddInt(len(b.keys))
			}
			b.copyRow(rowRef{p, row})
		}
	}
	if b.linked = c.link; b.linked {
		if err := b.index.Link(ctx, r.Workers); err != nil {
			return err
		}
	}
	return r.publish(&b, func(p *pack) bool { return slices.Contains(c.packs, p) })
}
