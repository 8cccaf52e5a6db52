package paths

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"sindexer/internal/limits"
)

// Pattern is a file, a folder or a glob, relative to the folder searched.
type Pattern struct {
	Text string
	// Anywhere is set for a pattern without a slash, which as in .gitignore matches a name at any depth.
	Anywhere bool
}

// NewPattern composes the text's accents, as matching does with a file's.
func NewPattern(text string, anywhere bool) Pattern {
	return Pattern{norm.NFC.String(text), anywhere}
}

// hasTooManyAlternatives guards the matcher, which may try every combination of a pattern's braces.
func hasTooManyAlternatives(pattern string) bool {
	combinations := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		if combinations *= strings.Count(group, ",") + 1; combinations > limits.MaxPatterns {
			return true
		}
	}
	return false
}

// Patterns reads a caller's globs and paths, passing over empty ones.
func (f *Folder) Patterns(texts []string) (patterns []Pattern, err error) {
	for _, text := range texts {
		if text == "" {
			continue
		}
		if hasTooManyAlternatives(text) {
			return nil, fmt.Errorf("the braces of a pattern give more than %d alternatives; use fewer", limits.MaxPatterns)
		}
		below, err := f.Locate(text)
		if err != nil {
			return nil, err
		}
		anywhere := !strings.Contains(strings.TrimSuffix(filepath.ToSlash(text), "/"), "/")
		patterns = append(patterns, NewPattern(below, anywhere))
	}
	return patterns, nil
}

// Matches reports whether the pattern names a file or a folder above it. It is tried as plain text first,
// since real names such as app/[id] hold glob characters.
func (p Pattern) Matches(file string) bool {
	if file = norm.NFC.String(file); IsOrHolds(p.Text, file) {
		return true
	}
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		name := file[:end]
		if p.Anywhere {
			name = path.Base(name)
		}
		if name == p.Text || doublestar.MatchUnvalidated(p.Text, name) {
			return true
		}
	}
	return false
}

// SpellsOut reports whether the pattern names an entry, or a path inside it, by a part that has no wildcard.
func (p Pattern) SpellsOut(entry string) bool {
	if entry = norm.NFC.String(entry); IsOrHolds(entry, p.Text) {
		return true
	}
	if p.Anywhere {
		entry = path.Base(entry)
	}
	for end := len(p.Text); end > 0; end = strings.LastIndexByte(p.Text[:end], '/') {
		if start := p.Text[:end]; !strings.ContainsAny(path.Base(start), "*?") && doublestar.MatchUnvalidated(start, entry) {
			return true
		}
	}
	return false
}
