package navigate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sindexer/internal/files/paths"
	"sindexer/internal/filter"
	"sindexer/internal/index/segment"
	"sindexer/internal/limits"
	"sindexer/internal/render"
	"sindexer/internal/roots"
)

// mostReads bounds the ids, places and names of one [ChunkQuery].
const mostReads = 100

// ChunkQuery asks for some text of a folder's files.
type ChunkQuery struct {
	// ID is path:line for the definition around that line, path:first-last, a path, a name as in [SymbolQuery], or the
	// id of a chunk as any reply for the same folder gives it.
	ID string
	// IDs are more of the same.
	IDs []string
	// Context is how many lines to add on each side.
	Context int
	// Paging counts lines. One that is too long for a page counts once for each of its pieces.
	// Unless the query is one chunk's id, the default budget is as large as a client accepts.
	render.Paging
}

// Chunk is the answer to a [ChunkQuery]: its first excerpt, and any others. They go by file, and then by line.
type Chunk struct {
	Excerpt
	More []Excerpt `json:"more,omitempty"`
	render.Page

	// large lists the files that have to be parsed although they are too large for the index.
	large []string
}

// Excerpt is some lines of a file.
type Excerpt struct {
	// ID is that of the chunk in which it starts, if the file is indexed.
	ID           string `json:"id"`
	RelativePath string `json:"relative_path"`
	Language     string `json:"language"`
	// Dependency is as in [Definition].
	Dependency string `json:"dependency,omitempty"`
	// Symbol, Kind and Tags describe the definition that it is, or starts in.
	Symbol string   `json:"symbol"`
	Kind   string   `json:"kind"`
	Tags   []string `json:"tags"`
	// Content is lines StartLine to EndLine. A line that is too long for a page goes on in the next.
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Content   string `json:"content"`
	// PreviousID and NextID are those of the chunks beside one that was asked for by its id.
	PreviousID string `json:"previous_id,omitempty"`
	NextID     string `json:"next_id,omitempty"`
	// GoesOn says that the next chunk holds more of the definition, or a member or overload of it.
	GoesOn bool `json:"goes_on,omitempty"`

	// defines says that Content shows all of Symbol, so that the text need not name it.
	defines bool
}

// linePiece is a line of an excerpt with its break, or a part of a long one.
type linePiece struct {
	of   *Excerpt
	line int
	text string
}

// GetChunk returns the text at some places, or of some definitions or chunks. Those that cannot be read become warnings,
// unless that is all of them.
func GetChunk(ctx context.Context, registry *roots.Registry, path string, q ChunkQuery) (reply Chunk, err error) {
	var wanted []string
	for _, text := range append([]string{q.ID}, q.IDs...) {
		wanted = append(wanted, paths.SplitPlaces(strings.TrimSpace(text))...)
	}
	if len(wanted) == 0 {
		return reply, errors.New("id is missing or empty; give path:line, path:first-last or a name")
	}
	if err := errors.Join(limits.InRange("context", q.Context, limits.MaxContextLines), limits.InRange("the number of ids", len(wanted), mostReads)); err != nil {
		return reply, err
	}
	if q.MaxTokens == 0 && (len(wanted) > 1 || !isChunkID(wanted[0])) {
		q.MaxTokens = render.LongestMaxTokens
	}
	err = navigatePage(ctx, registry, path, q, &reply.Page, func(n *navigation, page render.Page) error {
		reply = Chunk{Page: page}
		n.needs = func(file *segment.File, summary segment.Summary) bool {
			return slices.Contains(reply.large, file.Path) || slices.ContainsFunc(wanted, func(id string) bool { return n.HoldsChunk(id)(file, summary) })
		}
		var excerpts []Excerpt
		var failure error
		for _, what := range wanted {
			if found, err := n.read(what, q.Context, &reply); err != nil {
				failure = cmp.Or(failure, err)
				reply.Warn("not read: %v", render.Brief(err))
			} else {
				excerpts = append(excerpts, found...)
			}
		}
		if len(excerpts) == 0 {
			return failure
		}
		for _, e := range excerpts {
			if strings.ContainsRune(e.Content, utf8.RuneError) {
				reply.Warnings = append(reply.Warnings, filter.UnsearchedUnder(n.View, e.RelativePath, filter.Concern{Whole: true})...)
			}
		}
		reply.Warnings = slices.Compact(reply.Warnings)
		reply.fill(excerpts)
		return nil
	})
	return reply, err
}

func isChunkID(text string) bool {
	_, err := strconv.ParseUint(text, 16, 64)
	return err == nil && len(text) == 16
}

// readChunk fails if an edit has outdated the id.
func (n *navigation) readChunk(id string, context int) (Excerpt, error) {
	at, err := n.FindChunk(id)
	if err != nil {
		return Excerpt{}, err
	}
	file, chunk := n.File(at), n.Chunk(at)
	text, line := wholeChunk(n.View, at, context)
	if text == nil {
		return Excerpt{}, errChanging
	}
	e := Excerpt{
		ID: n.IDOf(at), RelativePath: n.Shown(file.Path), Language: file.Language,
		Symbol: string(chunk.Symbol), Kind: chunk.Kind.String(), Tags: traitNames(chunk.Traits), StartLine: line, Content: string(text),
	}
	first, end := n.Segments[at.Segment].Index.ChunksOf(at.Document)
	if at.Chunk--; at.Chunk >= first {
		e.PreviousID = n.IDOf(at)
	}
	if at.Chunk += 2; at.Chunk < end {
		next := string(n.Chunk(at).Symbol) + "."
		e.NextID, e.GoesOn = n.IDOf(at), e.Symbol != "" && strings.HasPrefix(next, e.Symbol+".") && (chunk.Kind.IsCallable() || chunk.Kind.IsType())
	}
	return e, nil
}

// piecesOf cuts excerpts into their lines, each of them once, and long lines into pieces of a size.
func piecesOf(excerpts []Excerpt, most int) (pieces []linePiece) {
	shown := 0
	for i := range excerpts {
		e := &excerpts[i]
		// Chunks that are pieces of one long line share its number.
		if i > 0 && (e.RelativePath != excerpts[i-1].RelativePath || e.PreviousID != "" && e.StartLine == shown && e.ID != excerpts[i-1].ID) {
			shown = 0
		}
		line := e.StartLine
		for rest := range strings.SplitAfterSeq(e.Content, "\n") {
			for isNew := line > shown; isNew; isNew = rest != "" {
				size := render.Fitting(rest, most)
				pieces, rest, shown = append(pieces, linePiece{e, line, rest[:size]}), rest[size:], line
			}
			line++
		}
	}
	return pieces
}

// fill sets the page's part of some excerpts.
func (c *Chunk) fill(excerpts []Excerpt) {
	render.ByFile(excerpts, func(e *Excerpt) (string, int) { return e.RelativePath, e.StartLine })
	frame, headings := c.Paging.Begin(), 0
	frame.Notes(c.Warnings)
	for i := range excerpts {
		excerpts[i].writeNeighbours(frame)
		headings = max(headings, len(excerpts[i].RelativePath)+excerpts[i].source(frame).HeadingSize())
	}
	// Pieces must not depend on the offset, and so not on the warnings.
	pieces := piecesOf(excerpts, max(c.Paging.Bytes()/2-headings, 16))
	c.Total = len(pieces)
	c.Excerpt = excerpts[0]
	c.Content, c.EndLine = "", c.StartLine
	var page []Excerpt
	var content strings.Builder
	shown := render.PageOf(&c.Page, frame.String(), func(i int) (linePiece, bool) { return pieces[i], true }, writePiece)
	for i, piece := range shown {
		if i == 0 || piece.of != shown[i-1].of {
			page = append(page, *piece.of)
			page[len(page)-1].StartLine = piece.line
			content.Reset()
		}
		content.WriteString(piece.text)
		e := &page[len(page)-1]
		e.Content, e.EndLine, e.defines = content.String(), piece.line, e.defines && e.StartLine == piece.of.StartLine
	}
	if len(page) > 0 {
		c.Excerpt, c.More = page[0], page[1:]
	}
}

func (e *Excerpt) source(s *render.Text) render.Source {
	line := render.Source{Path: e.RelativePath, Under: e.Symbol, Defines: e.defines}
	if s.ShowsIDs() && e.Symbol != "" {
		line.Remark = ", " + e.Kind + tagList(e.Tags)
	}
	line.Remark += dependencyRemark(e.Dependency)
	return line
}

func writePiece(s *render.Text, piece, _ *linePiece) {
	line := piece.of.source(s)
	line.Label, line.Text, line.Defines = strconv.Itoa(piece.line), strings.TrimSuffix(piece.text, "\n"), false // the most it takes
	s.Source(line)
}

func (e *Excerpt) writeNeighbours(s *render.Text) {
	if e.PreviousID != "" {
		s.Line("previous: id %s", e.PreviousID)
	}
	if e.GoesOn {
		s.Line("next, with more under this name: id %s", e.NextID)
	} else if e.NextID != "" {
		s.Line("next: id %s", e.NextID)
	}
}

// Text returns the reply as compact text.
func (c Chunk) Text() string {
	s := c.Paging.Begin()
	if c.NextOffset > 0 {
		s.Line("Cut; for the other %s, offset %d", render.Count(c.Total-c.NextOffset, "line"), c.NextOffset)
	} else if c.Paging.Offset >= c.Total {
		s.Line("%s%s", c.Count("line"), c.Position(0))
		return c.Finish(s)
	}
	for _, e := range append([]Excerpt{c.Excerpt}, c.More...) {
		block := render.Block{Source: e.source(s), First: e.StartLine}
		if block.Text = e.Content; strings.Count(e.Content, "\n") > e.EndLine-e.StartLine {
			block.Text = strings.TrimSuffix(e.Content, "\n")
		}
		s.Block(block, 0)
		e.writeNeighbours(s)
	}
	return c.Finish(s)
}
