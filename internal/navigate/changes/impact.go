package changes

import (
	"cmp"
	"context"
	"iter"
	"path"
	"slices"

	"sindexer/internal/files/paths"
	"sindexer/internal/files/role"
	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

// Impact follows a change into the rest of the folder. Its searches end early once its context is done.
type Impact struct {
	*Folder
	ctx      context.Context
	index    *factindex.Index
	tree     modules.Tree
	modules  *modules.Resolver
	resolver *resolve.Resolver

	set *Set
	// changed holds the indexed side of each file of the change.
	changed map[resolve.FileID]*Side
	users   map[resolve.Def][]resolve.Link
}

// NewImpact takes the facts of the folder's files.
func NewImpact(ctx context.Context, folder *Folder, index *factindex.Index, set *Set) *Impact {
	im := &Impact{Folder: folder, ctx: ctx, index: index, tree: modules.IndexTree(folder.Snapshot, folder.Texts), set: set}
	im.modules = modules.New(im.tree)
	im.resolver = resolve.New(ctx, index, im.modules)
	im.changed, im.users = map[resolve.FileID]*Side{}, map[resolve.Def][]resolve.Link{}
	for _, f := range set.Files {
		if file, found := index.Find(f.Indexed().Path); found {
			im.changed[file] = f.Indexed()
		}
	}
	return im
}

// Site is a line that a change affects.
type Site struct {
	File resolve.FileID
	Line int
	// Unsure says that only its name ties it to the change.
	Unsure bool
	// InTest says that it lies in a test, which may stand beside the code.
	InTest bool
}

// def returns the resolver's view of an edited definition, if the index holds that.
func (im *Impact) def(e *Edit) (resolve.Def, bool) {
	p, ok := e.Indexed()
	if !ok {
		return resolve.Def{}, false
	}
	file, ok := im.index.Find(p.Path)
	if !ok {
		return resolve.Def{}, false
	}
	// Test blocks are no facts, so where there are any the numbers differ.
	all, line := im.index.Facts(file).Definitions, p.Line()
	for i := min(int(p.Index), len(all)-1); i >= 0; i-- {
		if int(all[i].Line) == line && all[i].Kind == p.Definition().Kind {
			return resolve.Def{File: file, Index: int32(i)}, true
		}
	}
	return resolve.Def{}, false
}

// usersOf returns the calls of a function, or the uses of anything else.
func (im *Impact) usersOf(def resolve.Def) []resolve.Link {
	links, known := im.users[def]
	if !known && im.ctx.Err() == nil {
		d, find := im.resolver.Definition(def), im.resolver.Uses
		if d.Kind.IsCallable() {
			find = im.resolver.Callers
		}
		links = find(d.Name, []resolve.Def{def}).Links
		im.users[def] = links
	}
	return links
}

// outside returns the sites of the links that are not on a changed line: sure ones first, and then the project's own code.
func (im *Impact) outside(links []resolve.Link, evenChanged bool) (sites []Site) {
	for _, l := range links {
		line := int(l.Ref.Line)
		if side := im.changed[l.File]; side == nil || evenChanged || !side.touches(line, line) {
			sites = append(sites, Site{File: l.File, Line: line, Unsure: l.Match == resolve.NameOnly, InTest: im.isInTest(l)})
		}
	}
	return im.sorted(sites)
}

func (im *Impact) sorted(sites []Site) []Site {
	rank := func(s Site) int {
		rank := int(im.index.File(s.File).Role)
		if s.InTest {
			rank |= int(role.Test)
		}
		if s.Unsure {
			rank += 1 << 8
		}
		return rank
	}
	slices.SortFunc(sites, func(a, b Site) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(im.index.Path(a.File), im.index.Path(b.File)), a.Line-b.Line)
	})
	return slices.Compact(sites)
}

func (im *Impact) isInTest(l resolve.Link) bool {
	all := im.index.Facts(l.File).Definitions
	for i := l.Ref.From; i != facts.TopLevel; i = all[i].Parent {
		if all[i].Traits&symbol.Test != 0 {
			return true
		}
	}
	return im.index.File(l.File).Role&role.Test != 0
}

// Callers returns the lines outside the change that call or use an edited definition.
func (im *Impact) Callers(e *Edit) []Site {
	def, ok := im.def(e)
	if !ok || e.Action == Added || e.Action != Changed && e.Old.File.Pending || !isNamedByOthers(e.Latest().Definition()) {
		return nil
	}
	links := slices.DeleteFunc(slices.Clone(im.usersOf(def)), func(l resolve.Link) bool { return l.Ref.Role == facts.Imports })
	return im.outside(links, false)
}

func isNamedByOthers(d *symbol.Definition) bool {
	return d.Kind != symbol.Extension && d.Kind != symbol.Module && d.Traits&symbol.Test == 0
}

// Overriders returns the definitions outside the change that override, implement or extend an edited one.
func (im *Impact) Overriders(e *Edit) (sites []Site) {
	if e.Action != Changed && e.Old.File != nil && !e.Old.File.Pending {
		sites = im.orphans(e.Old)
	}
	def, ok := im.def(e)
	if !ok || im.ctx.Err() != nil || !isNamedByOthers(e.Latest().Definition()) {
		return im.sorted(sites)
	}
	for _, l := range im.resolver.Implementations([]resolve.Def{def}).Links {
		sites = im.appendUnchanged(sites, l, im.resolver.LineOf(l))
	}
	return im.sorted(sites)
}

func (im *Impact) appendUnchanged(sites []Site, l resolve.Link, line uint32) []Site {
	if side := im.changed[l.To.File]; side != nil && side.touches(int(line), int(line)) {
		return sites
	}
	return append(sites, Site{File: l.To.File, Line: int(line), Unsure: l.Match == resolve.NameOnly})
}

// orphans returns the methods that overrode one that is gone: those of its name in the subtypes of its type.
func (im *Impact) orphans(old SideDefinition) (sites []Site) {
	file, found := im.index.Find(old.File.New.Path)
	if !found || old.Definition().Kind != symbol.Method || im.ctx.Err() != nil {
		return nil
	}
	var owners []resolve.Def
	for i := range im.index.Facts(file).DefinitionsOf(facts.Named(old.Source.Owner(old.Index))) {
		owners = append(owners, resolve.Def{File: file, Index: i})
	}
	if len(owners) == 0 {
		return nil
	}
	for _, l := range im.resolver.Implementations(owners).Links {
		f := im.index.Facts(l.To.File)
		for i := range f.DefinitionsOf(facts.Named(old.name())) {
			if d := &f.Definitions[i]; d.Parent == l.To.Index || d.Owner != 0 && !l.IsAnonymous() && f.OwnerName(d) == f.Definitions[l.To.Index].Name {
				sites = im.appendUnchanged(sites, l, d.Line)
			}
		}
	}
	return sites
}

// Dangling returns the references that a removal, rename or move leaves without their definition.
func (im *Impact) Dangling(e *Edit) []Site {
	if e.Action == Added || e.Action == Changed || im.ctx.Err() != nil || e.Old.Definition().Kind == symbol.Extension {
		return nil
	}
	if !e.Old.File.Pending {
		links := im.resolver.Dangling(facts.Named(e.Old.name()))
		return im.outside(slices.DeleteFunc(links, func(l resolve.Link) bool { return !im.couldMean(l, e.Old) }), true)
	}
	def, ok := im.def(e)
	followsOwner := e.Action == Renamed && e.New.name() == e.Old.name() && !e.Old.ownerIsIn(e.New.Side)
	if !ok || followsOwner || e.Old.Definition().Kind == symbol.Module {
		return nil
	}
	sites := im.outside(im.resolver.Uses(im.resolver.Definition(def).Name, []resolve.Def{def}).Links, false)
	for i := range sites { // whether it is still found in its new place shows only once the diff is applied
		sites[i].Unsure = sites[i].Unsure || e.New.File != nil && e.New.name() == e.Old.name()
	}
	return im.sorted(sites)
}

// couldMean tells the references that a removal has broken from those of the same name that never led anywhere.
func (im *Impact) couldMean(l resolve.Link, old SideDefinition) bool {
	d := old.Definition()
	switch from := im.index.Path(l.File); {
	case from == old.File.New.Path:
		return true
	case im.index.Language(l.File).Family != old.Source.Dialect.Family,
		d.Parent != symbol.NoParent && old.Source.Definitions[d.Parent].Kind.IsCallable():
		return false
	case l.Match != resolve.NameOnly || len(im.resolver.Definitions(l.Ref.Name)) == 0:
		return true
	default: // the name is defined elsewhere too, so only a neighbour is likely to have meant this one
		return old.Source.Owner(old.Index) == "" && path.Dir(from) == path.Dir(old.Path)
	}
}

// DanglingImports returns the imports of a file that the change deletes or renames.
func (im *Impact) DanglingImports(f *File) (sites []Site) {
	if f.Old.Path == "" || f.Old.Path == f.New.Path {
		return nil
	}
	before := im.modules
	if !f.Pending {
		before = modules.New(withFile{im.tree, f.Old.Path})
	}
	for file, i := range im.importsOf(f.Old.Path, before) {
		side, now := im.changed[file], im.modules.Resolve(im.index.Path(file), i)
		if f.Pending && len(now.Files) == 1 && (side == nil || !side.touches(int(i.Line), int(i.Line))) || len(now.Files) == 0 {
			sites = append(sites, Site{File: file, Line: int(i.Line), Unsure: before.Resolve(im.index.Path(file), i).Unsure})
		}
	}
	return im.sorted(sites)
}

// importsOf yields the imports that lead to a file.
func (im *Impact) importsOf(target string, by *modules.Resolver) iter.Seq2[resolve.FileID, facts.Import] {
	words := slices.Compact([]string{path.Base(modules.Stem(target)), path.Base(path.Dir(target)), "."})
	return func(yield func(resolve.FileID, facts.Import) bool) {
		for _, word := range words {
			for _, file := range im.index.Files(facts.ImportsWord.Of(facts.Named(word))) {
				for _, i := range im.index.Imports(file) {
					ends := i.Words()
					if !slices.Contains(ends[:], word) || im.ctx.Err() != nil {
						continue
					}
					if slices.Contains(by.Resolve(im.index.Path(file), i).Files, target) && !yield(file, i) {
						return
					}
				}
			}
		}
	}
}

// withFile is a tree with a file put back, whose text does not matter.
type withFile struct {
	modules.Tree
	path string
}

func (t withFile) Hash(file string) (uint64, bool) {
	hash, found := t.Tree.Hash(file)
	return hash, found || file == t.path
}

func (t withFile) Below(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !paths.IsOrHolds(folder, t.path) || yield(t.path) {
			t.Tree.Below(folder)(yield)
		}
	}
}

func (t withFile) Named(name string) []string {
	files := t.Tree.Named(name)
	if name == path.Base(t.path) {
		files = append(slices.Clone(files), t.path)
		slices.Sort(files)
	}
	return files
}
