// Package changes works out what a change does to definitions, what outside it is affected, and which tests to run.
//
// A change comes from git ([Folder.Since]) or from a diff ([Folder.Patched]). Paths are relative to the index's root.
package changes

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"sindexer/internal/files/patch"
	"sindexer/internal/files/paths"
	"sindexer/internal/files/role"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph"
)

// The bounds on what is read of one change. Further files are only named.
const (
	maxFiles = 2000
	maxBytes = 64 << 20
)

// Folder is the part of an index whose changes are wanted. It is for one call, inside storage.Guard.
type Folder struct {
	*live.Snapshot
	Texts *live.Texts
	// Prefix starts the paths of its files.
	Prefix string
	// Top is that of the git work tree that holds it, if there is one. It may lie above the root or, for a submodule, below.
	Top string
}

// inGit returns a function that turns a path from the root into one from Top.
func (f *Folder) inGit() func(name string) string {
	if below, ok := paths.Below(f.Top, f.Reader.Root); ok {
		prefix := strings.TrimPrefix(below+"/", "./")
		return func(name string) string { return prefix + name }
	}
	submodule, _ := paths.Below(f.Reader.Root, f.Top)
	return func(name string) string { return strings.TrimPrefix(name, submodule+"/") }
}

// FromGit turns a path from Top into one from the root, which may lead out of that.
func (f *Folder) FromGit(name string) string {
	below, _ := paths.Below(f.Reader.Root, filepath.Join(cmp.Or(f.Top, f.Reader.Root), name))
	return below
}

// Set is a change.
type Set struct {
	// Files are sorted by path.
	Files []*File
	// Omitted lists, under each reason, the files whose change was not looked into.
	Omitted map[Omission][]string
	// Withheld counts the secret and excluded files that may have changed, which are never named.
	Withheld int

	bytes int
}

// Omission is a reason for not looking into a file, in the words of a reply.
type Omission string

// The reasons.
const (
	TooLarge   Omission = "too large"
	Unreadable Omission = "unreadable or not indexed"
	Hidden     Omission = "untracked and hidden"
	NotFetched Omission = "old text not fetched in this partial clone"
	Submodules Omission = "submodules"
	Mismatched Omission = "the diff matches the file neither applied nor unapplied"
	Outside    Omission = "outside the folder"
	OverLimit  Omission = "beyond the first 2,000 files or 64 MB"
)

// File is a file that the change touches.
type File struct {
	Old, New Side
	// Pending says that the change is not applied, so that the index holds Old.
	Pending bool
}

// Side is a file before or after the change.
type Side struct {
	// Path is empty if there is no such file.
	Path string
	// Source is nil if the file has no text, or that was not read.
	Source *graph.File
	// Lines are those that the other side lacks, in order.
	Lines []Line

	names map[string]bool // of its definitions, made at first need
}

// Line is a line of a file.
type Line struct {
	Number int
	Text   string
}

// Path returns the file's new path, or that from which it was deleted.
func (f *File) Path() string { return cmp.Or(f.New.Path, f.Old.Path) }

// Indexed returns the side that is in the working tree.
func (f *File) Indexed() *Side {
	if f.Pending {
		return &f.Old
	}
	return &f.New
}

// touches reports whether any line from first to last is changed.
func (s *Side) touches(first, last int) bool {
	i, _ := slices.BinarySearchFunc(s.Lines, first, func(l Line, number int) int { return l.Number - number })
	return i < len(s.Lines) && s.Lines[i].Number <= last
}

func (s *Side) text() []byte {
	if s.Source == nil {
		return nil
	}
	return s.Source.Text
}

// Omit notes a file that was not looked into.
func (s *Set) Omit(why Omission, path string) {
	if s.Omitted == nil {
		s.Omitted = map[Omission][]string{}
	}
	s.Omitted[why] = append(s.Omitted[why], path)
}

// name adds a file without its text. The reason, if there is one, is that it was not looked into.
func (s *Set) name(f *File, why Omission) {
	if s.Files = append(s.Files, f); why != "" {
		s.Omit(why, f.Path())
	}
}

// add adds a file, given its texts as package source has made them.
func (s *Set) add(f *File, before, after source.Text) {
	s.bytes += len(before.Bytes) + len(after.Bytes)
	switch {
	case before.Skip == walk.Secret || after.Skip == walk.Secret:
		s.Withheld++
	case before.Skip != "" || after.Skip != "":
		s.name(f, "")
	case len(s.Files) >= maxFiles || s.bytes > maxBytes:
		s.name(f, OverLimit)
	default:
		if f.Old.Path != "" {
			f.Old.Source = parseSide(f.Old.Path, before.Bytes)
		}
		if f.New.Path != "" {
			f.New.Source = parseSide(f.New.Path, after.Bytes)
		}
		s.name(f, "")
	}
}

func parseSide(path string, text []byte) *graph.File {
	f := graph.Parse(path, text)
	if graph.HoldsTestBlocks(&segment.File{Language: f.Dialect.Name, Role: role.Of(path, text, false)}) {
		return f.WithTestBlocks()
	}
	return f
}

// finish finds the changed lines.
func (s *Set) finish(ctx context.Context) (*Set, error) {
	for _, f := range s.Files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if files, err := patch.Parse(string(diff.Diff("a", f.Old.text(), "b", f.New.text()))); err == nil && len(files) > 0 {
			f.addLines(files[0].Hunks)
		}
	}
	slices.SortStableFunc(s.Files, func(a, b *File) int { return strings.Compare(a.Path(), b.Path()) })
	return s, nil
}

func (f *File) addLines(hunks []patch.Hunk) {
	for _, h := range hunks {
		for _, line := range h.Lines {
			if line[0] != '+' {
				h.OldStart++
			}
			if line[0] != '-' {
				h.NewStart++
			}
			switch line[0] {
			case '-':
				f.Old.Lines = append(f.Old.Lines, Line{h.OldStart, line[1:]})
			case '+':
				f.New.Lines = append(f.New.Lines, Line{h.NewStart, line[1:]})
			}
		}
	}
}
