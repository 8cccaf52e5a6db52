package changes

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/internal/files/patch"
	"sindexer/internal/files/paths"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
)

// Patched returns the change that a diff describes, whether or not the working tree has it yet.
func (f *Folder) Patched(ctx context.Context, text string) (*Set, error) {
	parts, err := patch.Parse(text)
	if len(parts) == 0 {
		return new(Set), err
	}
	set, judge, locate := new(Set), walk.NewJudge(f.Reader.Root), f.bestLocator(parts)
	// A series of commits may change a file several times.
	var all []*series
	latest := map[string]*series{}
	for _, part := range parts {
		before, after := f.pathsOf(part, locate)
		s := latest[before]
		if s == nil || before == "" || part.Copied {
			s = &series{before: before, copied: part.Copied}
			all = append(all, s)
		}
		s.after, s.steps, s.opaque, latest[after] = after, append(s.steps, part.Hunks), s.opaque || part.Opaque, s
	}
	for _, s := range all {
		names := slices.DeleteFunc([]string{s.before, s.after}, func(name string) bool { return name == "" })
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case len(names) == 0:
		case slices.ContainsFunc(names, func(name string) bool { return !filepath.IsLocal(name) || !strings.HasPrefix(name, f.Prefix) }):
			set.Omit(Outside, path.Base(names[0]))
		case slices.ContainsFunc(names, func(name string) bool { return !judge.Admits(name) }):
			set.Withheld++
		default:
			f.addSeries(set, s)
		}
	}
	set.pairRenames()
	return set.finish(ctx)
}

// series is all that a diff does to one file.
type series struct {
	before, after  string
	steps          [][]patch.Hunk
	opaque, copied bool
}

// locator turns a path of a diff into one from the root.
type locator func(name string, exact bool) string

// bestLocator finds out how many folders stand in front of a diff's paths, and whether they start from the folder or
// from the top of the repository.
func (f *Folder) bestLocator(parts []patch.File) (best locator) {
	levels := []int{0, 1, 2, 3}
	if first := parts[0]; first.Exact || first.Old != first.New && strings.IndexByte(cmp.Or(first.New, first.Old), '/') == len("a") {
		levels = []int{1, 0, 2, 3}
	}
	most := -1
	for _, level := range levels {
		for _, fromTop := range []bool{true, false} {
			locate, found := f.locator(level, fromTop), 0
			for _, part := range parts {
				if before, after := f.pathsOf(part, locate); f.has(before) || f.has(after) {
					found++
				}
			}
			if found > most {
				best, most = locate, found
			}
		}
	}
	return best
}

func (f *Folder) locator(levels int, fromTop bool) locator {
	return func(name string, exact bool) string {
		if name == "" {
			return ""
		}
		if below, inside := paths.Below(f.Reader.Root, name); inside && filepath.IsAbs(name) {
			return below
		}
		for level := 0; level < levels && !exact; level++ {
			name = name[strings.IndexByte(name, '/')+1:]
		}
		if !fromTop {
			return path.Join(f.Prefix, name)
		}
		return f.FromGit(name)
	}
}

// pathsOf takes two names for one file, as in "diff -u main.c.orig main.c", unless the diff says that it was renamed.
func (f *Folder) pathsOf(part patch.File, locate locator) (before, after string) {
	before, after = locate(part.Old, part.Exact), locate(part.New, part.Exact)
	switch {
	case part.Exact || before == "" || after == "":
		return before, after
	case !f.has(after) && f.has(before):
		return before, before
	}
	return after, after
}

func (f *Folder) has(name string) bool {
	_, found := f.Find(name)
	return found
}

// patched applies or undoes a series on the text that a path has now, which is empty if there is no such file.
func (f *Folder) patched(name string, s *series, direction patch.Direction) (now string, r patch.Result, ok bool) {
	if at, found := f.Find(name); found {
		now = string(f.Texts.Whole(at))
	}
	steps := slices.Clone(s.steps)
	if direction == patch.Backward {
		slices.Reverse(steps)
	}
	r.Text = now
	for _, hunks := range steps {
		next, ok := patch.Apply(r.Text, hunks, direction)
		if !ok {
			return now, r, false
		}
		r = patch.Result{Text: next.Text, Matched: r.Matched + next.Matched, Drift: r.Drift + next.Drift}
	}
	return now, r, true
}

func (f *Folder) addSeries(set *Set, s *series) {
	file := &File{Old: Side{Path: s.before}, New: Side{Path: s.after}}
	for _, name := range []string{s.before, s.after} {
		at, found := f.Find(name)
		switch {
		case !found:
		case f.File(at).Skip == walk.Secret:
			set.Withheld++
			return
		case f.File(at).Skip == walk.TooLarge:
			set.name(file, TooLarge)
			return
		case f.File(at).Skip != "" || f.File(at).Extracted:
			s.opaque = true
		}
	}
	if s.opaque {
		set.name(file, "")
		return
	}
	after, undone, isApplied := f.patched(s.after, s, patch.Backward)
	before, done, isPending := f.patched(s.before, s, patch.Forward)
	if s.before != s.after { // then the paths tell
		isApplied = isApplied && (f.has(s.after) || s.after == "" && !f.has(s.before))
		isPending = isPending && !isApplied && (f.has(s.before) || s.before == "" && !f.has(s.after))
	}
	switch {
	case isPending && (!isApplied || cmp.Or(done.Drift-undone.Drift, undone.Matched-done.Matched) < 0):
		file.Pending, after = true, done.Text
	case isApplied:
		before = undone.Text
	default:
		file.Pending = !f.has(s.after)
		file.addLines(slices.Concat(s.steps...)) // their words still point to tests
		set.name(file, Mismatched)
		return
	}
	// A plain diff gives a file that is not there as an empty one.
	if s.copied || before == "" && after != "" {
		file.Old.Path, before = "", ""
	} else if after == "" && before != "" {
		file.New.Path = ""
	}
	set.add(file, source.Decode(s.before, []byte(before)), source.Decode(s.after, []byte(after)))
}
