package installed

import (
	"iter"
	"path"
	"slices"
	"strings"

	"sindexer/internal/files/source"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

// Package is one installed version of a dependency.
type Package struct {
	Name, Version string
	// IsOutside says that it lies outside the root, and that its paths start with name@version in place of a folder.
	IsOutside bool

	dir, shown string
	// files are in order, and are all that can be read.
	files   []string
	texts   map[string][]byte
	modules *modules.Resolver
	// words leads back from the names of modules to their text.
	words map[facts.Name]string
}

// String returns name@version.
func (p *Package) String() string { return p.Name + "@" + p.Version }

// finish readies a package whose files are listed. It returns nil if there are none.
func (p *Package) finish() *Package {
	if len(p.files) == 0 {
		return nil
	}
	slices.Sort(p.files)
	p.modules, p.words = modules.New(tree{p}), map[facts.Name]string{}
	for _, file := range p.files {
		for word := range strings.SplitSeq(modules.Stem(file), "/") {
			p.words[facts.Named(word)] = word
		}
	}
	return p
}

// Read returns the text of one of the package's files, without its secrets, or nil.
func (p *Package) Read(file string) []byte {
	text, ok := p.texts[file]
	if _, isListed := slices.BinarySearch(p.files, file); isListed && !ok {
		text = read(p.dir, file)
		p.texts[file] = text
	}
	return text
}

// tree shows a package to a resolver of modules.
type tree struct{ *Package }

func (tree) Name() string { return "" }

func (tree) Language(file string) *lang.Language { return lang.OfPath(file) }

func (t tree) Hash(file string) (uint64, bool) {
	_, ok := slices.BinarySearch(t.files, file)
	return source.Hash(t.Read(file)), ok
}

func (t tree) Below(folder string) iter.Seq[string] {
	prefix := strings.TrimPrefix(folder+"/", "./")
	first, _ := slices.BinarySearch(t.files, prefix)
	end := first
	for end < len(t.files) && strings.HasPrefix(t.files[end], prefix) {
		end++
	}
	return slices.Values(t.files[first:end])
}

func (t tree) Named(name string) (files []string) {
	for _, file := range t.files {
		if path.Base(file) == name {
			files = append(files, file)
		}
	}
	return files
}
