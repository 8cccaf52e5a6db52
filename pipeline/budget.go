package pipeline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render/snippet"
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

// drafts reads the text of each hit. Those whose files are changing at this moment are left out.
func (f *filter) drafts(hits []rank.Hit, ranking *rank.Ranking, q *Query) []draft {
	v := f.view
	drafts := make([]draft, 0, len(hits))
	for i := range hits {
		hit := &hits[i]
		file, chunk := v.File(hit.Address), v.Chunk(hit.Address)
		d, before := draft{focus: -1, place: i, needles: ranking.Needles}, 0
		if q.Context > 0 {
			d.text, before = v.texts.Around(hit.Address, chunk.Span, q.Context)
		} else if d.text = hit.Text; d.text == nil {
			d.text = v.texts.Chunk(hit.Address)
		}
		if d.text == nil {
			continue
		}
		d.text = v.unity().Shown(file, d.text)
		name, _ := v.relative(file.Path)
		d.Hit = Hit{
			FilePath: filepath.Join(v.given, name), RelativePath: name, Language: file.Language, StartLine: chunk.StartLine - before,
			Score: float32(hit.Score), ID: chunkID(name, &chunk), Symbol: string(chunk.Symbol), Kind: chunk.Kind.String(),
		}
		d.signatureLine = signatureLine(&chunk)
		if sought, ok := f.soughtIn(&chunk, hit.Line, ranking.Name); ok {
			title, kind := graph.LabelOf(&chunk, v.texts.Chunk(hit.Address), sought)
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
func (f *filter) soughtIn(chunk *segment.Chunk, line int, name uint32) (sought segment.Definition, ok bool) {
	passes := f.fits(chunk.Kind, chunk.Traits)
	if passes && (line == 0 || segment.NameHash(chunk.Symbol) == name) {
		return sought, false
	}
	for d := range chunk.Definitions() {
		switch {
		case d.Kind > symbol.Macro || !f.fits(d.Kind, d.Traits): // a section or a key is named by its whole path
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

// The JSON around the values of a reply, at its longest, and around those of a hit.
const (
	replyFrame = len(`{"results":[],"count":1000,"confidence":"medium","partial":false,"next_offset":1234567890,"warnings":[]}`)
	totalFrame = len(`"total":1234567890,`)
	hitFrame   = len(`{"file_path":"","relative_path":"","content":"","language":"","start_line":,"end_line":,` +
		`"score":,"id":"","symbol":"","kind":""},`)
	cutFrame = len(`,"cut":"line clipped; of lines -"`)
	// leastContent is the smallest snippet worth a hit.
	leastContent = 100
	// shortestContent is the same for the only hit of a reply.
	shortestContent = 16
)

const (
	droppedWarning = "%d more did not fit max_tokens; raise it or use next_offset"
	noRoomWarning  = "no hit fits max_tokens; raise it"
	droppedSize    = len(droppedWarning) + len(`00"",`)
)

// checkMaxTokens refuses a budget too small for a reply. Zero stands for the default.
func checkMaxTokens(tokens int) error {
	if tokens != 0 && tokens < MinTokens {
		return fmt.Errorf("max_tokens is %d; give at least %d", tokens, MinTokens)
	}
	return nil
}

// bytesOfTokens converts a budget, capped so that it cannot overflow.
func bytesOfTokens(tokens int) int { return min(tokens, 1<<28) * BytesPerToken }

// size is the bytes that a hit takes in a reply.
type size struct {
	// frame is all but the content, and cut what more it takes to say that the content was cut.
	frame, cut int
	// whole is the content uncut, and least the smallest form of content and cut together.
	whole, least int
}

func (d *draft) lastLine() int { return d.StartLine + bytes.Count(d.text, []byte("\n")) }

func (d *draft) size() size {
	var digits [64]byte
	lineNumbers := 2 * len(strconv.AppendInt(digits[:0], int64(d.lastLine()), 10))
	score := len(strconv.AppendFloat(digits[:0], float64(d.Score), 'f', -1, 32))
	s := size{frame: hitFrame + lineNumbers + score + d.explanationSize(), cut: cutFrame + lineNumbers, whole: snippet.Cost(d.text)}
	if d.clipped {
		s.whole += s.cut
	}
	s.least = min(s.whole, leastContent+s.cut)
	if d.Root != "" {
		s.frame += len(`"root":"",`)
	}
	for _, field := range [...]string{d.FilePath, d.RelativePath, d.Root, d.Language, d.ID, d.Symbol, d.Kind} {
		s.frame += stringSize(field)
	}
	return s
}

func (d *draft) explanationSize() int {
	if len(d.Explain) == 0 {
		return 0
	}
	encoded, _ := json.Marshal(d.Explain) // numbers under plain names
	return len(`,"explain":`) + len(encoded)
}

// stringSize is the most that the inside of a JSON string takes, even if the text is not UTF-8.
func stringSize(text string) int {
	size := snippet.Cost(text)
	if !utf8.ValidString(text) {
		size += strings.Count(string([]rune(text)), "\ufffd") * len(`\ufffd`)
	}
	return size
}

// fitWarnings shortens the warnings, the last first, if they take more than room. It returns what they take.
func (r *Results) fitWarnings(room int) (taken int) {
	const frame, ellipsis = len(`"",`), "..."
	for i, warning := range r.Warnings {
		size := stringSize(warning) + frame
		if taken+size+len(ellipsis)+frame > room {
			start := snippet.Start([]byte(strings.ToValidUTF8(warning, "?")), room-taken-frame-len(ellipsis))
			r.Warnings = append(r.Warnings[:i], string(start)+ellipsis)
			return taken + stringSize(r.Warnings[i]) + frame
		}
		taken += size
	}
	return taken
}

// fill adds the hits within the query's budget. Snippets shrink first, and then the last hits are dropped.
func (r *Results) fill(drafts []draft, q *Query) {
	room := bytesOfTokens(q.MaxTokens) - replyFrame
	if r.Total != nil {
		room -= totalFrame
	}
	room -= r.fitWarnings(room - droppedSize*min(len(drafts), 1))
	sizes := make([]size, len(drafts))
	for i := range drafts {
		sizes[i] = drafts[i].size()
	}
	if fitting(sizes, room) < len(drafts) {
		room -= droppedSize
		if first := &sizes[0]; room-first.frame >= first.cut+shortestContent { // a short snippet is better than no hit
			first.least = min(first.least, room-first.frame)
		}
		kept := fitting(sizes, room)
		if kept == 0 {
			r.warn(noRoomWarning)
		} else if kept < len(drafts) {
			r.warn(droppedWarning, len(drafts)-kept)
		}
		if kept < len(drafts) {
			r.NextOffset = q.Offset + drafts[kept].place
		}
		sizes = sizes[:kept]
	}
	r.Hits = slices.Grow(r.Hits, len(sizes))
	for i, budget := range share(sizes, room) {
		r.Hits = append(r.Hits, drafts[i].finish(sizes[i], budget))
	}
	r.Count = len(r.Hits)
}

// fitting returns how many of the first hits fit in their smallest form.
func fitting(sizes []size, room int) int {
	for i, s := range sizes {
		if room -= s.frame + s.least; room < 0 {
			return i
		}
	}
	return len(sizes)
}

// share divides room among the contents of hits. Each gets its least, and the rest goes more to the first than to the
// last; what one does not need goes to the others.
func share(sizes []size, room int) []int {
	budgets, order, total := make([]int, len(sizes)), make([]int, len(sizes)), 0.0
	claim := func(i int) float64 { return 1 / float64(i+3) }
	lack := func(i int) int { return sizes[i].whole - sizes[i].least }
	for i, s := range sizes {
		order[i] = i
		room -= s.frame + s.least
		total += claim(i)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(float64(lack(a))/claim(a), float64(lack(b))/claim(b)) })
	for _, i := range order {
		more := min(lack(i), room, int(float64(room)*claim(i)/total+0.5))
		budgets[i] = sizes[i].least + more
		room, total = room-more, total-claim(i)
	}
	return budgets
}

func (d *draft) finish(s size, budget int) Hit {
	hit, last := d.Hit, d.lastLine()
	if budget >= s.whole && !d.clipped {
		hit.Content, hit.EndLine = string(d.text), last
		return hit
	}
	shown := snippet.Best(d.text, d.needles, snippet.Marks{Focus: d.focus, Signature: d.signatureLine - d.StartLine, Column: d.column}, budget-s.cut)
	hit.Content, hit.StartLine, hit.EndLine = string(shown.Text), d.StartLine+shown.First, d.StartLine+shown.Last
	hit.Cut = "of lines " + strconv.Itoa(d.StartLine) + "-" + strconv.Itoa(last)
	if shown.Clipped || d.clipped {
		hit.Cut = "line clipped; " + hit.Cut
	}
	return hit
}
