package search

import (
	"bytes"
	"path/filepath"

	"sindexer/internal/filter"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/roots"
	"sindexer/internal/search/rank"
)

// draft is a hit before it is cut to the budget. Its StartLine is that of text.
type draft struct {
	Hit
	text []byte
	// focus is the line of text that must be shown, or -1.
	focus int
	// column is where a match starts in that line, and clipped says that text is only a part of it.
	column  int
	clipped bool
	needles []rank.Needle
	// signatureLine is the line of the file that names the chunk's symbol, or 0.
	signatureLine int
	// place is the hit's position on its page.
	place int
}

// draftsOf reads the text of each hit. Those whose files are changing at this moment are left out.
func draftsOf(f *filter.Filter, hits []rank.Hit, ranking *rank.Ranking, q *Query) []draft {
	v := f.View
	drafts := make([]draft, 0, len(hits))
	for i := range hits {
		hit := &hits[i]
		file, chunk := v.File(hit.Address), v.Chunk(hit.Address)
		d, before := draft{focus: -1, place: i, needles: ranking.Needles}, 0
		own := hit.Text
		if own == nil {
			own = v.Texts.Chunk(hit.Address)
		}
		if d.text = own; q.Context > 0 {
			d.text, before = v.Texts.Around(hit.Address, chunk.Span, q.Context)
		}
		if d.text == nil {
			continue
		}
		d.text = v.Unity().Shown(file, d.text)
		name, _ := v.Relative(file.Path)
		d.Hit = Hit{
			FilePath: filepath.Join(v.Given, name), RelativePath: name, Language: file.Language, StartLine: chunk.StartLine - before,
			Score: float32(hit.Score), ID: roots.ChunkID(name, &chunk), Symbol: string(chunk.Symbol), Kind: chunk.Kind.String(),
		}
		d.signatureLine = signatureLine(&chunk)
		sought, ok := soughtIn(f, &chunk, hit.Line, ranking.Name)
		if !ok && !f.LimitsChunks() && (hit.Line == 0 || segment.NameHash(chunk.Symbol) != ranking.Name) {
			sought, ok = matchedIn(&chunk, own, ranking.Needles, hit.Line)
		}
		if ok {
			title, kind := graph.LabelOf(&chunk, own, sought)
			d.Symbol, d.Kind, d.signatureLine = title, kind.String(), sought.Line
		}
		if hit.Line > 0 {
			d.focus = hit.Line - d.StartLine
		}
		if q.Explain {
			d.Explain = hit.Explain()
		}
		drafts = append(drafts, d)
	}
	return drafts
}

// soughtIn returns the definition that a chunk was found for, by its name and line or by its kind and tags,
// if that is not the one the chunk is named after. Small definitions share a chunk.
func soughtIn(f *filter.Filter, chunk *segment.Chunk, line int, name uint32) (sought segment.Definition, ok bool) {
	passes := f.Fits(chunk.Kind, chunk.Traits)
	if passes && (line == 0 || segment.NameHash(chunk.Symbol) == name) {
		return sought, false
	}
	for d := range chunk.Definitions() {
		switch {
		case d.Kind > symbol.Macro || !f.Fits(d.Kind, d.Traits): // a section or a key is named by its whole path
		case d.Line == line && d.Name == name:
			return d, true
		case !passes && !ok:
			sought, ok = d, true
		}
	}
	return sought, ok
}

func signatureLine(chunk *segment.Chunk) int {
	name := segment.NameHash(chunk.Symbol)
	for definition := range chunk.Definitions() {
		if definition.Name == name {
			return definition.Line
		}
	}
	return 0
}

func (d *draft) lastLine() int { return d.StartLine + bytes.Count(d.text, []byte("\n")) }
