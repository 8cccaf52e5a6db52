package navigate

import (
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
	"sindexer/internal/roots"
)

// outlined is a definition, or symbol.NoParent for a chunk that holds the name of none that is shown.
type outlined struct {
	definition int32
	chunk      bm25.Address
}

// outline fills a reply with a page of a file's definitions and chunks.
func (n *navigation) outline(at bm25.Address, depth int, reply *Overview) {
	reply.IsFile = true
	f := n.graph.OpenWithTests(at)
	if f == nil {
		if reply.AtLeast = reply.Bytes > 0; reply.AtLeast {
			reply.Warn("the file is changing; ask again")
		}
		return
	}
	levels := levelsOf(f)
	item := func(o outlined) Item { return outlineItem(n.View, f, o, levels, reply.Paging.LineBytes()) }
	list := func(shows func(definition int32) bool) []outlined { return listOutline(n.View, at, f, shows) }
	fits := func(all []outlined) bool {
		trial := render.Page{Total: len(all), Paging: render.Paging{MaxTokens: reply.Paging.MaxTokens, ShowIDs: reply.Paging.ShowIDs}}
		render.PageOf(&trial, reply.Text(), func(i int) (Item, bool) { return item(all[i]), true }, writeOutlineItem)
		return trial.NextOffset == 0
	}
	all := list(func(i int32) bool { return depth == 0 || levels[i] < depth })
	if depth == 0 && !fits(all) { // types and their methods are the least that is of use
		whole, deepest := len(all), slices.Max(append(levels, 0))
		for depth = min(deepest+1, MaxDepth); ; depth-- {
			all = list(func(i int32) bool { return levels[i] == 0 || levels[i] < depth && !f.Definitions[i].Kind.IsData() })
			if depth <= 2 || fits(all) {
				break
			}
		}
		if len(all) < whole {
			reply.Warn("fields and inner definitions are left out to fit max_tokens; depth %d shows all", deepest+1)
		}
	}
	reply.Total = len(all)
	reply.Results = render.PageOf(&reply.Page, reply.Text(), func(i int) (Item, bool) { return item(all[i]), true }, writeOutlineItem)
}

// levelsOf counts the definitions around each, but for namespaces.
func levelsOf(f *graph.File) []int {
	levels := make([]int, len(f.Definitions))
	for i, d := range f.Definitions {
		if d.Parent == symbol.NoParent {
			continue
		}
		if levels[i] = levels[d.Parent]; f.Definitions[d.Parent].Kind != symbol.Module || f.Definitions[d.Parent].Traits&d.Traits&symbol.Test != 0 {
			levels[i]++
		}
	}
	return levels
}

// listOutline lists each chunk of a file, as the definitions to show whose names it holds, or else as itself.
func listOutline(v *roots.View, at bm25.Address, f *graph.File, shows func(definition int32) bool) (all []outlined) {
	next, end := int32(0), 0
	for at.Chunk, end = v.Segments[at.Segment].Index.ChunksOf(at.Document); at.Chunk < end; at.Chunk++ {
		before, span := len(all), v.Chunk(at).Span
		for ; int(next) < len(f.Definitions) && f.Definitions[next].Name.Start < span.End; next++ {
			d := &f.Definitions[next]
			if shows(next) && (d.Parent == symbol.NoParent || !d.Kind.IsData() && d.Kind != symbol.Key || f.Line(d.Name.Start) > f.Line(f.Definitions[d.Parent].Name.Start)) {
				all = append(all, outlined{next, at})
			}
		}
		if len(all) == before {
			all = append(all, outlined{symbol.NoParent, at})
		}
	}
	return all
}

func outlineItem(v *roots.View, f *graph.File, o outlined, levels []int, lineBytes int) Item {
	item := Item{RelativePath: v.Shown(f.Path), ID: v.IDOf(o.chunk), Kind: symbol.Block.String()}
	if o.definition == symbol.NoParent {
		chunk := v.Chunk(o.chunk)
		item.StartLine, item.EndLine = chunk.StartLine, f.LastLine(chunk.Span)
		if around := f.Enclosing(chunk.Span.End - 1); around != symbol.NoParent && f.Definitions[around].Kind != symbol.Module {
			item.Level = levels[around] + 1
		}
		return item
	}
	d := &f.Definitions[o.definition]
	item.StartLine, item.EndLine, item.Level = f.Line(d.Name.Start), f.LastLine(d.Span), levels[o.definition]
	item.Name, item.Kind = render.Clip(f.Name(o.definition), 0, lineBytes), d.Kind.String()
	item.Signature = render.OneLine(f.Signature(o.definition), lineBytes*3/5)
	return item
}

func writeOutlineItem(s *render.Text, item, before *Item) {
	lines := render.LineRange(item.StartLine, item.EndLine)
	switch {
	case item.Signature == "" && s.ShowsIDs():
		s.Line("id %s, lines %s", item.ID, lines)
	case item.Signature == "":
		if item.Level == 0 { // the rest of a long definition needs no line
			s.Line("lines %s", lines)
		}
	default:
		if s.ShowsIDs() && item.ID != before.ID {
			s.Line("id %s", item.ID)
		}
		s.Quote(lines, strings.Repeat(" ", min(item.Level, MaxDepth))+item.Signature)
	}
}
