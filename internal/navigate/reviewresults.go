package navigate

import (
	"cmp"
	"encoding/json"
	"slices"
	"sort"

	"sindexer/internal/navigate/changes"
	"sindexer/internal/navigate/factindex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
)

// affected is the lines that one definition or file affects in one way.
type affected struct {
	change, of string
	sites      []changes.Site
	// pressing says that they may no longer compile.
	pressing bool
}

// fill makes the reply, in the order in which a reader who gets only one page needs it.
func (r *review) fill(asJSON bool) {
	var broken, others []affected
	for _, f := range r.set.Files {
		broken = append(broken, affected{change: dangling, of: r.Shown(f.Old.Path), sites: r.impact.DanglingImports(f)})
	}
	for i := range r.edits {
		e := &r.edits[i]
		name, pressing := titleOf(e.Latest()), e.ChangesUse()
		broken = append(broken, affected{change: dangling, of: titleOf(cmp.Or(e.Old, e.New)), sites: r.impact.Dangling(e)})
		others = append(others, affected{change: overrider, of: name, sites: r.impact.Overriders(e), pressing: pressing},
			affected{change: caller, of: name, sites: r.impact.Callers(e), pressing: pressing})
	}
	results, seen := []lazyItem(nil), map[lineOfKind]bool{}
	results = r.appendAffected(results, broken, seen)
	results = r.appendChanged(results, func(f *changes.File) bool { return f.Old.Path != "" })
	results = r.appendAffected(results, slices.DeleteFunc(slices.Clone(others), func(a affected) bool { return !a.pressing }), seen)
	results = r.appendChanged(results, func(f *changes.File) bool { return f.Old.Path == "" })
	results = r.appendAffected(results, slices.DeleteFunc(others, func(a affected) bool { return a.pressing }), seen)
	r.reply.Files, r.reply.Total = len(r.set.Files), len(results)
	r.reply.Pending = slices.ContainsFunc(r.set.Files, func(f *changes.File) bool { return f.Pending })
	r.explain()
	r.listTests()
	frame, write := r.reply.Text(), writeReviewItem
	if asJSON {
		frame, write = encoded(r.reply), func(s *render.Text, item, _ *ReviewItem) { s.Line("%s", encoded(item)) }
	}
	r.reply.Results = render.PageOf(&r.reply.Page, frame, func(i int) (ReviewItem, bool) { return results[i]() }, write)
}

func encoded(value any) string {
	data, _ := json.Marshal(value) // a reply holds only strings and numbers
	return string(data)
}

// lazyItem makes a result once a page needs it. It fails if its file is changing.
type lazyItem = func() (ReviewItem, bool)

const longestTitle = 120

func titleOf(p changes.SideDefinition) string {
	return render.Clip(p.Source.Title(p.Index), 0, longestTitle)
}

// lineOfKind keeps a line from being listed twice, as for each overload of a function.
type lineOfKind struct {
	change, of string
	changes.Site
}

func (r *review) appendAffected(results []lazyItem, groups []affected, seen map[lineOfKind]bool) []lazyItem {
	// Where only a body has changed, the callers outside tests are what a reviewer reads, and find_references has the rest.
	const examples, mostUnsure, mostCallers = 3, 3, 12
	for _, g := range groups {
		sites := slices.DeleteFunc(g.sites, func(s changes.Site) bool {
			key := lineOfKind{g.change, g.of, s}
			if g.change == dangling {
				key.of = ""
			}
			defer func() { seen[key] = true }()
			return seen[key]
		})
		sure := len(sites)
		if i := slices.IndexFunc(sites, func(s changes.Site) bool { return s.Unsure }); i >= 0 {
			sure = i
		}
		shown := len(sites)
		switch {
		case g.change == dangling:
			r.reply.Dangling += len(sites)
		case g.pressing:
			shown = min(shown, sure+3*mostUnsure)
		case g.change == overrider:
			shown = min(shown, sure+mostUnsure, 3*examples)
		case shown > 2*examples:
			outsideTests := slices.IndexFunc(sites, func(s changes.Site) bool { return s.InTest || s.Unsure })
			if outsideTests < 0 {
				outsideTests = shown
			}
			shown = min(cmp.Or(outsideTests, min(sure, examples), mostUnsure), mostCallers)
		}
		for _, site := range sites[:shown] {
			results = append(results, func() (ReviewItem, bool) {
				item, ok := r.itemAt(site)
				item.Change, item.Of, item.Unlisted = g.change, g.of, len(sites)-shown
				return item, ok
			})
		}
	}
	return results
}

func (r *review) itemAt(site changes.Site) (ReviewItem, bool) {
	f := r.graph.OpenWithTests(factindex.Address(site.File))
	if f == nil || len(f.Text) == 0 {
		return ReviewItem{}, false
	}
	start := sort.Search(len(f.Text)-1, func(offset int) bool { return f.Line(uint32(offset)) >= site.Line })
	line := f.LineSpan(uint32(start))
	return ReviewItem{
		RelativePath: r.Shown(f.Path), StartLine: site.Line, NameOnly: site.Unsure,
		Symbol:  render.Clip(f.Title(f.Enclosing(max(line.End, line.Start+1)-1)), 0, longestTitle),
		Content: render.Excerpt(f.Text, line, line.Start, r.reply.Paging.LineBytes()),
	}, true
}

// appendChanged lists the edits of some files. A file itself is listed if it has none, or is not merely changed.
func (r *review) appendChanged(results []lazyItem, wanted func(*changes.File) bool) []lazyItem {
	add := func(item ReviewItem) { results = append(results, func() (ReviewItem, bool) { return item, true }) }
	edits := map[*changes.File][]*changes.Edit{}
	for i := range r.edits {
		if e := &r.edits[i]; e.IsWorthListing() {
			edits[e.Latest().File] = append(edits[e.Latest().File], e)
		}
	}
	for _, f := range r.set.Files {
		if !wanted(f) {
			continue
		}
		whole := ReviewItem{RelativePath: r.Shown(f.Path()), Change: string(changes.Changed), Kind: wholeFile}
		switch {
		case f.Old.Path == "":
			whole.Change = string(changes.Added)
		case f.New.Path == "":
			whole.Change = string(changes.Removed)
		case f.Old.Path != f.New.Path:
			whole.Change, whole.Was = string(changes.Renamed), r.Shown(f.Old.Path)
		}
		if len(edits[f]) == 0 || f.Old.Path != f.New.Path {
			add(whole)
		}
		for _, e := range edits[f] {
			add(r.itemOf(e))
			r.reply.Definitions++
		}
	}
	return results
}

func (r *review) itemOf(e *changes.Edit) ReviewItem {
	p, most := e.Latest(), r.reply.Paging.LineBytes()
	item := ReviewItem{RelativePath: r.Shown(p.File.Path()), Change: string(e.Action)}
	item.Symbol, item.Kind, item.StartLine, item.EndLine = titleOf(p), p.Definition().Kind.String(), p.Line(), p.Source.LastLine(p.Definition().Span)
	if e.Signature {
		item.Content, item.OldContent = render.OneLine(p.Source.Signature(p.Index), most), render.OneLine(e.Old.Source.Signature(e.Old.Index), most)
	}
	switch e.Action {
	case changes.Renamed:
		item.Was = titleOf(e.Old)
	case changes.Moved:
		item.Was = r.Shown(e.Old.Path)
	case changes.Added, changes.Changed, changes.Removed:
	}
	return item
}

// listTests gives the first page its tests, in at most a third of the budget.
func (r *review) listTests() {
	const mostNames = 4
	r.reply.Tests = []TestToRun{}
	if r.reply.Paging.Offset > 0 {
		return
	}
	files, more := r.tests.Likeliest()
	var s render.Text
	for i, file := range files {
		test := TestToRun{RelativePath: r.Shown(file.Path), Changed: file.Changed, Names: []string{}}
		if at, found := r.Find(file.Path); found {
			f := r.graph.Open(at)
			// A runner knows a test function by its name, and not by those of the blocks in it.
			if f != nil && !slices.ContainsFunc(f.Definitions, func(d symbol.Definition) bool { return d.Traits&symbol.Test != 0 }) {
				f = r.graph.OpenWithTests(at)
			}
			if f != nil {
				test.Names = append(test.Names, r.tests.Names(file, f)...)
			}
		}
		// The names of the less likely files are given more sparingly.
		kept := min(len(test.Names), max(mostNames-i/2, 1), r.reply.Paging.Bytes()/1000)
		test.Names, test.Unlisted = test.Names[:kept], len(test.Names)-kept
		for i, name := range test.Names {
			test.Names[i] = render.Clip(name, len(name), longestTitle)
		}
		if writeTest(&s, &test); i > 0 && s.Len() > r.reply.Paging.Bytes()/3 {
			more += len(files) - i
			break
		}
		r.reply.Tests = append(r.reply.Tests, test)
	}
	if more > 0 {
		r.reply.Warn("%s to run left out for room", render.Count(more, "more test file"))
	}
}
