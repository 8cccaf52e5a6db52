package scanners

import (
	"unicode/utf8"

	"sindexer/internal/parse/treesitter"
)

// JavaScript, TypeScript and TSX share their externals. Some are never scanned: they only tell where the parser is.
const (
	jsSemicolon = iota
	jsTemplateChars
	jsTernary
	jsHTMLComment
	jsLogicalOr // valid after an expression
	jsEscapeSequence
	jsRegexPattern
	jsJSXText
	tsSignatureEnd // valid after a function's signature
)

// jsAfterCode holds the tokens that may follow a statement or an expression.
const jsAfterCode = 1<<jsSemicolon | 1<<jsTernary

// JavaScript returns a scanner for JavaScript.
func JavaScript() treesitter.Scanner { return newScanner[javascript]() }

// javascript implies semicolons, and reads template and JSX text.
type javascript struct{ stateless }

func (javascript) scan(in *input, pos int, valid tokenSet) token {
	if valid&jsAfterCode == 0 {
		return jsText(in, pos, valid)
	}
	end := in.skip(pos, blank)
	if in.at(end) == '/' && valid.Has(jsSemicolon) && !jsTakesComment(in, end, valid) {
		end = in.skip(cComment(in, end), blank)
	}
	return jsScan(in, pos, end, valid)
}

// jsTakesComment reports whether a statement includes the comment at i, on its last line. Either answer would be
// valid, but the bounds of stored chunks depend on this one: a line comment after an expression is included, unless
// a block comment or the block's end comes next.
func jsTakesComment(in *input, i int, valid tokenSet) bool {
	for in.has(i, "//") {
		i = in.skip(in.lineEnd(i), space)
	}
	return valid.Has(jsLogicalOr) && !in.has(i, "/*") && in.at(i) != '}'
}

// TypeScript returns a scanner for TypeScript.
func TypeScript() treesitter.Scanner { return newScanner[typescript]() }

// typescript differs in that a statement takes in every comment on its last line.
type typescript struct{ stateless }

func (typescript) scan(in *input, pos int, valid tokenSet) token {
	if valid&jsAfterCode == 0 {
		return jsText(in, pos, valid)
	}
	// In "({a}: T) => U", a semicolon after the name would turn the pattern into an object type.
	if valid.Has(jsSemicolon) && !valid.Has(jsLogicalOr) {
		if i := in.nextCode(pos, cComment); in.at(i) == '}' && in.at(in.skip(i+1, space)) == ':' {
			return none()
		}
	}
	return jsScan(in, pos, in.skip(pos, blank), valid)
}

// jsScan implies a semicolon at pos if the statement stops with a line, a block or the text at end.
// Otherwise it looks for the "?" of a conditional.
func jsScan(in *input, pos, end int, valid tokenSet) token {
	switch c := in.at(end); {
	case c == '\n' || c == '\r' || c == '}' || in.atEnd(end) || c >= utf8.RuneSelf && jsIsLineSeparator(in, end):
		if valid.Has(jsSemicolon) && !jsContinues(in, in.nextCode(end, cComment), valid) {
			return emit(jsSemicolon, pos, pos)
		}
	case c != '?':
		return none()
	}
	i := in.skip(pos, space)
	return emitIf(jsIsTernary(in, i), jsTernary, i, i+1)
}

func jsIsLineSeparator(in *input, i int) bool { return in.has(i, "\u2028") || in.has(i, "\u2029") }

// jsContinues reports whether the code at i belongs to the statement or member before it.
func jsContinues(in *input, i int, valid tokenSet) bool {
	afterExpression := valid.Has(jsLogicalOr)
	switch c := in.at(i); c {
	case ';', ',', ':', '=', '?', '|', '&', '^', '%', '>':
		return true // Nothing starts with these.
	case '.':
		return !in.is(i+1, digit)
	case '!':
		return in.at(i+1) == '='
	case '(', '[', '`', '*', '/', '<':
		return afterExpression
	case '+', '-':
		return afterExpression && in.at(i+1) != c
	case 'i':
		end := in.identifierEnd(i)
		word := in.text(span{i, end})
		return afterExpression && (string(word) == "in" || string(word) == "instanceof") && in.at(end) != '$'
	case '{':
		return valid.Has(tsSignatureEnd) // It opens the function's body.
	}
	return false
}

// jsIsTernary reports whether the "?" of a conditional is at i, and not "??", "?." or the mark of something optional.
func jsIsTernary(in *input, i int) bool {
	if in.at(i) != '?' || in.at(i+1) == '?' || in.at(i+1) == '.' && !in.is(i+2, digit) {
		return false
	}
	return !in.atAny(in.skip(i+1, space), ":,)]")
}

// jsText scans the tokens of the states where no statement or expression has just ended.
func jsText(in *input, pos int, valid tokenSet) token {
	switch {
	case valid.Has(jsTemplateChars):
		return jsTemplateText(in, pos)
	case valid.Has(jsJSXText):
		end := in.until(pos, "<>{}&")
		// White space that starts with a line break only lays out the markup.
		if end > pos && (in.at(pos) != '\n' || in.skip(pos, space) < end) {
			return emit(jsJSXText, pos, end)
		}
		return jsLegacyComment(in, pos, end)
	case valid&(1<<jsEscapeSequence|1<<jsRegexPattern) != 0:
		return none()
	}
	i := in.skip(pos, space)
	return jsLegacyComment(in, i, i)
}

func jsTemplateText(in *input, pos int) token {
	const stops = "`\\$"
	i := in.until(pos, stops)
	for in.at(i) == '$' && in.at(i+1) != '{' {
		i = in.until(i+1, stops)
	}
	return emitIf(i > pos && !in.atEnd(i), jsTemplateChars, pos, i)
}

// jsLegacyComment reads a line comment in the style of HTML at i, as a token that begins at start.
func jsLegacyComment(in *input, start, i int) token {
	if !in.has(i, "<!--") && !in.has(i, "-->") {
		return none()
	}
	return emit(jsHTMLComment, start, in.lineEnd(i))
}
