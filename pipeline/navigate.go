package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
	"sindexer/internal/search/scan"
)

// Paging chooses the part of a long answer to return.
type Paging struct {
	// Offset is how many items to pass over.
	Offset int
	// MaxTokens bounds the reply's text; 0 means DefaultMaxTokens.
	MaxTokens int
}

func (p Paging) validate() error {
	if err := checkMaxTokens(p.MaxTokens); err != nil {
		return err
	}
	return inRange("offset", p.Offset, math.MaxInt32)
}

func (p Paging) bytes() int { return bytesOfTokens(cmp.Or(p.MaxTokens, DefaultMaxTokens)) }

// lineBytes is the most of one line that is shown.
func (p Paging) lineBytes() int { return min(200, p.bytes()/8) }

// Page says how much of an answer a reply holds. The reply's Text method gives it as compact text within the budget.
type Page struct {
	Total int `json:"total"`
	// AtLeast says that Total is a lower bound, because the search stopped early. Warnings says why.
	AtLeast bool `json:"total_is_lower_bound,omitempty"`
	// NextOffset is the offset of the next page, or 0 when there is none.
	NextOffset int `json:"next_offset,omitempty"`
	// Partial is set while indexing is under way and some files are not yet covered.
	Partial  bool     `json:"partial"`
	Warnings []string `json:"warnings"`

	paging Paging
}

func (p *Page) warn(format string, arguments ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, arguments...))
}

// count gives the total with its noun.
func (p *Page) count(noun string) string {
	if p.AtLeast {
		return "At least " + render.Count(p.Total, noun)
	}
	return render.Count(p.Total, noun)
}

// positionBytes is what a page keeps free for its position.
const positionBytes = len("; showing 1000000-1000000; for more, offset 1000000")

// position says which items a page shows, unless that is all of them.
func (p *Page) position(shown int) (position string) {
	switch offset := p.paging.Offset; {
	case shown == 0 && offset > 0:
		return "; none at offset " + strconv.Itoa(offset)
	case shown > 0 && shown < p.Total:
		position = fmt.Sprintf("; showing %d-%d", offset+1, offset+shown)
	}
	if p.NextOffset > 0 {
		position += "; for more, offset " + strconv.Itoa(p.NextOffset)
	}
	return position
}

// finish adds the warnings to a reply's text.
func (p *Page) finish(s *render.Text) string {
	for _, warning := range p.Warnings {
		s.Line("note: %s", warning)
	}
	return s.Within(p.paging.bytes())
}

// pageOf returns the items from the page's offset on that fit its budget beside a frame, but at least one.
// It asks for them in order, and passes over those that cannot be had. Write shows an item after the one before it.
func pageOf[T any](p *Page, frame string, item func(int) (T, bool), write func(s *render.Text, item, before *T)) []T {
	items, room := []T{}, p.paging.bytes()-len(frame)-positionBytes
	var s render.Text
	var before T
	next := p.paging.Offset
	for ; next < p.Total; next++ {
		it, ok := item(next)
		if !ok {
			continue
		}
		if write(&s, &it, &before); s.Len() > room && len(items) > 0 {
			break
		}
		items, before = append(items, it), it
	}
	if next < p.Total || p.AtLeast && next > p.paging.Offset {
		p.NextOffset = next
	}
	return items
}

func writeAll[T any](s *render.Text, items []T, write func(s *render.Text, item, before *T)) {
	before := new(T)
	for i := range items {
		write(s, &items[i], before)
		before = &items[i]
	}
}

// navigation is one call that finds its way by definitions and references.
type navigation struct {
	*view
	engine *Engine
	// call is the caller's context, and ctx also ends at the time limit of a scan.
	call, ctx context.Context
	graph     *graph.Graph
	// needs, if set by the answer, picks large files that it needs beside those that the graph has missed.
	needs largeTest
}

// navigate calls answer with a current view of a folder, and the start of its page.
func (e *Engine) navigate(ctx context.Context, path string, paging Paging, answer func(*navigation, Page) error) error {
	if err := paging.validate(); err != nil {
		return err
	}
	return e.read(ctx, path, func(v *view) error {
		limited, stop := scan.WithTimeLimit(ctx, e.scanTime)
		defer stop()
		// Which large files an answer needs shows only in the making, so it is made again with them.
		const rounds = 4
		for round := 1; ; round++ {
			options := graph.Options{Texts: v.texts, Cache: &e.parsed, Prefix: v.prefix, Workers: e.shared.Workers}
			n := &navigation{view: v, engine: e, call: ctx, ctx: limited, graph: graph.New(limited, v.Snapshot, options)}
			page := Page{Partial: v.missing > 0, Warnings: []string{}, paging: paging}
			if page.Partial {
				page.warn(unfinishedWarning, v.missing)
			}
			err := answer(n, page)
			if failure := cmp.Or(n.graph.Err(), ctx.Err()); failure != nil {
				return failure
			}
			if round > rounds || limited.Err() != nil {
				return err
			} else if round == rounds { // the last answer only names what is still missing
				v.reached = live.LargeBudget
			}
			if met, failure := v.reach(n.needsLarge); !met {
				return cmp.Or(failure, err)
			}
		}
	})
}

func (n *navigation) needsLarge(file *segment.File, summary segment.Summary) bool {
	return n.needs != nil && n.needs(file, summary) || n.graph.Needs(summary)
}

func checkName(name string) error {
	const most = 1000
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("the name is empty; give a name such as parse or Server.Serve")
	case len(name) > most || strings.Contains(strings.TrimSpace(name), "\n"):
		return fmt.Errorf("a name is one line of at most %d bytes; use search_code for longer text", most)
	}
	return nil
}

// shown returns the path of an indexed file as a reply shows it.
func (v *view) shown(file string) string { return strings.TrimPrefix(file, v.prefix) }

// idAt returns the id of the chunk of a file that holds a span, or "".
func (v *view) idAt(file bm25.Address, span symbol.Span) string {
	at, ok := v.chunkAt(&scan.Target{Address: file, Indexed: true}, int(span.Start), int(span.End))
	if !ok {
		return ""
	}
	return v.idOf(at)
}

func (v *view) idOf(at bm25.Address) string {
	chunk := v.Chunk(at)
	return chunkID(v.shown(v.File(at).Path), &chunk)
}

var tightBrackets = strings.NewReplacer("( ", "(", ", )", ")", " )", ")")

// oneLine joins the lines of a text, with single spaces.
func oneLine(text []byte, most int) string {
	const enough = 4096
	joined := strings.Join(strings.Fields(strings.ToValidUTF8(string(text[:min(len(text), enough)]), "")), " ")
	return render.Clip(tightBrackets.Replace(joined), 0, most)
}

func lineRange(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return strconv.Itoa(first) + "-" + strconv.Itoa(last)
}

func traitNames(traits symbol.Traits) []string {
	names := []string{}
	for i, name := range symbol.TraitNames {
		if traits&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}
