package navigate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/filter"
	"sindexer/internal/index/segment"
	"sindexer/internal/limits"
	"sindexer/internal/render"
	"sindexer/internal/roots"
)

// ExploreQuery asks what a folder or a file holds.
type ExploreQuery struct {
	// Target is a folder or a file, absolute or relative to the folder asked about; empty means that folder.
	Target string
	// Depth is how many levels of folders, or of nested definitions, to show; 0 means as the budget allows.
	Depth int
	render.Paging
}

// Overview is the answer to an [ExploreQuery]: the map of a folder, or the outline of a file.
type Overview struct {
	Target string `json:"target"`
	IsFile bool   `json:"is_file"`
	Files  int    `json:"files"`
	Bytes  int64  `json:"bytes"`
	// Languages counts the files of each language.
	Languages map[string]int `json:"languages"`
	// Packages lists those of a monorepo, on the first page only. MorePackages counts those that did not fit.
	Packages     []Subfolder `json:"packages,omitempty"`
	MorePackages int         `json:"more_packages,omitempty"`
	// Folders lists the chief subfolders, on the first page only. MoreFolders counts those that did not fit.
	Folders     []Subfolder `json:"folders,omitempty"`
	MoreFolders int         `json:"more_folders,omitempty"`
	// Facts are further titled lists about the folder, on the first page only.
	Facts []Fact `json:"facts,omitempty"`
	// Results are a folder's files, the most central first, or a file's definitions and chunks, in order.
	Results []Item `json:"results"`
	render.Page
}

// Fact is a titled list whose items come from the files.
type Fact struct {
	Title string   `json:"title"`
	Items []string `json:"items"`
}

// Item is a file of a map, or a definition or chunk of an outline.
type Item struct {
	RelativePath string `json:"relative_path"`
	StartLine    int    `json:"start_line"`
	// Bytes and Names, its most used definitions, are set for a file.
	Bytes int64    `json:"bytes,omitempty"`
	Names []string `json:"names,omitempty"`
	// The rest is set in an outline. Level counts the definitions around this one.
	EndLine   int    `json:"end_line,omitempty"`
	Name      string `json:"name,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Signature string `json:"signature,omitempty"`
	Level     int    `json:"level,omitempty"`
	ID        string `json:"id,omitempty"`
}

// Explore returns the map of a folder or the outline of a file. It shows only what is indexed.
func Explore(ctx context.Context, registry *roots.Registry, path string, q ExploreQuery) (reply Overview, err error) {
	if err := limits.InRange("depth", q.Depth, math.MaxInt32); err != nil {
		return reply, err
	}
	err = navigatePage(ctx, registry, path, q, &reply.Page, func(n *navigation, page render.Page) error {
		target, err := n.Locate(cmp.Or(q.Target, "."))
		if err != nil {
			return err
		}
		reply = Overview{Target: target, Languages: map[string]int{}, Results: []Item{}, Page: page}
		n.needs = func(file *segment.File, _ segment.Summary) bool { return n.Shown(file.Path) == target }
		unsearched := filter.UnsearchedUnder(n.View, target, filter.Concern{Large: filter.AllLarge})
		files := slices.DeleteFunc(n.FilesUnder(target), func(at bm25.Address) bool { // half of a Unity project's files
			return isUnityMeta(n.File(at)) && n.Shown(n.File(at).Path) != target
		})
		for _, at := range files {
			file := n.File(at)
			reply.Files, reply.Bytes = reply.Files+1, reply.Bytes+int64(file.Size)
			reply.Languages[file.Language]++
		}
		switch {
		case len(files) == 0 && target != "." && len(unsearched) > 0:
			return fmt.Errorf("nothing is indexed at %q: %s", target, unsearched[0])
		case len(files) == 0 && target != ".":
			return noSuchTarget(n.View, target)
		case len(files) == 1 && n.Shown(n.File(files[0]).Path) == target:
			reply.Warnings = append(reply.Warnings, filter.UnsearchedUnder(n.View, target, filter.Concern{Whole: true})...)
			n.outline(files[0], q.Depth, &reply)
		default:
			reply.Warnings = append(reply.Warnings, unsearched...)
			if _, err := n.facts(&reply.Page); err != nil {
				return err
			}
			n.mapFolder(files, q.Depth, &reply)
		}
		return nil
	})
	return reply, err
}

func noSuchTarget(v *roots.View, target string) error {
	var namesakes []string
	for _, file := range v.Files {
		name, inside := v.Relative(file.Path)
		if inside && name == target {
			return fmt.Errorf("%q is not indexed: %s", target, file.Skip)
		}
		if inside && file.Skip == "" && strings.EqualFold(path.Base(name), path.Base(target)) {
			namesakes = append(namesakes, name)
		}
	}
	if slices.Sort(namesakes); len(namesakes) > 0 {
		return fmt.Errorf("nothing is indexed at %q; did you mean %s?", target, render.Names(namesakes, 400))
	}
	return fmt.Errorf("nothing is indexed at %q in %s; explore the folder above it, or see in the index's status whether it was skipped", target, v.Given)
}

// Text returns the reply as compact text.
func (r Overview) Text() string {
	s := r.Paging.Begin()
	write := writeFile
	if r.IsFile {
		write = writeOutlineItem
		s.Line("%s: %s, %s; %s%s", render.Name(r.Target), commonest(r.Languages, 1)[0], render.Size(r.Bytes), r.Count("item"), r.Position(len(r.Results)))
	} else {
		r.writeMap(s)
	}
	render.WriteAll(s, r.Results, write)
	return r.Finish(s)
}
