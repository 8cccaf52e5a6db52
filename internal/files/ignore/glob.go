package ignore

import (
	"slices"
	"strings"
)

// A glob matches a slash-separated path, one segment to a name. It works on bytes, as git does.
type glob []segment

// A segment is "**", a literal name, or a row of atoms.
type segment struct {
	anyDepth bool
	literal  string // the name or, with atoms, their longest run of given bytes, which rules out most names at once
	atoms    []atom
}

// An atom is a star, one byte out of a set, or one given byte.
type atom struct {
	set  *byteSet
	star bool
	char byte
}

func (a atom) accepts(c byte) bool {
	if a.set != nil {
		return a.set.has(c)
	}
	return a.char == c
}

// MatchGlob reports whether a pattern in git's syntax matches the whole of a slash-separated text.
func MatchGlob(pattern, text string, fold bool) bool {
	if fold {
		text = Fold(text)
	}
	g, ok := compileGlob(pattern, fold)
	return ok && g.match(text)
}

// compileGlob fails on a pattern that can match nothing: an open bracket, an unknown class, a final backslash.
func compileGlob(text string, fold bool) (g glob, ok bool) {
	var atoms []atom
	for text != "" {
		a := atom{char: text[0]}
		text = text[1:]
		switch a.char {
		case '*':
			a.star = true
		case '?':
			a.set = &everyByte
		case '[':
			if a.set, text = compileBracket(text, fold); a.set == nil {
				return nil, false
			}
		case '\\':
			if text == "" {
				return nil, false
			}
			a.char, text = text[0], text[1:]
		default:
			if fold {
				a.char = lower(a.char)
			}
		}
		if a.char == '/' {
			g, atoms = append(g, newSegment(atoms)), nil
		} else {
			atoms = append(atoms, a)
		}
	}
	g = append(g, newSegment(atoms))
	if g[len(g)-1].anyDepth { // a final "**" needs at least one name
		g = append(g, segment{atoms: []atom{{star: true}}})
	}
	return g, true
}

func newSegment(atoms []atom) segment {
	stars := 0
	for _, a := range atoms {
		if a.star {
			stars++
		}
	}
	if stars >= 2 && stars == len(atoms) {
		return segment{anyDepth: true}
	}
	runs := literalRuns(atoms)
	if len(runs) == 1 {
		return segment{literal: runs[0]}
	}
	return segment{atoms: atoms, literal: slices.MaxFunc(runs, func(a, b string) int { return len(a) - len(b) })}
}

// literalRuns returns the text before, between and after the wildcards.
func literalRuns(atoms []atom) (runs []string) {
	var run []byte
	for _, a := range atoms {
		if a.star || a.set != nil {
			runs, run = append(runs, string(run)), run[:0]
		} else {
			run = append(run, a.char)
		}
	}
	return append(runs, string(run))
}

// match backs up only to the latest "**", which is enough and keeps the time polynomial.
func (g glob) match(path string) bool {
	next, retry, retryPath := 0, -1, ""
	for path != "" {
		name, rest, _ := strings.Cut(path, "/")
		switch {
		case next < len(g) && g[next].anyDepth:
			next++
			retry, retryPath = next, path
		case next < len(g) && g[next].match(name):
			next, path = next+1, rest
		case retry >= 0:
			_, retryPath, _ = strings.Cut(retryPath, "/")
			next, path = retry, retryPath
		default:
			return false
		}
	}
	return next == len(g)
}

// leadsInto reports whether the glob spells out the way to folder dir and goes on inside it.
func (g glob) leadsInto(dir string) bool {
	depth := 0
	for name := range strings.SplitSeq(dir, "/") {
		if g[depth].anyDepth {
			return depth > 0
		}
		if depth == len(g)-1 || !g[depth].match(name) {
			return false
		}
		depth++
	}
	return true
}

// match backs up only to the latest star.
func (s *segment) match(name string) bool {
	if s.atoms == nil {
		return name == s.literal
	}
	if !strings.Contains(name, s.literal) {
		return false
	}
	next, retry, retryAt := 0, -1, 0
	for at := 0; at < len(name); {
		switch {
		case next < len(s.atoms) && s.atoms[next].star:
			next++
			if next == len(s.atoms) {
				return true
			}
			retry, retryAt = next, at
		case next < len(s.atoms) && s.atoms[next].accepts(name[at]):
			next, at = next+1, at+1
		case retry >= 0:
			retryAt++
			next, at = retry, retryAt
		default:
			return false
		}
	}
	for next < len(s.atoms) && s.atoms[next].star {
		next++
	}
	return next == len(s.atoms)
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// Fold lowers ASCII letters only, which is all that git's core.ignoreCase does.
func Fold(text string) string {
	for i := range len(text) {
		if lower(text[i]) != text[i] {
			folded := []byte(text)
			for ; i < len(folded); i++ {
				folded[i] = lower(folded[i])
			}
			return string(folded)
		}
	}
	return text
}
