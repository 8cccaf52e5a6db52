package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"path/filepath"
	"strings"

	"sindexer/parse/document"
	"sindexer/parse/unity"
)

// format is a type of file whose text has to be extracted.
type format struct {
	// maxSize takes the place of the limit on plain text.
	maxSize int64
	// opaque says that the text depends on nothing but the file's size and start, so that the rest is not read.
	opaque bool
	// slow says that extraction takes far more time and memory than indexing does.
	slow    bool
	extract extractor
}

// extractor returns the text of a file of r.Root. It may fail with one of the faults of package document,
// or with errPlain.
type extractor func(ctx context.Context, r *Reader, path string, file document.File) ([]byte, error)

// errPlain says that a file only has the name of a format, and is to be read like any other.
var errPlain = errors.New("plain text")

// formatOf returns the format that a file's name indicates, if any.
func formatOf(file string) (format, bool) {
	switch strings.ToLower(path.Ext(file)) {
	case ".pdf":
		return format{maxSize: 256 << 20, slow: true, extract: extractPDF}, true
	case ".docx":
		return format{maxSize: 256 << 20, extract: selfContained(document.DOCX)}, true
	case ".ipynb":
		return format{maxSize: 64 << 20, extract: selfContained(document.Notebook)}, true
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".ico", ".tif", ".tiff", ".avif", ".heic":
		return format{maxSize: math.MaxInt64, opaque: true, extract: describeImage}, true
	}
	if unity.HasAssetName(file) {
		return format{maxSize: unity.MaxFileSize, extract: listAsset}, true
	}
	return format{}, false
}

// SizeLimit returns the size above which a file is skipped, given that limit for plain text.
func SizeLimit(file string, plain int64) int64 {
	f, _ := formatOf(file)
	return max(plain, f.maxSize)
}

// IsSlow reports whether a file is of a type that is best indexed after all others.
func IsSlow(file string) bool {
	f, _ := formatOf(file)
	return f.slow
}

func selfContained(read func(document.File) ([]byte, error)) extractor {
	return func(_ context.Context, _ *Reader, _ string, file document.File) ([]byte, error) { return read(file) }
}

func extractPDF(ctx context.Context, r *Reader, _ string, file document.File) ([]byte, error) {
	options := document.PDFOptions{OCR: r.OCR}
	if r.Home != "" {
		options.Cache = filepath.Join(r.Home, "pdf-engine")
	}
	return document.PDF(ctx, file, options)
}

func listAsset(_ context.Context, _ *Reader, _ string, file document.File) ([]byte, error) {
	listing, err := unity.List(file)
	if errors.Is(err, unity.ErrNotUnity) {
		return nil, errPlain
	}
	return listing, err
}

// describeImage gives an image one chunk, through which its path can be found.
func describeImage(_ context.Context, _ *Reader, _ string, file document.File) ([]byte, error) {
	start, err := io.ReadAll(io.NewSectionReader(file, 0, sniffBytes))
	if err != nil {
		return nil, err
	}
	if Decode(start).Skip != Binary { // a pointer to large-file storage, or a secret under a harmless name
		return nil, errPlain
	}
	return fmt.Appendf(nil, "[image, %d bytes]\n", file.Size()), nil
}
