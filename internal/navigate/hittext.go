package navigate

import (
	"bytes"
	"slices"

	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
)

// factText spells out the facts of a file, which hold lines and hashes but no text.
type factText struct {
	*navigation
	file resolve.FileID
	text []byte
	// starts holds the offsets of the lines as far as they have been needed.
	starts []uint32
	blocks []symbol.Definition
}

// textOf returns nil if the file is changing. It keeps the last one, as hits come file by file.
func (n *navigation) textOf(file resolve.FileID) *factText {
	if n.spelled != nil && n.spelled.file == file {
		return n.spelled
	}
	if n.index.File(file).Summarized {
		n.index.Miss(file)
	}
	text := n.Texts.Whole(factindex.Address(file))
	if text == nil {
		return nil
	}
	n.spelled = &factText{navigation: n, file: file, text: slices.Clone(text), starts: []uint32{0}}
	if graph.HoldsTestBlocks(n.index.File(file)) {
		n.spelled.blocks = lang.TestBlocks(text, n.index.Language(file).Regions(text))
	}
	return n.spelled
}

// line returns a line, from 1, without its line break.
func (t *factText) line(number uint32) symbol.Span {
	size := chars.Size(t.text)
	for uint32(len(t.starts)) < number {
		t.starts = append(t.starts, min(chars.LineEnd(t.text, t.starts[len(t.starts)-1], size)+1, size))
	}
	start := t.starts[max(number, 1)-1]
	return symbol.Span{Start: start, End: chars.LineEnd(t.text, start, size)}
}

// find returns the first word of a line that has a name, or else the line's empty start.
func (t *factText) find(line symbol.Span, name facts.Name) symbol.Span {
	for at := line.Start; at < line.End; at++ {
		word := symbol.Span{Start: at, End: chars.SkipWord(t.text, at, line.End)}
		if at = word.End; !word.Empty() && facts.NameOf(word.Of(t.text)) == name {
			return word
		}
	}
	return symbol.Span{Start: line.Start, End: line.Start}
}

// title returns a definition's name with that of its owner, as [graph.File.Title] does.
func (t *factText) title(definition int32) string {
	if definition == facts.TopLevel {
		return ""
	}
	f := t.index.Facts(t.file)
	d := &f.Definitions[definition]
	name := t.find(t.line(d.Line), d.Name)
	owner, owned := symbol.Span{}, true
	switch {
	case d.Kind == symbol.Extension:
		owned = false
	case d.Owner != 0:
		owner = t.find(t.line(d.Line), f.OwnerName(d))
	case d.Parent == facts.TopLevel || d.Kind.IsType() && f.Definitions[d.Parent].Kind == symbol.Module:
		owned = false
	default:
		owner = t.find(t.line(f.Definitions[d.Parent].Line), f.Definitions[d.Parent].Name)
	}
	// The name of a module or of a test may be the last part of a longer one.
	if isPlain := !name.Empty() && d.Kind != symbol.Module && !t.isPartOfTitle(d, name); isPlain && !owned {
		return string(name.Of(t.text))
	} else if isPlain && !owner.Empty() {
		return string(owner.Of(t.text)) + "." + string(name.Of(t.text))
	}
	// An operator, or a name with other signs in it, takes a parse.
	if parsed := t.graph.Open(factindex.Address(t.file)); parsed != nil && int(definition) < len(parsed.Definitions) {
		return parsed.Title(definition)
	}
	return ""
}

func (t *factText) isPartOfTitle(d *facts.Definition, name symbol.Span) bool {
	return isTest(d) && bytes.IndexByte(t.text[t.line(d.Line).Start:name.Start], '"') >= 0
}

// titleAt is title for the definition around an offset, unless a test block is nearer.
func (t *factText) titleAt(offset uint32, definition int32) string {
	for _, b := range slices.Backward(t.blocks) {
		if b.Span.Start > offset || offset >= b.Span.End {
			continue
		}
		if definition != facts.TopLevel {
			if d := &t.index.Facts(t.file).Definitions[definition]; d.Kind.IsCallable() && t.line(d.Line).Start > b.Span.Start {
				break
			}
		}
		if b.Parent == symbol.NoParent {
			return string(b.Name.Of(t.text))
		}
		return string(t.blocks[b.Parent].Name.Of(t.text)) + "." + string(b.Name.Of(t.text))
	}
	return t.title(definition)
}

// header returns the text from the start of a definition's line to the end of that on which its brackets close.
func (t *factText) header(line uint32) []byte {
	const mostLines = 12
	span := t.line(line)
	for next := line + 1; next < line+mostLines && bytes.Count(span.Of(t.text), []byte("(")) > bytes.Count(span.Of(t.text), []byte(")")); next++ {
		span.End = t.line(next).End
	}
	return bytes.TrimRight(span.Of(t.text), " \t{:")
}

// titleOf returns a definition's title, or "" if its file is changing.
func (n *navigation) titleOf(d resolve.Def) string {
	if t := n.textOf(d.File); t != nil {
		return t.title(d.Index)
	}
	return ""
}

// referenceAt reads the text of a hit. It fails if the file is changing.
func (s *referenceSearch) referenceAt(h *hit) (Reference, bool) {
	most := s.query.LineBytes()
	r := Reference{
		RelativePath: s.Shown(s.index.Path(h.file)), StartLine: int(max(h.line, 1)), From: int(h.from),
		Context: h.context, NameOnly: h.match == resolve.NameOnly, Alternatives: h.rivals, Depth: h.step.depth,
	}
	if h.step.via != nil {
		r.Via = render.Clip(h.step.via(), 0, most)
	}
	if h.line == 0 {
		return r, true
	}
	t := s.textOf(h.file)
	if t == nil {
		return r, false
	}
	line := t.line(h.line)
	name := t.find(line, h.name)
	if h.from > 0 {
		r.Symbol, r.Content = t.title(h.definition), render.OneLine(t.header(h.line), most)
	} else {
		r.Symbol, r.Content = t.titleAt(max(name.Start, chars.TrimLeft(t.text, line.Start)), h.definition), render.Excerpt(t.text, line, name.Start, most)
	}
	r.Symbol, r.ID = render.Clip(r.Symbol, 0, most), s.IDAt(factindex.Address(h.file), name)
	return r, true
}
