package gitindex

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
)

// The layout, from gitformat-index(5). Numbers are big-endian.
//
//	header     "DIRC", version (4 bytes), number of entries (4)
//	entry      stat data (40, with the mode at 24), object hash, flags (2), more flags (2, if extended), then
//	           versions 2, 3: the path, and 1 to 8 zero bytes that pad the entry to a multiple of 8
//	           version 4: how many bytes to cut from the previous path (varint), what to append, a zero byte
//	extension  signature (4), length (4), data
//	trailer    a hash of all the above
const (
	headerSize    = 12
	statSize      = 40
	modeOffset    = 24
	flagExtended  = 0x4000
	modeTypeMask  = 0o170000
	modeSubmodule = 0o160000

	// maxGrowth bounds the paths' total length as a multiple of the file's. Version 4 could otherwise ask for
	// quadratic memory; entries of 64 bytes with paths of 4,096 are within it.
	maxGrowth = 64
)

var errCorrupt = errors.New("git index is corrupt")

// decode returns the entries in file order and the data of the split-index extension, if there is one.
func (d decoder) decode(data []byte) (entries []entry, link []byte, err error) {
	hashSize := d.hashSize
	if len(data) < headerSize+hashSize || string(data[:4]) != "DIRC" {
		return nil, nil, errCorrupt
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 {
		return nil, nil, fmt.Errorf("git index version %d is unknown", version)
	}
	if uint64(count) > uint64(len(data)/(statSize+hashSize)) {
		return nil, nil, errCorrupt
	}
	d.rest, d.compressed, d.paths = data[headerSize:len(data)-hashSize], version == 4, new(strings.Builder)
	d.paths.Grow(max(0, len(data)-int(count)*(statSize+hashSize)))
	entries = make([]entry, count)
	for i := range entries {
		if !d.entry(&entries[i]) || d.paths.Len() > maxGrowth*len(data) {
			return nil, nil, errCorrupt
		}
	}
	link, err = findExtension(d.rest, "link")
	return entries, link, err
}

type decoder struct {
	rest       []byte
	hashSize   int
	compressed bool
	records    bool             // whether entries get their Record
	paths      *strings.Builder // one allocation holds the paths of all entries
	previous   string
}

func (d *decoder) entry(e *entry) (ok bool) {
	fixed := statSize + d.hashSize + 2
	if len(d.rest) < fixed+2 {
		return false
	}
	if binary.BigEndian.Uint16(d.rest[fixed-2:])&flagExtended != 0 {
		fixed += 2
	}
	if d.records {
		e.record = decodeRecord(d.rest[:fixed], d.hashSize)
	}
	kept := ""
	if d.compressed {
		cut, width := offsetVarint(d.rest[fixed:])
		if width == 0 || cut > len(d.previous) {
			return false
		}
		kept, fixed = d.previous[:len(d.previous)-cut], fixed+width
	}
	length := bytes.IndexByte(d.rest[fixed:], 0)
	size := fixed + length + 1
	if !d.compressed {
		size = (size + 7) &^ 7
	}
	if length < 0 || size > len(d.rest) {
		return false
	}
	start := d.paths.Len()
	d.paths.WriteString(kept)
	d.paths.Write(d.rest[fixed : fixed+length])
	e.path = d.paths.String()[start:]
	e.submodule = binary.BigEndian.Uint32(d.rest[modeOffset:])&modeTypeMask == modeSubmodule
	d.previous, d.rest = e.path, d.rest[size:]
	return true
}

// offsetVarint reads git's variable-length number, in which each further byte also adds one. Width 0 is failure.
func offsetVarint(data []byte) (value, width int) {
	for i, c := range data[:min(len(data), 4)] {
		value |= int(c & 0x7f)
		if c < 0x80 {
			return value, i + 1
		}
		value = (value + 1) << 7
	}
	return 0, 0
}

func findExtension(data []byte, signature string) ([]byte, error) {
	for len(data) > 0 {
		if len(data) < 8 {
			return nil, errCorrupt
		}
		end := 8 + uint64(binary.BigEndian.Uint32(data[4:]))
		if end > uint64(len(data)) {
			return nil, errCorrupt
		}
		if string(data[:4]) == signature {
			return data[8:end], nil
		}
		data = data[end:]
	}
	return nil, nil
}
