package navigate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/render"
	"sindexer/internal/roots"
)

// Subfolder sums up all that lies below a folder.
type Subfolder struct {
	RelativePath string `json:"relative_path"`
	Files        int    `json:"files"`
	Bytes        int64  `json:"bytes"`
	// Language is that of most of the code.
	Language string `json:"language"`

	level int
	// weight is the bytes of the project's own code, and a share of the others.
	weight    int
	languages map[string]int
}

// mapFolder fills a reply with the chief subfolders of its target, and a page of the files.
func (n *navigation) mapFolder(files []bm25.Address, depth int, reply *Overview) {
	base := strings.TrimPrefix(path.Join(n.Prefix, reply.Target)+"/", "./")
	room := reply.Paging.Bytes() / 3
	if depth > 0 {
		room *= 2
	}
	if reply.Paging.Offset == 0 {
		folders := subfolders(n.View, files, base, depth)
		if depth == 0 {
			packages := packagesIn(n.View, files, base)
			reply.Packages, reply.MorePackages = chiefPackages(packages, reply.Paging.Bytes()*3/5)
			if len(packages) > 0 {
				folders, room = outsidePackages(folders, packages), room/4
			}
		}
		reply.Folders, reply.MoreFolders = chiefFolders(folders, room, depth > 0)
		reply.Facts = unityFacts(n.View, base)
	}
	if depth > 0 {
		files = slices.DeleteFunc(files, func(at bm25.Address) bool { return strings.Count(n.File(at).Path[len(base):], "/") >= depth })
	}
	ranked, all := n.byCentrality(files)
	isReadme := func(w weighed) bool {
		return strings.EqualFold(modules.Stem(n.index.Path(w.file)[len(base):]), "readme")
	}
	if i := slices.IndexFunc(ranked, isReadme); i > 0 {
		readme := ranked[i]
		ranked = slices.Insert(slices.Delete(ranked, i, i+1), 0, readme)
	}
	if !all {
		reply.Warn("only %d files were weighed; explore a subfolder for a closer order", mostWeighed)
	}
	reply.Total = len(ranked)
	reply.Results = render.PageOf(&reply.Page, reply.Text(), func(i int) (Item, bool) {
		file := n.index.File(ranked[i].file)
		return Item{RelativePath: n.Shown(file.Path), StartLine: 1, Bytes: int64(file.Size), Names: n.usedNames(&ranked[i])}, true
	}, writeFile)
}

// subfolders sums up the folders below base, to a depth unless that is 0. A folder that holds nothing but another,
// as in src/main/java/org, is left to that one.
func subfolders(v *roots.View, files []bm25.Address, base string, depth int) (all []*Subfolder) {
	byPath := map[string]*Subfolder{}
	var above []*Subfolder // of the last file, whose folder the next mostly shares
	last := ""
	for _, at := range files {
		file := v.File(at)
		if folder := file.Path[:strings.LastIndexByte(file.Path, '/')+1]; folder != last {
			above, last = above[:0], folder
			for end := len(base); end < len(folder) && (depth == 0 || len(above) < depth); {
				end += strings.IndexByte(folder[end:], '/') + 1
				name := v.Shown(folder[:end])
				if byPath[name] == nil {
					byPath[name] = &Subfolder{RelativePath: name, level: len(above), languages: map[string]int{}}
				}
				above = append(above, byPath[name])
			}
		}
		weight := int(file.Size)
		if !isOwnCode(file) {
			weight /= 32
		}
		for _, f := range above {
			f.Files, f.Bytes, f.weight = f.Files+1, f.Bytes+int64(file.Size), f.weight+weight
			f.languages[file.Language] += weight
		}
	}
	all = slices.SortedFunc(maps.Values(byPath), byFolderPath)
	for i := len(all) - 1; i > 0; i-- {
		if f, parent := all[i], all[i-1]; f.Files == parent.Files && strings.HasPrefix(f.RelativePath, parent.RelativePath) {
			f.level, all[i-1], all[i] = parent.level, f, nil
		}
	}
	return slices.DeleteFunc(all, func(f *Subfolder) bool { return f == nil })
}

func byFolderPath(a, b *Subfolder) int { return strings.Compare(a.RelativePath, b.RelativePath) }

// chiefFolders returns, in order, the folders that fit in a number of bytes: the top ones, and then the heaviest.
// Slight ones appear only if they were asked for.
func chiefFolders(all []*Subfolder, room int, asked bool) (chief []Subfolder, more int) {
	slices.SortStableFunc(all, func(a, b *Subfolder) int {
		return cmp.Or(min(a.level, 1)-min(b.level, 1), cmp.Compare(b.weight, a.weight))
	})
	var s render.Text
	for _, f := range all {
		if !asked && f.level > 0 && f.weight < all[0].weight/100 {
			break
		}
		f.Language = commonest(f.languages, 1)[0]
		if writeSubfolder(&s, f); s.Len() > room {
			break
		}
		chief = append(chief, *f)
	}
	slices.SortFunc(chief, func(a, b Subfolder) int { return byFolderPath(&a, &b) })
	return chief, len(all) - len(chief)
}

// commonest returns at most some keys, those with the highest counts first.
func commonest(counts map[string]int, most int) []string {
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return keys[:min(len(keys), most)]
}

func (r *Overview) writeMap(s *render.Text) {
	head := fmt.Sprintf("%s: %s, %s", render.Name(r.Target+"/"), render.Count(r.Files, "file"), render.Size(r.Bytes))
	languages := commonest(r.Languages, min(8, r.Paging.LineBytes()/20))
	for _, language := range languages {
		head += fmt.Sprintf("; %s %d", language, r.Languages[language])
	}
	if more := len(r.Languages) - len(languages); more > 0 {
		head += "; " + render.Count(more, "more language")
	}
	s.Line("%s", head)
	writePackages(s, r.Packages, r.MorePackages)
	for _, fact := range r.Facts {
		s.Line("%s: %s", fact.Title, render.Names(fact.Items, r.Paging.Bytes()/16))
	}
	if len(r.Folders) > 0 {
		s.Line("Folders, with their files, size and main language:")
	}
	for i := range r.Folders {
		writeSubfolder(s, &r.Folders[i])
	}
	if r.MoreFolders > 0 {
		s.Line(" (%s)", render.Count(r.MoreFolders, "more folder"))
	}
	if r.Total > 0 {
		s.Line("%s, the most central first, with their most used names%s:", r.Count("file"), r.Position(len(r.Results)))
	}
}

func writeSubfolder(s *render.Text, f *Subfolder) {
	s.Line(" %s %d, %s, %s", render.Name(f.RelativePath), f.Files, render.Size(f.Bytes), f.Language)
}

func writeFile(s *render.Text, file, _ *Item) {
	const nameBytes = 80
	if label := render.Name(file.RelativePath) + " " + render.Size(file.Bytes); len(file.Names) > 0 {
		s.Quote(label, render.Names(file.Names, nameBytes))
	} else {
		s.Line(" %s", label)
	}
}
