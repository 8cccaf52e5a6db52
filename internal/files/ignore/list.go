// Package ignore matches paths against one file of gitignore patterns.
//
// It judges a single entry and knows nothing of its parents, so that a walker can stack several files and
// decide each folder once. Patterns are filed by name and by extension, so a long list costs little more than a
// short one.
//
// The library git-pkgs/gitignore (v1.4.0) cannot judge an entry apart from its parents, and nearly doubled the CPU
// time of a scan of Linux.
package ignore

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Verdict is what the last matching pattern says.
type Verdict uint8

// The verdicts.
const (
	Unmatched Verdict = iota
	Excluded
	Included // by a pattern that starts with "!"
)

type pattern struct {
	glob     glob
	verdict  Verdict
	anchored bool // matches the whole path, not only the name
	dirOnly  bool
}

// List is a parsed ignore file. It is safe for concurrent use.
type List struct {
	fold, normalize bool
	patterns        []pattern
	// Each pattern's position is in one of these three, in rising order.
	byName      map[string][]int
	byExtension map[string][]int
	others      []int
}

// Parse reads an ignore file, in UTF-8 or UTF-16 and with either kind of line end. With fold, the case of ASCII
// letters does not count. It returns nil if there is no pattern.
func Parse(data []byte, fold bool) *List { return parse(data, fold, false) }

// ParseNormalized is Parse for a list to which the composed and decomposed spellings of a name are the same.
func ParseNormalized(data []byte, fold bool) *List { return parse(data, fold, true) }

func newList(fold, normalize bool) *List {
	return &List{fold: fold, normalize: normalize, byName: map[string][]int{}, byExtension: map[string][]int{}}
}

func parse(data []byte, fold, normalize bool) *List {
	if len(data) == 0 {
		return nil
	}
	list, text := newList(fold, normalize), decode(data)
	if normalize {
		text = norm.NFC.String(text)
	}
	for line := range strings.SplitSeq(text, "\n") {
		if p, ok := parsePattern(strings.TrimSuffix(line, "\r"), fold); ok {
			list.add(p)
		}
	}
	if len(list.patterns) == 0 {
		return nil
	}
	return list
}

func decode(data []byte) string {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		data = decoded
	}
	// Windows PowerShell appends UTF-16, without a mark, to whatever the file held.
	return strings.ReplaceAll(string(data), "\x00", "")
}

func parsePattern(line string, fold bool) (p pattern, ok bool) {
	if line = trimSpaces(line); line == "" || line[0] == '#' {
		return p, false
	}
	p.verdict = Excluded
	if line[0] == '!' {
		p.verdict, line = Included, line[1:]
	}
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	p.glob, ok = compileGlob(strings.TrimPrefix(line, "/"), fold)
	return p, ok
}

// trimSpaces drops trailing spaces, but not one that a backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	return line[:min(len(line), len(trimmed)+backslashes%2)]
}

func (l *List) add(p pattern) {
	position := len(l.patterns)
	l.patterns = append(l.patterns, p)
	last := p.glob[len(p.glob)-1]
	runs := literalRuns(last.atoms)
	if last.atoms == nil {
		l.byName[last.literal] = append(l.byName[last.literal], position)
	} else if ext := extension(runs[len(runs)-1]); ext != "" {
		l.byExtension[ext] = append(l.byExtension[ext], position)
	} else {
		l.others = append(l.others, position)
	}
}

func extension(name string) string {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		return name[dot:]
	}
	return ""
}

// Match judges a file or folder. The path is relative to the ignore file's folder, with forward slashes.
func (l *List) Match(path string, dir bool) Verdict {
	path = l.spell(path)
	name := path[strings.LastIndexByte(path, '/')+1:]
	best := -1
	for _, positions := range [...][]int{l.byName[name], l.byExtension[extension(name)], l.others} {
		for i := len(positions) - 1; i >= 0 && positions[i] > best; i-- {
			if l.patterns[positions[i]].match(path, name, dir) {
				best = positions[i]
			}
		}
	}
	if best < 0 {
		return Unmatched
	}
	return l.patterns[best].verdict
}

// spell returns a path as the patterns would have it.
func (l *List) spell(path string) string {
	if l.normalize {
		path = norm.NFC.String(path)
	}
	if l.fold {
		path = Fold(path)
	}
	return path
}

// Without returns the list less the patterns that exclude folder dir.
func (l *List) Without(dir string) *List {
	dir = l.spell(dir)
	rest, name := newList(l.fold, l.normalize), dir[strings.LastIndexByte(dir, '/')+1:]
	for _, p := range l.patterns {
		if p.verdict != Excluded || !p.match(dir, name, true) {
			rest.add(p)
		}
	}
	return rest
}

func (p *pattern) match(path, name string, dir bool) bool {
	if p.dirOnly && !dir {
		return false
	}
	return p.glob[len(p.glob)-1].match(name) && (!p.anchored || p.glob.match(path))
}

// IncludesInside reports whether a "!" pattern names a path inside folder dir, as "!gen/api.go" does for "gen".
func (l *List) IncludesInside(dir string) bool {
	dir = l.spell(dir)
	return slices.ContainsFunc(l.patterns, func(p pattern) bool {
		return p.verdict == Included && p.anchored && p.glob.leadsInto(dir)
	})
}
