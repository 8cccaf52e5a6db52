package graph

import (
	"bytes"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/navigate/graph/imports"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// tree shows the whole index to the resolver, since a manifest may lie above the folder asked about.
type tree struct{ *Graph }

func (t tree) Named(name string) (files []imports.File) {
	add := func(at bm25.Address) {
		file := t.File(at)
		t.addresses[file.Path] = at
		files = append(files, imports.File{Path: file.Path, Dialect: lang.Named(file.Language)})
	}
	if postings := rarest(name, t.Corpus.LookupTitle); postings != nil {
		for at := range t.Corpus.Each(postings, 0) {
			add(at)
		}
	} else {
		for at := range t.Files {
			add(at)
		}
	}
	// An empty file has no title, yet an empty __init__.py makes a package.
	for _, at := range t.emptyFiles() {
		add(at)
	}
	return files
}

func (t tree) Read(file string) []byte { return t.texts.Whole(t.addresses[file]) }

func (g *Graph) emptyFiles() []bm25.Address {
	if g.empty == nil {
		g.empty = []bm25.Address{}
		for i, s := range g.Segments {
			for _, number := range s.Empty {
				if !g.Deleted[i].ContainsInt(number) {
					g.empty = append(g.empty, bm25.Address{Segment: i, Document: number})
				}
			}
		}
	}
	return g.empty
}

// Import is one import of a file.
type Import struct {
	imports.Import
	// Name is where the module is named.
	Name symbol.Span
	// binds lists the names that the statement may bring into scope, and items those of them that follow the module.
	binds, items []string

	files    []string
	resolved bool
}

// importLine finds the module in the ways that languages without a grammar here import one.
var importLine = lazily(`(?:^\s*[#@-]?(?:import|include|include_lib|use|using|alias|require|open|source|export)(?: qualified| static)?[ (]+|@import\(|\bfrom )` +
	`(?:["'<]([^"'>\s]+)["'>]|([A-Za-z][\w/]*(?:(?:\.|::)\w+)*)(?:$|[\s;,.]))`)

// importHints spare most lines the expression.
var importHints = strings.Fields("port include use using alias require open source from")

func (f *File) addImportLines() {
	const longest = 500
	known := len(f.References)
	for _, start := range f.lineStarts {
		line := f.LineSpan(start)
		text := f.Text[start:min(line.End, start+longest)]
		if !slices.ContainsFunc(importHints, func(hint string) bool { return bytes.Contains(text, []byte(hint)) }) {
			continue
		}
		at := importLine().FindSubmatchIndex(text)
		if at == nil || at[2] < 0 && bytes.HasPrefix(text[at[0]:], []byte("from")) || f.regions().At(int(start)+at[0]) != lex.Code {
			continue
		}
		name := spanOf(int(start)+max(at[2], at[4]), int(start)+max(at[3], at[5]))
		if !slices.ContainsFunc(f.References[:known], func(ref symbol.Reference) bool { return ref.Name == name }) {
			f.References = append(f.References, symbol.Reference{Name: name, From: f.Enclosing(name.Start), Relation: symbol.Import})
		}
	}
	slices.SortStableFunc(f.References, func(a, b symbol.Reference) int { return int(a.Name.Start) - int(b.Name.Start) })
}

// importsOf returns a file's imports, which are resolved when [Graph.filesOf] is asked.
func (g *Graph) importsOf(f *File) []*Import {
	all, ok := g.imported[f]
	if ok {
		return all
	}
	for _, ref := range f.References {
		if ref.Relation == symbol.Import {
			all = append(all, f.importAt(ref.Name))
		}
	}
	g.imported[f] = all
	return all
}

func (f *File) importAt(name symbol.Span) *Import {
	before, after := f.statementAround(name)
	i := &Import{Import: imports.Import{Module: string(name.Of(f.Text))}, Name: name, items: wordsOf(after)}
	i.binds = slices.Concat(wordsOf(before), i.items)
	parts := wordsOf(i.Module)
	if f.Dialect.Name == "go" && len(parts) > 1 && strings.Trim(parts[len(parts)-1], "0123456789") == "v" {
		parts = parts[:len(parts)-1]
	}
	switch renamed := slices.ContainsFunc(i.binds, func(word string) bool { return word != "import" }); {
	case len(parts) == 0 || f.Dialect.Name == "go" && renamed:
	case f.Dialect.Name == "go" || f.Dialect.Separator != "" && !strings.Contains(before, "from"):
		i.binds = append(i.binds, parts[len(parts)-1])
	}
	switch f.Dialect.Family {
	case "c":
		i.Local = strings.HasSuffix(before, `"`)
	case "ruby":
		if strings.Contains(before, "require_relative") {
			i.Module = "./" + i.Module
		}
	case "rust", "bash":
		i.Local = true
	case "php":
		i.Local = strings.Contains(i.Module, ".")
	case "dart": // package:name/path lies in the package's lib folder
		if _, below, ok := strings.Cut(i.Module, "/"); ok && strings.HasPrefix(i.Module, "package:") {
			i.Module = "lib/" + below
		}
		i.Local = true
	default:
		i.Local = !f.Dialect.HasGrammar() && f.Dialect.Separator == ""
	}
	return i
}

// statementAround returns the rest of an import's line on each side of the module's name, and of the lines
// that a list in brackets runs over.
func (f *File) statementAround(name symbol.Span) (before, after string) {
	const longest = 4096
	line := f.LineSpan(name.Start)
	floor, ceiling := max(int(name.Start)-longest, 0), min(int(name.End)+longest, len(f.Text))
	start, end := max(int(line.Start), floor), min(int(max(line.End, name.End)), ceiling)
	if head := f.Text[start:name.Start]; bytes.Count(head, []byte("}")) > bytes.Count(head, []byte("{")) {
		start = floor + max(bytes.LastIndexByte(f.Text[floor:start], '{'), 0)
	}
	for _, pair := range []string{"{}", "()"} {
		if tail := f.Text[name.End:end]; bytes.Count(tail, []byte(pair[:1])) > bytes.Count(tail, []byte(pair[1:])) {
			end += max(bytes.IndexByte(f.Text[end:ceiling], pair[1]), 0)
		}
	}
	before, after = string(f.Text[start:name.Start]), string(f.Text[name.End:end])
	after, _, _ = strings.Cut(after, ";")
	if !strings.Contains(after, "\n") {
		after, _, _ = strings.Cut(after, "//")
		after, _, _ = strings.Cut(after, "#")
	}
	return before[strings.LastIndexByte(before, ';')+1:], after
}

// filesOf returns the files that an import of a file means, with those of the modules that it lists.
func (g *Graph) filesOf(f *File, i *Import) []string {
	if i.resolved {
		return i.files
	}
	from, separator := imports.File{Path: f.Path, Dialect: f.Dialect}, f.Dialect.Separator
	i.files, i.resolved = g.resolver.Resolve(from, i.Import), true
	if separator != "" && f.Dialect.Name != "lua" {
		var listed []string
		for _, item := range i.items {
			module := imports.Import{Module: strings.TrimSuffix(i.Module, separator) + separator + item, Local: i.Local}
			listed = append(listed, g.resolver.Resolve(from, module)...)
		}
		i.files = append(i.files, listed...)
	}
	if len(i.files) == 0 && (f.Dialect.Has(lang.FolderPackages|lang.RootNamespace) || !f.Dialect.HasGrammar()) && separator != "" {
		i.files = g.declaring(f, i.Module)
		for _, item := range i.items { // Elixir's alias A.{B, C}
			if !f.Dialect.HasGrammar() && bytes.HasPrefix(f.Text[i.Name.End:], []byte(".{")) {
				i.files = append(i.files, g.declaring(f, i.Module+separator+item)...)
			}
		}
	}
	slices.Sort(i.files)
	i.files = slices.DeleteFunc(slices.Compact(i.files), func(file string) bool { return file == f.Path })
	return i.files
}

// declaring finds the files of a namespace, or of something in one, where folders do not follow namespaces.
func (g *Graph) declaring(f *File, module string) (files []string) {
	key := f.Dialect.Family + " " + module
	if known, ok := g.namespaces[key]; ok {
		return slices.Clone(known)
	}
	defer func() { g.namespaces[key] = slices.Clone(files) }()
	if f.Dialect.Name == "csharp" && !strings.HasPrefix(module, "System") { // a namespace without braces is no definition
		const mostRead = 500
		holders := g.holders(module, func(at bm25.Address) bool { return g.File(at).Language == "csharp" })
		for _, at := range holders[:min(len(holders), mostRead)] {
			if g.namespaceOf(at) == module {
				files, g.addresses[g.File(at).Path] = append(files, g.File(at).Path), at
			}
		}
	}
	name := ParseName(strings.TrimPrefix(module, f.Dialect.Separator))
	for _, e := range g.named(name.Base) {
		namespace := name.Scope
		if e.Kind == symbol.Module {
			namespace = strings.TrimPrefix(module, f.Dialect.Separator)
		}
		if namespace == "" || isMember(e.Kind) || e.Dialect.Family != f.Dialect.Family {
			continue
		}
		if text := g.texts.Whole(e.At); slices.ContainsFunc([]string{"namespace ", "package ", "module ", "defmodule "}, func(word string) bool {
			return declares(text, word+namespace)
		}) {
			files, g.addresses[e.File.Path] = append(files, e.File.Path), e.At
		}
	}
	return files
}

func declares(text []byte, header string) bool {
	at := indexWord(text, header, 0)
	return at >= 0 && !bytes.ContainsAny(text[at+len(header):min(at+len(header)+1, len(text))], `.\`)
}
