package resolve_test

import (
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/rogpeppe/go-internal/txtar"

	"sindexer/internal/navigate/modules"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

// project is an index of some files in memory.
type project struct {
	files     []txtar.File
	facts     []*facts.File
	languages []*lang.Language
}

func newProject(files []txtar.File) *project {
	p, parser := &project{files: files}, parse.NewParser(parse.Options{Facts: parse.AllFacts})
	for _, file := range files {
		parsed := parser.Parse(file.Name, file.Data)
		if parsed.Facts == nil {
			parsed.Facts = new(facts.File)
		}
		p.facts, p.languages = append(p.facts, parsed.Facts), append(p.languages, lang.OfPath(file.Name))
	}
	return p
}

func (p *project) resolver(ctx context.Context) *resolve.Resolver {
	return resolve.New(ctx, p, modules.New(tree{p}))
}

func (p *project) Facts(file resolve.FileID) *facts.File { return p.facts[file] }
func (p *project) EachImport(files []resolve.FileID, fits func(facts.Import) bool, visit func(resolve.FileID, facts.Import)) {
	for _, file := range files {
		for _, i := range p.Imports(file) {
			if fits(i) {
				visit(file, i)
			}
		}
	}
}

func (p *project) AllRefs(file resolve.FileID) []facts.Ref     { return p.facts[file].Refs }
func (p *project) Imports(file resolve.FileID) []facts.Import  { return p.facts[file].Imports }
func (p *project) Path(file resolve.FileID) string             { return p.files[file].Name }
func (p *project) Language(file resolve.FileID) *lang.Language { return p.languages[file] }
func (p *project) IsTest(file resolve.FileID) bool             { return strings.HasPrefix(p.Path(file), "tests/") }

func (p *project) Files(key facts.Key) (files []resolve.FileID) {
	for i, f := range p.facts {
		if slices.Contains(slices.Collect(f.Keys()), key) {
			files = append(files, resolve.FileID(i))
		}
	}
	slices.SortFunc(files, func(a, b resolve.FileID) int { return strings.Compare(p.Path(a), p.Path(b)) })
	return files
}

func (p *project) Refs(to []facts.Ref, file resolve.FileID, name facts.Name) []facts.Ref {
	for _, ref := range p.facts[file].Refs {
		if ref.Name == name {
			to = append(to, ref)
		}
	}
	return to
}

func (p *project) Find(name string) (resolve.FileID, bool) {
	i := slices.IndexFunc(p.files, func(f txtar.File) bool { return f.Name == name })
	return resolve.FileID(i), i >= 0
}

func (p *project) List(folder string) (names []string) {
	for file := range (tree{p}).Below(folder) {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, folder+"/"), "/")
		names = append(names, name)
	}
	return slices.Compact(names)
}

// tree shows a project to package modules.
type tree struct{ p *project }

func (tree) Name() string                        { return "top" }
func (tree) Language(file string) *lang.Language { return lang.OfPath(file) }

func (t tree) Read(name string) []byte {
	if file, ok := t.p.Find(name); ok {
		return t.p.files[file].Data
	}
	return nil
}

func (t tree) Hash(name string) (uint64, bool) {
	_, ok := t.p.Find(name)
	return xxhash.Sum64(t.Read(name)), ok
}

func (t tree) where(fits func(string) bool) (names []string) {
	for _, file := range t.p.files {
		if fits(file.Name) {
			names = append(names, file.Name)
		}
	}
	slices.Sort(names)
	return names
}

func (t tree) Below(folder string) iter.Seq[string] {
	return slices.Values(t.where(func(file string) bool { return folder == "." || strings.HasPrefix(file, folder+"/") }))
}

func (t tree) Named(name string) []string {
	return t.where(func(file string) bool { return path.Base(file) == name })
}

func (p *project) RefsIn(file resolve.FileID, first, end int32) []facts.Ref {
	return facts.KeepIn(append([]facts.Ref(nil), p.AllRefs(file)...), first, end)
}
