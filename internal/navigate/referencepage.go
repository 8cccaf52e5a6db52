package navigate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"sindexer/internal/files/paths"
	"sindexer/internal/files/role"
	"sindexer/internal/index/segment"
	"sindexer/internal/render"
)

// group says how much a result matters. An answer lists one group after another.
type group uint8

const (
	confirmed group = iota
	inTests
	unconfirmed
	unconfirmedInTests
	groupCount
)

var groupNames = [groupCount]string{"", "in tests", "by name only", "by name only in tests"}

func groupOf(file *segment.File, isConfirmed bool) (g group) {
	if file.Role&role.Test != 0 {
		g = inTests
	}
	if !isConfirmed {
		g += unconfirmed
	}
	return g
}

// run is some results that follow one another in one file. Only those of a page are made, in order.
type run struct {
	path   string
	group  group
	count  int
	result func(i int) (Reference, bool)
}

// rebased returns a run of one folder as it is shown in the reply for another.
func (r run) rebased(onto, own paths.Folder) run {
	path, result := filepath.Join(own.Given, r.path), r.result
	if relative, err := filepath.Rel(onto.Given, path); err == nil { // there is none across Windows' drives
		path = relative
	}
	r.path = filepath.ToSlash(path)
	r.result = func(i int) (Reference, bool) {
		found, ok := result(i)
		found.RelativePath, found.ID = r.path, ""
		return found, ok
	}
	return r
}

// CountedReferences sums up a group of results that a page does not list.
type CountedReferences struct {
	// Group is "in tests", "by name only" or "by name only in tests".
	Group string `json:"group"`
	Total int    `json:"total"`
	// Offset is the one at which the group is listed.
	Offset int `json:"offset"`
	// Files are those with the most results. MoreFiles counts the others.
	Files     []FileCount `json:"files"`
	MoreFiles int         `json:"more_files,omitempty"`
}

// FileCount is the number of results in a file.
type FileCount struct {
	RelativePath string `json:"relative_path"`
	Count        int    `json:"count"`
}

// fill gives the reply its totals and its page of results. If the first page cannot list them all, it lists the
// groups that fit it whole, or else the start of the first, and counts the others.
func (r *References) fill(runs []run) {
	slices.SortStableFunc(runs, func(a, b run) int { return cmp.Compare(a.group, b.group) })
	var sizes [groupCount]int
	ends, files := make([]int, len(runs)), make(map[string]bool, len(runs))
	for i, each := range runs {
		r.Total, sizes[each.group], files[each.path] = r.Total+each.count, sizes[each.group]+each.count, true
		ends[i] = r.Total
	}
	r.Files, r.InTests, r.Unconfirmed = len(files), sizes[inTests], sizes[unconfirmed]+sizes[unconfirmedInTests]
	made := map[int]*Reference{}
	list := func(end int) {
		r.Results, r.NextOffset = nil, 0
		page := r.Page
		page.Total, page.AtLeast = end, r.AtLeast && end < r.Total
		r.Results = render.PageOf(&page, r.Text(), func(i int) (Reference, bool) {
			if _, tried := made[i]; !tried {
				at := sort.SearchInts(ends, i+1)
				if found, ok := runs[at].result(i - ends[at] + runs[at].count); ok {
					made[i] = &found
				}
			}
			return *cmp.Or(made[i], new(Reference)), made[i] != nil
		}, writeReference)
		if r.NextOffset = page.NextOffset; r.NextOffset == 0 && end < r.Total {
			r.NextOffset = end
		}
	}
	if list(r.Total); r.Paging.Offset > 0 || r.NextOffset == 0 {
		return
	}
	// Each round counts one more group, from the last.
	fitting := r.NextOffset
	for g, start := groupCount-1, r.Total; g > runs[0].group && r.NextOffset != start; g-- {
		if sizes[g] == 0 {
			continue
		}
		start -= sizes[g]
		room := r.Paging.Bytes() / 8
		if first := sizes[runs[0].group]; first > fitting { // the first group needs the room more
			room /= 4
		}
		r.Counted = slices.Insert(r.Counted, 0, countGroup(runs, g, start, room))
		list(start)
	}
}

// countGroup sums up a group that starts at an offset, with as many files as fit in a number of bytes.
func countGroup(runs []run, g group, offset, room int) CountedReferences {
	c, places := CountedReferences{Group: groupNames[g], Offset: offset}, map[string]int{}
	for _, each := range runs {
		if each.group != g {
			continue
		}
		if _, known := places[each.path]; !known {
			places[each.path], c.Files = len(c.Files), append(c.Files, FileCount{RelativePath: each.path})
		}
		c.Total += each.count
		c.Files[places[each.path]].Count += each.count
	}
	slices.SortStableFunc(c.Files, func(a, b FileCount) int { return b.Count - a.Count })
	fitting := 0
	for ; fitting < len(c.Files); fitting++ {
		if room -= len(c.Files[fitting].RelativePath) + len(" 10, "); room < 0 {
			break
		}
	}
	c.Files, c.MoreFiles = c.Files[:fitting], len(c.Files)-fitting
	return c
}

// Text returns the reply as compact text.
func (r References) Text() string {
	s, room := r.Paging.Begin(), r.Paging.LineBytes()
	head := strings.ToLower(r.Count(r.noun))
	if r.Files > 1 && r.noun != "file" {
		head += " in " + render.Count(r.Files, "file")
	}
	if r.Unconfirmed > 0 {
		head += fmt.Sprintf(", %d by name only (?)", r.Unconfirmed)
	}
	if r.Elsewhere > 0 {
		head += fmt.Sprintf("; %d more mean something else", r.Elsewhere)
	}
	s.Line("%s of %s: %s%s", strings.ToUpper(r.Relation[:1])+r.Relation[1:], render.Name(render.Clip(r.Name, 0, room)), head, r.Position(len(r.Results)))
	render.WriteAll(s, r.Results, writeReference)
	for _, c := range r.Counted {
		writeCounted(s, c)
	}
	if len(r.Unresolved) > 0 {
		s.Line("Not in this folder: %s", render.Names(r.Unresolved, 2*room))
	}
	if len(r.Suggestions) > 0 {
		s.Line("Close names: %s", render.Names(r.Suggestions, room))
	}
	return r.Finish(s)
}

func writeCounted(s *render.Text, c CountedReferences) {
	var files []string
	for _, file := range c.Files {
		files = append(files, fmt.Sprintf("%s %d", render.Name(file.RelativePath), file.Count))
	}
	if c.MoreFiles > 0 && len(files) > 0 {
		files = append(files, render.Count(c.MoreFiles, "more file"))
	} else if c.MoreFiles > 0 {
		files = append(files, render.Count(c.MoreFiles, "file"))
	}
	s.Line("%d %s, listed at offset %d: %s", c.Total, c.Group, c.Offset, strings.Join(files, ", "))
}

// writeReference leaves out what the reference before has said.
func writeReference(s *render.Text, r, before *Reference) {
	if newStep := r.Via != before.Via || r.Depth != before.Depth; newStep && r.Depth > 1 {
		s.Line("Depth %d, of %s:", r.Depth, render.Name(r.Via))
	} else if newStep && r.Via != "" {
		s.Line("Of %s:", render.Name(r.Via))
	} else if newStep && before.Depth > 1 {
		s.Line("Depth 1:")
	}
	var marks string
	if r.NameOnly {
		marks = "?"
	}
	if r.From > 0 {
		marks += " from " + strconv.Itoa(r.From)
	}
	if r.Alternatives > 0 {
		marks += ", or " + render.Count(r.Alternatives, "namesake")
	}
	if r.From > 0 && r.Symbol == "" {
		s.Line("%s%s", render.Path(r.RelativePath), marks)
		return
	}
	line := render.Source{Path: r.RelativePath, Under: r.Symbol, Label: strconv.Itoa(r.StartLine) + marks, Text: r.Content}
	if r.Context != "" {
		line.Label += " " + r.Context
	}
	if r.Symbol != "" {
		line.Remark = s.ID(r.ID)
	}
	// A heading would only repeat a definition's own line, unless it names an owner that the line does not.
	owner, _, _ := strings.Cut(r.Symbol, ".")
	line.Defines = (r.From > 0 || r.Context == "definition") && strings.Contains(r.Content, owner)
	s.Source(line)
}
