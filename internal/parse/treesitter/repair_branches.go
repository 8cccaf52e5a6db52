package treesitter

import (
	"bytes"
	"slices"
)

// branches lists the lines that divide a text into alternatives: conditional directives and merge-conflict markers.
type branches struct {
	dividers []divider
	open     []int
}

type divider struct {
	line       int
	lastLine   int  // of the group, in its first divider
	head, next int  // the group's first divider, and the one after this; next is 0 for the last
	isMarker   bool // of a merge conflict
	flattened  bool
}

type dividerKind uint8

const (
	notDivider dividerKind = iota
	opensGroup
	continuesGroup
	closesGroup
)

func classifyDivider(code []byte) dividerKind {
	if code[0] == '#' {
		code = bytes.TrimLeft(code[1:min(len(code), nearby)], " \t")
		return kindByPrefix(code, "if", "endif", "else", "elif")
	}
	return kindByPrefix(code, "<<<<<<<", ">>>>>>>", "=======", "|||||||")
}

func kindByPrefix(code []byte, opens, closes string, continues ...string) dividerKind {
	switch {
	case hasPrefix(code, opens):
		return opensGroup
	case hasPrefix(code, closes):
		return closesGroup
	case hasPrefix(code, continues...):
		return continuesGroup
	}
	return notDivider
}

func (b *branches) find(d *draft, hasDirectives bool) {
	b.dividers, b.open = recycle(b.dividers), recycle(b.open)
	for line, start := range d.lineStarts {
		first := d.skipSpace(start, d.lineStart(line+1))
		isMarker := first == start && isOneOf(d.byteAt(first), "<=>|")
		if first == d.lineStart(line+1) || !isMarker && (!hasDirectives || d.text[first] != '#') {
			continue
		}
		kind, this, last := classifyDivider(d.code(line)), len(b.dividers), len(b.open)-1
		switch {
		case kind == opensGroup:
			b.dividers, b.open = append(b.dividers, divider{line: line, head: this, isMarker: isMarker}), append(b.open, this)
		case kind != notDivider && last >= 0 && b.dividers[b.open[last]].isMarker == isMarker:
			previous := &b.dividers[b.open[last]]
			previous.next, b.open[last] = this, this
			b.dividers[previous.head].lastLine = line
			b.dividers = append(b.dividers, divider{line: line, head: previous.head, isMarker: isMarker})
			if kind == closesGroup {
				b.open = b.open[:last]
			}
		}
	}
}

// repairBranches flattens a group of alternatives that the error is on or just after, or that the parser still has open.
func (r *recovery) repairBranches() bool {
	const reach = 2 // lines
	dividers, line := r.branches.dividers, r.lineAt(r.stuck)
	for i := r.dividersUpTo(line) - 1; i >= 0 && dividers[i].line >= line-reach; i-- {
		certain := dividers[i].isMarker || dividers[i].line == line
		if r.flatten(dividers[i].head, certain) {
			return true
		}
	}
	p := r.p
	for depth := len(p.stack) - 1; depth > max(0, len(p.stack)-maxOpenFrames) && len(dividers) > 0; depth-- {
		if start := p.stack[depth].start; r.byteAt(start) == '#' {
			i := r.dividersUpTo(r.lineAt(start)) - 1
			if i >= 0 && dividers[dividers[i].head].lastLine < line && r.flatten(dividers[i].head, true) {
				return true
			}
		}
	}
	return false
}

func (r *recovery) dividersUpTo(line int) int {
	n, _ := slices.BinarySearchFunc(r.branches.dividers, line, func(d divider, line int) int {
		return boolToOrder(d.line > line)
	})
	return n
}

// flatten blanks the dividers of a group, so that its alternatives follow each other, or else keeps only the first.
// If the group is certainly in the way, that need only get the parser beyond the error.
func (r *recovery) flatten(head int, certain bool) bool {
	dividers := r.branches.dividers
	if dividers[head].flattened || dividers[head].next == 0 || !r.canTry() {
		return false
	}
	all := r.edits[:0]
	for i := head; len(all) == 0 || i != 0; i = dividers[i].next {
		all = append(all, r.dividerLines(dividers[i].line, dividers[i].next))
	}
	r.edits = all
	firstOnly := []edit{all[0], blank(all[1].start, all[len(all)-1].end)}
	firstBranch := r.text[all[0].end:all[1].start]
	r.spent += len(all) + len(firstBranch)/16
	choices := [][]edit{all, firstOnly}
	switch {
	case len(all) > 2 && braceBalance(firstBranch) != 0:
		choices = choices[1:]
	case len(all) == 2 || firstOnly[1].end-firstOnly[1].start > nearby: // whole definitions, most likely
		choices = choices[:1]
	case !certain && r.stuck < firstOnly[1].end: // that would hide any error
		choices = choices[:1]
	}
	for _, needed := range [...]int{fullScore, 1} {
		for _, edits := range choices {
			if (certain || needed == fullScore) && r.attempt(edits, needed) >= needed {
				dividers[head].flattened = true
				return true
			}
		}
	}
	return false
}

// dividerLines returns an edit that blanks a divider with its continuation lines, short of the next divider.
func (r *recovery) dividerLines(line, next int) edit {
	end := line + 1
	for next != 0 && end < r.branches.dividers[next].line && r.continues(end-1) {
		end++
	}
	return r.lines(line, end)
}

// repairDefine blanks the body of a macro of several lines that the error is in: a comment there ends it for the grammar.
func (r *recovery) repairDefine() bool {
	if !r.p.lang.hasDirectives {
		return false
	}
	first := r.lineAt(r.stuck)
	last := first
	for first > max(0, last-maxBlockLines) && r.continues(first-1) {
		first--
	}
	for last < first+maxBlockLines && r.continues(last) {
		last++
	}
	r.spent += lineCost * (last - first)
	if first == last || !hasPrefix(r.code(first), "#") {
		return false
	}
	body := r.lines(first, last+1)
	comment := bytes.Index(r.text[body.start:body.end], []byte("/*"))
	body.start += uint32(comment)
	return comment >= 0 && r.attempt([]edit{body}, 0) >= 0
}

func (r *recovery) continues(line int) bool { return bytes.HasSuffix(r.code(line), []byte(`\`)) }
