package source

import (
	"errors"

	"sindexer/internal/files/walk"
	"sindexer/internal/parse/lang"
)

// LargestCode is the size above which a file of code is not parsed, so that its chunks always fit one segment.
const LargestCode = 64 << 20

// IsCode reports whether a file's name is that of a programming language.
func IsCode(path string) bool { return lang.OfPath(path).IsProgramming() }

// unreadHash stands for the content of a large file that is named as code but is binary.
func unreadHash(path string) uint64 { return Hash([]byte(path)) }

// loadPlain is Load for a file without a format. Code that is over the size limit comes back as Large.
func (r *Reader) loadPlain(path string) (Text, error) {
	text, err := r.Read(path)
	if !errors.Is(err, walk.ErrTooLarge) || !IsCode(path) {
		return text, err
	}
	if r.IsBinary(path) { // a film may be called .ts
		return Text{Hash: unreadHash(path), Skip: Binary}, nil
	}
	raw, err := walk.ReadFile(r.Root, path, r.FollowSymlinks, r.buffer, LargestCode)
	if err != nil {
		return Text{}, err
	}
	r.buffer = raw
	if text = Decode(path, raw); text.Skip == "" {
		text.Skip, text.Large, text.Bytes = walk.TooLarge, text.Bytes, nil
	}
	return text, nil
}
