package pipeline

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"sindexer/bm25"
	"sindexer/internal/files/role"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/search/query"
)

// fileSorts are the kinds that describe a whole file.
var fileSorts = []string{"code", "test", "docs", "config"}

func sortOf(file *segment.File) string {
	switch {
	case file.Role&role.Test != 0:
		return "test"
	case file.Category == parse.Docs:
		return "docs"
	case file.Category == parse.Config:
		return "config"
	}
	return "code"
}

// QueryKinds lists the values of Query.Kinds.
func QueryKinds() []string {
	kinds := slices.Clone(fileSorts)
	for kind := range symbol.KindCount {
		kinds = append(kinds, kind.String())
	}
	return kinds
}

// QueryTags lists the values of Query.Tags.
func QueryTags() []string { return slices.Clone(symbol.TraitNames[:]) }

// filter decides which files and chunks a query may return.
type filter struct {
	*view
	extensions, sorts []string
	include, exclude  []pathPattern
	languages, paths  query.Filter
	// except, if set, is a chunk that is not wanted.
	except *bm25.Address
	kinds  uint32 // bit k is set for symbol.Kind k
	traits symbol.Traits

	// The keyword index asks about a file's chunks one after another.
	last       *segment.File
	lastPassed bool
}

func newFilter(v *view, q *Query, parsed *query.Query) (*filter, error) {
	f := &filter{view: v, languages: parsed.Languages, paths: parsed.Paths}
	for _, extension := range q.Extensions {
		if extension = strings.ToLower(strings.TrimLeft(strings.TrimSpace(extension), "*.")); extension != "" {
			f.extensions = append(f.extensions, "."+extension)
		}
	}
	kinds, err := choose("kind", q.Kinds, QueryKinds)
	if err != nil {
		return nil, err
	}
	for _, i := range kinds {
		if i < len(fileSorts) {
			f.sorts = append(f.sorts, fileSorts[i])
		} else {
			f.kinds |= 1 << (i - len(fileSorts))
		}
	}
	tags, err := choose("tag", q.Tags, QueryTags)
	if err != nil {
		return nil, err
	}
	for _, i := range tags {
		f.traits |= 1 << i
	}
	if f.include, err = v.patterns(q.Include); err != nil {
		return nil, err
	}
	f.exclude, err = v.patterns(q.Exclude)
	return f, err
}

// choose returns the place of each value among the known ones.
func choose(what string, values []string, known func() []string) (places []int, err error) {
	for _, value := range values {
		place := slices.Index(known(), strings.ToLower(strings.TrimSpace(value)))
		if place < 0 {
			return nil, fmt.Errorf("unknown %s %q; use one of: %s", what, value, strings.Join(known(), ", "))
		}
		places = append(places, place)
	}
	return places, nil
}

// limitsFiles reports whether the query rules out files of the folder.
func (f *filter) limitsFiles() bool {
	return len(f.extensions)+len(f.sorts)+len(f.include)+len(f.exclude) > 0 || f.languages.IsSet() || f.paths.IsSet()
}

// narrows reports whether any chunk of the index other than except may be ruled out.
func (f *filter) narrows() bool {
	return f.prefix != "" || f.limitsFiles() || f.limitsChunks()
}

func (f *filter) limitsChunks() bool { return f.kinds != 0 || f.traits != 0 }

func (f *filter) passesFile(file *segment.File) bool {
	name, inside := f.relative(file.Path)
	if !inside || !f.limitsFiles() {
		return inside
	}
	matches := func(p pathPattern) bool { return p.matches(name) }
	hasExtension := func(extension string) bool {
		return len(name) >= len(extension) && strings.EqualFold(name[len(name)-len(extension):], extension)
	}
	return (len(f.extensions) == 0 || slices.ContainsFunc(f.extensions, hasExtension)) &&
		(len(f.sorts) == 0 || slices.Contains(f.sorts, sortOf(file))) &&
		(len(f.include) == 0 || slices.ContainsFunc(f.include, matches)) && !slices.ContainsFunc(f.exclude, matches) &&
		f.languages.Passes(func(wanted string) bool { return parse.LanguageMatches(file.Language, wanted) }) &&
		f.paths.Passes(func(wanted string) bool {
			return isOrHolds(norm.NFC.String(path.Clean(filepath.ToSlash(wanted))), norm.NFC.String(name))
		})
}

func (f *filter) passes(at bm25.Address) bool {
	if f.except != nil && at == *f.except {
		return false
	}
	if file := f.File(at); file != f.last {
		f.last, f.lastPassed = file, f.passesFile(file)
	}
	return f.lastPassed && (!f.limitsChunks() || f.passesChunk(at))
}

func (f *filter) fits(kind symbol.Kind, traits symbol.Traits) bool {
	return (f.kinds == 0 || f.kinds&(1<<kind) != 0) && traits&f.traits == f.traits
}

func (f *filter) passesChunk(at bm25.Address) bool {
	chunk := f.Chunk(at)
	if f.fits(chunk.Kind, chunk.Traits) {
		return true
	}
	for definition := range chunk.Definitions() {
		if f.fits(definition.Kind, definition.Traits) {
			return true
		}
	}
	return false
}

// matchesNoFile reports whether the filter rules out every file that has text.
func (f *filter) matchesNoFile() bool {
	for _, file := range f.Files {
		if file.Chunks > 0 && f.passesFile(file) {
			return false
		}
	}
	return true
}

// pathPattern is a file, a folder or a glob, relative to the folder searched.
type pathPattern struct {
	text string
	// anywhere is set for a pattern without a slash, which as in .gitignore matches a name at any depth.
	anywhere bool
}

// newPathPattern composes the text's accents, as matching does with a file's.
func newPathPattern(text string, anywhere bool) pathPattern {
	return pathPattern{norm.NFC.String(text), anywhere}
}

// hasTooManyAlternatives guards the matcher, which may try every combination of a pattern's braces.
func hasTooManyAlternatives(pattern string) bool {
	combinations := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		if combinations *= strings.Count(group, ",") + 1; combinations > MaxPatterns {
			return true
		}
	}
	return false
}

func (f *folder) patterns(texts []string) (patterns []pathPattern, err error) {
	for _, text := range texts {
		if text == "" {
			continue
		}
		if hasTooManyAlternatives(text) {
			return nil, fmt.Errorf("the braces of a pattern give more than %d alternatives; use fewer", MaxPatterns)
		}
		below, err := f.locate(text)
		if err != nil {
			return nil, err
		}
		anywhere := !strings.Contains(strings.TrimSuffix(filepath.ToSlash(text), "/"), "/")
		patterns = append(patterns, newPathPattern(below, anywhere))
	}
	return patterns, nil
}

func isOrHolds(folder, file string) bool {
	rest, ok := strings.CutPrefix(file, folder)
	return folder == "." || ok && (rest == "" || rest[0] == '/')
}

// matches reports whether the pattern names a file or a folder above it. It is tried as plain text first,
// since real names such as app/[id] hold glob characters.
func (p pathPattern) matches(file string) bool {
	if file = norm.NFC.String(file); isOrHolds(p.text, file) {
		return true
	}
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		name := file[:end]
		if p.anywhere {
			name = path.Base(name)
		}
		if name == p.text || doublestar.MatchUnvalidated(p.text, name) {
			return true
		}
	}
	return false
}
