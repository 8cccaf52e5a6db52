package modules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

// usualRoots are on the search path in a language that names none.
const usualRoots = "src lib app test tests"

// fittingFile is a file that a module's name fits, and the folder from which the name leads to it.
type fittingFile struct{ file, start string }

// endingIn returns the files whose paths end in a name and one of some suffixes.
func (r *Resolver) endingIn(name string, suffixes []string) (places []fittingFile) {
	for _, suffix := range suffixes {
		type key struct{ end string }
		end := name + suffix
		places = append(places, remember(r, key{end}, func() (places []fittingFile) {
			for _, file := range r.tree.Named(path.Base(end)) {
				if start, ok := strings.CutSuffix("/"+file, "/"+end); ok {
					places = append(places, fittingFile{file, path.Clean("." + start)})
				}
			}
			return places
		})...)
	}
	return places
}

// guess returns the nearest files that end in a name, in doubt.
func (r *Resolver) guess(from, name string, suffixes []string) target {
	var files []string
	for _, p := range r.endingIn(name, suffixes) {
		files = append(files, p.file)
	}
	return target{Files: Closest(from, files), Unsure: true}
}

func (q request) suffixes() []string {
	if listed := q.language.Modules.Suffixes; listed != "" {
		return append(strings.Fields(listed), "")
	} else if path.Ext(q.module) == path.Ext(q.from) || q.kind == facts.Angled {
		return []string{""}
	}
	return []string{"", path.Ext(q.from)}
}

// search resolves a module that is a path, or a name whose parts are folders. The search path is given to the
// compiler or set at run time, so it is taken to hold the usual folders beside the importer and those above it.
func (r *Resolver) search(q request) target {
	name, suffixes := q.module, q.suffixes()
	if separator := q.language.Separator; separator != "" && !strings.Contains(name, "/") && path.Ext(name) != path.Ext(q.from) {
		name = strings.ReplaceAll(name, separator, "/")
	}
	// A variable at the start of a path usually holds the script's folder or the project's.
	if variable := strings.LastIndexAny(name, "$)}`"); variable >= 0 {
		_, rest, ok := strings.Cut(name[variable:], "/")
		if !ok {
			return found()
		}
		name = "./" + strings.Trim(rest, `"'`)
		if file := r.first(path.Join(q.folder(), name), suffixes...); file != "" {
			return found(file)
		}
		return r.guess(q.from, strings.TrimLeft(name, "./"), suffixes)
	}
	if isRelative(name) {
		if file := r.first(path.Join(q.folder(), name), suffixes...); file != "" {
			return found(file)
		}
		// It may start from the working folder, or from one on the search path.
		return r.guess(q.from, strings.TrimLeft(path.Clean(name), "./"), suffixes)
	}
	return q.choose(name, r.inProjects(q, name, suffixes))
}

// projectFile is a fittingFile with the folder above the usual ones that its start ends in.
type projectFile struct {
	fittingFile
	project string
}

// searchKey says which name is sought, and with which suffixes.
type searchKey struct {
	language     *lang.Language
	name, suffix string
}

// inProjects returns the files that a name fits. Thousands of files may ask for the same one.
func (r *Resolver) inProjects(q request, name string, suffixes []string) []projectFile {
	key := searchKey{q.language, name, suffixes[len(suffixes)-1]}
	places, known := r.searched[key]
	if !known {
		for _, p := range r.endingIn(path.Clean(name), suffixes) {
			project := p.start
			for project != "." && isListed(cmp.Or(q.language.Modules.Roots, usualRoots), path.Base(project)) {
				project = path.Dir(project)
			}
			places = append(places, projectFile{p, project})
		}
		r.searched[key] = places
	}
	return places
}

// choose picks among the files that a name fits.
func (q request) choose(name string, places []projectFile) target {
	folder, beside := q.folder(), q.language.Modules.Beside && q.kind != facts.Angled
	// A name of one part that is not looked for nearby is mostly a library's, as "json" and <string.h> are.
	isTelling := beside || strings.Contains(name, "/")
	best, bestRank := "", 0
	var room [2][8]string
	rooted, others := room[0][:0], room[1][:0]
	for _, p := range places {
		project, rank := p.project, 0
		switch isRoot := project != p.start || project == "."; {
		case p.file == q.from:
		case beside && p.start == folder:
			return found(p.file)
		case holds(project, folder) && (isRoot || isTelling):
			rank = len(project)<<10 - len(p.start) + 1<<10
		case isRoot:
			rooted = append(rooted, p.file)
		case isTelling:
			others = append(others, p.file)
		}
		if rank > bestRank {
			best, bestRank = p.file, rank
		}
	}
	switch {
	case best != "":
		return found(best)
	case len(rooted) > 0:
		return target{Files: Closest(q.from, rooted), Unsure: len(rooted) > 1 || !isTelling}
	}
	return target{Files: Closest(q.from, others), Unsure: len(others) > 1 || len(others) == 1 && q.kind == facts.Angled}
}

func isListed(list, word string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// relativeFolder resolves a module that is all the files of the importer's kind in a folder.
func (r *Resolver) relativeFolder(q request) target {
	if !isRelative(q.module) {
		return target{}
	}
	folder := path.Join(q.folder(), q.module)
	t := found(slices.Clone(r.filesIn(folder, path.Ext(q.from)))...)
	if !t.Unsure {
		t.Folder = folder
	}
	return t
}
