package gitindex

import "encoding/binary"

// Record is what git has staged for a path, and the status that the file had then.
type Record struct {
	Hash []byte
	// Modified and Changed are in nanoseconds since 1970. Size and Inode are cut to 32 bits.
	Modified, Changed int64
	Size, Inode       uint32
	// Unsettled says that the path is in conflict or only meant to be added, so that Hash is not the file's.
	Unsettled bool
	// Sparse says that the path is left out of the work tree on purpose.
	Sparse bool
}

// ReadRecords is [Read] with each path's record. A folder that a sparse index leaves closed ends in a slash.
func ReadRecords(readFile ReadFile, hashSize int) (map[string]*Record, error) {
	entries, err := readEntries(readFile, decoder{hashSize: hashSize, records: true})
	records := make(map[string]*Record, len(entries))
	for _, e := range entries {
		records[e.path] = e.record
	}
	return records, err
}

// decodeRecord reads an entry up to its path.
func decodeRecord(data []byte, hashSize int) *Record {
	const stageBits, skipWorktree, intentToAdd = 0x3000, 0x4000, 0x2000
	word := func(i int) uint32 { return binary.BigEndian.Uint32(data[4*i:]) }
	flags, more := data[statSize+hashSize:], uint16(0)
	if len(flags) > 2 {
		more = binary.BigEndian.Uint16(flags[2:])
	}
	return &Record{
		Hash: data[statSize:][:hashSize], Inode: word(5), Size: word(9),
		Changed: int64(word(0))*1e9 + int64(word(1)), Modified: int64(word(2))*1e9 + int64(word(3)),
		Unsettled: binary.BigEndian.Uint16(flags)&stageBits != 0 || more&intentToAdd != 0, Sparse: more&skipWorktree != 0,
	}
}
