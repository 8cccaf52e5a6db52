package syntax

import (
	"bytes"
	"unicode/utf8"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// The limits on a header.
const (
	// MaxSignature bounds a signature, and maxLead the text that is searched for modifiers.
	MaxSignature = 1000
	MaxLead      = 256
)

// readHeader gives d its decorators, doc comment, signature and modifiers. Nothing before floor is d's.
func (l *linker) readHeader(d *Candidate, floor uint32) {
	for l.nextAttribute < len(l.attributes) && l.attributes[l.nextAttribute].Start < d.Span.Start {
		l.nextAttribute++
	}
	start := l.takeInnerDecorators(d)
	l.takeFront(d, floor)
	l.trimSignature(d, start)

	if len(l.Modifiers) > 0 && d.Kind != symbol.Macro {
		if d.Lead.End >= start {
			d.Lead.Start = start
		}
		if !d.Lead.Empty() {
			d.Lead.Start = max(d.Lead.Start, d.Lead.End-min(d.Lead.End, MaxLead))
			d.Apply(readWords(l.text, d.Lead, l.Modifiers))
		}
		if d.Kind.IsCallable() { // some follow the name, as in "f = async () =>" and "void f() override"
			d.Flags |= readWords(l.text, span{Start: d.Name.End, End: d.Signature.End}, l.Modifiers) & (Async | Override)
		}
	}
	if !d.Decorators.Empty() {
		d.Traits |= symbol.Decorated
	}
	if !d.Doc.Empty() {
		d.Traits |= symbol.Documented
		if saysDeprecated(d.Doc.Of(l.text)) {
			d.Traits |= symbol.Deprecated
		}
	}
}

// Apply adds modifiers. A visibility among them replaces the one that d had from its surroundings.
func (d *Candidate) Apply(modifiers Flags) {
	if modifiers&Visibility != 0 {
		d.Flags &^= Visibility
	}
	d.Flags |= modifiers
}

// takeInnerDecorators takes the decorators between d's start and its name. It returns where the header proper starts.
func (l *linker) takeInnerDecorators(d *Candidate) uint32 {
	start := d.Span.Start
	for ; l.nextAttribute < len(l.attributes); l.nextAttribute++ {
		a := l.attributes[l.nextAttribute]
		if a.End > d.Name.Start {
			break
		}
		if l.skipComments(start, a.Start) == a.Start {
			start = l.skipComments(a.End, d.Name.Start)
		}
		l.decorate(d, a)
	}
	return start
}

// skipComments returns the first offset from start that is neither white space nor in a line comment, or end.
func (l *linker) skipComments(start, end uint32) uint32 {
	for start = chars.SkipSpace(l.text, start, end); start < end && chars.HasPrefix(l.text[start:end], l.Comments.Line); {
		start = chars.SkipSpace(l.text, chars.LineEnd(l.text, start, end), end)
	}
	return start
}

// takeFront extends d over the comments and decorators in front of it, in whatever order they come.
func (l *linker) takeFront(d *Candidate, floor uint32) {
	previous := l.nextAttribute - 1
	for previous >= 0 && l.attributes[previous].Start >= d.Span.Start {
		previous--
	}
	for afterComment, start := false, d.Span.Start; ; {
		end, newlines := backOverSpace(l.text, floor, d.Span.Start)
		if newlines <= 1 && previous >= 0 && l.attributes[previous].Start >= floor &&
			l.endsLineAt(l.attributes[previous], end) {
			l.decorate(d, l.attributes[previous])
			d.Span.Start, afterComment = l.attributes[previous].Start, false
			previous--
			continue
		}
		comment := l.Comments.above(l.text, floor, d.Span.Start)
		// Only line comments may stand between a doc block and its definition.
		if comment.Empty() || afterComment && (!chars.HasPrefix(comment.Of(l.text), "/**") || !chars.HasPrefix(l.text[d.Span.Start:], "//")) {
			return
		}
		if d.Doc.Empty() || d.Doc.End <= start && comment.End-comment.Start > d.Doc.End-d.Doc.Start {
			d.Doc = comment
		}
		d.Span.Start, afterComment = comment.Start, true
	}
}

// endsLineAt reports whether at most a comment on the same line lies between a decorator and end.
func (l *linker) endsLineAt(a span, end uint32) bool {
	if a.End >= end {
		return a.End == end
	}
	rest := chars.SkipSpace(l.text, a.End, end)
	return chars.HasPrefix(l.text[rest:end], l.Comments.Line) && chars.LineEnd(l.text, a.End, end) == end
}

func (l *linker) decorate(d *Candidate, decorator span) {
	d.Flags |= readWords(l.text, decorator, l.Marks)
	if !d.Decorators.Empty() {
		decorator = span{Start: min(d.Decorators.Start, decorator.Start), End: max(d.Decorators.End, decorator.End)}
	}
	d.Decorators = decorator
}

// trimSignature makes the signature run from start to the body. That of a value ends with the line of its name.
func (l *linker) trimSignature(d *Candidate, start uint32) {
	end := max(start, min(d.Signature.End, d.Span.End, start+MaxSignature))
	if (!HasBody(d.Kind) || d.Kind == symbol.Type) && d.Name.End < end {
		end = chars.LineEnd(l.text, d.Name.End, end)
	}
	for end > start && end < chars.Size(l.text) && !utf8.RuneStart(l.text[end]) {
		end--
	}
	keep := start
	if d.Name.End <= end {
		keep = max(start, d.Name.End)
	}
	for HasBody(d.Kind) { // comments between a header and its body are part of neither
		comment := l.Comments.above(l.text, keep, end)
		if comment.Empty() {
			break
		}
		end = comment.Start
	}
	d.Signature = span{Start: start, End: chars.TrimRight(l.text, keep, end, " \t\n;:,={(\\")}
}

// readWords returns the meanings of the words of s that stand outside parentheses and strings.
func readWords(text []byte, s span, meanings map[string]Flags) Flags {
	var found Flags
	depth := 0
	for i := s.Start; i < s.End; i++ {
		switch b := text[i]; {
		case b == '(':
			depth++
		case b == ')':
			depth = max(depth-1, 0)
		case b == '"':
			i = lex.SkipString(text, i, s.End) - 1
		case depth == 0 && chars.IsWordByte(b):
			end := chars.SkipWord(text, i, s.End)
			if !chars.HasPrefix(text[end:s.End], "(set)") { // Swift's private(set) leaves the getter alone
				found |= meanings[string(text[i:end])]
			}
			i = end - 1
		}
	}
	return found
}

func saysDeprecated(doc []byte) bool {
	if !bytes.Contains(doc, []byte("eprecated")) {
		return false
	}
	for _, marker := range [...]string{"@deprecated", "\\deprecated", "Deprecated:", ".. deprecated::"} {
		if bytes.Contains(doc, []byte(marker)) {
			return true
		}
	}
	return false
}
