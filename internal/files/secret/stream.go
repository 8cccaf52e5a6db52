package secret

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

const (
	// reach is the furthest that a masked byte may lie from any of the text that shows it to be secret.
	reach = 64 << 10
	// blockSize is how much a stream masks at a time. The margins on both sides are examined twice.
	blockSize = 512 << 10
)

// ErrPause is how a source that has nothing more for now, such as a pipe, asks for its whole lines to be given out.
// They are masked by what has come so far.
var ErrPause = errors.New("the source has paused")

// stream masks overlapping windows of a text, and gives out the middle of each.
type stream struct {
	path   string
	source io.Reader
	window []byte // as it was read
	done   int    // how much of the window has been given out already
	masked []byte
	ready  []byte // the part of masked that is yet to be read
	err    error
}

// NewReader returns the text of source as [Mask] would leave it, in little over a megabyte of memory however long the text
// or its lines are. Line ends may be LF or CRLF.
func NewReader(path string, source io.Reader) io.Reader { return &stream{path: path, source: source} }

func (s *stream) Read(p []byte) (int, error) {
	for len(s.ready) == 0 {
		if s.err != nil {
			return 0, s.err
		}
		s.advance()
	}
	n := copy(p, s.ready)
	s.ready = s.ready[n:]
	return n, nil
}

func (s *stream) advance() {
	const size = blockSize + 2*reach
	s.window = slices.Grow(s.window, size-len(s.window))
	for len(s.window) < size && s.err == nil {
		var n int
		n, s.err = s.source.Read(s.window[len(s.window):size])
		s.window = s.window[:len(s.window)+n]
	}
	s.masked = append(s.masked[:0], s.window...)
	Mask(s.path, s.masked)
	switch {
	case errors.Is(s.err, io.EOF):
		s.ready = s.masked[s.done:]
	case errors.Is(s.err, ErrPause):
		end := max(s.done, bytes.LastIndexByte(s.masked, '\n')+1)
		s.ready, s.err = s.masked[s.done:end], nil
		s.window, s.done = append(s.window[:0], s.window[max(0, end-reach):]...), min(end, reach)
	case s.err == nil:
		s.ready = s.masked[s.done : size-reach]
		s.window, s.done = append(s.window[:0], s.window[size-2*reach:]...), reach
	}
}
