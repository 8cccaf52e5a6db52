package grep

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"syscall"
	"time"
)

const (
	// outputBytes is how much output is gathered before it is written, unless outputDelay passes first.
	outputBytes = 64 << 10
	outputDelay = 20 * time.Millisecond
)

// output keeps each file's lines together.
type output struct {
	// turn is held while a file's output is written, and guards hasFiles.
	turn      sync.Mutex
	hasFiles  bool
	separator string

	mu      sync.Mutex
	writer  io.Writer
	stop    func()
	pending []byte
	timer   *time.Timer
	err     error
}

func (o *output) begin(r *run) {
	o.writer, o.stop = r.Output, r.stop
	if r.Mode == Lines && r.Terminal {
		o.separator = "\n"
	} else if r.Mode == Lines && r.Before+r.After > 0 {
		o.separator = "--\n"
	}
}

func (o *output) write(text []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.pending = append(o.pending, text...); len(o.pending) >= outputBytes {
		o.send()
	} else if o.timer == nil {
		o.timer = time.AfterFunc(outputDelay, func() { _ = o.flush() })
	}
}

// flush writes what is pending, and returns the first error that writing has had.
func (o *output) flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.timer != nil {
		o.timer.Stop()
		o.timer = nil
	}
	o.send()
	return o.err
}

func (o *output) send() {
	if o.err == nil && len(o.pending) > 0 {
		if _, o.err = o.writer.Write(o.pending); o.err != nil {
			o.stop()
		}
	}
	o.pending = o.pending[:0]
}

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // as Windows numbers them
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}

// writePart writes what has been printed of a file. No other file is written until release.
func (s *searcher) writePart() {
	if len(s.printed) == 0 {
		return
	}
	if !s.holdsOutput {
		s.out.turn.Lock()
		if s.out.hasFiles && s.out.separator != "" {
			s.out.write([]byte(s.out.separator))
		}
		s.holdsOutput, s.out.hasFiles = true, true
	}
	s.out.write(s.printed)
	s.printed = s.printed[:0]
}

func (s *searcher) release() {
	if s.writePart(); s.holdsOutput {
		s.holdsOutput = false
		s.out.turn.Unlock()
	}
}
