package scanners

import (
	"math/bits"

	"sindexer/internal/parse/treesitter"
)

// elixirClosers holds what ends each kind of quoted text. The tokens for text with interpolations come in this order,
// and then those for text without.
var elixirClosers = [...]string{`'`, `"`, `'''`, `"""`, ")", "}", "]", ">", "|", "/"}

const (
	exBreakBeforeDo = 2*len(elixirClosers) + iota
	exBreakBeforeOperator
	exBreakBeforeComment
	exBeforeSign
	exNotIn
	exQuotedAtomStart

	exTextTokens = 1<<exBreakBeforeDo - 1
)

// Elixir returns a scanner for Elixir.
func Elixir() treesitter.Scanner { return newScanner[elixir]() }

type elixir struct{ stateless }

func (elixir) scan(in *input, pos int, valid tokenSet) token {
	if texts := valid & exTextTokens; texts != 0 {
		kind := bits.TrailingZeros64(uint64(texts))
		return emitText(kind, pos, exTextEnd(in, pos, kind))
	}
	i := in.skip(pos, inlineSpace)
	switch c := in.at(i); c {
	case '\n':
		return exLineBreak(in, i, valid)
	case '+', '-':
		// "f -1" is a call, and "f - 1" and "f-1" are differences.
		return emitIf(i > pos && !in.is(i+1, space) && in.at(i+1) != c && !in.atAny(i+1, ">:/"), exBeforeSign, i, i)
	case 'n':
		return emitText(exNotIn, i, exNotInEnd(in, i))
	case ':':
		return emitIf(in.atAny(i+1, `"'`), exQuotedAtomStart, i, i+1)
	}
	return none()
}

// exTextEnd returns where quoted text gives way to its closer, an escape or an interpolation, or notFound.
func exTextEnd(in *input, i, kind int) int {
	closer, interpolates := elixirClosers[kind%len(elixirClosers)], kind < len(elixirClosers)
	isHeredoc, start, src := len(closer) > 1, i, in.src
	defer func() { in.reads += i - start }()
	for ; i < len(src); i++ {
		switch c := src[i]; {
		case c == closer[0] && in.has(i, closer) && (!isHeredoc || exStartsLine(in, i)):
			return i
		case c == '#' && interpolates && in.at(i+1) == '{':
			return i
		case c == '\\' && interpolates:
			if !isHeredoc || in.at(i+1) != '\n' {
				return i
			}
		case c == '\\' && in.has(i+1, closer):
			return i
		case c == '\\' && in.at(i+1) == '\\' && !isHeredoc:
			i++
		}
	}
	return notFound
}

func exStartsLine(in *input, i int) bool {
	for in.is(i-1, blank) {
		i--
	}
	return in.at(i-1) == '\n'
}

// exLineBreak finds the line breaks that do not end an expression.
func exLineBreak(in *input, start int, valid tokenSet) token {
	switch next := in.skip(start, space); {
	case in.at(next) == '#':
		return emit(exBreakBeforeComment, start, next)
	case exHasKeyword(in, next, "do"):
		return emit(exBreakBeforeDo, start, next)
	default:
		return emitIf(valid.Has(exBreakBeforeOperator) && exStartsBinaryOperator(in, next), exBreakBeforeOperator, start, next)
	}
}

// exHasKeyword is false of a longer name, and of a key such as "do:".
func exHasKeyword(in *input, i int, word string) bool {
	return in.has(i, word) && in.identifierEnd(i) == i+len(word) && !in.atAny(i+len(word), "?!:@")
}

func exNotInEnd(in *input, i int) int {
	if !in.has(i, "not") {
		return notFound
	}
	if second := in.skip(i+len("not"), blank); second > i+len("not") && exHasKeyword(in, second, "in") {
		return second + len("in")
	}
	return notFound
}

// exOperators holds the operators that continue the line above, each before those that it starts with.
var exOperators = [...]string{
	"|||", "||", "|>", "|", "===", "==", "=~", "=>", "=", "&&&", "&&", "::", "+++", "++", "---", "--", "->", "!==", "!=",
	"<<<", "<<~", "<~>", "<|>", "<~", "<>", "<=", "<-", "<", ">>>", ">=", ">", "~>>", "~>", "^^^", "**", "*", "//", "/",
	"..", ".", `\\`,
}

func exStartsBinaryOperator(in *input, i int) bool {
	if in.is(i, wordChar) {
		return exHasKeyword(in, i, "when") || exHasKeyword(in, i, "and") || exHasKeyword(in, i, "or") ||
			exHasKeyword(in, i, "in") || exNotInEnd(in, i) != notFound
	}
	first := in.at(i)
	for _, operator := range exOperators {
		if operator[0] != first || !in.has(i, operator) {
			continue
		}
		// It may also be part of <<, >>, ... or :::, a key such as "++: 2", or a function such as ++/2.
		end := i + len(operator)
		return in.at(end) != first && (in.at(end) != ':' || !in.is(end+1, space)) && (in.at(end) != '/' || !in.is(end+1, digit))
	}
	return false
}
