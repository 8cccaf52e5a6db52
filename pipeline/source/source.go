// Package source turns a repository's files into the text that is indexed and shown.
package source

import (
	"bytes"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sindexer/pipeline/walk"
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
	return Decode(raw), nil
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
	start, err := r.ReadRange(path, 0, sniffBytes)
	return err == nil && Decode(start).Skip == Binary
}

// Decode turns a file's bytes into text. It may change them, and the text may share their memory.
func Decode(raw []byte) Text {
	text := Text{Bytes: raw, Hash: Hash(raw)}
	if valid := utf8.Valid(raw); !valid || bytes.HasPrefix(raw, []byte("\uFEFF")) {
		if len(raw) > sniffBytes && Decode(bytes.Clone(raw[:sniffBytes])).Skip == Binary {
			return Text{Hash: text.Hash, Skip: Binary}
		}
		// Neither decoder fails: each replaces what it cannot read.
		decoder := transform.Chain(unicode.BOMOverride(transform.Nop), unicode.UTF8.NewDecoder())
		text.Bytes, _, _ = transform.Bytes(decoder, raw)
		text.NotUTF8 = !valid && bytes.Contains(text.Bytes, []byte("\uFFFD"))
	}
	if bytes.IndexByte(text.Bytes[:min(len(text.Bytes), sniffBytes)], 0) >= 0 {
		return Text{Hash: text.Hash, Skip: Binary}
	}
	if bytes.IndexByte(text.Bytes, '\r') >= 0 {
		lineEnd := "\r\n"
		if bytes.IndexByte(text.Bytes, '\n') < 0 { // beside line feeds, a lone return is no line end to git
			lineEnd = "\r"
		}
		text.Bytes = bytes.ReplaceAll(text.Bytes, []byte(lineEnd), []byte("\n"))
	}
	if walk.SecretContent(text.Bytes) {
		return Text{Hash: text.Hash, Skip: walk.Secret}
	}
	walk.RedactSecrets(text.Bytes)
	text.Verbatim = Hash(text.Bytes) == text.Hash
	return text
}
