package navigate

import (
	"bytes"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/unity"
	"sindexer/internal/render"
	"sindexer/internal/roots"
	"sindexer/internal/unityproject"
)

// unityRelations lists the relations of Unity projects.
func unityRelations() []relation {
	ask := func(question func(p *unityproject.Project, name string, depth int) unityproject.Answer) func(*referenceSearch) ([]run, error) {
		return func(s *referenceSearch) ([]run, error) {
			p := s.Unity()
			p.Open = s.graph.Open
			answer := question(p, s.query.Name, s.query.Depth)
			if len(answer.Lines) == 0 && !p.IsUnity() {
				answer.Notes = []string{"this relation is for Unity projects, and no .meta file is indexed here"}
			}
			s.reply.Warnings = append(s.reply.Warnings, answer.Notes...)
			return s.unityRuns(answer.Lines), nil
		}
	}
	bindings := func(p *unityproject.Project, name string, _ int) unityproject.Answer { return p.Bindings(name) }
	return []relation{
		{"assets", "use", "Matched by the GUID in the .meta file.", ask((*unityproject.Project).Assets)},
		{"bindings", "binding", "Zenject statements, matched by type name: what is asked for -> what is made; scope.", ask(bindings)},
		{"assemblies", "line", "From .asmdef and .asmref files, with GUIDs resolved.", ask((*unityproject.Project).Assemblies)},
	}
}

func (s *referenceSearch) unityReference(line unityproject.Line) Reference {
	file, most, offset := s.File(line.File), s.query.LineBytes(), uint32(line.Offset)
	return Reference{
		RelativePath: s.Shown(file.Path), StartLine: line.Number, Content: render.OneLine(s.Unity().Shown(file, []byte(line.Text)), most),
		Symbol: render.Clip(line.Symbol, len(line.Symbol), most), ID: s.IDAt(line.File, symbol.Span{Start: offset, End: offset}),
		Depth: line.Depth, Via: render.Clip(line.Via, len(line.Via), most),
	}
}

// unityRuns keeps the order of some lines, which tells how one leads to another.
func (s *referenceSearch) unityRuns(lines []unityproject.Line) (runs []run) {
	for _, line := range lines {
		if file := s.File(line.File); s.filter.PassesFile(file) {
			runs = append(runs, run{path: s.Shown(file.Path), count: 1, result: func(int) (Reference, bool) { return s.unityReference(line), true }})
		}
	}
	return runs
}

// isUnityMeta reports whether a file only gives an asset its GUID.
func isUnityMeta(file *segment.File) bool {
	return file.Chunks == 0 && strings.HasSuffix(file.Path, unity.MetaExtension)
}

// unityFacts describes the Unity project in a folder, which is "" or ends with a slash.
func unityFacts(v *roots.View, folder string) (facts []Fact) {
	for _, fact := range v.Unity().Overview(folder) {
		facts = append(facts, Fact(fact))
	}
	return facts
}

// wholeChunk returns a chunk's text as it is shown, with some lines on each side, and the number of the first.
// A chunk that is a piece of a Unity entity stands for all of it.
func wholeChunk(v *roots.View, at bm25.Address, context int) (text []byte, line int) {
	file, chunk := v.File(at), v.Chunk(at)
	if file.IsListing() {
		listing := v.Texts.Whole(at)
		entity := unity.EntitySpan(listing, chunk.Span)
		chunk.Span, chunk.StartLine = entity, chunk.StartLine-bytes.Count(listing[entity.Start:chunk.Span.Start], []byte("\n"))
	}
	text, before := v.Texts.Around(at, chunk.Span, context)
	return v.Unity().Shown(file, text), chunk.StartLine - before
}
