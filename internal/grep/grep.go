// Package grep searches files, folders and standard input as ripgrep does, with the same output, but never shows or
// matches a secret. It needs no index and writes nothing to disk.
package grep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sindexer/internal/files/ignore"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/parse/lang"
	"sindexer/internal/search/scan"
)

// Options is a whole command line, and where it runs.
type Options struct {
	// A line matches if any of the Patterns does.
	Patterns                 []string
	Fixed, Invert, Multiline bool
	Case                     Case
	Bounds                   Bounds

	// Paths are files and folders, or "-" for Input. With none, Input is searched if InputIsPiped, or else the working folder.
	Paths                  []string
	Globs, Types, NotTypes []string
	Hidden, NoIgnore       bool

	Mode                             Mode
	LineNumbers, OnlyMatching, Quiet bool
	Before, After                    int
	// MaxCount, if set, is the most matching lines to take from a file.
	MaxCount *int

	Input          io.Reader
	Output, Errors io.Writer
	InputIsPiped   bool
	// Terminal groups lines under the name of their file, and numbers them.
	Terminal, Colour bool
	// Advise, if set, passes to use what an index knows about a pattern in an absolute folder: at once, later or never.
	Advise func(ctx context.Context, folder string, needs scan.Needs, use func(*walk.Guide, source.Clean))
}

// Case says when the case of letters counts.
type Case uint8

// The choices of case.
const (
	CaseCounts Case = iota
	IgnoreCase
	SmartCase // it counts if a pattern has a capital
)

// Bounds says where a match must start and end.
type Bounds uint8

// The choices of bounds.
const (
	Anywhere Bounds = iota
	WholeWords
	WholeLines
)

// Mode says what is printed.
type Mode uint8

// The modes.
const (
	Lines Mode = iota
	Counts
	MatchingFiles
	JSON
	AllFiles // those that would be searched
)

// The exit codes.
const (
	ExitMatched = iota
	ExitNoMatch
	ExitError
)

// run is what the workers of one search share.
type run struct {
	Options
	pattern, unmasked *scan.Pattern
	// spansLines says that a match may be longer than a line.
	spansLines, showsPaths bool
	// onlyFewFiles says that a few files were named, and nothing else. They are searched in order.
	onlyFewFiles bool

	ctx      context.Context
	stop     context.CancelFunc
	out      output
	searched atomic.Bool
	matched  atomic.Bool
	clean    atomic.Pointer[source.Clean]

	mu      sync.Mutex
	failed  bool
	secrets []string
	totals  stats
}

// Run carries out a search and returns its exit code.
func Run(ctx context.Context, options Options) int {
	if options.MaxCount != nil && *options.MaxCount == 0 && options.Mode != AllFiles {
		return ExitNoMatch
	}
	started := time.Now()
	r := &run{Options: options}
	r.ctx, r.stop = context.WithCancel(ctx)
	defer r.stop()
	choice, err := r.choice()
	if err == nil && r.Mode != AllFiles {
		err = r.compile()
	}
	if err != nil {
		r.fail(err)
		return ExitError
	}
	r.searchAll(choice)
	r.reportSecrets()
	if len(r.Paths) == 0 && r.Mode != AllFiles && !r.searched.Load() && len(r.secrets) == 0 && !r.choosesAny() {
		r.fail(errors.New("no files were searched; a glob, a type or an ignore file has left them all out"))
	}
	if r.Mode == JSON {
		r.out.write(appendSummary(nil, &r.totals, time.Since(started)))
	}
	if err := r.out.flush(); isClosedPipe(err) {
		return ExitMatched
	} else if err != nil {
		r.fail(err)
	}
	switch {
	case r.matched.Load() && (r.Quiet || !r.failed):
		return ExitMatched
	case r.failed || ctx.Err() != nil:
		return ExitError
	}
	return ExitNoMatch
}

func (r *run) choice() (choice *walk.Choice, err error) {
	for _, glob := range r.Globs {
		if !ignore.IsValid(glob) {
			return nil, fmt.Errorf("error parsing glob %q: a bracket or brace is not closed", glob)
		}
	}
	globsOf := func(types []string) (all []string) {
		for _, name := range types {
			globs := lang.TypeGlobs(name)
			if all = append(all, globs...); globs == nil {
				err = fmt.Errorf("unrecognized file type: %s", name)
			}
		}
		return all
	}
	choice = &walk.Choice{Hidden: r.Hidden, NoIgnore: r.NoIgnore, Globs: r.Globs, Types: globsOf(r.Types), NotTypes: globsOf(r.NotTypes)}
	return choice, err
}

func (r *run) searchAll(choice *walk.Choice) {
	if len(r.Paths) == 0 && r.InputIsPiped && r.Mode != AllFiles {
		r.Paths = []string{"-"}
	}
	paths := slices.DeleteFunc(slices.Clone(r.Paths), func(path string) bool { return path == "-" })
	const few = 10
	onlyFiles := len(r.Paths) > 0 && len(r.Paths) <= few && !slices.ContainsFunc(paths, isFolder)
	r.onlyFewFiles, r.showsPaths = onlyFiles && len(paths) == len(r.Paths), !onlyFiles || len(r.Paths) > 1
	r.LineNumbers = r.LineNumbers || r.Mode == JSON || r.Terminal && !slices.Equal(r.Paths, []string{"-"})
	r.out.begin(r)
	if len(paths) < len(r.Paths) {
		if r.newSearcher().visitInput(); len(paths) == 0 {
			return
		}
	}
	workers := min(runtime.GOMAXPROCS(0), 12) // beyond that, they mostly wait for each other in the kernel
	if onlyFiles {
		workers = 1
	} else if r.Advise != nil && r.Mode != AllFiles {
		r.seekAdvice(paths, choice)
	}
	walk.Each(r.ctx, paths, choice, workers, func() func(*walk.Found) { return r.newSearcher().visit })
}

// seekAdvice asks about the first folder that is to be searched.
func (r *run) seekAdvice(paths []string, choice *walk.Choice) {
	folder := "."
	if i := slices.IndexFunc(paths, isFolder); i >= 0 {
		folder = paths[i]
	}
	var needs scan.Needs
	if !r.Invert {
		needs = r.pattern.Needs()
	}
	if folder, err := filepath.Abs(folder); err == nil {
		r.Advise(r.ctx, folder, needs, func(guide *walk.Guide, clean source.Clean) {
			r.clean.Store(&clean)
			choice.Guide.Store(guide)
		})
	}
}

// choosesAny reports whether the working folder has a file to search, even if an index has ruled it out.
func (r *run) choosesAny() (chosen bool) {
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	unguided, _ := r.choice() // it has passed before
	walk.Each(ctx, nil, unguided, 1, func() func(*walk.Found) {
		return func(found *walk.Found) {
			if found.Err == nil {
				chosen = true
				stop()
			}
		}
	})
	return chosen
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (r *run) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failed = true
	fmt.Fprintln(r.Errors, "sindexer:", err)
}

func (r *run) failAt(path string, err error) {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	r.fail(fmt.Errorf("%s: %w", printable(path), err))
}

func (r *run) skipSecret(path string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.secrets = append(r.secrets, printable(path))
}

// printable quotes a path that could pass for a message of ours.
func printable(path string) string {
	if strings.ContainsFunc(path, func(c rune) bool { return c < ' ' }) {
		return fmt.Sprintf("%q", path)
	}
	return cmp.Or(path, `""`)
}

func (r *run) reportSecrets() {
	const mostNamed = 10
	if len(r.secrets) == 0 {
		return
	}
	slices.Sort(r.secrets)
	list := strings.Join(r.secrets[:min(len(r.secrets), mostNamed)], ", ")
	if len(r.secrets) > mostNamed {
		list += fmt.Sprintf(" and %d more", len(r.secrets)-mostNamed)
	}
	_ = r.out.flush() // Run reports its error
	fmt.Fprintln(r.Errors, "sindexer: skipped as secret:", list)
}
