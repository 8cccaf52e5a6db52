package scanners

import "sindexer/internal/parse/treesitter"

const (
	dartLongSingleText = iota
	dartLongDoubleText
	dartSingleText
	dartDoubleText
	dartRawBackslash
	dartBlockComment
	dartDocComment
	dartAnnotationParen
	dartParenAfterComment
	dartTypeArgumentsEnd
)

// dartTextStops holds the bytes that end each kind of text in a string.
var dartTextStops = [...]string{
	dartLongSingleText: `'$\`, dartLongDoubleText: `"$\`, dartSingleText: "'$\\\n", dartDoubleText: "\"$\\\n",
}

// Dart returns a scanner for Dart.
func Dart() treesitter.Scanner { return newScanner[dart]() }

type dart struct{ stateless }

func (dart) scan(in *input, pos int, valid tokenSet) token {
	for kind, stops := range dartTextStops {
		if !valid.Has(kind) {
			continue
		}
		if valid.Has(dartRawBackslash) && in.at(pos) == '\\' {
			return emit(dartRawBackslash, pos, pos+1)
		}
		return emitText(kind, pos, in.until(pos, stops))
	}
	switch i := in.skip(pos, space); in.at(i) {
	case '/':
		return dartComment(in, i)
	case '(':
		// An annotation's arguments touch its name. Any other parenthesis starts a record type.
		if pos >= 2 && in.has(pos-2, "*/") {
			return emitIf(valid.Has(dartAnnotationParen), dartParenAfterComment, i, i+1)
		}
		return emitIf(i == pos, dartAnnotationParen, i, i+1)
	case '>':
		return emitIf(valid.Has(dartTypeArgumentsEnd) && dartFollowsTypeArguments(in, i+1), dartTypeArgumentsEnd, i, i+1)
	}
	return none()
}

func dartComment(in *input, start int) token {
	if !in.has(start, "/*") {
		return none()
	}
	kind := dartBlockComment
	if in.at(start+2) == '*' && in.at(start+3) != '/' {
		kind = dartDocComment
	}
	return emitText(kind, start, in.nestedCommentEnd(start+2))
}

// dartFollowsTypeArguments tells f<a, b>(c) from two comparisons as the language does, by the token after the ">".
func dartFollowsTypeArguments(in *input, i int) bool {
	i = in.nextCode(i, nestingComment)
	return in.atAny(i, "()]}:;,") || in.at(i) == '.' && !in.is(i+1, digit) || in.has(i, "==") || in.has(i, "!=")
}
