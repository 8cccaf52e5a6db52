package modules

import (
	"path"
	"slices"
	"strings"

	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// clues are the words that an import of some files can end in, as [facts.Import.Words] gives them.
type clues struct {
	names map[facts.Name]bool
	// words spells them, unless hashed says that some are known only as names.
	words  []string
	hashed bool
	// stems are the files' own names.
	stems []string
}

func (c *clues) addWord(word string) {
	if name := facts.Named(word); word != "" && !c.names[name] {
		c.names[name], c.words = true, append(c.words, word)
	}
}

// add notes a way to write the import.
func (c *clues) add(module string) {
	for _, word := range (facts.Import{Path: module}).Words() {
		c.addWord(word)
	}
}

func (c *clues) holders(x Index) (files []resolve.FileID) {
	sources := 0
	for name := range c.names {
		if holders := x.Files(facts.ImportsWord.Of(name)); len(holders) > 0 {
			files, sources = append(files, holders...), sources+1
		}
	}
	if sources > 1 {
		slices.SortFunc(files, func(a, b resolve.FileID) int { return strings.Compare(x.Path(a), x.Path(b)) })
	}
	return slices.Compact(files)
}

// fit spares resolving most of a file's imports.
func (c *clues) fit(i facts.Import) bool {
	const fewWords = 4
	if i.Kind == facts.Implied {
		return false
	} else if !c.hashed && len(c.words) <= fewWords {
		return slices.ContainsFunc(c.words, func(word string) bool { return i.Item == word || strings.Contains(i.Path, word) })
	}
	words := i.Words()
	return slices.ContainsFunc(words[:], func(word string) bool { return c.names[facts.Named(word)] })
}

// isStem reports whether an import ends in the very name of one of the files.
func (c *clues) isStem(i facts.Import) bool {
	words := i.Words()
	return slices.ContainsFunc(words[1:], func(word string) bool { return slices.Contains(c.stems, word) })
}

func (r *Resolver) addClues(c *clues, x Index, file string) {
	language, folder, name := r.tree.Language(file), path.Dir(file), path.Base(file)
	scheme := language.Modules.Scheme
	if scheme != lang.GoModules {
		// The extension would be a clue to every file of its kind.
		c.add(Stem(name))
		c.addWord(Stem(name))
		c.addWord(strings.TrimSuffix(name, path.Ext(name)))
	}
	if language.IsIndexFile(Stem(name)) || Stem(name) == "index" || language.Has(lang.FolderPackages) || scheme == lang.Folders {
		name = path.Base(path.Join(r.tree.Name(), folder))
		c.add(name)
		c.add(".")
	}
	if !slices.Contains(c.stems, Stem(name)) {
		c.stems = append(c.stems, Stem(name))
	}
	switch scheme {
	case lang.GoModules:
		for _, manifest := range slices.Concat(r.tree.Named("go.mod"), r.tree.Named("go.work")) {
			for _, m := range r.goModules(path.Dir(manifest)) {
				if m.folder == folder {
					c.add(m.name)
				}
			}
		}
	case lang.Cargo:
		r.addCrateClues(c, file)
		c.addDefinitions(x, file)
	case lang.Namespaces, lang.Composer:
		c.addDefinitions(x, file)
		r.addNamespaceClues(c, x, file)
	case lang.SwiftTargets:
		for part := range strings.SplitSeq(folder, "/") {
			c.add(part)
		}
	case lang.Node, lang.SearchPath: // Scripts import styles and data too.
		if scheme == lang.Node || !language.HasGrammar() {
			r.addScriptClues(c, file)
		}
	default:
	}
}

// addDefinitions is for the languages in which an import may go on past the module.
func (c *clues) addDefinitions(x Index, path string) {
	if file, ok := x.Find(path); ok {
		f := x.Facts(file)
		for i := range f.Definitions {
			if d := &f.Definitions[i]; !d.Local && (d.Traits&symbol.Private == 0 || d.Kind.IsType()) {
				c.names[d.Name], c.hashed = true, true
			}
		}
	}
}

func (r *Resolver) addCrateClues(c *clues, file string) {
	c.add("super")
	if r.crateRoot(file) != file {
		return
	}
	c.add("crate")
	home, _ := r.nearest(path.Dir(file), "Cargo.toml")
	name, _ := r.library(home)
	c.add(name)
	for _, manifest := range r.tree.Named("Cargo.toml") {
		for name, d := range r.crateDependencies(path.Dir(manifest)) {
			if d.folder == home {
				c.add(name)
			}
		}
	}
}

// addScriptClues adds the names that manifests give a file. A pattern keeps some part of its path.
func (r *Resolver) addScriptClues(c *clues, file string) {
	for folder := range Upward(path.Dir(file)) {
		if folder != "." {
			c.add(path.Base(folder))
		}
		if !r.has(path.Join(folder, "package.json")) {
			continue
		}
		c.add(".")
		manifest := r.packageIn(folder)
		c.add(manifest.Name)
		for pattern := range manifest.Exports {
			c.add(pattern)
		}
	}
	type key struct{}
	for _, alias := range remember(r, key{}, r.fixedAliases) {
		c.add(alias)
	}
}

// fixedAliases returns all the names that say nothing of the path that they stand for.
func (r *Resolver) fixedAliases() (aliases []string) {
	for _, file := range slices.Concat(r.tree.Named("tsconfig.json"), r.tree.Named("jsconfig.json")) {
		for _, project := range r.projectsAround(path.Dir(file)) {
			for pattern := range project.paths {
				if !strings.HasSuffix(pattern, "*") {
					aliases = append(aliases, pattern)
				}
			}
		}
	}
	for _, file := range r.tree.Named("package.json") {
		m := r.packageIn(path.Dir(file))
		for pattern := range m.Imports {
			aliases = append(aliases, pattern)
		}
		for _, dependencies := range []map[string]string{m.Dependencies, m.DevDependencies, m.PeerDependencies, m.OptionalDependencies} {
			for name, version := range dependencies {
				if protocol, rest, _ := strings.Cut(version, ":"); isListed("file link portal", protocol) || protocol == "workspace" && strings.ContainsAny(rest, "@/") {
					aliases = append(aliases, name)
				}
			}
		}
	}
	slices.Sort(aliases)
	return slices.Compact(aliases)
}
