// Package unityproject answers questions about the Unity projects in an index.
//
// What is stored for an asset names other assets by GUID only, and each .meta file is stored under keys for its GUID
// and its asset's name. The two are joined here, at each question, so no edit ever makes another file's entry stale.
package unityproject

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/bm25"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/unity"
)

// Project answers the questions of one call from one snapshot. It is for one goroutine, inside [storage.Guard].
type Project struct {
	*segment.Set
	Texts *live.Texts
	// Prefix limits answers to the files whose paths start with it. GUIDs are resolved in the whole index.
	Prefix string
	// Open parses a file for [Project.Assets] and [Project.Bindings]. It returns nil if the file is changing.
	Open func(bm25.Address) *graph.File

	addresses map[string]bm25.Address // of all files but .meta files, made at first need
	assets    map[string][]asset      // by key
}

// noteBytes is the room for a list of names in a note.
const noteBytes = 200

// Answer is what a question found.
type Answer struct {
	// Lines are grouped by file.
	Lines []Line
	// Notes are in the tool's own words, with any names quoted.
	Notes []string
}

// Line describes a line of a file.
type Line struct {
	File   bm25.Address
	Number int
	// Offset is a place in the file's indexed text, within the chunk that the line belongs to.
	Offset int
	// Symbol is the entity or method that holds the line. Text has yet to pass through [Project.Shown].
	Symbol, Text string
	// Depth counts the steps from the name, and Via is the file that the last one started from, if there were several.
	Depth int
	Via   string
}

// IsUnity reports whether the index has a .meta file, as every Unity project and package does.
func (p *Project) IsUnity() bool { return p.Corpus.LookupTitle(unity.AnyMetaKey).Documents > 0 }

// find returns the address of a file that is not a .meta file.
func (p *Project) find(file string) (bm25.Address, bool) {
	if p.addresses == nil {
		p.addresses = map[string]bm25.Address{}
		for at, f := range p.Files {
			if !strings.HasSuffix(f.Path, unity.MetaExtension) {
				p.addresses[f.Path] = at
			}
		}
	}
	at, ok := p.addresses[file]
	return at, ok
}

// read returns a file's text, or nil. It is valid until another file is read.
func (p *Project) read(file string) []byte {
	if at, ok := p.find(file); ok && p.File(at).Skip == "" {
		return p.Texts.Whole(at)
	}
	return nil
}

// asset is a file that has a .meta file.
type asset struct {
	path string
	meta bm25.Address
}

func (a asset) isScript() bool { return isScript(a.path) }

func isScript(file string) bool { return lang.OfPath(file) == lang.CSharp }

// assetsUnder returns the assets whose .meta files have a key, by path. A .meta file may outlive its script, prefab
// or assembly; other assets may be missing from the index only because of their size.
func (p *Project) assetsUnder(key string) []asset {
	assets, known := p.assets[key]
	if known {
		return slices.Clone(assets)
	}
	for at := range p.Corpus.Each(p.Corpus.LookupTitle(key), 0) {
		file, isMeta := strings.CutSuffix(p.File(at).Path, unity.MetaExtension)
		if isScript(file) || slices.Contains([]string{".prefab", ".asmdef"}, path.Ext(file)) {
			_, exists := p.find(file)
			isMeta = isMeta && exists
		}
		if isMeta {
			assets = append(assets, asset{file, at})
		}
	}
	slices.SortFunc(assets, func(a, b asset) int { return strings.Compare(a.path, b.path) })
	if p.assets == nil {
		p.assets = map[string][]asset{}
	}
	p.assets[key] = assets
	return slices.Clone(assets)
}

func (p *Project) guidOf(a asset) (unity.GUID, bool) { return unity.ReadMeta(p.Texts.Whole(a.meta)) }

// resolve returns the path of the asset that a GUID in a file means, or "". Copies of a project share their GUIDs.
func (p *Project) resolve(guid unity.GUID, from string) string {
	assets := p.assetsUnder(guid.Key())
	if len(assets) == 0 {
		return ""
	}
	return slices.MaxFunc(assets, func(a, b asset) int {
		return cmp.Compare(modules.SharedFolders(a.path, from), modules.SharedFolders(b.path, from))
	}).path
}

// Shown returns text of a file as it is to be shown. In a listing each GUID that the index knows gives way to the
// name of its file, and the lines stay as they are.
func (p *Project) Shown(file *segment.File, text []byte) []byte {
	if !file.IsListing() {
		return text
	}
	return unity.ReplaceGUIDs(text, func(guid unity.GUID) string {
		if guid.IsBuiltIn() {
			return "built-in"
		} else if target := p.resolve(guid, file.Path); target != "" {
			return strings.ReplaceAll(path.Base(target), "\n", " ")
		}
		return "guid:" + string(guid)
	})
}

// holders returns, by path, the wanted files among which are all that hold each of some names.
func (p *Project) holders(wanted func(*segment.File) bool, names ...string) (files []bm25.Address) {
	held := map[bm25.Address]int{}
	for round, name := range names {
		phrase := bm25.NewPhrase(name)
		if phrase == nil {
			return nil
		}
		for at := range p.filesWith(phrase) {
			if file := p.File(at); held[at] == round && wanted(file) && p.isInside(file.Path) {
				if held[at]++; round == len(names)-1 {
					files = append(files, at)
				}
			}
		}
		if len(held) == 0 {
			return nil
		}
	}
	slices.SortFunc(files, p.Compare)
	return files
}

// filesWith yields, perhaps several times, each file that may hold a phrase.
func (p *Project) filesWith(phrase *bm25.Phrase) iter.Seq[bm25.Address] {
	return func(yield func(bm25.Address) bool) {
		for i, chunks := range p.Corpus.Candidates(phrase) {
			if chunks == nil { // a name too short to be a term
				for at, file := range p.Files {
					if at.Segment == i && file.Chunks > 0 && !yield(at) {
						return
					}
				}
				continue
			}
			for chunk := range roaring.Values(chunks) {
				at := bm25.Address{Segment: i, Document: p.Segments[i].Index.DocumentOf(int(chunk))}
				if !p.Deleted[i].ContainsInt(at.Document) && !yield(at) {
					return
				}
			}
		}
	}
}

func (p *Project) isInside(file string) bool { return strings.HasPrefix(file, p.Prefix) }

func (p *Project) relative(file string) string {
	if below, inside := strings.CutPrefix(file, p.Prefix); inside {
		return below
	}
	return path.Base(file)
}

func isCSharp(file *segment.File) bool { return file.Language == lang.CSharp.Name }
