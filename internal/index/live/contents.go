package live

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/internal/index/segment"
)

// contents is what an index holds at one moment.
type contents struct {
	parts []*part
	known map[string]location // the one live entry of each path
}

// part is a segment and what has happened to its files since it was written.
type part struct {
	*segment.Segment
	deleted *roaring.Bitmap
	stamps  stamps
	// siblings is the number of workers that shared the job that made the segment.
	siblings int
	// outdated segments still answer, but are to be built again.
	outdated bool

	totalWeight, liveWeight          int64
	liveFiles, liveTexts, liveChunks int
}

// weightOf is roughly what it costs to index a file, in bytes of text.
func weightOf(size int64) int64 {
	const perFile = 512
	return size + perFile
}

// location is a file's entry in a part.
type location struct {
	*part
	number int
}

func (l location) file() *segment.File { return &l.Files[l.number] }

// tally adds a file to its part's live totals, or with sign -1 takes it out.
func (l location) tally(sign int) {
	l.liveFiles += sign
	l.liveChunks += sign * int(l.file().Chunks)
	l.liveWeight += int64(sign) * l.weight()
	if l.file().Chunks > 0 {
		l.liveTexts += sign
	}
}

func (l location) weight() int64 {
	if l.file().Chunks == 0 && !l.file().Summarized {
		return weightOf(0)
	}
	return weightOf(int64(l.file().Size))
}

func (p *part) weightOfAll() (weight int64) {
	for number := range p.Files {
		weight += location{p, number}.weight()
	}
	return weight
}

// live yields the files of a part that are not deleted.
func (p *part) live(yield func(location) bool) {
	none := p.deleted.IsEmpty()
	for number := range p.Files {
		if (none || !p.deleted.ContainsInt(number)) && !yield(location{p, number}) {
			return
		}
	}
}

// add appends a part, whose live files supersede any others of the same paths.
func (c *contents) add(p *part) {
	if c.known == nil {
		c.known = make(map[string]location, len(p.Files))
	}
	p.totalWeight = p.weightOfAll()
	for at := range p.live {
		c.enter(at)
	}
	c.parts = append(c.parts, p)
}

func (c *contents) enter(at location) {
	c.remove(at.file().Path)
	c.known[at.file().Path] = at
	at.tally(+1)
}

func (c *contents) remove(path string) {
	if at, ok := c.known[path]; ok {
		delete(c.known, path)
		delete(at.stamps.recent, at.number)
		at.deleted.AddInt(at.number)
		at.tally(-1)
	}
}

// dropEmpty lets go of the parts that have no live file.
func (c *contents) dropEmpty() {
	c.parts = slices.DeleteFunc(c.parts, func(p *part) bool {
		if p.liveFiles == 0 {
			p.Storage.Release()
		}
		return p.liveFiles == 0
	})
}

// replaceWith makes c hold the stored parts, at a cost that depends only on how the two differ. It calls moved for each entry
// that leaves, and then for each that enters.
func (c *contents) replaceWith(stored []*part, moved func(location)) {
	same := func(p *part) func(*part) bool { return func(other *part) bool { return other.Segment == p.Segment } }
	held := c.parts
	for _, p := range held {
		leaving := roaring.Flip(p.deleted, 0, uint64(len(p.Files)))
		if i := slices.IndexFunc(stored, same(p)); i >= 0 {
			leaving.And(stored[i].deleted)
		}
		for number := range roaring.Values(leaving) {
			moved(location{p, int(number)})
			c.remove(p.Files[number].Path)
		}
	}
	if c.parts = nil; len(c.known) == 0 {
		files := 0
		for _, p := range stored {
			files += len(p.Files)
		}
		c.known = make(map[string]location, files)
	}
	for _, next := range stored {
		i := slices.IndexFunc(held, same(next))
		if i < 0 {
			c.add(next)
			for at := range next.live {
				moved(at)
			}
			continue
		}
		p := held[i]
		for number := range roaring.Values(roaring.AndNot(p.deleted, next.deleted)) {
			p.deleted.Remove(number)
			c.enter(location{p, int(number)})
			moved(location{p, int(number)})
		}
		p.stamps, p.outdated, c.parts = next.stamps, next.outdated, append(c.parts, p)
	}
	release(held)
}

func release(parts []*part) {
	for _, p := range parts {
		p.Storage.Release()
	}
}

// changed records that the contents differ from the snapshot and from the store.
func (ix *Index) changed() {
	ix.dropEmpty()
	ix.dropSnapshot()
	ix.unsaved = true
}
