package live

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/internal/index/segment"
	"sindexer/storage"
)

// Identity is the stored record of what an index covers.
type Identity struct {
	// Root is bytes because a path need not be valid UTF-8, which a JSON string must be.
	Root     []byte   `json:"root"`
	Settings Settings `json:"settings"`
}

// ReadIdentity returns the identity of a stored index.
func ReadIdentity(store *storage.Store) (identity Identity, err error) {
	_, err = store.Read(storage.Identity, &identity)
	return identity, err
}

// manifest is the stored form of contents.
type manifest struct {
	Format int `json:"format"`
	// Missing counts the files that were still to be indexed.
	Missing  int             `json:"missing"`
	Chunks   int             `json:"chunks"`
	Segments []manifestEntry `json:"segments"`
}

type manifestEntry struct {
	Name     string `json:"name"`
	Siblings int    `json:"siblings"`
	Outdated bool   `json:"outdated,omitempty"`
	// Deleted is a roaring bitmap of file numbers, in its portable form.
	Deleted []byte `json:"deleted"`
	// Stamps holds a little-endian uint16 file number and uint64 stamp for each file that has a newer stamp.
	Stamps []byte `json:"stamps,omitempty"`
}

const stampBytes = 10

// StoredChunks returns the number of chunks in a stored index, or 0 if its manifest cannot be read.
func StoredChunks(store *storage.Store) int {
	var m manifest
	_, _ = store.Read(storage.Manifest, &m)
	return m.Chunks
}

func (c *contents) manifest() (manifest, error) {
	m := manifest{Format: segment.Format}
	for _, p := range c.parts {
		entry := manifestEntry{Name: p.Storage.Name(), Siblings: p.siblings, Outdated: p.outdated}
		var err error
		if entry.Deleted, err = p.deleted.ToBytes(); err != nil {
			return m, err
		}
		for number, stamp := range p.stamps {
			entry.Stamps = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint16(entry.Stamps, uint16(number)), stamp)
		}
		m.Segments = append(m.Segments, entry)
		m.Chunks += p.liveChunks
	}
	return m, nil
}

// stored is what a store holds, as far as it can be read.
type stored struct {
	parts    []*part
	revision storage.Revision
	missing  int
	// problem is why some or all of it was left out. What was left out is simply indexed again.
	problem error
}

// load reads a store, and shares the segments that are already open.
func load(store *storage.Store, open []*part) (s stored) {
	var m manifest
	if s.revision, s.problem = store.Read(storage.Manifest, &m); s.revision == "" && !errors.Is(s.problem, storage.ErrDamaged) {
		return stored{}
	}
	if s.problem == nil && m.Format != segment.Format {
		s.problem = fmt.Errorf("the index has format %d, and this version uses %d", m.Format, segment.Format)
	}
	if s.problem != nil {
		return s
	}
	s.missing = m.Missing
	for _, entry := range m.Segments {
		p, err := entry.open(store, open)
		if err != nil {
			s.problem = err
			continue
		}
		s.parts = append(s.parts, p)
	}
	return s
}

func (e manifestEntry) open(store *storage.Store, open []*part) (*part, error) {
	p := &part{deleted: roaring.New(), siblings: max(e.Siblings, 1), outdated: e.Outdated}
	if err := p.deleted.UnmarshalBinary(e.Deleted); err != nil {
		return nil, err
	}
	for stamps := e.Stamps; len(stamps) >= stampBytes; stamps = stamps[stampBytes:] {
		location{p, int(binary.LittleEndian.Uint16(stamps))}.restamp(binary.LittleEndian.Uint64(stamps[2:]))
	}
	for _, held := range open {
		if held.Storage.Name() == e.Name && held.Storage.Intact() {
			held.Storage.Retain()
			p.Segment = held.Segment
			return p, nil
		}
	}
	file, err := store.OpenFile(e.Name)
	if err == nil {
		p.Segment, err = segment.Open(file)
	}
	return p, err
}
