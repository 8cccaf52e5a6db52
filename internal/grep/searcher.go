package grep

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/search/scan"
)

// searcher searches one file after another, for one goroutine.
type searcher struct {
	*run
	matcher, unmaskedMatcher *scan.Matcher
	saved                    source.Saved
	window, printed          []byte
	spans                    []span
	file
}

// file is the state of the search of one file. Its offsets count from the start of the text.
type file struct {
	path    string
	named   bool
	started time.Time
	// text is the part that is at hand, and starts at base. There are so many line breaks before counted.
	text                  []byte
	base, counted, breaks int
	// shownTo is the end of the last line that was printed, or -1, and afterLeft how much context it still has due.
	shownTo, afterLeft int
	// taken counts the matching lines, or runs of them.
	taken int
	// zeroAt is where the first zero byte is known to be, or -1. What lies from binaryFrom on is not shown.
	zeroAt, binaryFrom int
	// holdsOutput says that a part of the file's output has been written, and that other files wait for the rest.
	holdsOutput bool
	stats       stats
}

// binaryBlock is how much ripgrep reads at once. A zero byte hides the matches in all of its block.
const binaryBlock = 64 << 10

func (r *run) newSearcher() *searcher {
	s := &searcher{run: r}
	if r.pattern != nil {
		s.matcher, s.unmaskedMatcher, s.saved.Wanted = r.pattern.Matcher(), r.unmasked.Matcher(), s.wanted
	}
	return s
}

func (s *searcher) visit(found *walk.Found) {
	switch {
	case found.Err != nil:
		s.failAt(found.Path, found.Err)
	case found.Secret:
		s.skipSecret(found.Path)
	case s.Mode == AllFiles:
		s.list(found.Path)
	default:
		input, err := found.Open()
		if err != nil {
			s.failAt(found.Path, err)
			return
		}
		defer input.Close()
		s.search(found.Path, found.Named, func() (source.SavedText, error) {
			if found.Named && !isRegular(input) {
				return source.ReadPipe(found.InProject, input, s.ctx.Done())
			}
			if clean := s.clean.Load(); clean != nil {
				s.saved.Clean = *clean
			}
			return s.saved.Read(found.InProject, input)
		})
	}
}

func isRegular(input io.Reader) bool {
	file, ok := input.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

func (s *searcher) visitInput() {
	const name = "<stdin>"
	if s.Mode == AllFiles {
		s.list(name)
		return
	}
	s.search(name, true, func() (source.SavedText, error) { return source.ReadPipe(name, s.Input, s.ctx.Done()) })
}

func (s *searcher) list(path string) {
	s.file = file{path: path}
	if s.noteMatch(); !s.Quiet {
		s.printed = append(s.appendPath(s.printed), '\n')
		s.release()
	}
}

func (s *searcher) noteMatch() {
	if s.matched.Store(true); s.Quiet && s.Mode != JSON {
		s.stop()
	}
}

func (s *searcher) search(path string, named bool, read func() (source.SavedText, error)) {
	s.file = file{path: path, named: named, shownTo: -1, zeroAt: -1}
	if s.Mode == JSON {
		s.started = time.Now()
	}
	if !s.searched.Load() {
		s.searched.Store(true)
	}
	text, err := read()
	switch {
	case errors.Is(err, source.ErrSecret):
		s.skipSecret(path)
		return
	case err != nil:
	case text.Stream != nil:
		s.zeroAt = -1
		err = s.searchStream(text.Stream)
	case text.Whole != nil:
		s.zeroAt, s.text = -1, text.Whole
		s.searchText(0)
	}
	if s.finish(); err != nil {
		s.failAt(path, err)
	}
}

// wanted rules out a file by its unmasked text, with the same outcome as a search of it would have.
func (s *searcher) wanted(piece []byte, offset int, isLast bool) source.Interest {
	if s.named && !s.checksLazily() && bytes.IndexByte(piece, 0) >= 0 { // zero bytes will end lines
		return source.Wanted
	}
	piece = s.sniff(piece, offset)
	s.stats.bytesSearched = offset + len(piece)
	switch {
	case len(piece) > 0 && (s.Invert || s.mayMatch(piece, offset == 0 && isLast)):
		return source.Wanted
	case s.zeroAt >= 0 && !s.named:
		return source.Unwanted
	}
	return source.Undecided
}

func (s *searcher) mayMatch(piece []byte, isWhole bool) bool {
	if s.spansLines {
		mayHold := s.unmaskedMatcher.MayHold(piece)
		if !mayHold || !isWhole {
			return mayHold
		}
		_, end := s.unmaskedMatcher.Find(piece, 0)
		return end >= 0
	}
	for range s.unmaskedMatcher.Lines(s.ctx, piece) {
		return true
	}
	return false
}

// checksLazily reports whether, as in ripgrep, a zero byte past the first block counts only in a line to be shown.
func (s *searcher) checksLazily() bool { return s.onlyFewFiles || s.spansLines }

// sniff looks for a zero byte in the lines at an offset, and returns as many of them as are to be searched.
func (s *searcher) sniff(piece []byte, offset int) []byte {
	examined := piece
	if s.checksLazily() {
		examined = piece[:min(len(piece), max(0, binaryBlock-offset))]
	}
	at := bytes.IndexByte(examined, 0)
	if at < 0 || s.zeroAt >= 0 {
		return piece
	}
	s.zeroAt, s.binaryFrom = offset+at, (offset+at)&^(binaryBlock-1)
	if s.named {
		return piece
	}
	return piece[:bytes.LastIndexByte(piece[:max(0, s.binaryFrom-offset)], '\n')+1]
}

// searchStream holds only the lines at hand and their context, unless a match may span lines.
func (s *searcher) searchStream(stream io.Reader) (err error) {
	const readBytes = 640 << 10 // all that masking gives at once
	s.window = s.window[:0]
	for from, whole := 0, 0; err == nil && s.ctx.Err() == nil; {
		s.window = slices.Grow(s.window, readBytes)
		var n int
		n, err = stream.Read(s.window[len(s.window):cap(s.window)])
		if at := bytes.LastIndexByte(s.window[len(s.window):][:n], '\n'); at >= 0 && !s.spansLines {
			whole = len(s.window) + at + 1
		}
		if s.window = s.window[:len(s.window)+n]; errors.Is(err, io.EOF) {
			whole = len(s.window)
		}
		if whole == from {
			continue
		}
		if s.text = s.window[:whole]; !s.searchText(from) {
			return nil
		}
		if s.named { // it may be a pipe that someone is watching
			s.writePart()
			_ = s.out.flush() // an error is kept, and stops the run
		}
		kept := s.linesBefore(whole, s.Before)
		s.lineNumber(max(kept, s.counted-s.base))
		s.window, s.base = append(s.window[:0], s.window[kept:]...), s.base+kept
		from, whole = whole-kept, whole-kept
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
