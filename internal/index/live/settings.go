package live

import (
	"context"
	"log/slog"
	"time"

	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/parse"
)

// Settings decide what an index holds. The zero value of a field stands for its default.
type Settings struct {
	// MaxFileSize is the size in bytes above which a file is skipped.
	MaxFileSize int64 `json:"max_file_size,omitempty"`
	// ChunkBytes is the largest size of a chunk.
	ChunkBytes int `json:"chunk_bytes,omitempty"`
	// OverlapLines is how many lines the pieces of a split text share.
	OverlapLines   int  `json:"overlap_lines,omitempty"`
	FollowSymlinks bool `json:"follow_symlinks,omitempty"`
	// OCR has the scanned pages of PDFs read by tesseract.
	OCR bool `json:"ocr,omitempty"`
}

// Limits on what one root may hold.
const (
	MaxFiles           = 2_000_000
	DefaultMaxFileSize = 1 << 20
	LargestFileSize    = source.LargestCode
)

// FileSizeLimit is the size above which a file is skipped.
func (s Settings) FileSizeLimit() int64 {
	if s.MaxFileSize <= 0 {
		return DefaultMaxFileSize
	}
	return min(s.MaxFileSize, LargestFileSize)
}

func (s Settings) parseOptions() parse.Options {
	return parse.Options{ChunkBytes: s.ChunkBytes, OverlapLines: s.OverlapLines}
}

// chunksLike reports whether both settings give the same chunks.
func (s Settings) chunksLike(other Settings) bool {
	return s.ChunkBytes == other.ChunkBytes && s.OverlapLines == other.OverlapLines && s.OCR == other.OCR
}

// Shared is what all the indexes of a process have in common.
type Shared struct {
	// Settings are those of the process. An index takes them when it is made.
	Settings Settings
	Workers  int
	Watch    bool
	// Patience bounds how long a call waits for jobs; 0 means no bound.
	Patience time.Duration
	// Home is the folder of all stores, which is never indexed.
	Home string
	// Heavy holds a token while a large job runs, so that only one at a time takes its memory. Its capacity is 1.
	Heavy chan struct{}
	// Log is nil unless the work is to be explained.
	Log *slog.Logger
}

// WithPatience returns a context that is also done when the patience has run out.
func (s *Shared) WithPatience(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.Patience == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, s.Patience)
}

// WalkOptions says how to list a root with the given settings.
func (s *Shared) WalkOptions(settings Settings) walk.Options {
	return walk.Options{
		FollowSymlinks: settings.FollowSymlinks, MaxFileSize: settings.FileSizeLimit(), SizeLimit: source.SizeLimit,
		MaxFiles: MaxFiles, Workers: s.Workers, Exclude: s.Home,
	}
}
