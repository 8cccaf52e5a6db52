package source

import (
	"context"
	"fmt"
	"math"
	"path/filepath"

	"sindexer/internal/parse/document"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/unity"
)

// format is a type of file whose text has to be extracted.
type format struct {
	// maxSize takes the place of the limit on plain text.
	maxSize int64
	// accepts, if set, tells from a file's start whether it has more of the format than the name.
	// If not, it is read like any other file.
	accepts func(start Text) bool
	// opaque says that the text depends on nothing but the file's size and start, so that the rest is not read.
	opaque bool
	// isText says that a file which fails to parse is still worth searching as it stands.
	isText bool
	// slowFrom, if set, is the size from which extraction takes far more time or memory than indexing does.
	slowFrom int64
	extract  extractor
}

// extractor returns the text of a file. It may fail with one of the faults of package document.
type extractor func(ctx context.Context, r *Reader, file document.File) ([]byte, error)

// formatOf returns the format that a file's name indicates, if any.
func formatOf(file string) (format, bool) {
	switch lang.OfPath(file) {
	case lang.PDF:
		return format{maxSize: 256 << 20, slowFrom: 1, extract: extractPDF}, true
	case lang.DOCX:
		return format{maxSize: 256 << 20, extract: selfContained(document.DOCX)}, true
	case lang.Notebook:
		return format{maxSize: 64 << 20, isText: true, slowFrom: largeText, extract: selfContained(document.Notebook)}, true
	case lang.Image:
		return format{maxSize: math.MaxInt64, accepts: isBinary, opaque: true, extract: selfContained(describeImage)}, true
	case lang.Unity:
		return format{maxSize: unity.MaxFileSize, isText: true, slowFrom: largeText, accepts: isAsset, extract: selfContained(listAsset)}, true
	}
	return format{}, false
}

// SizeLimit returns the size above which a file is not even listed, given that limit for plain text.
func SizeLimit(file string, plain int64) int64 {
	if IsCode(file) {
		return max(plain, LargestCode)
	}
	f, _ := formatOf(file)
	return max(plain, f.maxSize)
}

// IsSlow reports whether a file is best indexed after all others, and beside few.
func IsSlow(file string, size int64) bool {
	f, _ := formatOf(file)
	return f.slowFrom > 0 && size >= f.slowFrom || size >= largeText/2 && IsCode(file)
}

func selfContained(read func(document.File) ([]byte, error)) extractor {
	return func(_ context.Context, _ *Reader, file document.File) ([]byte, error) { return read(file) }
}

func extractPDF(ctx context.Context, r *Reader, file document.File) ([]byte, error) {
	options := document.PDFOptions{OCR: r.OCR}
	if r.Home != "" {
		options.Cache = filepath.Join(r.Home, "pdf-engine")
	}
	return document.PDF(ctx, file, options)
}

func isAsset(start Text) bool { return unity.IsAsset(start.Bytes) }

func listAsset(file document.File) ([]byte, error) { return unity.List(file) }

// isBinary tells an image from a pointer to large-file storage, and from a secret under a harmless name.
func isBinary(start Text) bool { return start.Skip == Binary }

// describeImage gives an image one chunk, through which its path can be found.
func describeImage(file document.File) ([]byte, error) {
	return fmt.Appendf(nil, "[image, %d bytes]\n", file.Size()), nil
}
