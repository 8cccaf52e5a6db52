package navigate

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// A file is central if many others refer to what it defines. Resolving every reference would take seconds, so the
// files that refer to each name are counted, and for the leading files a sample of those is resolved.
const (
	mostWeighed, mostSampled = 1000, 150
	// Of each file so many names are counted, so many of those sampled, and so many shown.
	namesCounted, namesSampled, namesShown = 48, 6, 4
	sampleSize                             = 6
)

// weighed is a file of a map.
type weighed struct {
	file resolve.FileID
	// used lists its definitions that other files refer to, the most used first.
	used  []usedDefinition
	score float64
}

type usedDefinition struct {
	index int32
	name  facts.Name
	// referrers counts the other files that refer to the name, and users estimates how many of them mean this definition.
	referrers int
	users     float64
}

// isOwnCode reports whether a file is part of the project's implementation, and no test, page, build script or the like.
func isOwnCode(file *segment.File) bool {
	return file.Category == parse.Code && file.Role == 0 && !lang.Named(file.Language).Has(lang.Auxiliary) &&
		!strings.HasPrefix(file.Path, "docs/") && !strings.HasPrefix(file.Path, "doc/")
}

// byCentrality orders files: the project's own code by its weight, and then the rest. If there is too much code it
// weighs only the largest and shallowest files, and says so.
func (n *navigation) byCentrality(files []bm25.Address) (ranked []weighed, all bool) {
	// Sorting bare numbers is several times as fast. From the top: tier, depth and size, a tie-break, the place in the list.
	const tierShift, depthShift, placeBits = 60, 48, 32
	keys := make([]uint64, len(files))
	for i, at := range files {
		file, tier := n.File(at), uint64(0)
		if !isOwnCode(file) {
			tier = 1 + uint64(file.Category)
		}
		depth := min(strings.Count(file.Path, "/"), 1<<10) + bits.LeadingZeros32(file.Size)
		keys[i] = tier<<tierShift | uint64(depth)<<depthShift | uint64(uint16(xxhash.Sum64String(file.Path)))<<placeBits | uint64(i)
	}
	slices.Sort(keys)
	for i := range keys { // where hashes are equal the paths decide, as places depend on how the index was built
		for ; i > 0 && keys[i]>>placeBits == keys[i-1]>>placeBits && n.Compare(files[uint32(keys[i])], files[uint32(keys[i-1])]) < 0; i-- {
			keys[i], keys[i-1] = keys[i-1], keys[i]
		}
	}
	ranked = make([]weighed, len(files))
	code := 0
	for i, key := range keys {
		if ranked[i].file = factindex.ID(files[uint32(key)]); key>>tierShift <= 1 && key>>tierShift == keys[0]>>tierShift {
			code++
		}
	}
	// An index of its own keeps these lookups from having large files parsed.
	w := weigher{Index: factindex.New(&n.Set, n.table, ""), counts: map[facts.Name][2]int{}}
	w.resolver = resolve.New(n.ctx, w.Index, n.modules)
	w.countNames(ranked[:min(code, mostWeighed)])
	for _, round := range []struct {
		files int
		weigh func(*weighed)
	}{{mostWeighed, w.count}, {mostSampled, w.sample}} {
		leading := ranked[:min(code, round.files)]
		for i := range leading {
			round.weigh(&leading[i])
			w.score(&leading[i])
		}
		slices.SortStableFunc(leading, func(a, b weighed) int { return cmp.Compare(b.score, a.score) })
	}
	return ranked, code <= mostWeighed
}

type weigher struct {
	*factindex.Index
	resolver *resolve.Resolver
	// counts holds how many files refer to a name, and how many define it.
	counts map[facts.Name][2]int
	refs   []facts.Ref
}

// speaksForFile reports whether other files can name a definition by itself. A member speaks through its type,
// and a namespace through what it holds.
func speaksForFile(f *facts.File, index int) bool {
	d := &f.Definitions[index]
	if next := index + 1; d.Kind == symbol.Module && next < len(f.Definitions) && f.Definitions[next].Parent == int32(index) &&
		(f.Definitions[next].Kind == symbol.Module || f.Definitions[next].Kind.IsType()) {
		return false
	}
	if d.Local || d.Traits&(symbol.Private|symbol.Test) != 0 || d.Kind.IsType() && d.Traits&symbol.Declaration != 0 {
		return false
	}
	isOutermost := d.Parent == facts.TopLevel || f.Definitions[d.Parent].Kind == symbol.Module
	return isOutermost && (d.Kind.IsType() || d.Kind == symbol.Function || d.Kind == symbol.Module || d.Kind == symbol.Macro ||
		d.Kind.IsData() && d.Traits&symbol.Exported != 0)
}

// speakers yields the first definition of each of the names by which a file is weighed, with its index.
func speakers(f *facts.File) iter.Seq2[int, *facts.Definition] {
	return func(yield func(int, *facts.Definition) bool) {
		seen := make([]facts.Name, 0, namesCounted)
		for i := 0; i < len(f.Definitions) && len(seen) < namesCounted; i++ {
			if d := &f.Definitions[i]; speaksForFile(f, i) && !slices.Contains(seen, d.Name) {
				if seen = append(seen, d.Name); !yield(i, d) {
					return
				}
			}
		}
	}
}

// countNames fills the counts for some files, all at once, which is much faster than one by one.
func (w *weigher) countNames(files []weighed) {
	for i := range files {
		for _, d := range speakers(w.Facts(files[i].file)) {
			w.counts[d.Name] = [2]int{}
		}
	}
	names := slices.Collect(maps.Keys(w.counts))
	referrers, definers := w.Count(facts.Refers, names), w.Count(facts.Defines, names)
	for i, name := range names {
		w.counts[name] = [2]int{referrers[i], definers[i]}
	}
}

// count shares the files that refer to each name among those that define it.
func (w *weigher) count(file *weighed) {
	for i, d := range speakers(w.Facts(file.file)) {
		counts := w.counts[d.Name]
		if counts[0] == 0 {
			continue
		}
		w.refs = w.Refs(w.refs[:0], file.file, d.Name)
		if others := counts[0] - min(len(w.refs), 1); others > 0 {
			file.used = append(file.used, usedDefinition{int32(i), d.Name, others, float64(others) / float64(max(counts[1], 1))})
		}
	}
}

// sample replaces the shares by what some references turn out to mean.
func (w *weigher) sample(file *weighed) {
	file.used = file.used[:min(len(file.used), namesSampled)]
	if w.Language(file.file).Library().Looks(lang.ThroughHeaders) {
		return // the names of C are global, so the shares are about right, and following includes is slow
	}
	for i := range file.used {
		u := &file.used[i]
		referrers, asked, meant := w.Files(facts.Refers.Of(u.name)), 0, 0.0
		for place := range min(len(referrers), sampleSize) {
			from := referrers[place*len(referrers)/min(len(referrers), sampleSize)]
			if w.refs = w.Refs(w.refs[:0], from, u.name); from == file.file || len(w.refs) == 0 {
				continue
			}
			asked++
			if m := w.resolver.Meaning(from, w.refs[len(w.refs)-1]); slices.ContainsFunc(m.Defs, func(d resolve.Def) bool { return d.File == file.file }) {
				switch {
				case !m.Sure:
					meant += 0.5 / float64(len(m.Defs))
				case w.Facts(file.file).Definitions[u.index].Kind == symbol.Module: // any file may open it again
					meant += 1 / float64(len(m.Defs))
				default:
					meant++
				}
			}
		}
		u.users = float64(u.referrers) * meant / float64(max(asked, 1))
	}
	file.used = slices.DeleteFunc(file.used, func(u usedDefinition) bool { return u.users == 0 })
}

func (w *weigher) score(file *weighed) {
	slices.SortStableFunc(file.used, func(a, b usedDefinition) int { return cmp.Compare(b.users, a.users) })
	file.score = 0
	for i, u := range file.used[:min(len(file.used), namesSampled)] {
		file.score += u.users / float64(i+1)
	}
	// Of two files that are used alike, the larger does more.
	file.score = math.Sqrt(file.score) * math.Log(2+float64(w.File(file.file).Chunks))
}

// usedNames spells out a file's most used definitions.
func (n *navigation) usedNames(file *weighed) (names []string) {
	for _, u := range file.used[:min(len(file.used), namesShown)] {
		if t := n.textOf(file.file); t != nil {
			if name := t.find(t.line(n.index.Facts(file.file).Definitions[u.index].Line), u.name); !name.Empty() {
				names = append(names, string(name.Of(t.text)))
			}
		}
	}
	return names
}
