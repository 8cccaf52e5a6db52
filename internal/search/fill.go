package search

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sindexer/internal/render"
	"sindexer/internal/render/snippet"
)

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

func (d *draft) size() render.Cost {
	var digits [64]byte
	lineNumbers := 2 * len(strconv.AppendInt(digits[:0], int64(d.lastLine()), 10))
	score := len(strconv.AppendFloat(digits[:0], float64(d.Score), 'f', -1, 32))
	s := render.Cost{Frame: hitFrame + lineNumbers + score + d.explanationSize(), Cut: cutFrame + lineNumbers, Whole: snippet.Cost(d.text)}
	if d.clipped {
		s.Whole += s.Cut
	}
	s.Least = min(s.Whole, leastContent+s.Cut)
	if d.Root != "" {
		s.Frame += len(`"root":"",`)
	}
	for _, field := range [...]string{d.FilePath, d.RelativePath, d.Root, d.Language, d.ID, d.Symbol, d.Kind} {
		s.Frame += stringSize(field)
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
	room := render.BytesOfTokens(q.MaxTokens) - replyFrame
	if r.Total != nil {
		room -= totalFrame
	}
	room -= r.fitWarnings(room - droppedSize*min(len(drafts), 1))
	sizes := make([]render.Cost, len(drafts))
	for i := range drafts {
		sizes[i] = drafts[i].size()
	}
	if render.CountFitting(slices.Values(sizes), room) < len(drafts) {
		room -= droppedSize
		if first := &sizes[0]; room-first.Frame >= first.Cut+shortestContent { // a short snippet is better than no hit
			first.Least = min(first.Least, room-first.Frame)
		}
		kept := render.CountFitting(slices.Values(sizes), room)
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
	for i, budget := range render.Share(sizes, room) {
		r.Hits = append(r.Hits, drafts[i].finish(sizes[i], budget))
	}
	r.Count = len(r.Hits)
}

func (d *draft) finish(s render.Cost, budget int) Hit {
	hit, last := d.Hit, d.lastLine()
	if budget >= s.Whole && !d.clipped {
		hit.Content, hit.EndLine = string(d.text), last
		return hit
	}
	shown := snippet.Best(d.text, d.needles, snippet.Marks{Focus: d.focus, Signature: d.signatureLine - d.StartLine, Column: d.column}, budget-s.Cut)
	hit.Content, hit.StartLine, hit.EndLine = string(shown.Text), d.StartLine+shown.First, d.StartLine+shown.Last
	hit.Cut = "of lines " + strconv.Itoa(d.StartLine) + "-" + strconv.Itoa(last)
	if shown.Clipped || d.clipped {
		hit.Cut = "line clipped; " + hit.Cut
	}
	return hit
}
