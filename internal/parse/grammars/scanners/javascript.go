package scanners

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

// javascript implies semicolons, and reads template and JSX text.
type javascript struct{ stateless }

func (javascript) scan(in *input, pos int, valid tokenSet) token {
	if valid&(1<<jsSemicolon|1<<jsTernary) == 0 {
		return jsText(in, pos, valid)
	}
	if valid.Has(jsSemicolon) && jsEndsStatement(in, pos, valid.Has(jsLogicalOr)) {
		return emit(jsSemicolon, pos, pos)
	}
	i := in.skip(pos, space)
	if in.at(i) != '?' {
		return none()
	}
	next := in.at(i + 1)
	return emitIf(next != '?' && (next != '.' || in.is(i+2, digit)), jsTernary, i, i+1)
}

// jsEndsStatement reports whether a semicolon is implied at i. After an expression the answer waits until the
// parser has passed the comments on that line, so that they fall inside the statement.
func jsEndsStatement(in *input, i int, afterExpression bool) bool {
	for {
		i = in.skip(i, inlineSpace)
		switch c := in.at(i); {
		case in.atEnd(i), c == '}':
			return true
		case c == '\n':
			return jsStartsStatement(in, in.nextCode(i, cComment))
		case c == "\u2028"[0] && (in.has(i, "\u2028") || in.has(i, "\u2029")):
			return jsStartsStatement(in, in.nextCode(i+len("\u2028"), cComment))
		case c != '/':
			return false
		}
		end, lineEnded := jsTrailingComments(in, i)
		if end == notFound {
			return false
		}
		if lineEnded && !afterExpression && !in.atAny(end, ",=") {
			return true
		}
		if in.atEnd(end) {
			return false
		}
		i = end
	}
}

// jsTrailingComments crosses the comments at i as far as the first block comment that no other touches, and tells
// whether a line ended in them. It returns notFound on meeting a slash that starts no comment.
func jsTrailingComments(in *input, i int) (end int, lineEnded bool) {
	multiline := false
	for ; in.at(i) == '/'; i = in.skip(end, space) {
		if end = cComment(in, i); end == i {
			return notFound, false
		}
		if in.at(i+1) == '*' {
			multiline = multiline || in.hasNewline(i, end)
			if in.at(end) != '/' {
				return end, multiline
			}
		}
	}
	return i, true
}

// jsStartsStatement reports whether the line whose code starts at i cannot continue the one before.
func jsStartsStatement(in *input, i int) bool {
	switch c := in.at(i); c {
	case '`', ',', ':', ';', '*', '%', '<', '>', '=', '[', '(', '?', '^', '|', '&', '/':
		return false
	case '.':
		return in.is(i+1, digit)
	case '+', '-':
		return in.at(i+1) == c
	case '!':
		return in.at(i+1) != '='
	case 'i':
		word := string(in.text(span{i, in.skip(i, letter)}))
		return word != "in" && word != "instanceof"
	}
	return true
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

// typescript differs from javascript where a type, or an optional member, could be meant.
type typescript struct{ stateless }

func (typescript) scan(in *input, pos int, valid tokenSet) token {
	if valid&(1<<jsSemicolon|1<<jsTernary) == 0 {
		return jsText(in, pos, valid)
	}
	i := in.skip(pos, inlineSpace)
	switch c := in.at(i); {
	case !valid.Has(jsSemicolon):
		i = in.skip(i, space)
	case in.atEnd(i):
		return emit(jsSemicolon, pos, pos)
	case c == '}':
		// In ({a}: T) the braces hold a pattern, not statements.
		return emitIf(valid.Has(jsLogicalOr) || in.at(in.skip(i+1, space)) != ':', jsSemicolon, pos, pos)
	case c == '\n':
		code := in.nextCode(i, cComment)
		if tsStartsStatement(in, code, valid) {
			return emit(jsSemicolon, pos, pos)
		}
		// The grammar takes block comments before a conditional's "?" for white space.
		for i = in.skip(i, space); in.at(code) == '?' && in.has(i, "/*"); {
			i = in.skip(cComment(in, i), space)
		}
	}
	return tsTernary(in, i)
}

func tsStartsStatement(in *input, i int, valid tokenSet) bool {
	switch in.at(i) {
	case '.':
		return false
	case '{':
		return !valid.Has(tsSignatureEnd)
	case '(', '[':
		return !valid.Has(jsLogicalOr)
	}
	return jsStartsStatement(in, i)
}

// tsTernary tells a conditional's "?" from "??", "?." and the mark of an optional parameter or member.
func tsTernary(in *input, i int) token {
	if in.at(i) != '?' || in.atAny(i+1, "?.") {
		return none()
	}
	next := in.skip(i+1, space)
	return emitIf(!in.atAny(next, ":),") && (in.at(next) != '.' || in.is(next+1, digit)), jsTernary, i, i+1)
}
