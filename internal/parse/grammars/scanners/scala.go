package scanners

import "sindexer/internal/parse/treesitter"

// The keywords are never scanned: they only tell whether a line that starts with one continues the statement.
const (
	scalaSemicolon = iota
	scalaIndent
	scalaOutdent
	scalaStringStart
	scalaStringMiddle
	scalaMultilineStart
	scalaInterpolatedMiddle
	scalaInterpolatedMultilineMiddle
	scalaRawStart
	scalaRawMiddle
	scalaRawMultilineMiddle
	scalaStringEnd
	scalaMultilineEnd
	scalaElse
	scalaCatch
	scalaFinally
	scalaExtends
	scalaDerives
	scalaWith
)

// Scala returns a scanner for Scala.
func Scala() treesitter.Scanner { return newScanner[scala]() }

// scala opens a block where the grammar allows one and the next line is indented further, and ends a statement at a
// line break unless the next line continues it. These tokens are empty, so that one break can give several.
type scala struct{ indents }

func (s *scala) scan(in *input, pos int, valid tokenSet) token {
	if valid.Has(scalaStringEnd) || valid.Has(scalaMultilineEnd) {
		return scalaString(in, pos, valid)
	}
	i := in.skip(pos, space)
	if valid&(1<<scalaSemicolon|1<<scalaIndent|1<<scalaOutdent) != 0 {
		if tok := s.layout(in, pos, i, valid); tok.Kind != noKind {
			return tok
		}
	}
	return scalaString(in, i, valid)
}

// layout returns the token that the white space from pos to i stands for.
func (s *scala) layout(in *input, pos, i int, valid tokenSet) token {
	next := in.nextCode(i, nestingComment)
	closes := in.atEnd(next) || in.atAny(next, ")]}")
	if !in.hasNewline(pos, i) {
		if valid.Has(scalaOutdent) && next == i && (closes || s.endsArgument(in, i)) {
			return s.close(scalaOutdent, pos)
		}
		return none()
	}
	switch width := in.indentation(i); {
	case valid.Has(scalaIndent) && !closes && width > s.current():
		return s.open(scalaIndent, i, width)
	case next > i && in.hasNewline(in.afterComments(i, nestingComment), next):
		return none() // The line break after the comments decides.
	case next > i && in.at(next) == '.':
		return none() // A comment hides how far this line of a chain is indented.
	case valid.Has(scalaOutdent) && (closes || width < s.current()):
		return s.close(scalaOutdent, pos)
	}
	return emitIf(valid.Has(scalaSemicolon) && !scalaContinues(in, next, valid), scalaSemicolon, pos, pos)
}

// endsArgument reports whether the comma that ends a line, and the block with it, is at i.
func (s *scala) endsArgument(in *input, i int) bool {
	if in.at(i) != ',' {
		return false
	}
	next := in.nextCode(i+1, nestingComment)
	return in.hasNewline(i, next) && in.indentation(next) < s.current()
}

// scalaContinues reports whether the line that starts at i belongs to the statement before it.
func scalaContinues(in *input, i int, valid tokenSet) bool {
	word := in.word(i)
	for n, keyword := range [...]string{"else", "catch", "finally", "extends", "derives", "with"} {
		if string(word) == keyword {
			return valid.Has(scalaElse + n)
		}
	}
	return in.at(i) == '.' && !in.is(i+1, digit) || in.atAny(i, "=:") && in.is(i+1, space) || string(word) == "match"
}

func scalaString(in *input, i int, valid tokenSet) token {
	switch {
	case valid.Has(scalaStringEnd):
		return scalaLineString(in, i, valid)
	case valid.Has(scalaMultilineEnd):
		return scalaMultilineString(in, i, valid)
	case in.has(i, `"""`):
		return emit(scalaMultilineStart, i, i+3)
	case in.at(i) == '"':
		return emit(scalaStringStart, i, i+1)
	}
	return emitIf(in.has(i, `raw"`), scalaRawStart, i, i+len("raw"))
}

// scalaLineString reads a one-line string up to an escape or an interpolation, or through its closing quote.
func scalaLineString(in *input, start int, valid tokenSet) token {
	middle, stops := scalaStringMiddle, "\"\\\n$"
	switch {
	case valid.Has(scalaRawMiddle):
		middle = scalaRawMiddle
	case valid.Has(scalaInterpolatedMiddle):
		middle = scalaInterpolatedMiddle
	default:
		stops = "\"\\\n"
	}
	i := in.until(start, stops)
	for middle == scalaRawMiddle && in.at(i) == '\\' {
		i = in.until(i+1+bit(in.atAny(i+1, `"\`)), stops)
	}
	if in.at(i) == '"' {
		return emit(scalaStringEnd, start, i+1)
	}
	return emitIf(in.atAny(i, `\$`), middle, start, i)
}

// scalaMultilineString reads a triple-quoted string up to an interpolation, or through its closing quotes.
func scalaMultilineString(in *input, start int, valid tokenSet) token {
	middle, stops := scalaInterpolatedMultilineMiddle, `"$`
	if valid.Has(scalaRawMultilineMiddle) {
		middle = scalaRawMultilineMiddle
	} else if !valid.Has(middle) {
		stops = `"`
	}
	for i := in.until(start, stops); !in.atEnd(i); i = in.until(i+1, stops) {
		if in.at(i) == '$' {
			return emit(middle, start, i)
		}
		if in.has(i, `"""`) {
			return emit(scalaMultilineEnd, start, i+in.count(i, '"'))
		}
	}
	return none()
}
