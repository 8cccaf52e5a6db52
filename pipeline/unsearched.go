package pipeline

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"sindexer/internal/files/role"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/internal/render"
)

// This file holds the one rule for every tool: a reply names the files that could have changed it and were not searched.
// Files that are left out on purpose, being ignored, secret or binary, are not among them,
// unless a filter points at them.

// concern says which of the files that were not searched could have changed an answer.
type concern struct {
	// text is what was sought. Bytes that could not be decoded matter only if it reaches beyond ASCII.
	text string
	// whole says that the answer stands for the files' whole text, so that such bytes always matter.
	whole bool
	// onlyCode says that documents and data hold no answer.
	onlyCode bool
	// large says which files that are too large for the index count.
	large largeConcern
	// failed lists the files that the call tried to read and could not.
	failed []string
}

type largeConcern uint8

const (
	// neededLarge is for a call that has a good answer without the others.
	neededLarge largeConcern = iota
	// scannedLarge is for a call that reads them all, so that none counts.
	scannedLarge
	// unsummarizedLarge is for a call that has looked at the summaries.
	unsummarizedLarge
	allLarge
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
	source.TooComplex: "too complex to extract",
}

var beyondASCII = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\x00-\x7f]|\\[pxu]`) })

// unsearched returns the warnings about the files that pass the filter and were not searched.
func (f *filter) unsearched(c concern) []string {
	byCause, named := map[string][]string{}, map[string]bool{}
	add := func(cause, path string) {
		if name, _ := f.relative(path); !named[path] {
			named[path], byCause[cause] = true, append(byCause[cause], name)
		}
	}
	consider := func(file *segment.File) {
		cause := f.causeOf(file, &c)
		if cause == "" {
			return
		}
		if file.Language == "" {
			file = fileNamed(file.Path)
		}
		if f.passesFile(file) && (!c.onlyCode || source.IsCode(file.Path)) && (cause != causeTooLarge || file.Summarized || f.isLargeText(file.Path)) {
			add(cause, file.Path)
		}
	}
	for _, file := range f.Flawed {
		consider(file)
	}
	for _, skip := range f.index.Unlisted() {
		if !skip.Dir {
			consider(&segment.File{Path: skip.Path, Skip: skip.Reason})
		} else if f.mayPassInside(skip.Path) {
			add(f.whyUnreadable(skip.Path), skip.Path+"/")
		}
	}
	for _, path := range c.failed {
		if _, inside := f.relative(path); inside {
			add(causeFailed, path)
		}
	}
	return append(describeUnsearched(byCause), f.excludedNotes()...)
}

// causeOf returns why a file, or a part that matters, was not searched, or "".
func (v *view) causeOf(file *segment.File, c *concern) string {
	switch file.Skip {
	case "":
		if c.whole || beyondASCII().MatchString(c.text) {
			return causePartly
		}
	case walk.Unreadable:
		return v.whyUnreadable(file.Path)
	case walk.TooLarge:
		if c.large == allLarge || c.large == unsummarizedLarge && !file.Summarized || c.large != scannedLarge && v.leftOut[file.Path] {
			return causeTooLarge
		}
	case source.Binary:
		if source.IsNamedAsText(file.Path) {
			return causeNotText
		}
	}
	return documentCauses[file.Skip]
}

// isLargeText tells a large file that could be searched from an archive or a film.
func (v *view) isLargeText(path string) bool {
	reader := v.Reader
	return source.IsNamedAsText(path) || source.SizeLimit(path, 0) > 0 || !reader.IsBinary(path)
}

func (v *view) whyUnreadable(path string) string {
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
func (f *filter) mayPassInside(folder string) bool {
	name, inside := f.relative(folder + "/")
	if !inside {
		return false
	}
	name = norm.NFC.String(strings.TrimSuffix(name, "/"))
	reaches := func(p pathPattern) bool {
		base, _ := doublestar.SplitPattern(p.text + "/")
		return p.anywhere || p.matches(name) || isOrHolds(name, p.text) || base != p.text && isOrHolds(base, name)
	}
	return name == "" || (len(f.include) == 0 || slices.ContainsFunc(f.include, reaches)) &&
		!slices.ContainsFunc(f.exclude, func(p pathPattern) bool { return p.matches(name) })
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

// unsearchedUnder is [filter.unsearched] for a call without filters, about a file or folder of the view.
func (v *view) unsearchedUnder(target string, c concern) []string {
	return (&filter{view: v, include: []pathPattern{newPathPattern(target, false)}}).unsearched(c)
}
