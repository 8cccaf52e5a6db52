package syntax

import (
	"bytes"
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// A piece is a text put together from parts of a file, with the way back from its offsets to the file's.
type piece struct {
	text     []byte
	segments []segment
}

// A segment says that the piece's text from offset at is a copy of the file's span from, and then perhaps some more.
type segment struct {
	at   uint32
	from span
}

// assemble sets part between the headers and footers of frames.
func (p *piece) assemble(file []byte, frames []frame, part span, l *Rules) {
	p.text, p.segments = p.text[:0], p.segments[:0]
	first := part
	if len(frames) > 0 {
		first = frames[0].header
	}
	if first.Start > 0 {
		p.text = append(p.text, l.Prologue...)
	}
	for _, f := range frames {
		p.add(file, f.header)
		p.text = append(p.text, f.opening...)
	}
	p.add(file, part)
	for _, f := range slices.Backward(frames) {
		p.add(file, f.footer)
		if f.closing != "" {
			p.text = append(append(append(p.text, '\n'), f.closing...), '\n')
		}
	}
}

func (p *piece) add(file []byte, part span) {
	p.segments = append(p.segments, segment{at: chars.Size(p.text), from: part})
	p.text = append(p.text, part.Of(file)...)
}

// locate returns the span of the file that a span of the piece stands for.
func (p *piece) locate(s span) span {
	if s.Empty() {
		return span{}
	}
	var located span
	for _, g := range p.segments {
		if g.at <= s.Start {
			located.Start = min(g.from.Start+s.Start-g.at, g.from.End)
		}
		if g.at < s.End {
			located.End = min(g.from.Start+s.End-g.at, g.from.End)
		}
	}
	return located
}

// relocate moves the findings since a mark from the piece to the file, and drops those outside keep.
func (p *piece) relocate(file []byte, f *findings, since mark, keep span) {
	f.candidates = filterFrom(f.candidates, since.candidates, func(d *Candidate) bool {
		startsItsLine := chars.StartsLine(p.text, d.Span.Start)
		for _, s := range [...]*span{&d.Span, &d.Name, &d.Owner, &d.Signature, &d.Doc, &d.Lead} {
			*s = p.locate(*s)
		}
		if startsItsLine && !d.Span.Empty() { // take back any macros that were blanked in front
			start := chars.TrimLeft(file, uint32(bytes.LastIndexByte(file[:d.Span.Start], '\n')+1))
			d.Span.Start = min(start, d.Span.Start)
		}
		d.Span = overlap(d.Span, keep)
		return contains(keep, d.Name.Start) && !d.Name.Empty()
	})
	f.refs = filterFrom(f.refs, since.refs, func(ref *symbol.Reference) bool {
		ref.Name, ref.Qualifier = p.locate(ref.Name), p.locate(ref.Qualifier)
		return contains(keep, ref.Name.Start)
	})
	relocateSpan := func(s *span) bool {
		*s = p.locate(*s)
		return contains(keep, s.Start) && !s.Empty()
	}
	f.attributes = filterFrom(f.attributes, since.attributes, relocateSpan)
	f.exports = filterFrom(f.exports, since.exports, relocateSpan)
	f.quoted = filterFrom(f.quoted, since.quoted, func(s *span) bool {
		*s = overlap(p.locate(*s), keep)
		return !s.Empty()
	})
}

// filterFrom removes the elements from index first on for which keep, which may change them, is false.
func filterFrom[T any](list []T, first int, keep func(*T) bool) []T {
	kept := list[:first]
	for i := first; i < len(list); i++ {
		if keep(&list[i]) {
			kept = append(kept, list[i])
		}
	}
	return kept
}
