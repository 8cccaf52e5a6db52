package vectors

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/storage"
)

// format is that of packs and their manifest. Every later release must read it.
const format = 1

type manifest struct {
	Format int `json:"format"`
	// Mirror names the Milvus collection that the entries' Mirrored rows are in.
	Mirror string          `json:"mirror,omitempty"`
	Packs  []manifestEntry `json:"packs"`
}

type manifestEntry struct {
	Name string `json:"name"`
	packInfo
	// Mirrored is a roaring bitmap in its portable form.
	Mirrored []byte `json:"mirrored"`
}

// errNewer keeps this version from writing over what a later one has stored.
var errNewer = errors.New("the stored vectors were written by a later version of sindexer; upgrade this one")

// load opens a store's packs, sharing those that are open already. It leaves out those that are lost or damaged.
func load(store *storage.Store, open []*pack, mirror string) ([]*pack, storage.Revision, error) {
	var m manifest
	revision, err := store.Read(storage.Manifest, &m)
	if err != nil {
		m = salvage(store)
	} else if m.Format > format {
		return nil, revision, errNewer
	}
	var packs []*pack
	for _, entry := range m.Packs {
		p, err := entry.open(store, open)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, storage.ErrDamaged) {
			continue
		} else if err != nil { // the next save would delete a sound pack that is left out
			release(packs)
			return nil, revision, fmt.Errorf("cannot read the stored vectors: %w", err)
		}
		if p.mirrored = roaring.New(); m.Mirror != mirror || p.mirrored.UnmarshalBinary(entry.Mirrored) != nil {
			p.mirrored.Clear()
		}
		packs = append(packs, p)
	}
	return packs, revision, nil
}

func (e *manifestEntry) open(store *storage.Store, open []*pack) (*pack, error) {
	if i := slices.IndexFunc(open, func(p *pack) bool { return p.file.Name() == e.Name && p.file.Intact() }); i >= 0 {
		open[i].file.Retain()
		return open[i], nil
	}
	file, err := store.OpenFile(e.Name)
	if err != nil {
		return nil, err
	}
	return openPack(file, e.packInfo)
}

// salvage lists the packs of a store whose manifest is lost, since their vectors may have been paid for.
func salvage(store *storage.Store) (m manifest) {
	for _, name := range store.Files() {
		entry := manifestEntry{Name: name}
		p, err := entry.open(store, nil)
		if err != nil {
			continue
		}
		_ = storage.Guard(func() error { // a damaged pack stays out
			entry.Rows, entry.Dimensions = p.index().Len(), p.index().Dimensions()
			m.Packs = append(m.Packs, entry)
			return nil
		})
		p.file.Release()
	}
	return m
}

// save stores the list of those packs that are on disk, and removes other packs.
// Without flush, a power failure may bring back a list that lacks the new ones.
func save(store *storage.Store, packs []*pack, mirror string, flush bool) (storage.Revision, error) {
	m := manifest{Format: format, Mirror: mirror}
	var names []string
	for _, p := range packs {
		if name := p.file.Name(); name != "" {
			mirrored, err := p.mirrored.ToBytes()
			if err != nil {
				return "", err
			}
			m.Packs, names = append(m.Packs, manifestEntry{name, p.packInfo, mirrored}), append(names, name)
		}
	}
	revision, err := store.Write(storage.Manifest, m, flush)
	if err != nil {
		return "", fmt.Errorf("cannot store vectors: %w", err)
	}
	store.Sweep(names)
	return revision, nil
}

func release(packs []*pack) {
	for _, p := range packs {
		p.file.Release()
	}
}

func retain(packs []*pack) {
	for _, p := range packs {
		p.file.Retain()
	}
}
