package source

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sindexer/internal/files/secret"
)

// Saved reads files as grep shows them: with the bytes and line ends that they have on disk, but for a byte order
// mark, UTF-16 and secrets. It reuses its memory, and is for one goroutine.
type Saved struct {
	// Wanted sees the text of a file before it is masked, which takes longer than searching: piece by piece, in whole
	// lines, with the offset of each and whether it is the last. Its answer must not depend on any secret.
	Wanted func(piece []byte, offset int, isLast bool) Interest
	Clean  Clean

	buffer []byte
}

// Interest is what a piece of a file shows about all of it.
type Interest uint8

// The answers of [Saved.Wanted].
const (
	Undecided Interest = iota // which after the last piece means Unwanted
	Wanted
	Unwanted
)

// SavedText is the masked text of a file, valid until the next is read. Both fields are nil if it was not wanted.
type SavedText struct {
	// Whole is all of a small file, and Stream gives a larger one.
	Whole  []byte
	Stream io.Reader
}

// ErrSecret reports a file that as a whole is a private key or a credential store.
var ErrSecret = errors.New("a secret file")

// savedBytes is more than any file that is a secret as a whole has.
const savedBytes = 320 << 10

// Read returns the text of a file that can seek.
func (s *Saved) Read(path string, file io.ReadSeeker) (SavedText, error) {
	if s.buffer == nil {
		s.buffer = make([]byte, savedBytes)
	}
	n, isLast, err := fill(file, s.buffer)
	if err != nil {
		return SavedText{}, err
	}
	text := s.buffer[:n]
	if isWide(text) {
		return wideText(path, io.MultiReader(bytes.NewReader(text), file))
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if isLast {
		if secret.Content(text) {
			return SavedText{}, ErrSecret
		}
		if s.Wanted(text, 0, true) != Wanted {
			return SavedText{}, nil
		}
		if !s.Clean.has(path, s.buffer[:n]) {
			secret.Mask(path, text)
		}
		return SavedText{Whole: text}, nil
	}
	start := int64(n - len(text))
	if interest, err := s.sample(file, text); err != nil || interest != Wanted {
		return SavedText{}, err
	}
	_, err = file.Seek(start, io.SeekStart)
	return SavedText{Stream: secret.NewReader(path, file)}, err
}

// sample shows a file to Wanted until that decides, given its start.
func (s *Saved) sample(file io.Reader, text []byte) (Interest, error) {
	for offset, isLast := 0, false; ; {
		end := len(text)
		if !isLast {
			if end = bytes.LastIndexByte(text, '\n') + 1; end == 0 {
				return Wanted, nil // the line is too long to judge here
			}
		}
		if interest := s.Wanted(text[:end], offset, isLast); interest != Undecided || isLast {
			return interest, nil
		}
		kept := copy(s.buffer, text[end:])
		n, ended, err := fill(file, s.buffer[kept:])
		if err != nil {
			return Unwanted, err
		}
		text, offset, isLast = s.buffer[:kept+n], offset+end, ended
	}
}

func fill(file io.Reader, buffer []byte) (n int, ended bool, err error) {
	n, err = io.ReadFull(file, buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return n, true, nil
	}
	return n, false, err
}

func isWide(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
}

func wideText(path string, file io.Reader) (SavedText, error) {
	decoded, start := transform.NewReader(file, unicode.BOMOverride(transform.Nop)), make([]byte, savedBytes)
	n, isLast, err := fill(decoded, start)
	if isLast && secret.Content(start[:n]) {
		return SavedText{}, ErrSecret
	}
	return SavedText{Stream: secret.NewReader(path, io.MultiReader(bytes.NewReader(start[:n]), decoded))}, err
}
