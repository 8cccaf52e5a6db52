package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"sindexer/internal/files/secret"
	"sindexer/internal/files/walk"
)

// WholeBytes is the size up to which a file is best read whole. No file that is a secret as a whole is larger.
const WholeBytes = 1 << 20

// Stream is the text of a file as [Reader.Read] gives it, in a bounded amount of memory.
type Stream struct {
	// Size is that of the file when it was opened. What is appended later is not read.
	Size int64

	file *os.File
	text io.Reader
	// The digests are of the text before and after masking.
	unmasked, given *xxhash.Digest
}

// StreamOptions adjust [Reader.Open].
type StreamOptions struct {
	// KeepReturns leaves the CR in each CRLF.
	KeepReturns bool
	// Unmasked saves the time of masking. Nothing that was read may be used until [Stream.Hash] has shown the text to
	// be one in which there was nothing to mask.
	Unmasked bool
}

// Open returns the text of a file of any size, or nil if it is binary or a secret.
func (r *Reader) Open(path string, options StreamOptions) (*Stream, error) {
	file, err := walk.Open(r.Root, path, r.FollowSymlinks)
	if err != nil {
		return nil, err
	}
	s := &Stream{file: file, unmasked: xxhash.New(), given: xxhash.New()}
	if isText, err := s.begin(path, options); !isText {
		_ = file.Close()
		return nil, err
	}
	return s, nil
}

func (s *Stream) begin(path string, options StreamOptions) (isText bool, err error) {
	info, err := s.file.Stat()
	if err != nil {
		return false, err
	}
	const sampleBytes = 64 << 10
	size := int64(sampleBytes)
	if s.Size = info.Size(); s.Size <= WholeBytes {
		size = s.Size
	}
	start := make([]byte, size)
	n, err := s.file.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	start = start[:n]
	if skip := Decode(path, bytes.Clone(start)).Skip; skip == Binary || skip != "" && s.Size <= WholeBytes {
		return false, nil
	}
	decoder := decoderFor(path, start)
	if declaredEncoding(path, start) != encoding.Nop && s.isUTF8() { // as in Decode, that outweighs a declaration
		decoder = decoderFor(path, nil)
	}
	sample, _, _ := transform.Bytes(decoder, start)
	decoder.Reset()
	ends := lineEnds{keepReturns: options.KeepReturns, returnsOnly: !bytes.Contains(sample, []byte("\n")) && bytes.Contains(sample, []byte("\r"))}
	raw := bufio.NewReaderSize(io.NewSectionReader(s.file, 0, s.Size), sampleBytes)
	s.text = transform.NewReader(raw, transform.Chain(decoder, ends))
	if !options.Unmasked {
		s.text = secret.NewReader(path, io.TeeReader(s.text, s.unmasked))
	}
	return true, nil
}

func (s *Stream) isUTF8() bool {
	_, err := io.Copy(io.Discard, transform.NewReader(io.NewSectionReader(s.file, 0, s.Size), encoding.UTF8Validator))
	return err == nil
}

func (s *Stream) Read(p []byte) (int, error) {
	n, err := s.text.Read(p)
	_, _ = s.given.Write(p[:n])
	return n, err
}

// Hash identifies the text once it has been read to its end, and says whether masking was tried and changed nothing.
func (s *Stream) Hash() (hash uint64, clean bool) {
	return s.given.Sum64(), s.given.Sum64() == s.unmasked.Sum64()
}

// Close closes the file.
func (s *Stream) Close() { _ = s.file.Close() }

// lineEnds turns CRLF into LF.
type lineEnds struct {
	transform.NopResetter
	// returnsOnly says that a lone CR ends a line too. Beside line feeds it does not, as in git.
	returnsOnly, keepReturns bool
}

func (l lineEnds) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		plain := bytes.IndexByte(src[read:], '\r')
		if plain < 0 {
			plain = len(src) - read
		}
		n := copy(dst[written:], src[read:read+plain])
		if written, read = written+n, read+n; read == len(src) {
			break
		}
		if len(dst)-written < len("\r\n") {
			return written, read, transform.ErrShortDst
		}
		if read+1 == len(src) && !atEOF {
			return written, read, transform.ErrShortSrc
		}
		read++
		beforeFeed := read < len(src) && src[read] == '\n'
		if l.keepReturns || !beforeFeed && !l.returnsOnly {
			dst[written], written = '\r', written+1
		}
		if !beforeFeed && l.returnsOnly {
			dst[written], written = '\n', written+1
		}
	}
	return written, read, nil
}
