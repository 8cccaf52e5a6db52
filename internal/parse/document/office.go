package document

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The bounds on an Office package. Package zip already refuses a part that is larger than its header says.
const (
	maxDirectoryBytes = 4 << 20
	maxPartBytes      = 128 << 20
	maxPackageBytes   = 256 << 20
	maxTokenBytes     = 4 << 20
)

var errNoPart = errors.New("a part is missing")

// officePackage is a ZIP archive of XML parts.
type officePackage struct {
	*zip.Reader
	// left is how many more bytes its parts, and those of documents inside it, may expand to.
	left *uint64
}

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

func openPackage(file File, left *uint64) (officePackage, error) {
	limited := &limitedFile{file, maxDirectoryBytes}
	archive, err := zip.NewReader(limited, file.Size())
	limited.left = math.MaxInt64
	return officePackage{archive, left}, err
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

// link leads from one part to another. Its sort is the last word of its type, such as "header".
type link struct{ id, sort, part string }

// linksOf returns the links from a part to others in the package.
func (p officePackage) linksOf(name string) (links []link, err error) {
	const mostLinks = 10_000
	err = p.readPart(path.Join(path.Dir(name), "_rels", path.Base(name)+".rels"), func(token xml.Token) error {
		if e, ok := token.(xml.StartElement); ok && len(links) < mostLinks && attribute(e, "TargetMode") != "External" {
			target, fromTop := strings.CutPrefix(attribute(e, "Target"), "/")
			if !fromTop {
				target = path.Join(path.Dir(name), target)
			}
			links = append(links, link{attribute(e, "Id"), path.Base(attribute(e, "Type")), target})
		}
		return nil
	})
	if errors.Is(err, errNoPart) {
		err = nil
	}
	return links, err
}

// openPart counts a part against what is left for the package, since many links may lead to one.
func (p officePackage) openPart(name string) (io.ReadCloser, error) {
	i := slices.IndexFunc(p.File, func(f *zip.File) bool { return strings.EqualFold(strings.ReplaceAll(f.Name, `\`, "/"), name) })
	if i < 0 {
		return nil, errNoPart
	}
	size := p.File[i].UncompressedSize64
	if size > min(maxPartBytes, *p.left) {
		return nil, ErrTooLarge
	}
	*p.left -= size
	return p.File[i].Open()
}

// readPart streams the tokens of a part. Entities that a document defines itself are errors, so nothing expands.
func (p officePackage) readPart(name string, visit func(xml.Token) error) error {
	part, err := p.openPart(name)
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
