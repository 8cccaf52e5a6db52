package navigate

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/parse/lang"
	"sindexer/internal/render"
	"sindexer/internal/roots"
)

// packagesIn returns, by path, the folders below base that have a manifest and some of the project's own code, which
// leaves out fixtures and examples. A file counts for the innermost. There are none unless there are several.
func packagesIn(v *roots.View, files []bm25.Address, base string) (packages []Subfolder) {
	byFolder := map[string]*Subfolder{}
	for _, at := range files {
		if folder, name := path.Split(v.File(at).Path); len(folder) > len(base) && lang.IsManifest(name) {
			byFolder[folder] = &Subfolder{RelativePath: v.Shown(folder), languages: map[string]int{}}
		}
	}
	if len(byFolder) < 2 {
		return nil
	}
	for _, at := range files {
		file := v.File(at)
		for folder, _ := path.Split(file.Path); len(folder) > len(base); folder, _ = path.Split(folder[:len(folder)-1]) {
			if p := byFolder[folder]; p != nil {
				if p.Files, p.Bytes = p.Files+1, p.Bytes+int64(file.Size); isOwnCode(file) {
					p.weight, p.languages[file.Language] = p.weight+int(file.Size), p.languages[file.Language]+int(file.Size)
				}
				break
			}
		}
	}
	for _, p := range byFolder {
		if p.weight > 0 {
			p.Language = commonest(p.languages, 1)[0]
			packages = append(packages, *p)
		}
	}
	if len(packages) < 2 {
		return nil
	}
	slices.SortFunc(packages, byParentAndName)
	return packages
}

func splitFolder(f *Subfolder) (parent, name string) {
	return path.Split(strings.TrimSuffix(f.RelativePath, "/"))
}

func byParentAndName(a, b Subfolder) int {
	parentA, nameA := splitFolder(&a)
	parentB, nameB := splitFolder(&b)
	return cmp.Or(strings.Compare(parentA, parentB), strings.Compare(nameA, nameB))
}

// chiefPackages returns all the packages if they fit in a number of bytes, and otherwise those with the most code.
func chiefPackages(all []Subfolder, room int) (chief []Subfolder, more int) {
	chief, parents := slices.Clone(all), map[string]bool{}
	slices.SortStableFunc(chief, func(a, b Subfolder) int { return cmp.Compare(b.weight, a.weight) })
	for i := range chief {
		parent, name := splitFolder(&chief[i])
		if room -= len(name) + len(" 100, "); !parents[parent] {
			room, parents[parent] = room-len(parent)-len(" :\n"), true
		}
		if room < 0 {
			chief = chief[:i]
			break
		}
	}
	slices.SortFunc(chief, byParentAndName)
	return chief, len(all) - len(chief)
}

// writePackages gives the packages of one folder one line.
func writePackages(s *render.Text, packages []Subfolder, more int) {
	if len(packages) == 0 {
		return
	}
	s.Line("%s, with their files:", render.Count(len(packages)+more, "package"))
	var names []string
	for i := range packages {
		parent, name := splitFolder(&packages[i])
		names = append(names, fmt.Sprintf("%s %d", render.Name(name), packages[i].Files))
		if i+1 < len(packages) {
			if next, _ := splitFolder(&packages[i+1]); next == parent {
				continue
			}
		}
		s.Line(" %s: %s", render.Name(cmp.Or(parent, "./")), strings.Join(names, ", "))
		names = names[:0]
	}
	if more > 0 {
		s.Line(" (%d smaller ones)", more)
	}
}

// outsidePackages drops the folders that are or lie in packages, of which a map has said enough.
func outsidePackages(folders []*Subfolder, packages []Subfolder) []*Subfolder {
	isPackage := make(map[string]bool, len(packages))
	for _, p := range packages {
		isPackage[p.RelativePath] = true
	}
	return slices.DeleteFunc(folders, func(f *Subfolder) bool {
		for folder := f.RelativePath; folder != ""; folder, _ = path.Split(folder[:len(folder)-1]) {
			if isPackage[folder] {
				return true
			}
		}
		return false
	})
}
