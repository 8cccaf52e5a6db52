package changes

import (
	"cmp"
	"math"
	"slices"

	"sindexer/bm25"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

// flow is a definition that leads to the change, and how strongly.
type flow struct {
	def      resolve.Def
	strength float64
}

// followCalls spreads outwards from the changed definitions through their callers. What has many callers passes less on to each.
func (t *Tests) followCalls() {
	const steps, widest, mostFiles = 4, 40, 1500
	var front []flow
	for i := range t.edits {
		if def, ok := t.def(&t.edits[i]); ok {
			front = append(front, flow{def, 1})
		}
	}
	seen := map[resolve.Def]bool{}
	for step := range steps {
		var next []flow
		places := map[resolve.Def]int{}
		pass := func(def resolve.Def, strength float64) {
			if _, known := places[def]; !known && !seen[def] {
				places[def], next = len(next), append(next, flow{def: def})
			}
			if i, known := places[def]; known {
				next[i].strength = max(next[i].strength, strength)
			}
		}
		front = front[:min(len(front), widest)]
		for _, from := range front {
			seen[from.def] = true
		}
		for _, from := range front {
			d := t.resolver.Definition(from.def)
			if d.Parent != facts.TopLevel && (step == 0 || d.Local && d.Traits&symbol.Test == 0) { // whoever uses a type or function may run what is in it
				pass(resolve.Def{File: from.def.File, Index: d.Parent}, from.strength/2)
			}
			if d.Traits&symbol.Test != 0 || step > 0 && len(t.index.Files(facts.Refers.Of(d.Name))) > mostFiles {
				continue
			}
			t.spread(from, pass)
		}
		slices.SortStableFunc(next, func(a, b flow) int { return cmp.Compare(b.strength, a.strength) })
		front = next
	}
	for _, test := range t.Files {
		test.Signals[reaches] = math.Sqrt(test.Signals[reaches])
	}
	t.scale(reaches, 0.3)
}

func (t *Tests) spread(from flow, pass func(resolve.Def, float64)) {
	links := t.usersOf(from.def)
	counts := map[resolve.FileID]float64{}
	trust := func(l resolve.Link) float64 {
		if l.Match == resolve.NameOnly {
			return 0.5 / math.Sqrt(float64(1+l.Alternatives))
		}
		return 1
	}
	for _, l := range links {
		counts[l.File] += trust(l)
	}
	strength := from.strength / math.Sqrt(float64(len(counts)))
	for _, l := range links {
		if test := t.byFile[l.File]; test != nil {
			if test.reached == nil {
				test.reached = map[uint32]float64{}
			}
			test.reached[l.Ref.Line] = max(test.reached[l.Ref.Line], strength*trust(l))
		}
		if caller, ok := t.resolver.Caller(l); ok {
			pass(caller, strength*trust(l)/2)
		}
	}
	for file, count := range counts {
		if test := t.byFile[file]; test != nil {
			test.Signals[reaches] += strength * math.Log1p(count)
		}
	}
}

// followFiles looks for the tests that import a changed file, or refer to any of its names.
func (t *Tests) followFiles() {
	const mostNames = 200
	var refs []facts.Ref
	for _, f := range t.sources {
		file, found := t.index.Find(f.Indexed().Path)
		if !found || t.ctx.Err() != nil {
			continue
		}
		importers := map[*TestFile]bool{}
		for importer := range t.importsOf(f.Indexed().Path, t.modules) {
			if test := t.byFile[importer]; test != nil {
				importers[test] = true
			}
		}
		for test := range importers {
			test.Signals.raise(importsFile, f.weight/math.Log2(float64(1+len(importers))))
		}
		seen := map[facts.Name]bool{}
		for _, d := range t.index.Facts(file).Definitions {
			if d.Local || seen[d.Name] || len(seen) == mostNames {
				continue
			}
			seen[d.Name] = true
			users := slices.DeleteFunc(slices.Clone(t.index.Files(facts.Refers.Of(d.Name))), func(f resolve.FileID) bool { return t.byFile[f] == nil })
			weight := f.weight * bm25.IDF(len(users), len(t.Files)) / float64(max(len(t.index.Files(facts.Defines.Of(d.Name))), 1))
			for _, user := range users {
				refs = t.index.Refs(refs[:0], user, d.Name)
				t.byFile[user].Signals[usesFile] += weight * math.Log1p(float64(len(refs)))
			}
		}
	}
	t.scale(usesFile, 3)
}
