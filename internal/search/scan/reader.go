package scan

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/live"
)

// Reader reads targets and matches their lines, for one goroutine.
type Reader struct {
	matcher *Matcher
	// texts notes the indexed files that have changed.
	texts  *live.Texts
	search *Search
	direct source.Reader
	buffer []byte
}

// Reader returns a new reader that reads indexed files through texts.
func (s *Search) Reader(texts *live.Texts) *Reader {
	r := &Reader{matcher: s.Matcher(), texts: texts, search: s, direct: s.Snapshot.Reader}
	r.direct.MaxFileSize = source.WholeBytes
	return r
}

// whole returns a target's text, valid until the next call, or says that it has to be streamed. It is nil for a file
// that is binary, secret or gone. A file that has changed since it was indexed, as a growing log always has, is read
// as it is and counts as not indexed.
//
// Unless the text is to be shown, a file whose bytes were its text, and that still has their size, is neither decoded
// nor checked by hash.
func (r *Reader) whole(t *Target, toShow bool) (text []byte, stream bool, err error) {
	if file := t.File; t.Indexed {
		if !file.Extracted && (file.Size > source.WholeBytes || r.matcher.NamesReturn && !file.Verbatim) {
			return nil, true, nil
		}
		if file.Verbatim && !toShow && r.readRaw(t) && len(r.buffer) == int(file.Size) {
			return r.buffer, false, nil
		}
		if text := r.texts.Whole(t.Address); text != nil || file.Size == 0 {
			return text, false, nil
		}
		t.Indexed = false
	}
	if hash := r.search.Sketches.cleanHash(t); hash != 0 && r.readRaw(t) && source.Hash(r.buffer) == hash {
		return r.buffer, false, nil
	}
	read, err := r.direct.Read(t.File.Path)
	switch {
	case errors.Is(err, walk.ErrTooLarge), err == nil && r.matcher.NamesReturn && !read.Verbatim:
		return nil, true, nil
	case err != nil:
		return nil, false, unlessGone(err)
	case read.Verbatim:
		r.search.Sketches.keep(t, read.Bytes, read.Hash)
	default:
		r.search.Sketches.keep(t, read.Bytes, 0)
	}
	return read.Bytes, false, nil
}

func (r *Reader) readRaw(t *Target) bool {
	var err error
	r.buffer, err = walk.ReadFile(r.direct.Root, t.File.Path, r.direct.FollowSymlinks, r.buffer, source.WholeBytes)
	return err == nil
}

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// stream calls read with a target's masked text, if it has any.
func (r *Reader) stream(ctx context.Context, t *Target, read func(io.Reader) error) error {
	return inTurn(ctx, func() error {
		text, err := r.direct.Open(t.File.Path, source.StreamOptions{KeepReturns: r.matcher.NamesReturn})
		if text == nil {
			return err
		}
		defer text.Close()
		return read(text)
	})
}

// accepted passes on to yield the matches that the search accepts.
func (r *Reader) accepted(t *Target, yield func(*Match) bool) func(*Match) bool {
	if r.search.Accepts == nil {
		return yield
	}
	return func(m *Match) bool { return !r.search.Accepts(t, m) || yield(m) }
}

// Excerpts returns some of the lines that were counted in a target, after passing over others. It returns fewer if
// the file has changed since.
func (r *Reader) Excerpts(ctx context.Context, t *Target, tally *Tally, skip, count int) (lines []Excerpt) {
	if count = min(count, tally.Count-skip); skip+count <= len(tally.first) {
		return tally.first[skip : skip+count]
	}
	yield := r.accepted(t, func(m *Match) bool {
		if skip--; skip < 0 {
			lines = append(lines, m.Excerpt(r.search.Context, r.search.LineBytes))
		}
		return len(lines) < count
	})
	if text, stream, _ := r.whole(t, true); stream { // it could be read a moment ago
		_ = r.stream(ctx, t, func(text io.Reader) error { return r.matcher.Stream(ctx, text, r.search.Context, yield) })
	} else {
		r.matcher.Text(ctx, text, yield)
	}
	return lines
}

// Text returns the text of a target that is not indexed, or nil if it has more than a number of bytes.
func (r *Reader) Text(t *Target, most int64) []byte {
	reader := r.search.Snapshot.Reader
	reader.MaxFileSize = most
	text, _ := reader.Read(t.File.Path)
	return text.Bytes
}
