// Package document takes the text out of files that are not plain text: notebooks, PDFs and Word documents.
// The text carries its own structure, as Markdown headings or as lines that open a page or a cell, so that
// package parse can find it again from the text alone.
package document

import (
	"errors"
	"io"
)

// The faults of a file itself. Any other error may pass while the file stays the same.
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
