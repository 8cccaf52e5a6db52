package pipeline

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/pipeline/rank"
	"sindexer/pipeline/snippet"
)

// draft is a hit before it is cut to the budget. Its StartLine is that of text.
type draft struct {
	Hit
	text []byte
	// focus is the line of text that must be shown, or -1.
	focus   int
	needles []rank.Needle
	// place is the hit's position on its page.
	place int
}

// drafts reads the text of each hit. Those whose files are changing at this moment are left out.
func (v *view) drafts(hits []rank.Hit, needles []rank.Needle, q *Query) []draft {
	drafts := make([]draft, 0, len(hits))
	for i := range hits {
		hit := &hits[i]
		file, chunk := v.File(hit.Address), v.Chunk(hit.Address)
		d, before := draft{focus: -1, place: i, needles: needles}, 0
		if q.Context > 0 {
			d.text, before = v.texts.Around(hit.Address, chunk.Span, q.Context)
		} else {
			d.text = v.texts.Chunk(hit.Address)
		}
		if d.text == nil {
			continue
		}
		name, _ := v.relative(file.Path)
		d.Hit = Hit{
			FilePath: filepath.Join(v.given, name), RelativePath: name, Language: file.Language, StartLine: chunk.StartLine - before,
			Score: float32(hit.Score), ID: chunkID(name, &chunk), Symbol: string(chunk.Symbol), Kind: chunk.Kind.String(),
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

// Upper bounds on the JSON around the strings of a reply and of a hit.
const (
	replyFrame = len(`{"results":[],"count":1000,"confidence":"medium","partial":false,"next_offset":10000,"warnings":[]}`)
	hitFrame   = len(`{"file_path":"","relative_path":"","content":"","language":"","start_line":1234567,"end_line":1234567,` +
		`"score":-0.000123456789,"id":"","symbol":"","kind":"","cut":"line clipped; of lines 1234567-1234567"},`)
	// leastContent is the smallest snippet worth a hit.
	leastContent = 100
)

const droppedWarning = "%d hits did not fit max_tokens; raise it or use next_offset"

func (d *draft) frame() int {
	size := hitFrame
	if d.Root != "" {
		size += len(`"root":"",`)
	}
	for _, field := range []string{d.FilePath, d.RelativePath, d.Root, d.Language, d.ID, d.Symbol, d.Kind} {
		size += snippet.Cost(strings.ToValidUTF8(field, `\ufffd`))
	}
	return size
}

// fill adds the hits within the query's budget. Snippets shrink first, and then the last hits are dropped.
func (r *Results) fill(drafts []draft, q *Query) {
	room := min(q.MaxTokens, 1<<28)*BytesPerToken - replyFrame
	for _, warning := range r.Warnings {
		room -= snippet.Cost(warning) + len(`"",`)
	}
	needs := make([]int, len(drafts))
	for i := range drafts {
		needs[i] = snippet.Cost(drafts[i].text)
	}
	if fitting(drafts, needs, room) < len(drafts) {
		room -= len(droppedWarning) + len(`00"",`)
		kept := fitting(drafts, needs, room)
		r.warn(droppedWarning, len(drafts)-kept)
		r.NextOffset = q.Offset + drafts[kept].place
		drafts, needs = drafts[:kept], needs[:kept]
	}
	for i := range drafts {
		room -= drafts[i].frame()
	}
	for i, budget := range share(needs, room) {
		r.Hits = append(r.Hits, drafts[i].finish(budget))
	}
	r.Count = len(r.Hits)
}

// fitting returns how many of the first drafts fit in their smallest form.
func fitting(drafts []draft, needs []int, room int) int {
	for i := range drafts {
		if room -= drafts[i].frame() + min(needs[i], leastContent); room < 0 {
			return i
		}
	}
	return len(drafts)
}

// share divides room among hits. Each gets its least, and the rest goes more to the first than to the last;
// what one does not need goes to the others.
func share(needs []int, room int) []int {
	budgets, order, total := make([]int, len(needs)), make([]int, len(needs)), 0.0
	claim := func(i int) float64 { return 1 / float64(i+3) }
	for i, need := range needs {
		budgets[i], order[i] = min(need, leastContent), i
		room -= budgets[i]
		total += claim(i)
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Compare(float64(needs[a]-budgets[a])/claim(a), float64(needs[b]-budgets[b])/claim(b))
	})
	for _, i := range order {
		more := min(needs[i]-budgets[i], room, int(float64(room)*claim(i)/total+0.5))
		budgets[i] += more
		room, total = room-more, total-claim(i)
	}
	return budgets
}

func (d *draft) finish(budget int) Hit {
	hit, shown := d.Hit, snippet.Best(d.text, d.needles, d.focus, budget)
	hit.Content, hit.StartLine, hit.EndLine = string(shown.Text), d.StartLine+shown.First, d.StartLine+shown.Last
	if len(shown.Text) < len(d.text) {
		hit.Cut = fmt.Sprintf("of lines %d-%d", d.StartLine, d.StartLine+bytes.Count(d.text, []byte("\n")))
	}
	if shown.Clipped {
		hit.Cut = "line clipped; " + hit.Cut
	}
	return hit
}
