package pipeline

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"sindexer/internal/files/walk"
)

// skipWords describe the skips that are made on purpose. Files that are too large or unreadable have notices of their own.
var skipWords = map[walk.Reason]string{
	walk.Ignored: "ignored", walk.Hidden: "hidden", walk.SkipList: "build output or dependencies", walk.Personal: "personal",
	walk.Secret: "secret", walk.Symlink: "a symlink", walk.NestedRepository: "another repository",
}

// excludedNotes tells of the ignored and skipped files and folders that the query's paths point into.
func (f *filter) excludedNotes() []string {
	patterns := slices.Clone(f.include)
	for _, wanted := range f.paths.Any {
		patterns = append(patterns, newPathPattern(path.Clean(filepath.ToSlash(wanted)), false))
	}
	return f.notesOnExcluded(patterns)
}

// whyExcluded says why a path, relative to the folder, is not indexed and how to search it, or "" if no rule skips it.
func (v *view) whyExcluded(target string) string {
	return strings.Join(v.notesOnExcluded([]pathPattern{newPathPattern(target, false)}), "; ")
}

// notesOnExcluded names the skips that a pattern spells out. What a wildcard merely sweeps up, as "*.js" does with
// ignored output, is named only if the pattern matches nothing that is indexed.
func (v *view) notesOnExcluded(patterns []pathPattern) (notes []string) {
	if len(patterns) == 0 {
		return nil
	}
	fruitless := slices.DeleteFunc(slices.Clone(patterns), v.matchesIndexed)
	skips := v.index.LeftOut(func(skip walk.Skip) bool {
		name, inside := v.relative(skip.Path)
		return inside && skipWords[skip.Reason] != "" &&
			(slices.ContainsFunc(patterns, func(p pathPattern) bool { return p.spellsOut(name) }) ||
				slices.ContainsFunc(fruitless, func(p pathPattern) bool { return p.matches(name) }))
	})
	const most = 3
	for _, skip := range skips[:min(len(skips), most)] {
		notes = append(notes, v.describeExcluded(skip))
	}
	if len(skips) > most {
		notes[most-1] += fmt.Sprintf("; the status lists %d more", len(skips)-most)
	}
	return notes
}

func (v *view) matchesIndexed(p pathPattern) bool {
	for _, file := range v.Files {
		if name, inside := v.relative(file.Path); inside && file.Size > 0 && p.matches(name) {
			return true
		}
	}
	return false
}

func (v *view) describeExcluded(skip walk.Skip) string {
	name, _ := v.relative(skip.Path)
	var remedy string
	switch {
	case skip.Reason == walk.Secret:
		remedy = "it is never searched"
	case skip.Origin == walk.FromUserContext:
		remedy = "only the user can change that, in " + walk.UserIgnoreFile
	case skip.Dir:
		remedy = fmt.Sprintf("to search it, give %q as the path", filepath.Join(v.given, name))
	case skip.Reason == walk.Symlink:
		remedy = "to search it, give the folder that it leads to as the path"
	case skip.Origin == walk.FromUserGit || skip.Reason == walk.Personal:
		remedy = "only the user can change that, with a ! line in " + walk.UserIgnoreFile
	default:
		remedy = "to search it, name it after a ! in .contextignore"
	}
	return fmt.Sprintf("%q is left out as %s; %s", name, skipWords[skip.Reason], remedy)
}

// spellsOut reports whether the pattern names an entry, or a path inside it, by a part that has no wildcard.
func (p pathPattern) spellsOut(entry string) bool {
	if entry = norm.NFC.String(entry); isOrHolds(entry, p.text) {
		return true
	}
	if p.anywhere {
		entry = path.Base(entry)
	}
	for end := len(p.text); end > 0; end = strings.LastIndexByte(p.text[:end], '/') {
		if start := p.text[:end]; !strings.ContainsAny(path.Base(start), "*?") && doublestar.MatchUnvalidated(start, entry) {
			return true
		}
	}
	return false
}
