package navigate

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/files/paths"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/filter"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
)

// linesAround is how many lines are shown on each side of one that lies in no definition.
const linesAround = 10

// readable is a file whose text may be shown. Only the walk can vouch for one, so nothing that it left out is read.
type readable struct {
	path string
	at   bm25.Address
	// streams says that the index does not have the file's own lines, and isCode that it could parse them on demand.
	streams, isCode bool
	skip            walk.Reason
}

// findFile returns the file with a path, or the only one whose path ends so.
func (n *navigation) findFile(given string) (readable, error) {
	target, err := n.Locate(given)
	if err != nil {
		return readable{}, err
	}
	var found []readable
	consider := func(r readable) {
		if name, inside := n.Relative(r.path); inside && (name == target || strings.HasSuffix(name, target) && name[len(name)-len(target)-1] == '/') &&
			!slices.ContainsFunc(found, func(other readable) bool { return other.path == r.path }) {
			found = append(found, r)
		}
	}
	for at, file := range n.Files {
		if file.Skip == walk.TooLarge || file.IsListing() {
			consider(readable{path: file.Path, streams: true, isCode: file.Summarized})
		} else {
			consider(readable{path: file.Path, at: at, skip: file.Skip})
		}
	}
	for _, skip := range n.Root.Oversize() {
		consider(readable{path: skip.Path, streams: true})
	}
	if i := slices.IndexFunc(found, func(r readable) bool { return r.path == n.Prefix+target }); i >= 0 {
		found = found[i : i+1]
	} else if why := filter.WhyExcluded(n.View, target); why != "" {
		return readable{}, errors.New(why)
	}
	switch {
	case len(found) == 1 && found[0].skip != "":
		return readable{}, fmt.Errorf("%q has no text to show: %s", target, found[0].skip)
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		names := make([]string, len(found))
		for i, r := range found {
			names[i] = n.Shown(r.path)
		}
		slices.Sort(names)
		return readable{}, fmt.Errorf("%q may be any of %s; give its whole path", target, render.Names(names, 300))
	case n.Missing > 0:
		return readable{}, fmt.Errorf("indexing has not reached %q, if it exists; ask again shortly", target)
	case len(n.FilesUnder(target)) > 0:
		return readable{}, fmt.Errorf("%q is a folder; explore it", target)
	}
	return readable{}, missingFileError{noSuchTarget(n.View, target)}
}

// missingFileError says that nothing has a path, which may then be a name.
type missingFileError struct{ error }

// readPlace returns some lines of a file, or the definition around one.
func (n *navigation) readPlace(place paths.Place, context int, reply *Chunk) (Excerpt, error) {
	file, err := n.findFile(place.Path)
	var installed installedFile
	if err != nil {
		var ok bool
		if installed, ok = n.openInstalled(place.Path); !ok {
			return Excerpt{}, err
		}
	}
	first, last := place.First, place.Last
	switch {
	case last == 0:
		first, last = first-linesAround, first+linesAround
		if file.isCode {
			reply.large = append(reply.large, file.path)
		}
	case last < first:
		return Excerpt{}, fmt.Errorf("lines %d-%d of %q run backwards; put the first line first", first, last, place.Path)
	}
	if file.streams {
		return n.streamLines(file.path, place.First, max(first-context, 1), last+context, reply)
	}
	f := installed.File
	if f == nil {
		f = n.graph.OpenWithTests(file.at)
	}
	if f == nil && n.File(file.at).Size > 0 {
		return Excerpt{}, errChanging
	} else if f == nil || len(f.Text) == 0 {
		return Excerpt{}, fmt.Errorf("%q is empty", place.Path)
	}
	asked, lines := lineSpan(f, place.First), f.LastLine(symbol.Span{End: uint32(len(f.Text))})
	if place.First > lines {
		return Excerpt{}, pastTheEnd(place.Path, lines)
	}
	around := definitionAround(f, asked)
	if place.Last == 0 && around != symbol.NoParent {
		if d := &f.Definitions[around]; d.Kind.IsCallable() || d.Kind != symbol.Module && int(d.Span.End-d.Span.Start) < reply.Paging.Bytes() {
			first, last = f.Line(d.Span.Start), f.LastLine(d.Span)
		}
	}
	if installed.File != nil {
		return installed.excerpt(around, first-context, last+context), nil
	}
	return n.excerptOf(file.at, f, around, first-context, last+context), nil
}

var errChanging = errors.New("the file is changing; ask again")

func pastTheEnd(path string, lines int) error {
	return fmt.Errorf("%q has only %s", path, render.Count(lines, "line"))
}

// lineSpan returns a line without its break, or the last one if there are fewer.
func lineSpan(f *graph.File, number int) symbol.Span {
	span := f.LineSpan(0)
	for ; number > 1 && int(span.End)+1 < len(f.Text); number-- {
		span = f.LineSpan(span.End + 1)
	}
	return span
}

// definitionAround returns the definition that a reader of a line would want whole: the innermost, but for a field or
// local variable that of which it is a part.
func definitionAround(f *graph.File, line symbol.Span) int32 {
	found := int32(symbol.NoParent)
	for i, d := range f.Definitions {
		if d.Span.Start > line.End {
			break
		}
		isPart := d.Parent != symbol.NoParent && f.Definitions[d.Parent].Kind != symbol.Module &&
			(d.Kind.IsData() || d.Kind == symbol.Key) && f.Line(d.Name.Start) == f.LastLine(d.Span)
		if d.Span.End > line.Start && !isPart && (found == symbol.NoParent || d.Span.End <= f.Definitions[found].Span.End) {
			found = int32(i)
		}
	}
	return found
}

// excerptOf is [linesOf] for an indexed file.
func (n *navigation) excerptOf(at bm25.Address, f *graph.File, definition int32, first, last int) Excerpt {
	e := linesOf(f, definition, first, last)
	e.ID, e.RelativePath, e.Language = n.IDAt(at, lineSpan(f, e.StartLine)), n.Shown(f.Path), n.File(at).Language
	return e
}

// linesOf returns some lines of a file, as far as it has them, under one of its definitions or none.
func linesOf(f *graph.File, definition int32, first, last int) Excerpt {
	span := symbol.Span{Start: lineSpan(f, first).Start, End: lineSpan(f, last).End}
	e := Excerpt{RelativePath: f.Path, Kind: symbol.Block.String(), Tags: []string{}, StartLine: f.Line(span.Start), Content: string(span.Of(f.Text))}
	if definition != symbol.NoParent {
		d := &f.Definitions[definition]
		e.Symbol, e.Kind, e.Tags = f.Title(definition), d.Kind.String(), traitNames(d.Traits)
		e.defines = span.Start <= d.Name.Start && d.Name.End <= span.End && d.Parent == symbol.NoParent
	}
	return e
}

// streamLines reads some lines of a file of any size. It fails if the file ends before the one that was asked for.
func (n *navigation) streamLines(path string, asked, first, last int, reply *Chunk) (Excerpt, error) {
	const mostBytes = 4 << 20
	reader, name := n.Reader, n.Shown(path)
	stream, err := reader.Open(path, source.StreamOptions{})
	if stream == nil {
		return Excerpt{}, cmp.Or(err, fmt.Errorf("%q has no text to show", name))
	}
	defer stream.Close()
	var text []byte
	in, line, lines := bufio.NewReader(stream), 1, 0
	for line <= last && err == nil && len(text) < mostBytes {
		var piece []byte
		if piece, err = in.ReadSlice('\n'); len(piece) > 0 {
			lines = line
		}
		if line >= first {
			text = append(text, piece...)
		}
		if err == nil {
			line++
		} else if errors.Is(err, bufio.ErrBufferFull) {
			err = nil
		}
		err = cmp.Or(err, n.call.Err())
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return Excerpt{}, err
	case len(text) >= mostBytes:
		reply.Warn("one call reads %s of a file, which here ends in line %d", render.Size(mostBytes), lines)
	case lines < asked:
		return Excerpt{}, pastTheEnd(name, lines)
	}
	content := strings.ToValidUTF8(strings.TrimSuffix(string(text), "\n"), "")
	return Excerpt{RelativePath: name, Kind: symbol.Block.String(), Tags: []string{}, StartLine: first, Content: content}, nil
}

// readName returns the likeliest definition of a name with its overloads, and names the others.
func (n *navigation) readName(text string, context int, reply *Chunk) (excerpts []Excerpt, err error) {
	name := graph.ReadName(text)
	entries := graph.Preferring(n.graph.Definitions(name), func(e graph.Entry) bool { return e.Traits&symbol.Declaration == 0 })
	if len(entries) == 0 {
		if excerpts = n.readInstalled(name, context, reply); excerpts != nil {
			return excerpts, nil
		}
		message := fmt.Sprintf("%q is not a chunk id, a file or a defined name; give path:line, path:first-last or a name", text)
		if near := n.graph.Suggest(name); len(near) > 0 {
			message += ", such as " + render.Names(near, 200)
		}
		return nil, errors.New(message)
	}
	var others []string
	for _, e := range entries {
		if e.File != entries[0].File || e.Owner != entries[0].Owner {
			others = append(others, fmt.Sprintf("%s:%d", n.Shown(e.File.Path), e.Line))
		} else if s, ok := n.graph.Load(e); !ok {
			return nil, errChanging
		} else {
			span := s.Definition().Span
			excerpts = append(excerpts, n.excerptOf(e.At, s.File, s.Index, s.Line(span.Start)-context, s.LastLine(span)+context))
		}
	}
	if len(others) > 0 {
		reply.Warn("%s is also defined at %s", render.Name(text), render.Names(others, reply.Paging.LineBytes()))
	}
	return excerpts, nil
}

// read returns the text that one of a query's ids, places or names stands for.
func (n *navigation) read(what string, context int, reply *Chunk) ([]Excerpt, error) {
	if isChunkID(what) {
		e, err := n.readChunk(what, context)
		return []Excerpt{e}, err
	}
	place, isPlace := paths.ParsePlace(what)
	if !isPlace {
		place = paths.Place{Path: what, First: 1, Last: math.MaxInt32 / 2}
	}
	e, err := n.readPlace(place, context, reply)
	if isPlace || err == nil {
		return []Excerpt{e}, err
	}
	// A plain word is likelier a name than the folder that it may also be.
	excerpts, nameErr := n.readName(what, context, reply)
	if _, isMissing := errors.AsType[missingFileError](err); nameErr == nil || isMissing && (strings.Contains(what, ":") || !strings.Contains(what, "/")) {
		return excerpts, nameErr
	}
	return nil, err
}
