package resolve

import (
	"path"
	"strings"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// A source is an import with what it leads to.
type source struct {
	facts.Import
	from   FileID
	files  []FileID
	folder string
}

type importKey struct {
	from FileID
	path string
	kind facts.ImportKind
}

// imported returns the module that an import leads to, as one atom.
func (r *Resolver) imported(from FileID, i facts.Import) value {
	key := importKey{from, i.Path, i.Kind}
	v, known := r.imports[key]
	if !known {
		target := r.modules.Resolve(r.index.Path(from), i)
		a := atom{kind: module, doubt: target.Unsure, source: &source{i, from, r.appendFiles(nil, target), target.Folder}}
		if len(a.source.files) == 0 && target.Folder == "" {
			if a.kind = outside; target.Unsure || len(target.Files) > 0 {
				a.kind = missing
			}
		}
		v = value{a}
		r.imports[key] = v
	}
	return v
}

func (r *Resolver) appendFiles(files []FileID, target Target) []FileID {
	for _, name := range target.Files {
		if file, ok := r.index.Find(name); ok {
			files = append(files, file)
		}
	}
	return files
}

// moduleAt returns the module that is a definition, or a whole file.
func (r *Resolver) moduleAt(scope Def) value {
	if scope.Index != facts.TopLevel {
		return value{{kind: definition, def: scope}}
	}
	return value{{kind: module, source: &source{from: scope.File, files: []FileID{scope.File}}}}
}

// inSource returns a member of an imported module.
func (r *Resolver) inSource(s *source, q ask) (found value) {
	rules := r.library(s.from)
	if rules.Looks(lang.InFolder) && s.folder != "" {
		return r.inFolder(s.folder, s.from, q)
	}
	for _, file := range s.files {
		found = found.with(r.inModule(Def{file, facts.TopLevel}, q))
	}
	if !found.isKnown() && s.folder != "" && rules.Looks(lang.Submodules) {
		if inner := r.submodule(s, q.name); inner != nil {
			return inner
		}
	}
	if len(found) == 0 && q.name == facts.Default && q.want == wantValue { // A default import of a module without one is the module.
		return value{{kind: module, source: s}}
	}
	return found
}

// These words lead from a module to others, where the language's rules make them members.
var selfWord, superWord, crateWord = facts.Named("self"), facts.Named("super"), facts.Named("crate")

// inModule returns what a file, or a module in one, offers under a name.
func (r *Resolver) inModule(scope Def, q ask) value {
	if r.library(scope.File).Looks(lang.ClosedModules) {
		switch {
		case q.name == selfWord:
			return r.moduleAt(scope)
		case q.name == crateWord:
			return r.imported(scope.File, facts.Import{Path: "crate", Kind: facts.Implied})
		case q.name == superWord && scope.Index == facts.TopLevel:
			return r.imported(scope.File, facts.Import{Path: "super", Kind: facts.Implied})
		case q.name == superWord:
			for scope, _ = r.parent(scope); scope.Index != facts.TopLevel && r.Definition(scope).Kind != symbol.Module; {
				scope, _ = r.parent(scope)
			}
			return r.moduleAt(scope)
		}
	}
	return r.remember(memoKey{q, scope, ofModuleMember}, func() value {
		if found := r.declaredIn(scope, q, true); len(found) > 0 {
			return found
		} else if found = r.throughWildcards(scope, q, true); len(found) > 0 || q.labels != facts.MacroCall {
			return found
		}
		return r.macro(scope.File, q)
	})
}

// submodule returns the file or folder of a name in a package's folder.
func (r *Resolver) submodule(s *source, name facts.Name) value {
	inner := &source{Import: s.Import, from: s.from}
	for _, entry := range r.index.List(s.folder) {
		stem, _, isFile := strings.Cut(entry, ".")
		if facts.Named(stem) != name {
			continue
		}
		entries := []string{entry}
		if !isFile {
			inner.folder, entries = path.Join(s.folder, entry), nil
			for _, index := range r.index.List(inner.folder) {
				if stem, _, _ := strings.Cut(index, "."); r.index.Language(s.from).IsIndexFile(stem) {
					entries = append(entries, path.Join(entry, index))
				}
			}
		}
		for _, entry := range entries {
			if file, ok := r.index.Find(path.Join(s.folder, entry)); ok && r.related(s.from, file) {
				inner.files = append(inner.files, file)
			}
		}
	}
	if len(inner.files) == 0 && inner.folder == "" {
		return nil
	}
	return value{{kind: module, source: inner}}
}
