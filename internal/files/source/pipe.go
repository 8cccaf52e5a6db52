package source

import (
	"bufio"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sindexer/internal/files/secret"
)

// pipeDelay is how long a line of a pipe waits for those after it, which may show that it holds a secret.
const pipeDelay = 200 * time.Millisecond

// ReadPipe is [Saved.Read] for input that cannot be read twice and may never end. Closing done ends the reading.
func ReadPipe(path string, input io.Reader, done <-chan struct{}) (SavedText, error) {
	p := &pipe{pieces: make(chan []byte), done: done}
	go p.pump(transform.NewReader(bufio.NewReaderSize(input, 64<<10), unicode.BOMOverride(transform.Nop)))
	var start []byte
	var err error
	for buffer := make([]byte, 32<<10); err == nil && len(start) < savedBytes; {
		var n int
		n, err = p.Read(buffer)
		start = append(start, buffer[:n]...)
	}
	if secret.Content(start) {
		return SavedText{}, ErrSecret
	}
	p.rest, p.deadline = append(start, p.rest...), time.After(pipeDelay)
	return SavedText{Stream: secret.NewReader(path, p)}, nil
}

// pipe reads ahead, and gives [secret.ErrPause] when what it has passed on has waited long enough.
type pipe struct {
	pieces chan []byte
	done   <-chan struct{}
	// err is set before pieces is closed.
	err      error
	rest     []byte
	deadline <-chan time.Time
}

func (p *pipe) pump(input io.Reader) {
	defer close(p.pieces)
	// One buffer is filled while the other is read.
	for buffers, i := [2][64 << 10]byte{}, 0; p.err == nil; i ^= 1 {
		var n int
		n, p.err = input.Read(buffers[i][:])
		select {
		case p.pieces <- buffers[i][:n]:
		case <-p.done:
			p.err = io.EOF
		}
	}
}

func (p *pipe) Read(buffer []byte) (int, error) {
	if len(p.rest) == 0 {
		var isOpen bool
		select {
		case <-p.deadline:
			p.deadline = nil
			return 0, secret.ErrPause
		case p.rest, isOpen = <-p.pieces:
		}
		if !isOpen {
			return 0, p.err
		}
		if p.deadline == nil {
			p.deadline = time.After(pipeDelay)
		}
	}
	n := copy(buffer, p.rest)
	p.rest = p.rest[n:]
	return n, nil
}
