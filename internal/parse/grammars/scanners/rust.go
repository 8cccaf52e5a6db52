package scanners

import "sindexer/internal/parse/treesitter"

const (
	rustStringContent = iota
	rustStringClose
	rustRawStart
	rustRawContent
	rustRawEnd
	rustFloat
	rustOuterDocMarker
	rustInnerDocMarker
	rustCommentContent
	rustLineDocContent
	rustRecovering // valid only after an error, when every token is
)

// Rust returns a scanner for Rust.
func Rust() treesitter.Scanner { return newScanner[rust]() }

// rust reads strings, comments and floats. Its fence counts the hashes of the open raw string.
type rust struct{ fence }

func (r *rust) scan(in *input, pos int, valid tokenSet) token {
	switch {
	case valid.Has(rustRecovering):
		return none()
	case valid.Has(rustStringClose) && in.at(pos) == '"':
		return emit(rustStringClose, pos, pos+1)
	case valid.Has(rustStringContent):
		end := in.until(pos, `"\`)
		return emitIf(end > pos && !in.atEnd(end), rustStringContent, pos, end)
	case valid.Has(rustRawContent):
		end := in.until(pos, `"`)
		for !in.atEnd(end) && !r.closesAt(in, end) {
			end = in.until(end+1, `"`)
		}
		return emitIf(!in.atEnd(end), rustRawContent, pos, end)
	case valid.Has(rustRawEnd):
		return emitIf(r.closesAt(in, pos), rustRawEnd, pos, pos+1+r.width)
	case valid.Has(rustLineDocContent):
		return emit(rustLineDocContent, pos, in.afterNewline(in.lineEnd(pos)))
	case valid.Has(rustCommentContent):
		return rustBlockComment(in, pos, valid)
	}
	start := in.skip(pos, space)
	if in.is(start, digit) {
		return emitText(rustFloat, start, rustFloatEnd(in, start))
	}
	// What is left is the start of a raw string, such as r" or br##".
	prefix := start + bit(in.atAny(start, "bc"))
	if in.at(prefix) != 'r' || !valid.Has(rustRawStart) {
		return none()
	}
	hashes := in.count(prefix+1, '#')
	quote := prefix + 1 + hashes
	if in.at(quote) != '"' {
		return none()
	}
	r.width = hashes
	return emit(rustRawStart, start, quote+1)
}

// rustFloatEnd returns the end of the number at i if it has a point or an exponent, and otherwise notFound.
func rustFloatEnd(in *input, i int) int {
	const digits = digit | underscore
	integerEnd := in.skip(i, digits)
	i = integerEnd
	// The point of "1..2" or "1.max(2)" is not the number's.
	if in.at(i) == '.' && in.at(i+1) != '.' && !in.startsIdentifier(i+1) {
		i = in.skip(i+1, digits)
	}
	if exponent := i + 1 + bit(in.atAny(i+1, "+-")); in.atAny(i, "eE") && in.is(exponent, digits) {
		i = in.skip(exponent, digits)
	}
	if i == integerEnd {
		return notFound
	}
	return in.skip(i, wordChar) // with its suffix
}

func (r *rust) closesAt(in *input, i int) bool {
	return in.at(i) == '"' && in.count(i+1, '#') >= r.width
}

// rustBlockComment reads what follows "/*": the marker of a doc comment, or the text before the matching "*/".
func rustBlockComment(in *input, pos int, valid tokenSet) token {
	switch c := in.at(pos); {
	case c == '!' && valid.Has(rustInnerDocMarker):
		return emit(rustInnerDocMarker, pos, pos+1)
	case c == '*' && valid.Has(rustOuterDocMarker) && !in.atAny(pos+1, "*/"):
		return emit(rustOuterDocMarker, pos, pos+1)
	}
	return emitText(rustCommentContent, pos, in.nestedCommentEnd(pos)-len("*/"))
}
