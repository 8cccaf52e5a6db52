package live

import (
	"encoding/binary"
	"fmt"

	"sindexer/storage"
)

// stamps are those of a part's files where they differ from the segment's: the files were touched, or the segment was
// made in another checkout. A few stand in the manifest. More would slow every edit, so they go to a file of their own.
type stamps struct {
	recent map[int]uint64
	// table, unless it is nil, has a little-endian uint64 for each file, and is the one section of the file tableName.
	table     []byte
	tableName string
}

const mostRecentStamps = 256

func (l location) stamp() uint64 {
	if stamp, ok := l.stamps.recent[l.number]; ok {
		return stamp
	}
	if l.stamps.table != nil {
		return binary.LittleEndian.Uint64(l.stamps.table[8*l.number:])
	}
	return l.file().Stamp
}

func (l location) restamp(stamp uint64) {
	if l.stamps.recent == nil {
		l.stamps.recent = map[int]uint64{}
	}
	l.stamps.recent[l.number] = stamp
}

// saveStamps writes a new table if the recent stamps are too many.
func (p *part) saveStamps(store *storage.Store) error {
	if len(p.stamps.recent) <= mostRecentStamps {
		return nil
	}
	table := make([]byte, 0, 8*len(p.Files))
	for number := range p.Files {
		table = binary.LittleEndian.AppendUint64(table, location{p, number}.stamp())
	}
	file, err := store.WriteFile(storage.Content{{table}}, false)
	if err != nil {
		return err
	}
	defer file.Release()
	p.stamps = stamps{table: table, tableName: file.Name()}
	return nil
}

// loadStamps reads a table. Without it the part is still right, and its files are compared by content once more.
func (p *part) loadStamps(store *storage.Store, name string) error {
	file, err := store.OpenFile(name)
	if err != nil {
		return err
	}
	defer file.Release()
	return storage.Guard(func() error {
		sections := file.Sections()
		if len(sections) != 1 || sections[0].Len() != 8*len(p.Files) {
			return fmt.Errorf("%w: %s is no table of stamps", storage.ErrDamaged, name)
		}
		p.stamps.table, p.stamps.tableName = append([]byte(nil), sections[0].All()...), name
		return nil
	})
}
