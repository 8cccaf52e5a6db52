package navigate

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"sindexer/bm25"
	"sindexer/internal/filter"
	"sindexer/internal/limits"
	"sindexer/internal/render"
	"sindexer/internal/roots"
)

// ChunkQuery asks for the text of a chunk.
type ChunkQuery struct {
	// ID is a chunk's, as any reply for the same folder gives it.
	ID string
	// Context is how many lines to add on each side.
	Context int
	// Paging counts lines. One that is too long for a page counts once for each of its pieces.
	render.Paging
}

// Chunk is the answer to a [ChunkQuery].
type Chunk struct {
	ID           string `json:"id"`
	RelativePath string `json:"relative_path"`
	Language     string `json:"language"`
	// Symbol, Kind and Tags describe the definition that the chunk is, or is a piece of.
	Symbol string   `json:"symbol"`
	Kind   string   `json:"kind"`
	Tags   []string `json:"tags"`
	// Content is lines StartLine to EndLine. A line that is too long for a page goes on in the next.
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Content   string `json:"content"`
	// PreviousID and NextID are those of the chunks beside it in the file.
	PreviousID string `json:"previous_id,omitempty"`
	NextID     string `json:"next_id,omitempty"`
	// GoesOn says that the next chunk holds more of the definition, or a member or overload of it.
	GoesOn bool `json:"goes_on,omitempty"`
	render.Page
}

// linePiece is a line of a file with its break, or a part of a long one.
type linePiece struct {
	line int
	text string
}

// GetChunk returns the whole text of a chunk. It fails if an edit has outdated the id.
func GetChunk(ctx context.Context, registry *roots.Registry, path string, q ChunkQuery) (reply Chunk, err error) {
	if err := limits.InRange("context", q.Context, limits.MaxContextLines); err != nil {
		return reply, err
	}
	err = navigatePage(ctx, registry, path, q, &reply.Page, func(n *navigation, page render.Page) error {
		n.needs = n.HoldsChunk(q.ID)
		at, err := n.FindChunk(strings.TrimSpace(q.ID))
		if err != nil {
			return err
		}
		reply = describeChunk(n.View, at)
		reply.Page = page
		text, line := wholeChunk(n.View, at, q.Context)
		if text == nil {
			reply.Warn("the file is changing; ask again")
		}
		if bytes.ContainsRune(text, utf8.RuneError) {
			reply.Warnings = append(reply.Warnings, filter.UnsearchedUnder(n.View, reply.RelativePath, filter.Concern{Whole: true})...)
		}
		reply.fill(string(text), line)
		return nil
	})
	return reply, err
}

func describeChunk(v *roots.View, at bm25.Address) Chunk {
	file, chunk := v.File(at), v.Chunk(at)
	c := Chunk{
		ID: v.IDOf(at), RelativePath: v.Shown(file.Path), Language: file.Language,
		Symbol: string(chunk.Symbol), Kind: chunk.Kind.String(), Tags: traitNames(chunk.Traits),
	}
	first, end := v.Segments[at.Segment].Index.ChunksOf(at.Document)
	if at.Chunk--; at.Chunk >= first {
		c.PreviousID = v.IDOf(at)
	}
	if at.Chunk += 2; at.Chunk < end {
		next := string(v.Chunk(at).Symbol) + "."
		c.NextID, c.GoesOn = v.IDOf(at), c.Symbol != "" && strings.HasPrefix(next, c.Symbol+".") && (chunk.Kind.IsCallable() || chunk.Kind.IsType())
	}
	return c
}

// fill sets the page's part of a text that starts on a line.
func (c *Chunk) fill(text string, line int) {
	var pieces []linePiece
	c.StartLine, c.EndLine = line, line+strings.Count(text, "\n")
	first := *c // pieces must not depend on the offset
	first.Paging.Offset = 0
	most := max(c.Paging.Bytes()-len(first.Text())-2*render.PositionBytes, 16)
	for rest := range strings.Lines(text) {
		for rest != "" {
			size := render.Fitting(rest, most)
			pieces, rest = append(pieces, linePiece{line, rest[:size]}), rest[size:]
		}
		line++
	}
	c.Total = len(pieces)
	shown := render.PageOf(&c.Page, c.Text(), func(i int) (linePiece, bool) { return pieces[i], true }, writePiece)
	var content strings.Builder
	for _, piece := range shown {
		content.WriteString(piece.text)
	}
	if c.Content = content.String(); len(shown) > 0 {
		c.StartLine, c.EndLine = shown[0].line, shown[len(shown)-1].line
	}
}

func writePiece(s *render.Text, piece, _ *linePiece) {
	s.Quote(strconv.Itoa(piece.line), strings.TrimSuffix(piece.text, "\n"))
}

// Text returns the reply as compact text.
func (c Chunk) Text() string {
	var s render.Text
	head := fmt.Sprintf("%s:%s %s", render.Name(c.RelativePath), render.LineRange(c.StartLine, c.EndLine), c.Language)
	if c.Symbol != "" {
		head += " " + c.Kind + " " + render.Name(render.Clip(c.Symbol, 0, c.Paging.LineBytes())) + tagList(c.Tags)
	}
	switch {
	case c.NextOffset > 0:
		head += "; for the rest, offset " + strconv.Itoa(c.NextOffset)
	case c.Content == "":
		head += c.Position(0)
	}
	s.Line("%s", head)
	piece := linePiece{line: c.StartLine}
	for piece.text = range strings.Lines(c.Content) {
		writePiece(&s, &piece, nil)
		piece.line++
	}
	if c.PreviousID != "" {
		s.Line("previous: id %s", c.PreviousID)
	}
	if c.GoesOn {
		s.Line("next, with more under this name: id %s", c.NextID)
	} else if c.NextID != "" {
		s.Line("next: id %s", c.NextID)
	}
	return c.Finish(&s)
}
