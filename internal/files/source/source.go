// Package source turns a repository's files into the text that is indexed and shown.
package source

import (
	"io"

	"github.com/cespare/xxhash/v2"

	"sindexer/internal/files/walk"
)

// Binary is the reason for skipping a file that is not text.
const Binary walk.Reason = "binary"

// sniffBytes is as far as git looks for a zero byte.
const sniffBytes = 8000

// Text is a file's content: valid UTF-8 with LF line ends, and without private keys.
type Text struct {
	Bytes []byte
	// Hash identifies the file's bytes as they are on disk.
	Hash uint64
	// Skip, if set, is why the file has no text.
	Skip walk.Reason
	// Verbatim says that Bytes equals the file, so that a range of it can be read directly.
	Verbatim bool
	// NotUTF8 says that some bytes were not text and have been replaced.
	NotUTF8 bool
	// Extracted says that the text was taken from a document, and that its lines are not the file's.
	Extracted bool
	// Large is the text of a file of code that is skipped for its size. It is only to be summarized.
	Large []byte
}

// Hash identifies a file's bytes or a chunk's text.
func Hash(data []byte) uint64 { return xxhash.Sum64(data) }

// Reader reads the files of one root into a buffer that it reuses.
type Reader struct {
	Root           string
	FollowSymlinks bool
	// MaxFileSize is the size above which Read fails.
	MaxFileSize int64
	// OCR has Load read scanned pages. Home, if set, is a private folder where it may keep the compiled PDF engine.
	OCR  bool
	Home string

	buffer []byte
}

// Read returns the text of a file, valid until the next call.
func (r *Reader) Read(path string) (Text, error) {
	raw, err := walk.ReadFile(r.Root, path, r.FollowSymlinks, r.buffer, r.MaxFileSize)
	if err != nil {
		return Text{}, err
	}
	r.buffer = raw
	return Decode(path, raw), nil
}

// ReadVerbatim is Read for a file that was found to be Verbatim, if its Hash is still the same. It decodes nothing.
func (r *Reader) ReadVerbatim(path string) (Text, error) {
	raw, err := walk.ReadFile(r.Root, path, r.FollowSymlinks, r.buffer, r.MaxFileSize)
	r.buffer = raw
	return Text{Bytes: raw, Hash: Hash(raw)}, err
}

// ReadRange returns bytes of a file as they are on disk, in a new slice.
func (r *Reader) ReadRange(path string, start, end uint32) ([]byte, error) {
	data := make([]byte, end-start)
	return data, walk.ReadAt(r.Root, path, r.FollowSymlinks, data, int64(start))
}

// IsBinary reports whether a large file's start shows that it is not text.
func (r *Reader) IsBinary(path string) bool {
	file, err := walk.Open(r.Root, path, r.FollowSymlinks)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, sniffBytes))
	return err == nil && decode(path, start).Skip == Binary
}
