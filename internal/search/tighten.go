package search

import (
	"bytes"
	"strconv"
	"strings"

	"sindexer/internal/render"
)

// grepAllowance is how much larger than grep's output a listing of lines is meant to be.
const grepAllowance = 1.15

// tighten takes from matching lines what a listing can do without: context that the hit before shows, or else
// indentation, and then as much of the definitions' names as stands in the way of the allowance.
func tighten(drafts []draft, context int) {
	grep := 0
	for i := range drafts {
		d := &drafts[i]
		grep += len(d.RelativePath) + len(strconv.Itoa(d.StartLine)) + len(d.text) + len("::\n")
		if context == 0 {
			d.dropIndentation()
		} else if i > 0 && drafts[i-1].RelativePath == d.RelativePath {
			d.dropThrough(drafts[i-1].lastLine())
		}
	}
	if context > 0 {
		return
	}
	for _, shorten := range []func(*draft){(*draft).dropOwner, clipName(24), clipName(14)} {
		if float64(listedSize(drafts)) <= grepAllowance*float64(grep) {
			return
		}
		for i := range drafts {
			shorten(&drafts[i])
		}
	}
}

func listedSize(drafts []draft) int {
	r := Results{Count: len(drafts), Total: new(len(drafts))}
	for i := range drafts {
		hit := drafts[i].Hit
		hit.Content, hit.EndLine, hit.defines = string(drafts[i].text), drafts[i].lastLine(), drafts[i].showsDefinition()
		r.Hits = append(r.Hits, hit)
	}
	return len(r.Text())
}

// dropIndentation trims a line that stands alone, unless the match starts in its indentation.
func (d *draft) dropIndentation() {
	if indent := indentOf(d.text); indent > 0 && d.column >= indent && !bytes.Contains(d.text, []byte("\n")) {
		d.text, d.column = d.text[indent:], d.column-indent
	}
}

// dropThrough takes off the lines up to one, but never the last.
func (d *draft) dropThrough(line int) {
	for ; d.StartLine <= line; d.StartLine, d.focus = d.StartLine+1, max(d.focus-1, 0) {
		_, rest, ok := bytes.Cut(d.text, []byte("\n"))
		if !ok {
			return
		}
		d.text = rest
	}
}

// dropOwner also keeps only the last of a document's nested headings.
func (d *draft) dropOwner() {
	if at := strings.LastIndex(d.Symbol, " > "); at >= 0 {
		d.Symbol = d.Symbol[at+len(" > "):]
	} else if !strings.Contains(d.Symbol, " ") {
		d.Symbol = d.Symbol[strings.LastIndexByte(d.Symbol, '.')+1:]
	}
}

func clipName(most int) func(*draft) {
	return func(d *draft) {
		if len(d.Symbol) > most+len("…") && !d.showsDefinition() {
			d.Symbol = render.Clip(d.Symbol, 0, most)
		}
	}
}
