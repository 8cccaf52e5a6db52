package scanners

import (
	"strings"

	"sindexer/internal/parse/treesitter"
)

// The token of a closing bracket follows that of its opening one.
const (
	rStart = iota
	rNewline
	rSemicolon
	rRawString
	rElse
	rOpenParenthesis
	rCloseParenthesis
	rOpenBrace
	rCloseBrace
	rOpenBracket
	rCloseBracket
	rOpenDoubleBracket
	rCloseDoubleBracket
)

// R returns a scanner for R.
func R() treesitter.Scanner { return newScanner[rLanguage]() }

// rLanguage tracks the open brackets, since a line break ends a statement only at the top level and in braces.
type rLanguage struct{ open stack[byte] }

func (r *rLanguage) scan(in *input, pos int, valid tokenSet) token {
	if pos == 0 && valid.Has(rStart) {
		return emit(rStart, 0, 0)
	}
	i := in.skip(pos, inlineSpace)
	if in.at(i) == '\n' && valid.Has(rNewline) && (len(r.open) == 0 || r.inside(rOpenBrace)) {
		// At the top level, "if" is complete at the end of its line.
		if len(r.open) == 0 || !valid.Has(rElse) || !isRElse(in, afterHashComments(in, i)) {
			return emit(rNewline, i, i+1)
		}
	}
	switch i = in.skip(i, space); in.at(i) {
	case ';':
		return emit(rSemicolon, i, i+1)
	case 'e':
		return emitIf(isRElse(in, i), rElse, i, i+len("else"))
	case 'r', 'R':
		return rawRString(in, i)
	case '(':
		return r.begin(valid, rOpenParenthesis, i, 1)
	case '{':
		return r.begin(valid, rOpenBrace, i, 1)
	case '[':
		if in.at(i+1) == '[' {
			return r.begin(valid, rOpenDoubleBracket, i, 2)
		}
		return r.begin(valid, rOpenBracket, i, 1)
	case ')':
		return r.end(valid, rCloseParenthesis, i, 1)
	case '}':
		return r.end(valid, rCloseBrace, i, 1)
	case ']':
		if in.at(i+1) == ']' && r.inside(rOpenDoubleBracket) {
			return r.end(valid, rCloseDoubleBracket, i, 2)
		}
		return r.end(valid, rCloseBracket, i, 1)
	}
	return none()
}

func (r *rLanguage) inside(opener byte) bool { return len(r.open) > 0 && *r.open.top() == opener }

func (r *rLanguage) begin(valid tokenSet, kind, at, width int) token {
	if valid.Has(kind) {
		r.open.push(byte(kind))
	}
	return emit(kind, at, at+width)
}

// end also closes the brackets that damaged code has left open inside this one.
func (r *rLanguage) end(valid tokenSet, kind, at, width int) token {
	for i := len(r.open) - 1; i >= 0 && valid.Has(kind); i-- {
		if int(r.open[i]) == kind-1 {
			r.open = r.open[:i]
			break
		}
	}
	return emit(kind, at, at+width)
}

func isRElse(in *input, i int) bool {
	after := i + len("else")
	return in.has(i, "else") && !in.is(after, wordChar) && in.at(after) != '.'
}

// afterHashComments skips white space and comments. It remembers the last run, in which it is asked again at each line.
func afterHashComments(in *input, i int) int {
	if i < in.comments.start || i >= in.comments.end {
		end := in.skip(i, space)
		for in.at(end) == '#' {
			end = in.skip(in.lineEnd(end), space)
		}
		in.comments = span{i, end}
	}
	return in.comments.end
}

// rawRString reads r"(text)", which may have other brackets, and dashes between those and the quotes.
func rawRString(in *input, start int) token {
	if !in.atAny(start+1, `"'`) {
		return none()
	}
	quote, dashes := in.at(start+1), in.count(start+2, '-')
	bracket := strings.IndexByte("([{", in.at(start+2+dashes))
	if bracket < 0 {
		return none()
	}
	closer := ")]}"[bracket : bracket+1]
	for i := in.until(start+3+dashes, closer); !in.atEnd(i); i = in.until(i+1, closer) {
		if in.count(i+1, '-') == dashes && in.at(i+1+dashes) == quote {
			return emit(rRawString, start, i+dashes+2)
		}
	}
	return none()
}

func (r *rLanguage) AppendState(dst []byte) []byte { return append(dst, r.open...) }

func (r *rLanguage) SetState(state []byte) { r.open = append(r.open[:0], state...) }
