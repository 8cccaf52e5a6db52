package scanners

import "sindexer/internal/parse/treesitter"

const (
	hclQuoteStart = iota
	hclQuoteEnd
	hclText
	hclInterpolationStart
	hclInterpolationEnd
	hclDirectiveStart
	hclDirectiveEnd
	hclHeredocName
)

// HCL returns a scanner for HCL, the language of Terraform.
func HCL() treesitter.Scanner { return newScanner[hcl]() }

// hcl reads templates: strings and heredocs, with the ${ } and %{ } in them.
type hcl struct{ open stack[hclPart] }

// An hclPart is a template, or code in one. Its kind is that of the token that opened it.
type hclPart struct {
	kind int
	name span // of a heredoc
}

func (h *hcl) scan(in *input, pos int, valid tokenSet) token {
	top := hclPart{kind: noKind}
	if len(h.open) > 0 {
		top = *h.open.top()
	}
	if valid.Has(hclText) && (top.kind == hclQuoteStart || top.kind == hclHeredocName) {
		return h.template(in, pos, top, valid)
	}
	switch i := in.skip(pos, space); {
	case in.at(i) == '"':
		return h.begin(valid, hclPart{kind: hclQuoteStart}, i, i+1)
	case in.at(i) == '}' && top.kind == hclInterpolationStart:
		return h.end(valid, hclInterpolationEnd, i, i+1)
	case in.at(i) == '}' && top.kind == hclDirectiveStart:
		return h.end(valid, hclDirectiveEnd, i, i+1)
	case valid.Has(hclHeredocName) && in.is(i, wordChar):
		end := i
		for in.is(end, wordChar) || in.at(end) == '-' {
			end++
		}
		return h.begin(valid, hclPart{hclHeredocName, span{i, end}}, i, end)
	}
	return none()
}

func (h *hcl) template(in *input, pos int, open hclPart, valid tokenSet) token {
	switch {
	case in.has(pos, "${"):
		return h.begin(valid, hclPart{kind: hclInterpolationStart}, pos, pos+2)
	case in.has(pos, "%{"):
		return h.begin(valid, hclPart{kind: hclDirectiveStart}, pos, pos+2)
	case open.kind == hclQuoteStart && in.at(pos) == '"':
		return h.end(valid, hclQuoteEnd, pos, pos+1)
	case open.kind == hclHeredocName && open.endsAfter(in, pos):
		name := in.skip(pos+1, blank)
		return h.end(valid, hclHeredocName, name, name+open.name.len())
	}
	return emitText(hclText, pos, open.textEnd(in, pos))
}

// textEnd returns where the plain text of a template stops.
func (p hclPart) textEnd(in *input, i int) int {
	quoted, stops := p.kind == hclQuoteStart, "$%\n"
	if quoted {
		stops = "$%\n\"\\"
	}
	for i = in.until(i, stops); !in.atEnd(i); i = in.until(i+1, stops) {
		switch {
		case in.has(i, "$${"), in.has(i, "%%{"), in.at(i) == '\\':
			i++
		case in.has(i, "${"), in.has(i, "%{"), quoted && in.atAny(i, "\"\n"), !quoted && p.endsAfter(in, i):
			return i
		}
	}
	return len(in.src)
}

// endsAfter reports whether a line ends at i, and the next holds only the heredoc's name.
func (p hclPart) endsAfter(in *input, i int) bool {
	if in.at(i) != '\n' {
		return false
	}
	name := in.skip(i+1, blank)
	if in.shared(name, p.name) < p.name.len() {
		return false
	}
	end := in.skip(name+p.name.len(), inlineSpace)
	return in.atEnd(end) || in.at(end) == '\n'
}

func (h *hcl) begin(valid tokenSet, part hclPart, start, end int) token {
	if valid.Has(part.kind) {
		h.open.push(part)
	}
	return emit(part.kind, start, end)
}

func (h *hcl) end(valid tokenSet, kind, start, end int) token {
	if valid.Has(kind) {
		h.open.pop()
	}
	return emit(kind, start, end)
}

func (h *hcl) AppendState(dst []byte) []byte {
	for _, p := range h.open {
		dst = appendInts(dst, p.kind, p.name.start, p.name.end)
	}
	return dst
}

func (h *hcl) SetState(state []byte) {
	h.open = h.open[:0]
	for r := stateReader(state); r.more(); {
		h.open.push(hclPart{r.int(), r.span()})
	}
}
