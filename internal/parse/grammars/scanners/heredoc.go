package scanners

// hereDocument is a heredoc of Bash or Ruby that has not ended yet.
type hereDocument struct {
	name     span
	indented bool // blanks may precede the name that ends it
	raw      bool // it has no escapes or interpolation
	inBody   bool
}

func appendHeredocs(dst []byte, open stack[hereDocument]) []byte {
	for _, h := range open {
		dst = appendInts(dst, h.name.start, h.name.end, bit(h.indented), bit(h.raw), bit(h.inBody))
	}
	return dst
}

// heredocs reads the rest of a state into the memory of open.
func (r *stateReader) heredocs(open stack[hereDocument]) stack[hereDocument] {
	for open = open[:0]; r.more(); {
		open.push(hereDocument{r.span(), r.bool(), r.bool(), r.bool()})
	}
	return open
}

// endsAt reports whether the name at i ends the heredoc: it begins its line, and one of followers comes next.
func (h *hereDocument) endsAt(in *input, i int, followers string) bool {
	if end := i + h.name.len(); in.shared(i, h.name) < h.name.len() || !in.atEnd(end) && !in.atAny(end, followers) {
		return false
	}
	for h.indented && in.is(i-1, blank) {
		i--
	}
	return in.at(i-1) == '\n'
}

// heredocStep returns the next place after i where a body's text may end: a line's first word, or one of stops.
func heredocStep(in *input, i int, stops string) int {
	if in.atAny(i, "\n \t") {
		return in.skip(i+1, blank)
	}
	return in.until(i+1, stops)
}
