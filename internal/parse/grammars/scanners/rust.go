package scanners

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
)

// rust reads strings, comments and floats. Its fence counts the hashes of the open raw string.
type rust struct{ fence }

func (r *rust) scan(in *input, pos int, valid tokenSet) token {
	switch {
	case valid.Has(rustCommentContent):
		return rustBlockComment(in, pos, valid)
	case valid.Has(rustStringContent):
		if in.at(pos) == '"' {
			return emit(rustStringClose, pos, pos+1)
		}
		end := in.until(pos, `"\`)
		return emitIf(end > pos && !in.atEnd(end), rustStringContent, pos, end)
	case valid.Has(rustLineDocContent):
		return emit(rustLineDocContent, pos, min(in.lineEnd(pos)+1, len(in.src)))
	}
	i := in.skip(pos, space)
	switch {
	case valid.Has(rustRawContent):
		end := in.until(i, `"`)
		for !in.atEnd(end) && !r.closesAt(in, end) {
			end = in.until(end+1, `"`)
		}
		return emitIf(!in.atEnd(end), rustRawContent, i, end)
	case valid.Has(rustRawEnd) && r.closesAt(in, i):
		end := i + 1 + r.width
		r.width = 0
		return emit(rustRawEnd, i, end)
	case in.is(i, digit):
		return emitText(rustFloat, i, rustFloatEnd(in, i))
	case valid.Has(rustRawStart):
		return r.openRaw(in, i)
	}
	return none()
}

func (r *rust) openRaw(in *input, start int) token {
	i := start
	if c := in.at(i); c == 'b' || c == 'c' {
		i++
	}
	if in.at(i) != 'r' {
		return none()
	}
	hashes := in.count(i+1, '#')
	if in.at(i+1+hashes) != '"' {
		return none()
	}
	r.width = hashes
	return emit(rustRawStart, start, i+hashes+2)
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

// rustFloatEnd returns the end of the number at i, or notFound for an integer such as the 1 of 1..2 or 1.max(2).
func rustFloatEnd(in *input, i int) int {
	const digits = digit | underscore
	i = in.skip(i, digits)
	switch c := in.at(i); {
	case c == '.' && in.at(i+1) != '.' && !in.is(i+1, letter):
		i = in.skip(i+1, digits)
	case c != 'e' && c != 'E':
		return notFound
	}
	if in.atAny(i, "eE") {
		exponent := i + 1 + bit(in.atAny(i+1, "+-"))
		if !in.is(exponent, digits) {
			return i
		}
		i = in.skip(exponent, digits)
	}
	if in.atAny(i, "fiu") && in.is(i+1, digit) {
		return in.skip(i+1, digit)
	}
	return i
}
