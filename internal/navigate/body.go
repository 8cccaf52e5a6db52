package navigate

import (
	"slices"

	"sindexer/internal/filter"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
)

// addBody gives the only definition of a reply its text if that fits, and otherwise an outline of it.
// Prototypes and a type's constructors do not count as further definitions.
func (n *navigation) addBody(entries []graph.Entry, reply *Symbols) {
	isMain := func(e graph.Entry) bool {
		return e.Traits&symbol.Declaration == 0 && e.Kind != symbol.Extension && (e.Kind != symbol.Constructor || e.File != entries[0].File)
	}
	if len(entries) == 0 || len(reply.Results) != len(entries) || slices.ContainsFunc(entries[1:], isMain) {
		return
	}
	if s, ok := n.graph.Load(entries[0]); ok {
		reply.showBody(s)
	}
}

// showBody gives the first result, which describes a symbol, as much of its text as fits.
func (r *Symbols) showBody(s graph.Symbol) {
	d, span := &r.Results[0], s.Definition().Span
	whole := linesOf(s.File, s.Index, s.Line(span.Start), s.LastLine(span))
	room := r.Paging.Bytes() - len(r.Text())
	form := render.Listed(d.EndLine)
	if form.LinesSize([]byte(whole.Content)) <= room {
		d.Body, d.BodyLine = whole.Content, whole.StartLine
		return
	}
	place := render.Name(d.RelativePath + ":" + render.LineRange(whole.StartLine, d.EndLine))
	r.Warn("the body does not fit; get_chunk reads %s, or any line's definition", place)
	room = r.Paging.Bytes() - len(r.Text())
	members := membersOf(s, r.Paging.LineBytes())
	if len(members) == 0 || s.Definition().Kind.IsCallable() {
		members = topLines(s, r.Paging.LineBytes())
	}
	costs := func(yield func(render.Cost) bool) {
		for _, member := range members {
			if !yield(render.Cost{Frame: len(render.LineRange(member.StartLine, member.EndLine)) + len(render.Harmless(member.Signature)) + len("|\n")}) {
				return
			}
		}
	}
	const notice = "; its outline is cut too"
	kept := render.CountFitting(costs, room-len(notice))
	if d.Outline = members[:kept]; kept < len(members) {
		r.Warnings[len(r.Warnings)-1] += notice
	}
	for i := range d.Outline {
		d.Outline[i].RelativePath = d.RelativePath
	}
}

// membersOf lists the definitions that lie directly in one.
func membersOf(s graph.Symbol, lineBytes int) (members []Item) {
	for i := s.Index + 1; int(i) < len(s.Definitions) && s.Definitions[i].Span.Start < s.Definition().Span.End; i++ {
		if d := &s.Definitions[i]; d.Parent == s.Index {
			members = append(members, Item{
				StartLine: s.Line(d.Name.Start), EndLine: s.LastLine(d.Span), Name: render.Clip(s.Name(i), 0, lineBytes), Kind: d.Kind.String(),
				Signature: render.OneLine(s.Signature(i), lineBytes*3/5),
			})
		}
	}
	return members
}

// topLines outlines a body by its least indented lines, each with the range that it heads.
func topLines(s graph.Symbol, lineBytes int) (items []Item) {
	const shortest = len("end;") // anything up to this only closes a block
	d, least := s.Definition(), 1<<30
	var indents []int
	for at := s.LineSpan(max(d.Signature.End, d.Name.End)-1).End + 1; at < d.Span.End; at = s.LineSpan(at).End + 1 {
		line := s.LineSpan(at).Of(s.Text)
		indent := slices.IndexFunc(line, func(c byte) bool { return c != ' ' && c != '\t' })
		if indent > 0 && len(line)-indent > shortest {
			items = append(items, Item{StartLine: s.Line(at), Kind: symbol.Block.String(), Signature: render.OneLine(line, lineBytes*3/5)})
			indents, least = append(indents, indent), min(least, indent)
		}
	}
	top := items[:0]
	for i, item := range items {
		if indents[i] == least {
			top = append(top, item)
		}
		if len(top) > 0 {
			top[len(top)-1].EndLine = item.StartLine
		}
	}
	return top
}

// listKinds returns the definitions that pass a filter, by path and line, as far as a page can reach, and their number.
func (n *navigation) listKinds(f *filter.Filter, reach int) (entries []graph.Entry, total int) {
	for _, at := range n.FilesInOrder() {
		if !f.PassesFile(n.File(at)) {
			continue
		}
		var end int
		for at.Chunk, end = n.Segments[at.Segment].Index.ChunksOf(at.Document); at.Chunk < end; at.Chunk++ {
			chunk := n.Chunk(at)
			for d := range chunk.Definitions() {
				if f.Fits(d.Kind, d.Traits) {
					if total++; total <= reach {
						entries = append(entries, graph.Entry{Definition: d, At: at, File: n.File(at), Dialect: lang.Named(n.File(at).Language)})
					}
				}
			}
		}
	}
	return entries, total
}
