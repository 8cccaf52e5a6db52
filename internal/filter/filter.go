// Package filter decides which files and chunks an answer may hold, and names those that could have changed it and
// were not searched.
package filter

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sindexer/bm25"
	"sindexer/internal/files/paths"
	"sindexer/internal/files/role"
	"sindexer/internal/index/segment"
	"sindexer/internal/limits"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/roots"
	"sindexer/internal/search/query"
	"sindexer/internal/search/scan"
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

// Kinds lists the values of Query.Kinds.
func Kinds() []string {
	kinds := slices.Clone(fileSorts)
	for kind := range symbol.KindCount {
		kinds = append(kinds, kind.String())
	}
	return kinds
}

// Tags lists the values of Query.Tags.
func Tags() []string { return slices.Clone(symbol.TraitNames[:]) }

// Filter decides which files and chunks a query may return.
type Filter struct {
	*roots.View
	extensions, sorts  []string
	include, exclude   []paths.Pattern
	languages, folders query.Filter
	// Except, if set, is a chunk that is not wanted.
	Except *bm25.Address
	Kinds  uint32 // bit k is set for symbol.Kind k
	traits symbol.Traits

	// The keyword index asks about a file's chunks one after another.
	last       *segment.File
	lastPassed bool
}

// Criteria are what a caller may narrow an answer by. The zero value lets everything pass.
type Criteria struct {
	Extensions, Include, Exclude, Kinds, Tags []string
	// Languages and Paths come from the text of a query.
	Languages, Paths query.Filter
}

// New checks some criteria, and returns their filter for a view.
func New(v *roots.View, q Criteria) (*Filter, error) {
	f := &Filter{View: v, languages: q.Languages, folders: q.Paths}
	for _, extension := range q.Extensions {
		if extension = strings.ToLower(strings.TrimLeft(strings.TrimSpace(extension), "*.")); extension != "" {
			f.extensions = append(f.extensions, "."+extension)
		}
	}
	kinds, err := limits.Choose("kind", q.Kinds, Kinds)
	if err != nil {
		return nil, err
	}
	for _, i := range kinds {
		if i < len(fileSorts) {
			f.sorts = append(f.sorts, fileSorts[i])
		} else {
			f.Kinds |= 1 << (i - len(fileSorts))
		}
	}
	tags, err := limits.Choose("tag", q.Tags, Tags)
	if err != nil {
		return nil, err
	}
	for _, i := range tags {
		f.traits |= 1 << i
	}
	if f.include, err = v.Patterns(q.Include); err != nil {
		return nil, err
	}
	f.exclude, err = v.Patterns(q.Exclude)
	return f, err
}

// LimitsFiles reports whether the query rules out files of the folder.
func (f *Filter) LimitsFiles() bool {
	return len(f.extensions)+len(f.sorts)+len(f.include)+len(f.exclude) > 0 || f.languages.IsSet() || f.folders.IsSet()
}

// Narrows reports whether any chunk of the index other than Except may be ruled out.
func (f *Filter) Narrows() bool {
	return f.Prefix != "" || f.LimitsFiles() || f.LimitsChunks()
}

// LimitsChunks reports whether the query asks for some kinds of definition or traits.
func (f *Filter) LimitsChunks() bool { return f.Kinds != 0 || f.traits != 0 }

// PassesFile reports whether a file lies in the folder and meets the criteria for files.
func (f *Filter) PassesFile(file *segment.File) bool {
	name, inside := f.Relative(file.Path)
	if !inside || !f.LimitsFiles() {
		return inside
	}
	matches := func(p paths.Pattern) bool { return p.Matches(name) }
	hasExtension := func(extension string) bool {
		return len(name) >= len(extension) && strings.EqualFold(name[len(name)-len(extension):], extension)
	}
	return (len(f.extensions) == 0 || slices.ContainsFunc(f.extensions, hasExtension)) &&
		(len(f.sorts) == 0 || slices.Contains(f.sorts, sortOf(file))) &&
		(len(f.include) == 0 || slices.ContainsFunc(f.include, matches)) && !slices.ContainsFunc(f.exclude, matches) &&
		f.languages.Passes(func(wanted string) bool { return lang.Matches(file.Language, wanted) }) &&
		f.folders.Passes(func(wanted string) bool {
			return paths.IsOrHolds(norm.NFC.String(path.Clean(filepath.ToSlash(wanted))), norm.NFC.String(name))
		})
}

// Passes reports whether a chunk meets all the criteria.
func (f *Filter) Passes(at bm25.Address) bool {
	if f.Except != nil && at == *f.Except {
		return false
	}
	if file := f.File(at); file != f.last {
		f.last, f.lastPassed = file, f.PassesFile(file)
	}
	return f.lastPassed && (!f.LimitsChunks() || f.PassesChunk(at))
}

// Fits reports whether a definition has a kind and the traits that were asked for.
func (f *Filter) Fits(kind symbol.Kind, traits symbol.Traits) bool {
	return (f.Kinds == 0 || f.Kinds&(1<<kind) != 0) && traits&f.traits == f.traits
}

// PassesChunk reports whether a chunk is or holds a definition that fits.
func (f *Filter) PassesChunk(at bm25.Address) bool {
	chunk := f.Chunk(at)
	if f.Fits(chunk.Kind, chunk.Traits) {
		return true
	}
	for definition := range chunk.Definitions() {
		if f.Fits(definition.Kind, definition.Traits) {
			return true
		}
	}
	return false
}

// PassesLine is [Filter.PassesChunk] for the chunk that holds a match.
func (f *Filter) PassesLine(t *scan.Target, m *scan.Match) bool {
	at, ok := f.ChunkAt(t, m.Start, m.End)
	return ok && f.PassesChunk(at)
}

// MatchesNoFile reports whether the filter rules out every file that has text.
func (f *Filter) MatchesNoFile() bool {
	for _, file := range f.Files {
		if file.Chunks > 0 && f.PassesFile(file) {
			return false
		}
	}
	return true
}
