package filter

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"sindexer/internal/files/paths"
	"sindexer/internal/files/role"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/segment"
	"sindexer/internal/lazy"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/render"
	"sindexer/internal/roots"
)

// Concern says which of the files that were not searched could have changed an answer.
type Concern struct {
	// Text is what was sought. Bytes that could not be decoded matter only if it reaches beyond ASCII.
	Text string
	// Whole says that the answer stands for the files' whole text, so that such bytes always matter.
	Whole bool
	// OnlyCode says that documents and data hold no answer.
	OnlyCode bool
	// Large says which files that are too large for the index count.
	Large largeConcern
	// Failed lists the files that the call tried to read and could not.
	Failed []string
}

type largeConcern uint8

const (
	// NeededLarge is for a call that has a good answer without the others.
	NeededLarge largeConcern = iota
	// ScannedLarge is for a call that reads them all, so that none counts.
	ScannedLarge
	// UnsummarizedLarge is for a call that has looked at the summaries.
	UnsummarizedLarge
	// AllLarge is for a call that stands for every file.
	AllLarge
)

// The causes, as a reply gives them.
const (
	causeUnreadable = "unreadable"
	causeLongPath   = "path too long"
	causeFailed     = "unreadable or changing"
	causeTooLarge   = "over MAX_FILE_SIZE (mode exact reads them)"
	causeNotText    = "binary or in an undeclared encoding"
	causePartly     = "in part, being in an undeclared encoding other than UTF-8"
)

var documentCauses = map[walk.Reason]string{
	source.Damaged: "damaged", source.Encrypted: "encrypted", source.NoText: "scanned pages without text",
	source.TooComplex: "too complex to extract", source.LFSPointer: "a Git LFS pointer (git lfs pull fetches it)",
}

var beyondASCII = lazy.Regexp(`[^\x00-\x7f]|\\[pxu]`)

// Unsearched returns the warnings about the files that pass the filter and were not searched.
func (f *Filter) Unsearched(c Concern) []string {
	byCause, named := map[string][]string{}, map[string]bool{}
	add := func(cause, path string) {
		if name, _ := f.Relative(path); !named[path] {
			named[path], byCause[cause] = true, append(byCause[cause], name)
		}
	}
	consider := func(file *segment.File) {
		cause := causeOf(f.View, file, &c)
		if cause == "" {
			return
		}
		if file.Language == "" {
			file = fileNamed(file.Path)
		}
		if f.PassesFile(file) && (!c.OnlyCode || source.IsCode(file.Path)) && (cause != causeTooLarge || file.Summarized || isLargeText(f.View, file.Path)) {
			add(cause, file.Path)
		}
	}
	for _, file := range f.Flawed {
		consider(file)
	}
	for _, skip := range f.Root.Unlisted() {
		if !skip.Dir {
			consider(&segment.File{Path: skip.Path, Skip: skip.Reason})
		} else if f.mayPassInside(skip.Path) {
			add(whyUnreadable(f.View, skip.Path), skip.Path+"/")
		}
	}
	for _, path := range c.Failed {
		if _, inside := f.Relative(path); inside {
			add(causeFailed, path)
		}
	}
	return append(describeUnsearched(byCause), f.excludedNotes()...)
}

// causeOf returns why a file, or a part that matters, was not searched, or "".
func causeOf(v *roots.View, file *segment.File, c *Concern) string {
	switch file.Skip {
	case "":
		if c.Whole || beyondASCII().MatchString(c.Text) {
			return causePartly
		}
	case walk.Unreadable:
		return whyUnreadable(v, file.Path)
	case walk.TooLarge:
		if c.Large == AllLarge || c.Large == UnsummarizedLarge && !file.Summarized || c.Large != ScannedLarge && v.LeftOut[file.Path] {
			return causeTooLarge
		}
	case source.Binary:
		if lang.IsNamedAsText(file.Path) {
			return causeNotText
		}
	}
	return documentCauses[file.Skip]
}

// isLargeText tells a large file that could be searched from an archive or a film.
func isLargeText(v *roots.View, path string) bool {
	type textKey string
	isText, known := v.Derived.Load(textKey(path))
	if !known {
		reader := v.Reader
		isText = lang.IsNamedAsText(path) || source.SizeLimit(path, 0) > 0 || !reader.IsBinary(path)
		v.Derived.Store(textKey(path), isText)
	}
	return isText.(bool)
}

func whyUnreadable(v *roots.View, path string) string {
	if _, err := os.Lstat(filepath.Join(v.Reader.Root, path)); errors.Is(err, syscall.ENAMETOOLONG) {
		return causeLongPath
	}
	return causeUnreadable
}

// fileNamed describes a file that has not been read, as far as its path tells.
func fileNamed(path string) *segment.File {
	kind := parse.NewParser(parse.Options{}).Parse(path, nil)
	return &segment.File{Path: path, Language: kind.Language, Category: kind.Category, Role: role.Of(path, nil, kind.Category == parse.Docs)}
}

// mayPassInside reports whether a folder of unknown content may hold a file that passes the filter.
func (f *Filter) mayPassInside(folder string) bool {
	name, inside := f.Relative(folder + "/")
	if !inside {
		return false
	}
	name = norm.NFC.String(strings.TrimSuffix(name, "/"))
	reaches := func(p paths.Pattern) bool {
		base, _ := doublestar.SplitPattern(p.Text + "/")
		return p.Anywhere || p.Matches(name) || paths.IsOrHolds(name, p.Text) || base != p.Text && paths.IsOrHolds(base, name)
	}
	return name == "" || (len(f.include) == 0 || slices.ContainsFunc(f.include, reaches)) &&
		!slices.ContainsFunc(f.exclude, func(p paths.Pattern) bool { return p.Matches(name) })
}

func describeUnsearched(byCause map[string][]string) []string {
	const nameBytes, listBytes = 120, 160
	var parts []string
	files, folders := 0, 0
	for _, cause := range slices.Sorted(maps.Keys(byCause)) {
		names := byCause[cause]
		slices.Sort(names)
		for i, name := range names {
			if name == "" || strings.HasSuffix(name, "/") {
				folders++
			} else {
				files++
			}
			names[i] = render.Clip(name, len(name), nameBytes)
		}
		parts = append(parts, cause+": "+render.Names(names, listBytes))
	}
	var counts []string
	if files > 0 {
		counts = append(counts, render.Count(files, "file"))
	}
	if folders > 0 {
		counts = append(counts, render.Count(folders, "folder"))
	}
	if len(counts) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s not searched; %s", strings.Join(counts, " and "), strings.Join(parts, "; "))}
}

// UnsearchedUnder is [Filter.Unsearched] for a call without filters, about a file or folder of the view.
func UnsearchedUnder(v *roots.View, target string, c Concern) []string {
	return (&Filter{View: v, include: []paths.Pattern{paths.NewPattern(target, false)}}).Unsearched(c)
}
