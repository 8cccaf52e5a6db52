package parse

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// A chunker cuts a text into chunks in three steps. It weighs each definition (weigh.go), divides the lines into
// segments that each deserve a chunk (this file), and splits the segments that are too long for one (split.go).
type chunker struct {
	lineTable
	limit   int // the most bytes in a chunk
	overlap int
	// joinsArities keeps a function with the namesakes that follow it.
	joinsArities bool

	definitions []symbol.Definition
	extents     []extent // one for each definition
	bonds       []bond   // one for each line
	open        []scope
	segments    []segment
	minors      []minor
	placed      int  // the first line that no segment holds
	headed      bool // whether the innermost open scope has a segment yet
	chunks      []Chunk
}

// scope is a definition whose members get chunks of their own, or the whole file.
type scope struct {
	definition int32
	end        int
}

// segment is a run of lines, with none blank at either end, that is one chunk if it fits.
type segment struct {
	lineRange
	definition int32 // for loose lines, the scope's
	role       role
}

type role uint8

const (
	loose   role = iota // text and minor definitions between other segments
	trailer             // loose lines at the end of a scope
	summary             // the start of a scope
	whole               // a major definition
)

// minor is a definition that shares a segment with its neighbours.
type minor struct {
	lineRange
	definition int32
}

// chunk returns the chunks of a text, valid until the next call. The definitions may overlap in any way.
func (c *chunker) chunk(text []byte, definitions []symbol.Definition) []Chunk {
	c.reset(text)
	c.definitions, c.chunks = definitions, c.chunks[:0]
	if len(text) == 0 {
		return c.chunks
	}
	c.weigh()
	c.keepDivisionsApart()
	c.divide()
	c.joinCrumbs()
	for _, s := range c.segments {
		c.split(s)
	}
	c.nameLooseChunks()
	c.nameCutLines()
	return c.chunks
}

// keepDivisionsApart gives each section, page, cell and range of a long array chunks of its own, however short it
// is, so that a hit can name it. Only the headings inside a short cell stay with the cell.
func (c *chunker) keepDivisionsApart() {
	for i := range c.definitions {
		d, e := &c.definitions[i], &c.extents[i]
		if e.empty() || !isDivision(d.Kind) && !c.isPartOfArray(i) {
			continue
		}
		e.weight = max(e.weight, majorWeight)
		if d.Parent >= 0 && int(d.Parent) < i && c.definitions[d.Parent].Kind == symbol.Section {
			c.extents[d.Parent].weight = scopeWeight
		}
	}
}

// isPartOfArray reports whether a definition stands for the later elements of an array that does not fit one chunk.
func (c *chunker) isPartOfArray(definition int) bool {
	return c.definitions[definition].Indexes.First > 0
}

// crumbBytes is the size below which loose lines are not worth a chunk.
func (c *chunker) crumbBytes() int { return c.limit / 8 }

// divide fills segments and minors. A line that several definitions share goes to the first of them.
func (c *chunker) divide() {
	c.bonds = append(c.bonds[:0], make([]bond, c.count())...)
	c.open = append(c.open[:0], scope{symbol.NoParent, c.count()})
	c.segments, c.minors, c.placed, c.headed = c.segments[:0], c.minors[:0], 0, true
	taken := 0
	for i := range c.extents {
		e, definition := &c.extents[i], int32(i)
		lines := lineRange{max(e.first, taken), e.end}
		if lines.empty() {
			continue
		}
		c.closeScopes(lines.first)
		lines.end = min(lines.end, c.open[len(c.open)-1].end)
		taken = lines.end
		switch e.weight {
		case minorWeight:
			c.minors = append(c.minors, minor{lines, definition})
			c.bind(lines, unbreakable)
		case majorWeight:
			c.placeLoose(lines.first, loose)
			c.bind(lineRange{lines.first, min(e.header+2, lines.end)}, strong)
			c.place(segment{lines, definition, whole})
		case scopeWeight:
			c.placeLoose(lines.first, loose)
			c.open, c.headed, taken = append(c.open, scope{definition, lines.end}), false, lines.first
		}
	}
	c.closeScopes(c.count())
}

// closeScopes places what is left of each scope that ends before a line.
func (c *chunker) closeScopes(line int) {
	for n := len(c.open); n > 0 && c.open[n-1].end <= line; n-- {
		c.placeLoose(c.open[n-1].end, trailer)
		c.open, c.headed = c.open[:n-1], true
	}
}

// placeLoose places the lines before end, which belong to the innermost scope.
func (c *chunker) placeLoose(end int, as role) {
	lines := lineRange{c.placed, end}
	if c.headed {
		lines = c.extendPrevious(lines)
	} else {
		as = summary
	}
	c.place(segment{lines, c.open[len(c.open)-1].definition, as})
}

func (c *chunker) place(s segment) {
	c.placed, c.headed = s.end, true
	if s.lineRange = c.trim(s.lineRange); !s.empty() {
		c.segments = append(c.segments, s)
	}
}

// extendPrevious gives the last segment the lines that finish it, and returns the rest. These are closing brackets,
// and a short paragraph that touches it, such as EXPORT_SYMBOL(f) or module.exports = f.
func (c *chunker) extendPrevious(lines lineRange) lineRange {
	if len(c.segments) == 0 {
		return lines
	}
	previous := &c.segments[len(c.segments)-1]
	for ; !lines.empty() && c.bonds[lines.first] != opening; lines.first++ {
		line, _ := dedent(c.line(lines.first))
		if isCloser(line) {
			previous.end = lines.first + 1
		} else if len(line) > 0 {
			break
		}
	}
	if lines.first != previous.end {
		return lines
	}
	for end := lines.first; end < lines.end && c.stop(end)-c.start(lines.first) < c.crumbBytes(); end++ {
		if c.blank(end) {
			if c.bonds[end] != unbreakable && c.canJoin(previous.lineRange, lineRange{lines.first, end}) {
				previous.end, lines.first = end, end
			}
			break
		}
	}
	return lines
}

// canJoin reports whether joining neighbours splits nothing that would otherwise stay whole.
func (c *chunker) canJoin(a, b lineRange) bool {
	return c.size(lineRange{a.first, b.end}) <= c.limit || c.size(a) > c.limit || c.size(b) > c.limit
}

// joinCrumbs gives each segment that is too small for a chunk to the next one, or else to the one before.
func (c *chunker) joinCrumbs() {
	kept := c.segments[:0]
	for i := range c.segments {
		s := c.segments[i]
		if n := len(kept); n > 0 && c.continues(kept[n-1], s) {
			kept[n-1].end = s.end
			continue
		}
		if s.role == whole || c.size(s.lineRange) >= c.crumbBytes() {
			kept = append(kept, s)
			continue
		}
		if i+1 < len(c.segments) && c.lead(s, &c.segments[i+1]) {
			continue
		}
		if n := len(kept); n > 0 && s.role != summary && c.canJoin(kept[n-1].lineRange, s.lineRange) {
			kept[n-1].end = s.end
			continue
		}
		kept = append(kept, s)
	}
	c.segments = kept
}

// continues reports whether a segment is a further arity of the function before it, without a doc of its own.
func (c *chunker) continues(first, next segment) bool {
	if !c.joinsArities || first.role != whole || next.role != whole || c.size(lineRange{first.first, next.end}) > c.limit {
		return false
	}
	a, b := &c.definitions[first.definition], &c.definitions[next.definition]
	return a.Parent == b.Parent && b.Doc.Empty() && chars.SameText(c.text, a.Name, b.Name)
}

// lead puts a crumb in front of the next segment, if it belongs there. The summary of a type stays a chunk however
// short it is, so that the type can be found, but takes in a constructor that follows.
func (c *chunker) lead(crumb segment, next *segment) bool {
	if crumb.role == trailer || !c.canJoin(crumb.lineRange, next.lineRange) {
		return false
	}
	if crumb.role == summary && c.definitions[crumb.definition].Kind.IsType() {
		if next.role != whole || c.definitions[next.definition].Kind != symbol.Constructor ||
			c.size(next.lineRange) > c.limit {
			return false
		}
		next.definition = crumb.definition
	}
	next.first = crumb.first
	return true
}

// nameLooseChunks gives each chunk of loose lines the weightiest minor definition in it, or else its scope's.
func (c *chunker) nameLooseChunks() {
	minors := c.minors
	for i := range c.chunks {
		chunk := &c.chunks[i]
		owner, best, covered := chunk.Definition, 0, 0
		isLoose := owner == symbol.NoParent ||
			c.extents[owner].weight == scopeWeight && int(chunk.StartLine) > c.extents[owner].header+1
		for ; len(minors) > 0 && minors[0].first < int(chunk.EndLine); minors = minors[1:] {
			m := minors[0]
			covered += c.size(m.lineRange)
			if isLoose && c.significance(m, owner) > best {
				chunk.Definition, best = m.definition, c.significance(m, owner)
			}
		}
		if owner != symbol.NoParent && 3*covered < int(chunk.Span.End-chunk.Span.Start) {
			chunk.Definition = owner // it is mostly the scope's own text
		}
	}
}

// significance says how much a minor definition tells about its chunk: 0 if the chunk's owner tells more.
func (c *chunker) significance(m minor, owner int32) int {
	size := c.size(m.lineRange)
	switch kind := c.definitions[m.definition].Kind; {
	case kind.IsType():
		return size + 2*c.limit
	case kind.IsCallable():
		return size + c.limit
	case owner != symbol.NoParent:
		if outer := c.definitions[owner].Kind; outer.IsType() || outer.IsCallable() || outer == symbol.Key {
			return 0
		}
	}
	return size
}
