// Package document takes the text out of files that are not plain text: notebooks, PDFs and Word documents.
// The text carries its own structure, as lines that open a section, a page or a cell, so that
// package parse can find it again from the text alone.
package document

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode"

	"sindexer/internal/parse/symbol"
)

// These errors lie in the file, so reading it again is useless until it changes. Any other error may be temporary.
var (
	ErrDamaged   = errors.New("damaged")
	ErrEncrypted = errors.New("encrypted")
	// ErrTooLarge says that reading the file took more memory or time than is allowed, or gave too much text.
	ErrTooLarge = errors.New("too large")
	// ErrNoText says that a file is sound but has only pictures.
	ErrNoText = errors.New("no text")
)

// MaxText is the most text that one document may give.
const MaxText = 32 << 20

// File is the content of a document.
type File = *io.SectionReader

// appendDivision appends a page or cell, unless it is blank. It indents any line that looks like the marker of
// a page or cell, so that the content cannot forge one.
func appendDivision(text []byte, kind symbol.Kind, number int, language, content string) ([]byte, error) {
	if content = strings.TrimRightFunc(strings.Map(printable, content), unicode.IsSpace); content == "" {
		return text, nil
	}
	if len(text)+len(content) > MaxText {
		return nil, ErrTooLarge
	}
	text = symbol.AppendMarker(text, kind, number, language)
	for line := range strings.SplitSeq(content, "\n") {
		if strings.HasPrefix(line, "[") && strings.HasPrefix(line[1:], kind.String()+" ") {
			text = append(text, ' ')
		}
		text = append(append(text, line...), '\n')
	}
	return append(text, '\n'), nil
}

// printable drops control characters other than tabs and newlines, and soft hyphens.
func printable(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' || r == '\u00AD' || r == '\uFFFE' {
		return -1
	}
	return r
}

// asDamaged wraps a decoding error in ErrDamaged. It leaves ErrTooLarge and errors of the file system as they are.
func asDamaged(err error) error {
	if _, system := errors.AsType[*fs.PathError](err); err == nil || system || errors.Is(err, ErrTooLarge) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

// StartsWith reports whether a file starts with a signature.
func StartsWith(file File, signature string) bool {
	start := make([]byte, len(signature))
	n, _ := file.ReadAt(start, 0)
	return string(start[:n]) == signature
}
