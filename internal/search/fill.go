package search

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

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
)

const (
	droppedWarning = "%d more did not fit max_tokens; raise it or use next_offset"
	noRoomWarning  = "no hit fits max_tokens; raise it"
	droppedSize    = len(droppedWarning) + len(`00"",`)
)

func (d *draft) form(q *Query) render.Form {
	if q.Compact {
		return render.Listed(d.lastLine())
	}
	return render.Form{}
}

// costsOf returns what each hit takes in the form that a query asks for.
func costsOf(drafts []draft, q *Query) []render.Cost {
	costs, listed := make([]render.Cost, len(drafts)), map[string]bool{}
	for i := range drafts {
		d := &drafts[i]
		var c render.Cost
		if q.Compact {
			c = d.listedFrame(q, drafts[:i], listed)
		} else {
			c = d.jsonFrame()
		}
		if c.Whole = d.form(q).LinesSize(d.text); d.clipped {
			c.Whole += c.Cut
		}
		c.Least = min(c.Whole, leastFor(q)+c.Cut)
		costs[i] = c
	}
	return costs
}

func (d *draft) jsonFrame() render.Cost {
	var digits [64]byte
	lineNumbers := 2 * len(strconv.AppendInt(digits[:0], int64(d.lastLine()), 10))
	score := len(strconv.AppendFloat(digits[:0], float64(d.Score), 'f', -1, 32))
	c := render.Cost{Frame: hitFrame + lineNumbers + score + d.explanationSize(), Cut: cutFrame + lineNumbers}
	if d.Root != "" {
		c.Frame += len(`"root":"",`)
	}
	for _, field := range [...]string{d.FilePath, d.RelativePath, d.Root, d.Language, d.ID, d.Symbol, d.Kind} {
		c.Frame += render.JSONSize(field)
	}
	return c
}

// listedFrame measures the path and the heading that a hit adds to those before it.
func (d *draft) listedFrame(q *Query, before []draft, listed map[string]bool) render.Cost {
	c := render.Cost{Cut: len(clippedMark)}
	if !listed[d.RelativePath] {
		listed[d.RelativePath], c.Frame = true, len(render.Path(d.RelativePath))+len("\n")
	}
	if !q.findsLines() {
		c.Cut += len(" (of lines -)") + 2*len(strconv.Itoa(d.lastLine()))
	} else if n := len(before); n > 0 && before[n-1].RelativePath == d.RelativePath && before[n-1].Symbol == d.Symbol {
		return c
	}
	c.Frame += d.block(q.findsLines()).HeadingSize()
	return c
}

func (d *draft) explanationSize() int {
	if len(d.Explain) == 0 {
		return 0
	}
	encoded, _ := json.Marshal(d.Explain) // numbers under plain names
	return len(`,"explain":`) + len(encoded)
}

// fill adds the hits within the query's budget. Snippets shrink first, and then the last hits are dropped.
func (r *Results) fill(drafts []draft, q *Query) {
	room, form, notice := render.BytesOfTokens(q.MaxTokens)-replyFrame, render.Form{}, droppedSize
	if q.Compact {
		room, form, notice = render.BytesOfTokens(q.MaxTokens)-longestHead, render.Listed(0), len("note: \n"+noRoomWarning)
		if q.findsLines() {
			tighten(drafts, q.Context)
		}
	} else if r.Total != nil {
		room -= totalFrame
	}
	var taken int
	r.Warnings, taken = form.FitWarnings(r.Warnings, room-notice*min(len(drafts), 1))
	room -= taken
	costs := costsOf(drafts, q)
	if render.CountFitting(slices.Values(costs), room) < len(drafts) {
		room -= notice
		if first := &costs[0]; room-first.Frame >= first.Cut+shortestContent { // a short snippet is better than no hit
			first.Least = min(first.Least, room-first.Frame)
		}
		kept := render.CountFitting(slices.Values(costs), room)
		if kept == 0 {
			r.warn(noRoomWarning)
		} else if kept < len(drafts) && !q.Compact { // a listing's first line says so
			r.warn(droppedWarning, len(drafts)-kept)
		}
		if kept < len(drafts) {
			r.NextOffset = q.Offset + drafts[kept].place
		}
		costs = costs[:kept]
	}
	r.Hits = slices.Grow(r.Hits, len(costs))
	for i, budget := range allot(q, drafts, costs, room) {
		r.Hits = append(r.Hits, drafts[i].finish(q, costs[i], budget))
	}
	r.Count = len(r.Hits)
}

func (d *draft) finish(q *Query, c render.Cost, budget int) Hit {
	hit, last := d.Hit, d.lastLine()
	if budget >= c.Whole && !d.clipped {
		hit.Content, hit.EndLine, hit.defines = string(d.text), last, q.Compact && d.showsDefinition()
		return hit
	}
	if hit.Cut = "of lines " + strconv.Itoa(d.StartLine) + "-" + strconv.Itoa(last); q.Compact && budget <= c.Cut {
		return hit
	}
	marks := snippet.Marks{Focus: d.focus, Signature: d.signatureLine - d.StartLine, Column: d.column}
	shown := snippet.Best(d.text, d.needles, marks, d.form(q), budget-c.Cut)
	hit.Content, hit.StartLine, hit.EndLine = string(shown.Text), d.StartLine+shown.First, d.StartLine+shown.Last
	if shown.Clipped || d.clipped {
		hit.Cut = clippedCut + hit.Cut
	}
	return hit
}

// showsDefinition reports whether the text holds the line that defines the hit's symbol, and that says all of its name.
func (d *draft) showsDefinition() bool {
	number := d.StartLine
	for line := range bytes.Lines(d.text) {
		if number == d.signatureLine {
			return showsItsName(line, d.Symbol)
		}
		number++
	}
	return false
}
