package gitobject

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zlib"

	"sindexer/internal/files/gitconfig"
)

// kind is an object's type, numbered as in a pack.
type kind uint8

const (
	commitKind  kind = 1
	treeKind    kind = 2
	blobKind    kind = 3
	tagKind     kind = 4
	offsetDelta kind = 6
	idDelta     kind = 7
)

var kindNames = []string{commitKind: "commit", treeKind: "tree", blobKind: "blob", tagKind: "tag"}

// MaxObjectSize is the size of the largest object that is read.
const MaxObjectSize = 64 << 20

// maxStores bounds a chain of alternates.
const maxStores = 32

// object's data may be shared with the cache, so it is never changed.
type object struct {
	kind kind
	data []byte
}

// Blob returns a file's content in a new slice. One over limit bytes gives [ErrTooLarge], and one that a partial clone
// has not fetched gives [ErrMissing].
func (r *Repository) Blob(id ID, limit int64) ([]byte, error) {
	data, err := r.readAs(id, blobKind)
	if int64(len(data)) > limit {
		return nil, ErrTooLarge
	}
	return bytes.Clone(data), err
}

func (r *Repository) readAs(id ID, want kind) ([]byte, error) {
	o, err := r.read(id)
	if err == nil && o.kind != want {
		return nil, fmt.Errorf("%w: %s is no %s", ErrCorrupt, id, kindNames[want])
	}
	return o.data, err
}

func (r *Repository) read(id ID) (object, error) {
	o, err := r.readOnce(id)
	if errors.Is(err, ErrMissing) && r.findPacks() { // git may have just packed it
		o, err = r.readOnce(id)
	}
	if err != nil {
		return object{}, fmt.Errorf("%w: %s", err, id)
	}
	return o, nil
}

func (r *Repository) readOnce(id ID) (object, error) {
	if int(id.size) != r.hashSize {
		return object{}, ErrMissing
	}
	for i, p := range r.packs {
		if offset, found := p.find(id); found {
			r.packs[0], r.packs[i] = p, r.packs[0] // the next object is likely to be there too
			return r.unpack(p, offset)
		}
	}
	name := id.String()
	for _, store := range r.stores {
		file, err := r.open(filepath.Join(store, name[:2], name[2:]))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return object{}, err
		}
		o, err := r.inflater.loose(file)
		_ = file.Close()
		return o, err
	}
	return object{}, ErrMissing
}

// addStore adds a folder of objects and those that it borrows from.
func (r *Repository) addStore(dir string) {
	dir, err := r.realPath(dir)
	if err != nil || len(r.stores) == maxStores || slices.Contains(r.stores, dir) {
		return
	}
	r.stores = append(r.stores, dir)
	alternates, _ := r.readFile(filepath.Join(dir, "info", "alternates"), 1<<16)
	for line := range strings.Lines(string(alternates)) {
		line = strings.TrimRight(line, "\r\n")
		if unquoted, err := strconv.Unquote(line); err == nil {
			line = unquoted
		}
		if line != "" && line[0] != '#' {
			r.addStore(gitconfig.Resolve(dir, line))
		}
	}
}

// inflater reuses the decompressor's tables and buffers.
type inflater struct {
	input *bufio.Reader
	zlib  io.ReadCloser
}

func (f *inflater) buffer(source io.Reader) *bufio.Reader {
	if f.input == nil {
		f.input = bufio.NewReader(source)
	}
	f.input.Reset(source)
	return f.input
}

// start begins to decompress what comes next in the buffered source.
func (f *inflater) start() error {
	if resetter, ok := f.zlib.(zlib.Resetter); ok {
		return resetter.Reset(f.input, nil)
	}
	z, err := zlib.NewReader(f.input)
	if err == nil {
		f.zlib = z
	}
	return err
}

// rest returns the rest of the stream, which must be of the given size and match its checksum.
func (f *inflater) rest(size uint64) ([]byte, error) {
	if size > MaxObjectSize {
		return nil, ErrTooLarge
	}
	data := make([]byte, size+1)
	for done := 0; done < len(data); {
		n, err := f.zlib.Read(data[done:])
		if done += n; errors.Is(err, io.EOF) && uint64(done) == size {
			return data[:size], nil
		} else if err != nil {
			break
		}
	}
	return nil, ErrCorrupt
}

// loose reads a file that holds, compressed, "TYPE SIZE", a zero byte and the content.
func (f *inflater) loose(file io.Reader) (object, error) {
	if f.buffer(file); f.start() != nil {
		return object{}, ErrCorrupt
	}
	var header [32]byte
	for i := range header {
		if _, err := io.ReadFull(f.zlib, header[i:i+1]); err != nil {
			break
		}
		if header[i] != 0 {
			continue
		}
		name, digits, _ := strings.Cut(string(header[:i]), " ")
		size, err := strconv.ParseUint(digits, 10, 64)
		number := slices.Index(kindNames, name)
		if err != nil || number <= 0 {
			break
		}
		data, err := f.rest(size)
		return object{kind(number), data}, err
	}
	return object{}, ErrCorrupt
}
