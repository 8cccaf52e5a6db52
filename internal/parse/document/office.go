package document

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The bounds on an Office package. Package zip already refuses a part that is larger than its header says.
const (
	maxDirectoryBytes = 4 << 20
	maxPartBytes      = 128 << 20
	maxTokenBytes     = 4 << 20
)

var errNoPart = errors.New("a part is missing")

// officePackage is a ZIP archive of XML parts.
type officePackage struct{ *zip.Reader }

// limitedFile fails with ErrTooLarge once too many bytes have been read.
type limitedFile struct {
	File
	left int64
}

func (f *limitedFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.left -= int64(len(p)); f.left < 0 {
		return 0, ErrTooLarge
	}
	return f.File.ReadAt(p, offset)
}

// limitedReader is the same for a stream.
type limitedReader struct {
	io.Reader
	left int64
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if r.left -= int64(n); r.left < 0 {
		return 0, ErrTooLarge
	}
	return n, err
}

func openPackage(file File) (officePackage, error) {
	limited := &limitedFile{file, maxDirectoryBytes}
	archive, err := zip.NewReader(limited, file.Size())
	limited.left = math.MaxInt64
	return officePackage{archive}, err
}

// mainPart returns the name of the part that holds the document.
func (p officePackage) mainPart() (string, error) {
	name := "word/document.xml"
	err := p.readPart("_rels/.rels", func(token xml.Token) error {
		if e, ok := token.(xml.StartElement); ok && strings.HasSuffix(attribute(e, "Type"), "/officeDocument") {
			name = strings.TrimPrefix(attribute(e, "Target"), "/")
		}
		return nil
	})
	if errors.Is(err, errNoPart) {
		err = nil
	}
	return name, err
}

// readPart streams the tokens of a part. Entities that a document defines itself are errors, so nothing expands.
func (p officePackage) readPart(name string, visit func(xml.Token) error) error {
	i := slices.IndexFunc(p.File, func(f *zip.File) bool { return strings.EqualFold(strings.ReplaceAll(f.Name, `\`, "/"), name) })
	if i < 0 {
		return errNoPart
	}
	if p.File[i].UncompressedSize64 > maxPartBytes {
		return ErrTooLarge
	}
	part, err := p.File[i].Open()
	if err != nil {
		return err
	}
	defer part.Close()
	// A part is UTF-8, or UTF-16 with a byte order mark, which has been decoded before the declaration is read.
	perToken := &limitedReader{Reader: transform.NewReader(part, unicode.BOMOverride(transform.Nop))}
	decoder := xml.NewDecoder(perToken)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for err == nil {
		perToken.left = maxTokenBytes
		var token xml.Token
		if token, err = decoder.RawToken(); err == nil {
			err = visit(token)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
