package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/cespare/xxhash/v2"

	"sindexer/internal/files/walk"
	"sindexer/internal/parse/document"
	"sindexer/internal/parse/unity"
)

// The reasons for skipping a document.
const (
	Damaged   walk.Reason = "damaged"
	Encrypted walk.Reason = "encrypted"
	NoText    walk.Reason = "no_text" // a scan, read without OCR
	// LFSPointer stands for a document that Git LFS has not downloaded.
	LFSPointer walk.Reason = "lfs_pointer"
	// TooComplex is a document that takes more time or memory than is allowed, or gives too much text.
	TooComplex walk.Reason = "too_complex"
)

// largeText is the size from which one file decides how much memory indexing takes.
const largeText = 8 << 20

// Load is Read for indexing: of a document it returns the extracted text. As that takes long, it first asks recall,
// which may know the text of the content with a hash, or not need it.
func (r *Reader) Load(ctx context.Context, path string, recall func(hash uint64) (Text, bool)) (Text, error) {
	f, ok := formatOf(path)
	if !ok {
		return r.loadPlain(path)
	}
	file, err := walk.Open(r.Root, path, r.FollowSymlinks)
	if err != nil {
		return Text{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Text{}, err
	}
	if info.Size() > max(f.maxSize, r.MaxFileSize) {
		return Text{}, walk.ErrTooLarge
	}
	if f.accepts != nil {
		raw, err := io.ReadAll(io.NewSectionReader(file, 0, sniffBytes))
		if err != nil {
			return Text{}, err
		}
		if start := Decode(path, raw); !f.accepts(start) {
			return r.readOrSkip(path, info.Size(), Text{Hash: start.Hash + uint64(info.Size()), Skip: cmp.Or(start.Skip, walk.TooLarge)})
		}
	}
	hash, err := f.hash(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return Text{}, err
	}
	if text, ok := recall(hash); ok {
		return text, nil
	}
	extracted, err := f.extract(ctx, r, io.NewSectionReader(file, 0, info.Size()))
	switch {
	case err == nil:
		if len(extracted) > largeText {
			runtime.GC() // or the heap grows to twice what the extraction held, before indexing can use that memory
		}
		text := Decode(path, slices.DeleteFunc(extracted, func(c byte) bool { return c == 0 }))
		return Text{Bytes: text.Bytes, Hash: hash, Skip: text.Skip, Extracted: text.Skip == ""}, nil
	case reasonFor(err) != "" && f.isText:
		return r.readOrSkip(path, info.Size(), Text{Hash: hash, Skip: walk.TooLarge})
	case reasonFor(err) == Damaged && document.StartsWith(io.NewSectionReader(file, 0, info.Size()), "version https://git-lfs."):
		return Text{Hash: hash, Skip: LFSPointer}, nil
	case reasonFor(err) != "":
		return Text{Hash: hash, Skip: reasonFor(err)}, nil
	}
	return Text{}, err
}

// readOrSkip reads a file as plain text, or returns skipped if it is too large for that.
func (r *Reader) readOrSkip(path string, size int64, skipped Text) (Text, error) {
	if size > r.MaxFileSize {
		return skipped, nil
	}
	return r.Read(path)
}

// Holds reports whether a file can be read and has the content with a hash.
func (r *Reader) Holds(path string, hash uint64) bool {
	if _, isDocument := formatOf(path); !isDocument { // it need not be decoded
		raw, err := walk.ReadFile(r.Root, path, r.FollowSymlinks, r.buffer, SizeLimit(path, r.MaxFileSize))
		r.buffer = raw
		return err == nil && (Hash(raw) == hash || int64(len(raw)) > r.MaxFileSize && hash == unreadHash(path) && r.IsBinary(path))
	}
	text, err := r.Load(context.Background(), path, func(found uint64) (Text, bool) { return Text{Hash: found}, true })
	return err == nil && text.Hash == hash
}

func (f format) hash(file document.File) (uint64, error) {
	digest := xxhash.New()
	if f.opaque && file.Size() > sniffBytes {
		digest.ResetWithSeed(uint64(file.Size()))
		file = io.NewSectionReader(file, 0, sniffBytes)
	}
	_, err := io.Copy(digest, file)
	return digest.Sum64(), err
}

// reasonFor returns the reason to skip a file for as long as it stays the same, if the fault is the file's.
func reasonFor(err error) walk.Reason {
	switch {
	case errors.Is(err, document.ErrDamaged), errors.Is(err, unity.ErrDamaged):
		return Damaged
	case errors.Is(err, document.ErrEncrypted):
		return Encrypted
	case errors.Is(err, document.ErrNoText):
		return NoText
	case errors.Is(err, document.ErrTooLarge), errors.Is(err, unity.ErrTooLarge):
		return TooComplex
	}
	return ""
}
