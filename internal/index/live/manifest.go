package live

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/bm25"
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
	// Settings are those of the segments that are not outdated. The identity may be a step ahead.
	Settings Settings `json:"settings"`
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
	// Stamps holds a little-endian uint16 file number and uint64 stamp for each recent stamp; see [stamps].
	Stamps     []byte `json:"stamps,omitempty"`
	StampTable string `json:"stamp_table,omitempty"`
	// Files and Sample tell other indexes whether the segment may be of use to them; see [lender].
	Files  int    `json:"files"`
	Sample []byte `json:"sample"`
}

const stampBytes = 10

// StoredChunks returns the number of chunks in a stored index, or 0 if its manifest cannot be read.
func StoredChunks(store *storage.Store) int {
	var m manifest
	_, _ = store.Read(storage.Manifest, &m)
	return m.Chunks
}

// files names all that the manifest needs of its store.
func (m manifest) files() (names []string) {
	for _, entry := range m.Segments {
		if names = append(names, entry.Name); entry.StampTable != "" {
			names = append(names, entry.StampTable)
		}
	}
	return names
}

func (c *contents) manifest(settings Settings) (manifest, error) {
	m := manifest{Format: segment.Format, Settings: settings}
	for _, p := range c.parts {
		entry := manifestEntry{
			Name: p.Storage.Name(), Siblings: p.siblings, Outdated: p.outdated,
			StampTable: p.stamps.tableName, Files: len(p.Files), Sample: sampleOf(p.Files),
		}
		var err error
		if entry.Deleted, err = p.deleted.ToBytes(); err != nil {
			return m, err
		}
		for number, stamp := range p.stamps.recent {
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
	settings Settings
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
	s.settings, s.missing = m.Settings, m.Missing
	for i, entry := range m.Segments {
		if slices.ContainsFunc(m.Segments[:i], func(earlier manifestEntry) bool { return earlier.Name == entry.Name }) {
			continue
		}
		p, err := entry.open(store, open)
		if err != nil {
			s.problem = err
			continue
		}
		if s.parts = append(s.parts, p); entry.StampTable != p.stamps.tableName {
			s.problem = cmp.Or(p.loadStamps(store, entry.StampTable), s.problem)
		}
	}
	return s
}

func (e manifestEntry) open(store *storage.Store, open []*part) (*part, error) {
	p := &part{deleted: roaring.New(), siblings: max(e.Siblings, 1), outdated: e.Outdated}
	if p.deleted.UnmarshalBinary(e.Deleted) != nil || p.deleted.Validate() != nil ||
		!p.deleted.IsEmpty() && int(p.deleted.Maximum()) >= min(e.Files, bm25.MaxDocuments) {
		return nil, fmt.Errorf("%w: the deletions of %s", storage.ErrDamaged, e.Name)
	}
	for stamps := e.Stamps; len(stamps) >= stampBytes; stamps = stamps[stampBytes:] {
		location{p, int(binary.LittleEndian.Uint16(stamps))}.restamp(binary.LittleEndian.Uint64(stamps[2:]))
	}
	for _, held := range open {
		if held.Storage.Name() == e.Name && held.Storage.Intact() {
			held.Storage.Retain()
			if p.Segment = held.Segment; held.stamps.tableName == e.StampTable {
				p.stamps.table, p.stamps.tableName = held.stamps.table, e.StampTable
			}
			return p, nil
		}
	}
	var err error
	p.Segment, err = openSegment(store, e.Name)
	return p, err
}

func openSegment(store *storage.Store, name string) (*segment.Segment, error) {
	file, err := store.OpenFile(name)
	if err != nil {
		return nil, err
	}
	return segment.Open(file)
}
