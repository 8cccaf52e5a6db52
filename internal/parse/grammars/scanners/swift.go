package scanners

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sindexer/internal/parse/treesitter"
)

const (
	swiftBlockComment = iota
	swiftRawPart
	swiftRawContinues // valid after an interpolation in a raw string
	swiftRawEnd
	swiftImplicitSemicolon
	swiftExplicitSemicolon
	swiftArrow
	swiftDot
	swiftAnd
	swiftOr
	swiftNilCoalescing
	swiftAssign
	swiftEqual
	swiftPlus
	swiftMinus
	swiftBang
	swiftThrows
	swiftRethrows
	swiftDefault
	swiftWhere
	swiftElse
	swiftCatch
	swiftAs
	swiftAsOptional
	swiftAsForced
	swiftAsync
	swiftCustomOperator
	swiftHash
	swiftDirectiveIf
	swiftDirectiveElseIf
	swiftDirectiveElse
	swiftDirectiveEndIf
	swiftAfterTry // never scanned: valid where the grammar reads the "!" of "try!" itself
)

const swiftOperatorBytes = "/=-+!*%<>&|^?~"

// Swift returns a scanner for Swift.
func Swift() treesitter.Scanner { return newScanner[swift]() }

// swift reads the operators and keywords that may continue a statement on a new line, and ends the statement
// before any other line. Its fence counts the hashes of the raw string that an interpolation has interrupted.
type swift struct{ fence }

func (s *swift) scan(in *input, pos int, valid tokenSet) token {
	if valid.Has(swiftRawContinues) && valid.Has(swiftRawPart) {
		return s.rawText(in, pos, pos, s.width, valid)
	}
	i := in.skip(pos, space)
	if valid.Has(swiftImplicitSemicolon) && in.hasNewline(pos, i) &&
		!swiftContinues(in, in.nextCode(i, nestingComment), valid) {
		return emit(swiftImplicitSemicolon, pos, i)
	}
	switch c := in.at(i); {
	case c == ';':
		return emit(swiftExplicitSemicolon, i, i+1)
	case c == '#':
		return s.afterHash(in, i, valid)
	case lower.has(c):
		return swiftKeyword(in, i, valid)
	case in.has(i, "/*"):
		inString := valid == 1<<swiftBlockComment && in.at(pos-1) == '"'
		if inString {
			return none()
		}
		return emitText(swiftBlockComment, i, nestingComment(in, i))
	}
	return swiftOperator(in, i, valid)
}

// swiftContinues reports whether the line that starts at i belongs to the statement before it.
func swiftContinues(in *input, i int, valid tokenSet) bool {
	if in.atAny(i, ".,:{") {
		return true
	}
	if end := swiftOperatorEnd(in, i); end > i {
		// An operator that touches its operand is a prefix, and starts a statement.
		return in.is(end, space) || in.has(i, "->") || in.has(i, "&&") || in.has(i, "||") || in.at(i) == '?'
	}
	switch tok := swiftKeyword(in, i, valid); tok.Kind {
	case noKind, swiftDefault:
		return false
	case swiftAsync:
		return string(in.word(in.skip(tok.End, space))) != "let"
	}
	return true
}

// swiftOperator reads an operator, unless it is one that the grammar's tables know.
func swiftOperator(in *input, start int, valid tokenSet) token {
	end := swiftOperatorEnd(in, start)
	if before := start - len("func "); end > start+1 && in.at(end-1) == '<' && in.is(end, letter) &&
		before >= 0 && in.has(before, "func ") {
		end-- // The bracket opens type parameters, as in "func ==<T>".
	}
	kind := swiftCustomOperator
	switch string(in.text(span{start, end})) {
	case "", "?", "*", "/", "%", "<", ">", "&", "|", "^", "~", "++", "--", "<<", ">>", "<=", ">=", "!=", "!==", "===",
		"+=", "-=", "*=", "/=", "%=", "...", "..<":
		return none()
	case "->":
		kind = swiftArrow
	case ".":
		kind = swiftDot
	case "&&":
		kind = swiftAnd
	case "||":
		kind = swiftOr
	case "??":
		kind = swiftNilCoalescing
	case "=":
		kind = swiftAssign
	case "==":
		kind = swiftEqual
	case "+":
		return emitIf(in.is(end, space), swiftPlus, start, end)
	case "-":
		return emitIf(in.is(end, space), swiftMinus, start, end)
	case "!":
		return emitIf(!valid.Has(swiftAfterTry), swiftBang, start, end)
	default:
		if in.at(start) == '/' && !in.is(end, space) { // a regular expression
			return none()
		}
	}
	if swiftAnd <= kind && kind <= swiftNilCoalescing && !valid.Has(kind) {
		kind = swiftCustomOperator // It is being declared, or passed as a function.
	}
	return emit(kind, start, end)
}

func swiftKeyword(in *input, i int, valid tokenSet) token {
	const keywords = 1<<(swiftAsync+1) - 1<<swiftThrows
	if valid&keywords == 0 {
		return none()
	}
	kind, end := noKind, in.skip(i, wordChar)
	switch string(in.text(span{i, end})) {
	case "throws":
		kind = swiftThrows
	case "rethrows":
		kind = swiftRethrows
	case "default":
		kind = swiftDefault
	case "where":
		kind = swiftWhere
	case "else":
		kind = swiftElse
	case "catch":
		kind = swiftCatch
	case "async":
		kind = swiftAsync
	case "as":
		kind = swiftAs
		if n := strings.IndexByte("?!", in.at(end)); n >= 0 && valid.Has(swiftAsOptional+n) &&
			!in.atAny(end+1, swiftOperatorBytes) {
			kind = swiftAsOptional + n
			end++
		}
	}
	return emitIf(kind != noKind && valid.Has(kind), kind, i, end)
}

// swiftOperatorEnd returns the end of the run of operator characters at start. Dots count only after a first dot.
func swiftOperatorEnd(in *input, start int) int {
	if in.has(start, "//") {
		return start
	}
	for i := start; ; {
		size := 1
		switch c := in.at(i); {
		case c >= utf8.RuneSelf:
			var r rune
			r, size = utf8.DecodeRune(in.from(i))
			if !unicode.Is(&swiftOperatorHead, r) && (i == start || !unicode.Is(&swiftOperatorTail, r)) {
				return i
			}
		case c == '.' && in.at(start) == '.':
		case strings.IndexByte(swiftOperatorBytes, c) < 0:
			return i
		}
		i += size
	}
}

// The operator characters beyond ASCII, from the lexical structure in the Swift reference.
var (
	swiftOperatorHead = unicode.RangeTable{R16: []unicode.Range16{
		{Lo: 0xA1, Hi: 0xA7, Stride: 1}, {Lo: 0xA9, Hi: 0xAB, Stride: 2}, {Lo: 0xAC, Hi: 0xB0, Stride: 2},
		{Lo: 0xB1, Hi: 0xBB, Stride: 5}, {Lo: 0xBF, Hi: 0xD7, Stride: 24}, {Lo: 0xF7, Hi: 0xF7, Stride: 1},
		{Lo: 0x2016, Hi: 0x2017, Stride: 1}, {Lo: 0x2020, Hi: 0x2027, Stride: 1}, {Lo: 0x2030, Hi: 0x203E, Stride: 1},
		{Lo: 0x2041, Hi: 0x2053, Stride: 1}, {Lo: 0x2055, Hi: 0x205E, Stride: 1}, {Lo: 0x2190, Hi: 0x23FF, Stride: 1},
		{Lo: 0x2500, Hi: 0x2775, Stride: 1}, {Lo: 0x2794, Hi: 0x2BFF, Stride: 1}, {Lo: 0x2E00, Hi: 0x2E7F, Stride: 1},
		{Lo: 0x3001, Hi: 0x3003, Stride: 1}, {Lo: 0x3008, Hi: 0x3020, Stride: 1}, {Lo: 0x3030, Hi: 0x3030, Stride: 1},
	}}
	swiftOperatorTail = unicode.RangeTable{
		R16: []unicode.Range16{
			{Lo: 0x300, Hi: 0x36F, Stride: 1}, {Lo: 0x1DC0, Hi: 0x1DFF, Stride: 1}, {Lo: 0x20D0, Hi: 0x20FF, Stride: 1},
			{Lo: 0xFE00, Hi: 0xFE0F, Stride: 1}, {Lo: 0xFE20, Hi: 0xFE2F, Stride: 1},
		},
		R32: []unicode.Range32{{Lo: 0xE0100, Hi: 0xE01EF, Stride: 1}},
	}
)

// afterHash reads the first part of a raw string, a compiler directive, or a lone hash.
func (s *swift) afterHash(in *input, start int, valid tokenSet) token {
	hashes := in.count(start, '#')
	if in.at(start+hashes) == '"' {
		return s.rawText(in, start, start+hashes+1, hashes, valid)
	}
	for n, directive := range [...]string{"#if", "#elseif", "#else", "#endif"} {
		if in.has(start, directive) {
			return emit(swiftDirectiveIf+n, start, start+len(directive))
		}
	}
	return emitIf(hashes == 1, swiftHash, start, start+1)
}

// rawText reads a raw string, whose text resumes at text, up to an interpolation or through its end.
func (s *swift) rawText(in *input, start, text, hashes int, valid tokenSet) token {
	for i := in.until(text, `"\`); !in.atEnd(i); i = in.until(i+1, `"\`) {
		if in.count(i+1, '#') < hashes {
			continue
		}
		switch after := i + 1 + hashes; {
		case in.at(i) == '"' && valid.Has(swiftRawEnd):
			s.width = 0
			return emit(swiftRawEnd, start, after)
		case in.at(after) == '(' && !valid.Has(swiftRawPart):
			return none()
		case in.at(after) == '(':
			s.width = hashes
			return emit(swiftRawPart, start, i)
		}
	}
	return none()
}
