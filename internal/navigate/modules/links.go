package modules

import (
	"slices"
	"strings"

	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

// Index gives the facts of the files in a resolver's tree.
type Index interface {
	resolve.Index
	// EachImport calls visit, in order, with those imports of some files that fit. Fits may be called on several
	// goroutines, and must not keep an import's strings.
	EachImport(files []resolve.FileID, fits func(facts.Import) bool, visit func(resolve.FileID, facts.Import))
	AllRefs(file resolve.FileID) []facts.Ref
}

// Link is an import, and a file that it leads to.
type Link struct {
	From resolve.FileID
	facts.Import
	// To is empty if the import leads to no file. It is then of a module from elsewhere, unless it is Unsure.
	To     string
	Unsure bool
}

// ImportsOf returns a file's imports in order, once for each file that they lead to. Of a package it keeps the files
// that define a name which the importer uses.
func (r *Resolver) ImportsOf(x Index, file resolve.FileID) (links []Link) {
	var used map[facts.Name]bool
	for _, i := range x.Imports(file) {
		if i.Kind == facts.Implied {
			continue
		}
		t, _ := r.imported(x, file, i)
		files := t.Files
		if len(files) > 1 && x.Language(file).Has(lang.FolderPackages) {
			if used == nil {
				used = map[facts.Name]bool{}
				for _, ref := range x.AllRefs(file) {
					used[ref.Name] = true
				}
			}
			if needed := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !definesAny(x, file, used) }); len(needed) > 0 {
				files = needed
			}
		}
		if len(files) == 0 && t.Folder == "" {
			files = []string{""}
		}
		for _, to := range files {
			if to != x.Path(file) {
				links = append(links, Link{file, i, to, t.Unsure})
			}
		}
	}
	return links
}

func definesAny(x Index, path string, names map[facts.Name]bool) bool {
	file, ok := x.Find(path)
	if !ok {
		return false
	}
	f := x.Facts(file)
	return slices.ContainsFunc(f.Definitions, func(d facts.Definition) bool { return names[d.Name] && isOutermost(f, &d) })
}

// imported returns what an import leads to with its item, and any package that is loaded on the way.
func (r *Resolver) imported(x Index, file resolve.FileID, i facts.Import) (t target, passed []string) {
	language, from := x.Language(file), x.Path(file)
	whole := i
	if i.Item != "" && language.Separator != "" {
		whole.Path = strings.TrimSuffix(i.Path, language.Separator) + language.Separator + i.Item
	}
	t = r.ResolveAs(language, from, whole)
	switch scheme := language.Modules.Scheme; {
	case t.Files == nil && (scheme == lang.Namespaces || scheme == lang.Composer && !strings.ContainsAny(i.Path, "/.")):
		return r.declaring(x, language, from, whole.Path), nil
	case scheme != lang.PythonPath || whole == i:
		return t, nil
	}
	outer := r.ResolveAs(language, from, i)
	if t.Files == nil || t.Unsure && !outer.Unsure && outer.Files != nil {
		return outer, nil
	}
	return t, outer.Files
}

// Importers returns the imports that lead to one of some files, one for a line, by path and line. With them come
// those that may, but lead to no file.
func (r *Resolver) Importers(x Index, files []string) (links []Link) {
	isSought, clues := map[string]bool{}, clues{names: map[facts.Name]bool{}}
	for _, file := range files {
		isSought[file] = true
		r.addClues(&clues, x, file)
	}
	holders := clues.holders(x)
	links = make([]Link, 0, len(holders))
	x.EachImport(holders, clues.fit, func(file resolve.FileID, i facts.Import) {
		t, passed := r.imported(x, file, i)
		link := Link{From: file, Import: i, Unsure: t.Unsure}
		for _, to := range [2][]string{passed, t.Files} {
			if at := slices.IndexFunc(to, func(to string) bool { return isSought[to] && to != x.Path(file) }); at >= 0 {
				link.To = to[at]
			}
		}
		if link.To != "" || t.Unsure && len(t.Files) == 0 && clues.isStem(i) {
			links = appendLink(links, link)
		}
	})
	return links
}

// appendLink keeps the best link of a line.
func appendLink(links []Link, link Link) []Link {
	last := len(links) - 1
	if last < 0 || links[last].From != link.From || links[last].Line != link.Line {
		return append(links, link)
	}
	if link.To != "" && links[last].Unsure {
		links[last] = link
	}
	return links
}

// ImportersOfModule returns the imports, in some files, of a module from elsewhere or of what lies in it.
func ImportersOfModule(x Index, files []resolve.FileID, module string) (links []Link) {
	for _, file := range files {
		for _, i := range x.Imports(file) {
			written := i.Path
			if i.Item != "" {
				written += x.Language(file).Separator + i.Item
			}
			rest, ok := strings.CutPrefix(written, module)
			if i.Kind != facts.Implied && (i.Path == module || ok && (rest == "" || strings.ContainsAny(rest[:1], `./:\`))) {
				links = appendLink(links, Link{From: file, Import: i})
			}
		}
	}
	return links
}
