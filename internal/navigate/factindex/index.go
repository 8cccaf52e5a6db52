// Package factindex shows the stored facts of one snapshot to the resolver.
package factindex

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/files/role"
	"sindexer/internal/index/factstore"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

// Index is a [resolve.Index] for one call and one goroutine, inside storage.Guard.
type Index struct {
	// Workers is how many goroutines may decode facts.
	Workers int

	set    *segment.Set
	table  *factstore.Table
	prefix string
	// found remembers the answers of Files.
	found    map[facts.Key][]resolve.FileID
	includes *resolve.Includes
	large
	// replaced holds the facts that stand in for stored ones.
	replaced  map[resolve.FileID]*facts.File
	preloaded map[resolve.FileID]*facts.File
	// paths remembers the answers of Find, and labels and languages those of Language.
	paths     map[string]resolve.FileID
	labels    []string
	languages []*lang.Language
}

// New returns the index of a snapshot's files, given their table. Keys find only those whose paths have a prefix.
func New(set *segment.Set, table *factstore.Table, prefix string) *Index {
	return &Index{
		set: set, table: table, prefix: prefix, includes: new(resolve.Includes), found: map[facts.Key][]resolve.FileID{},
		paths: map[string]resolve.FileID{}, preloaded: map[resolve.FileID]*facts.File{},
		large: large{reached: map[resolve.FileID]resolve.FileID{}, missed: map[resolve.FileID]bool{}},
	}
}

// Share lets the index use and add to what other calls on a snapshot have worked out, unless it lacks some facts.
// Its own files are those of the snapshot, with any large ones that were parsed for the call in segments after them.
func (x *Index) Share(stored *live.Snapshot) {
	type includesKey struct{}
	if x.table.Missing() > 0 {
		return
	}
	shared, _ := stored.Derived.LoadOrStore(includesKey{}, x.includes)
	x.includes = shared.(*resolve.Includes)
	for i := len(stored.Segments); i < len(x.set.Segments); i++ {
		large := ID(bm25.Address{Segment: i})
		if at, ok := stored.Find(x.Path(large)); ok {
			x.reached[ID(at)] = large
		}
	}
}

// Includes returns where a resolver notes which files include which, and the large files parsed for this call.
func (x *Index) Includes() (*resolve.Includes, map[resolve.FileID]resolve.FileID) {
	return x.includes, x.reached
}

// ID returns the identifier of the file at an address.
func ID(at bm25.Address) resolve.FileID { return resolve.FileID(at.Segment<<16 | at.Document) }

// Address returns that of a file.
func Address(file resolve.FileID) bm25.Address {
	return bm25.Address{Segment: int(file >> 16), Document: int(uint16(file))}
}

// File returns what the keyword index knows of a file.
func (x *Index) File(file resolve.FileID) *segment.File { return x.set.File(Address(file)) }

// Files returns the files that have a key, in the order of their paths, so that no answer depends on where they are stored.
func (x *Index) Files(key facts.Key) []resolve.FileID {
	files, ok := x.found[key]
	if ok {
		return files
	}
	for at := range x.table.Holders(key) {
		if file := x.set.File(at); strings.HasPrefix(file.Path, x.prefix) && (!file.Summarized || x.admit(at, key)) {
			files = append(files, ID(at))
		}
	}
	x.sort(files)
	if kind, _ := key.Split(); kind == facts.Defines { // whoever asks for these goes on to their facts
		x.Preload(files)
	}
	x.found[key] = files
	return files
}

// Count returns about how many files, with any prefix, have each of some names. It is cheaper than Files.
func (x *Index) Count(kind facts.KeyKind, names []facts.Name) []int {
	keys := make([]facts.Key, len(names))
	for i, name := range names {
		keys[i] = kind.Of(name)
	}
	return x.table.Count(keys)
}

func (x *Index) sort(files []resolve.FileID) {
	if len(files) < 2 {
		return
	}
	type named struct {
		path string
		file resolve.FileID
	}
	all := make([]named, len(files))
	for i, file := range files {
		all[i] = named{x.Path(file), file}
	}
	slices.SortFunc(all, func(a, b named) int { return strings.Compare(a.path, b.path) })
	for i := range all {
		files[i] = all[i].file
	}
}

// Replace makes the index give other facts for some files, such as fuller ones with the same definitions, and find
// them among those that refer to a name. It must come before any resolver uses the index.
func (x *Index) Replace(files map[resolve.FileID]*facts.File, name facts.Name) {
	key := facts.Refers.Of(name)
	all := slices.AppendSeq(slices.Clone(x.Files(key)), maps.Keys(files))
	x.sort(all)
	x.replaced, x.found[key] = files, slices.Compact(all)
}

// Facts returns a file's facts, which may lack their Refs.
func (x *Index) Facts(file resolve.FileID) *facts.File {
	if f := cmp.Or(x.replaced[file], x.preloaded[file]); f != nil {
		return f
	} else if x.isWithheld(file) {
		x.missed[file] = true
		return new(facts.File)
	}
	return x.table.Facts(Address(file))
}

// Imports returns those of a file, and decodes nothing else.
func (x *Index) Imports(file resolve.FileID) []facts.Import {
	imports := x.table.Imports(Address(file))
	if len(imports) > 0 && x.isWithheld(file) {
		x.missed[file] = true
		return nil
	}
	return imports
}

// Refs appends a file's references to a name, by line.
func (x *Index) Refs(to []facts.Ref, file resolve.FileID, name facts.Name) []facts.Ref {
	f := x.replaced[file]
	if f == nil {
		return x.table.Refs(to, Address(file), name)
	}
	for _, ref := range f.Refs {
		if ref.Name == name {
			to = append(to, ref)
		}
	}
	return to
}

// AllRefs returns a file's references, by line.
func (x *Index) AllRefs(file resolve.FileID) []facts.Ref {
	if f := x.replaced[file]; f != nil {
		return f.Refs
	}
	return x.table.AllRefs(Address(file))
}

// RefsIn returns, by line, the references in a file's definitions from first up to end.
func (x *Index) RefsIn(file resolve.FileID, first, end int32) []facts.Ref {
	if f := x.replaced[file]; f != nil {
		return facts.KeepIn(slices.Clone(f.Refs), first, end)
	}
	return x.table.RefsIn(Address(file), first, end)
}

// Path returns a file's path from the root.
func (x *Index) Path(file resolve.FileID) string { return x.File(file).Path }

// IsTest reports whether a file is one of the tests.
func (x *Index) IsTest(file resolve.FileID) bool { return x.File(file).Role&role.Test != 0 }

// Language returns a file's language.
func (x *Index) Language(file resolve.FileID) *lang.Language {
	label := x.File(file).Language
	i := slices.Index(x.labels, label)
	if i < 0 {
		i, x.labels, x.languages = len(x.labels), append(x.labels, label), append(x.languages, lang.Named(label))
	}
	return x.languages[i]
}

// Find returns the file that has a path.
func (x *Index) Find(path string) (resolve.FileID, bool) {
	if file, ok := x.paths[path]; ok {
		return file, true
	}
	at, ok := x.set.Find(path)
	if ok {
		x.paths[path] = ID(at)
	}
	return ID(at), ok
}

// List returns the names of the files and folders in a folder, in order.
func (x *Index) List(folder string) (names []string) {
	start := len(strings.TrimPrefix(folder+"/", "./"))
	for _, file := range x.set.Below(folder) {
		if name, _, _ := strings.Cut(file.Path[start:], "/"); len(names) == 0 || name != names[len(names)-1] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
