package resolve

import (
	"path"
	"slices"
	"sort"
	"strings"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// A crowd sorts the many definitions that a name has in C or C++, by their places in a list.
// A test suite may define foo in thousands of files, which must not each go through them all.
type crowd struct {
	byFile map[FileID][]int
	// external are those that the linker gives to other files, and inHeaders is a part of the others.
	// All three are in the order of paths.
	external, others, inHeaders []int
}

func (r *Resolver) crowdOf(key spaceKey, members []Def) *crowd {
	c := r.crowds[key]
	if c != nil {
		return c
	}
	c = &crowd{byFile: map[FileID][]int{}}
	for i, d := range members {
		if c.byFile[d.File] = append(c.byFile[d.File], i); r.isExternal(d, r.Definition(d)) {
			c.external = append(c.external, i)
		} else if c.others = append(c.others, i); !lang.IsCompiled(r.index.Path(d.File)) {
			c.inHeaders = append(c.inHeaders, i)
		}
	}
	if _, isFinal := r.members[key]; isFinal {
		r.crowds[key] = c
	}
	return c
}

// withinReach narrows many namesakes to those that [Resolver.linked] would be sure of, and says whether the file
// may mean one of the rest.
func (r *Resolver) withinReach(from FileID, key spaceKey, members []Def) (near []Def, mayBeOther bool) {
	c := r.crowdOf(key, members)
	var places []int
	defined, declared := false, false
	for _, file := range r.withIncluded(from) {
		for _, i := range c.byFile[file] {
			if x := r.Definition(members[i]); file == from || !r.isExternal(members[i], x) {
				isProper := x.Traits&symbol.Declaration == 0
				places, declared, defined = append(places, i), declared || !isProper, defined || isProper && file == from && x.Kind != symbol.Macro
			}
		}
	}
	if !defined && (len(places) == 0 || declared) {
		further := c.external
		if isNowhere := len(places)+len(further) == 0; isNowhere && lang.IsCompiled(r.index.Path(from)) {
			further = c.inHeaders
		} else if isNowhere || len(places) > 0 && r.Definition(members[slices.Min(places)]).Kind.IsType() {
			further = c.others
		}
		if mayBeOther = len(further) > mostAtoms; mayBeOther {
			further = r.inNearestFolder(from, members, further)
		}
		if len(further) <= mostAtoms { // So many in one folder are no variants of one thing, and none is likelier.
			places = append(places, further...)
		}
	}
	slices.Sort(places)
	for _, i := range slices.Compact(places) {
		near = append(near, members[i])
	}
	return near, mayBeOther
}

// inNearestFolder returns those of some places that lie below the innermost folder of a file that has any.
func (r *Resolver) inNearestFolder(from FileID, members []Def, places []int) []int {
	pathAt := func(i int) string { return r.index.Path(members[places[i]].File) }
	for folder, _ := path.Split(r.index.Path(from)); folder != ""; folder, _ = path.Split(folder[:len(folder)-1]) {
		start := sort.Search(len(places), func(i int) bool { return pathAt(i) >= folder })
		if count := sort.Search(len(places)-start, func(i int) bool { return !strings.HasPrefix(pathAt(start+i), folder) }); count > 0 {
			return places[start : start+count]
		}
	}
	return places
}
