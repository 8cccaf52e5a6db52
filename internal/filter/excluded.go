package filter

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sindexer/internal/files/paths"
	"sindexer/internal/files/walk"
	"sindexer/internal/roots"
)

// skipWords describe the skips that are made on purpose. Files that are too large or unreadable have notices of their own.
var skipWords = map[walk.Reason]string{
	walk.Ignored: "ignored", walk.Hidden: "hidden", walk.SkipList: "build output or dependencies", walk.Personal: "personal",
	walk.Secret: "secret", walk.Symlink: "a symlink", walk.NestedRepository: "another repository",
}

// excludedNotes tells of the ignored and skipped files and folders that the query's paths point into.
func (f *Filter) excludedNotes() []string {
	patterns := slices.Clone(f.include)
	for _, wanted := range f.folders.Any {
		patterns = append(patterns, paths.NewPattern(path.Clean(filepath.ToSlash(wanted)), false))
	}
	return notesOnExcluded(f.View, patterns)
}

// WhyExcluded says why a path, relative to the folder, is not indexed and how to search it, or "" if no rule skips it.
func WhyExcluded(v *roots.View, target string) string {
	return strings.Join(notesOnExcluded(v, []paths.Pattern{paths.NewPattern(target, false)}), "; ")
}

// notesOnExcluded names the skips that a pattern spells out. What a wildcard merely sweeps up, as "*.js" does with
// ignored output, is named only if the pattern matches nothing that is indexed.
func notesOnExcluded(v *roots.View, patterns []paths.Pattern) (notes []string) {
	if len(patterns) == 0 {
		return nil
	}
	// Finding that out takes a look at every file, so it waits until a pattern matches something skipped.
	fruitless := sync.OnceValue(func() []paths.Pattern {
		return slices.DeleteFunc(slices.Clone(patterns), func(p paths.Pattern) bool { return matchesIndexed(v, p) })
	})
	skips := v.Root.LeftOut(func(skip walk.Skip) bool {
		name, inside := v.Relative(skip.Path)
		matches := func(p paths.Pattern) bool { return p.Matches(name) }
		return inside && skipWords[skip.Reason] != "" &&
			(slices.ContainsFunc(patterns, func(p paths.Pattern) bool { return p.SpellsOut(name) }) ||
				slices.ContainsFunc(patterns, matches) && slices.ContainsFunc(fruitless(), matches))
	})
	const most = 3
	for _, skip := range skips[:min(len(skips), most)] {
		notes = append(notes, describeExcluded(v, skip))
	}
	if len(skips) > most {
		notes[most-1] += fmt.Sprintf("; the status lists %d more", len(skips)-most)
	}
	return notes
}

func matchesIndexed(v *roots.View, p paths.Pattern) bool {
	for _, file := range v.Files {
		if name, inside := v.Relative(file.Path); inside && file.Size > 0 && p.Matches(name) {
			return true
		}
	}
	return false
}

func describeExcluded(v *roots.View, skip walk.Skip) string {
	name, _ := v.Relative(skip.Path)
	var remedy string
	switch {
	case skip.Reason == walk.Secret:
		remedy = "it is never searched"
	case skip.Origin == walk.FromUserContext:
		remedy = "only the user can change that, in " + walk.UserIgnoreFile
	case skip.Dir:
		remedy = fmt.Sprintf("to search it, give %q as the path", filepath.Join(v.Given, name))
	case skip.Reason == walk.Symlink:
		remedy = "to search it, give the folder that it leads to as the path"
	case skip.Origin == walk.FromUserGit || skip.Reason == walk.Personal:
		remedy = "only the user can change that, with a ! line in " + walk.UserIgnoreFile
	default:
		remedy = "to search it, name it after a ! in .contextignore"
	}
	return fmt.Sprintf("%q is left out as %s; %s", name, skipWords[skip.Reason], remedy)
}
