package navigate

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/navigate/installed"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
)

func (n *navigation) finder() *installed.Finder {
	return installed.New(n.ctx, n.Reader.Root, n.engine.Confined(), modules.New(modules.IndexTree(n.Snapshot, n.Texts)))
}

// mostImporters bounds the files that are parsed to learn where a name comes from.
const mostImporters = 40

// installedFile is a file of a dependency. Its path is as replies show it.
type installedFile struct {
	*graph.File
	dependency string
}

// installedSymbol is a definition in a dependency.
type installedSymbol struct {
	graph.Symbol
	dependency string
}

// inDependencies returns the definitions that a name has in installed packages, by way of the files that import it.
// If a file is given, only that one counts.
func (n *navigation) inDependencies(name graph.Name, near string, only bool, page *render.Page) (symbols []installedSymbol) {
	qualifier := graph.ParseName(name.Scope).Base
	files := slices.DeleteFunc(n.graph.Holders(cmp.Or(qualifier, name.Base)), func(at bm25.Address) bool {
		file := n.File(at)
		return !installed.Supports(lang.Named(file.Language)) || only && file.Path != near ||
			name.File != "" && !strings.HasSuffix("/"+file.Path, "/"+name.File)
	})
	anchor, isFile := n.Find(near)
	if isFile = isFile && !only && name.File == ""; len(files) == 0 && !isFile {
		return nil
	}
	slices.SortStableFunc(files, func(a, b bm25.Address) int {
		x, y := n.File(a), n.File(b)
		return cmp.Or(modules.SharedFolders(near+"/", y.Path+"/")-modules.SharedFolders(near+"/", x.Path+"/"), cmp.Compare(x.Role, y.Role))
	})
	search := n.finder().Search(qualifier, name.Base)
	for _, at := range files[:min(len(files), mostImporters)] {
		search.Follow(n.File(at).Path, slices.Clone(n.Texts.Whole(at)))
	}
	if isFile && len(search.Found) == 0 {
		search.ScanImports(near, slices.Clone(n.Texts.Whole(anchor)))
	}
	parsed := map[string]*graph.File{}
	for _, found := range search.Found {
		if parsed[found.Path] == nil {
			parsed[found.Path] = graph.Parse(n.shownInstalled(found.Package, found.Path), found.Text)
		}
		symbols = append(symbols, installedSymbol{graph.Symbol{File: parsed[found.Path], Index: found.Index}, found.String()})
	}
	switch {
	case slices.ContainsFunc(search.Found, func(f installed.Found) bool { return f.ByName }):
		page.Warn("the package's exports could not be followed, so definitions in it were matched by name")
	case len(symbols) == 0 && len(search.Missing) > 0:
		page.Warn("it comes from %s, which is built in or was not found among the installed packages", render.Names(search.Missing, 200))
	case len(symbols) == 0 && len(files) > mostImporters:
		page.Warn("the imports of only %d of the %d files with this name were followed; give one as anchor_path", mostImporters, len(files))
	}
	if search.Unread > 0 {
		page.Warn("%s of a large dependency not searched", render.Count(search.Unread, "file"))
	}
	return symbols
}

// shownInstalled gives the path of a dependency's file from the folder that is asked about, which may not hold it.
func (n *navigation) shownInstalled(p *installed.Package, file string) string {
	if shown, err := filepath.Rel(path.Clean(n.Prefix), file); err == nil && !p.IsOutside {
		return filepath.ToSlash(shown)
	}
	return file
}

// findInDependencies answers a query for a name that the folder does not define, or that its anchor imports.
func (n *navigation) findInDependencies(q SymbolQuery, entries []graph.Entry, reply *Symbols) bool {
	defined := 0
	for _, e := range entries {
		if e.File.Category == parse.Code { // A manifest has the dependency's name as a key.
			defined++
		}
	}
	if reply.isList || len(q.Include) > 0 || defined > 0 && q.AnchorPath == "" {
		return false
	}
	// Both have been checked.
	anchor, _ := n.Locate(cmp.Or(q.AnchorPath, "."))
	f, _ := q.filter(n.View)
	symbols := n.inDependencies(graph.ReadName(q.Name), n.Prefix+anchor, defined > 0, &reply.Page)
	if symbols = slices.DeleteFunc(symbols, func(s installedSymbol) bool { return f.Kinds != 0 && f.Kinds&(1<<s.Definition().Kind) == 0 }); len(symbols) == 0 {
		return false
	}
	if defined > 0 {
		reply.Warn("the anchor imports this name; without anchor_path, the folder has %s of it", render.Count(defined, "definition"))
	}
	reply.Total, reply.Suggestions = len(symbols), nil
	reply.Results = render.PageOf(&reply.Page, reply.Text(), func(i int) (Definition, bool) {
		s := symbols[i]
		d := definitionOf(n.View, s.Symbol, "", q.LineBytes())
		d.RelativePath, d.Dependency, d.ID = s.Path, s.dependency, fmt.Sprintf("%s:%d", s.Path, d.StartLine)
		return d, true
	}, reply.writeDefinition)
	bodies := slices.DeleteFunc(slices.Clone(symbols), func(s installedSymbol) bool {
		return s.Definition().Traits&symbol.Declaration != 0 || modules.IsDeclarations(s.Path)
	})
	if len(reply.Results) == len(symbols) && (len(symbols) == 1 || len(bodies) == 1 && bodies[0] == symbols[0]) {
		reply.showBody(symbols[0].Symbol)
	}
	return true
}

// openInstalled returns a file of a dependency by the path that replies give it.
func (n *navigation) openInstalled(shown string) (installedFile, bool) {
	if filepath.IsAbs(shown) {
		shown, _ = n.Locate(shown)
	}
	finder := n.finder()
	for _, file := range slices.Compact([]string{path.Join(n.Prefix, shown), shown}) {
		if p, text := finder.Open(file); p != nil {
			return installedFile{graph.Parse(n.shownInstalled(p, file), text), p.String()}, true
		}
	}
	return installedFile{}, false
}

// readInstalled is [navigation.readName] for a name from a dependency.
func (n *navigation) readInstalled(name graph.Name, context int, reply *Chunk) (excerpts []Excerpt) {
	symbols := n.inDependencies(name, "", false, &reply.Page)
	for _, s := range symbols {
		if span := s.Definition().Span; s.File == symbols[0].File {
			excerpts = append(excerpts, installedFile{s.File, s.dependency}.excerpt(s.Index, s.Line(span.Start)-context, s.LastLine(span)+context))
		} else {
			reply.Warn("it is also defined at %s:%d", render.Name(s.Path), s.Line(span.Start))
		}
	}
	return excerpts
}

func (f installedFile) excerpt(definition int32, first, last int) Excerpt {
	e := linesOf(f.File, definition, first, last)
	e.Language, e.Dependency = f.Dialect.Name, f.dependency
	return e
}

// dependencyRemark says whose code a listing shows.
func dependencyRemark(dependency string) string {
	if dependency == "" {
		return ""
	}
	return ", of the dependency " + render.Name(render.Clip(dependency, 0, 120))
}
