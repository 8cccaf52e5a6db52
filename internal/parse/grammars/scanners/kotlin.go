package scanners

// The tokens from ktConstructor on are never scanned: they only tell where the parser is.
const (
	ktSemicolon = iota
	ktMemberSemicolon
	ktBlockComment
	ktNotIs
	ktIn
	ktSafeCall
	ktMultilineText
	ktConstructor
	ktGet
	ktSet
	ktDollar // valid inside strings
)

// kotlin decides which line breaks end a statement, and reads nested comments and multi-line strings.
type kotlin struct{ stateless }

func (kotlin) scan(in *input, pos int, valid tokenSet) token {
	if valid.Has(ktMultilineText) {
		return ktMultilineString(in, pos)
	}
	i := in.skip(pos, space)
	if valid&(1<<ktSemicolon|1<<ktMemberSemicolon) == 0 {
		return ktOperator(in, i, valid)
	}
	semicolon := ktMemberSemicolon
	if valid.Has(ktSemicolon) {
		semicolon = ktSemicolon
	}
	switch c := in.at(i); {
	case c == ';':
		return emit(semicolon, i, i+1)
	case c == '/', c == '?' && valid.Has(ktSafeCall):
		return ktOperator(in, i, valid)
	case in.atEnd(i) || in.atAny(in.skip(pos, blank), "\r\n"):
		return emitIf(ktStartsStatement(in, i, valid), semicolon, pos, pos)
	case c == '!':
		// Where a statement could end, the grammar's token leaves out the "!".
		return emitIf(in.hasWord(i, "!is"), ktNotIs, i+1, i+len("!is"))
	}
	return emitIf(in.has(i, "import"), semicolon, pos, pos)
}

func ktMultilineString(in *input, pos int) token {
	for i := in.until(pos, `$"`); !in.atEnd(i); i = in.until(i+1, `$"`) {
		if in.has(i, `"""`) || in.at(i) == '$' && (in.at(i+1) == '{' || in.is(i+1, letter)) {
			return emitText(ktMultilineText, pos, i)
		}
	}
	return none()
}

// ktOperator reads "!is", "in", "?." or a block comment.
func ktOperator(in *input, start int, valid tokenSet) token {
	i := start
	switch in.at(i) {
	case '!':
		return emitIf(in.hasWord(i, "!is"), ktNotIs, i, i+len("!is"))
	case 'i':
		return emitIf(in.hasWord(i, "in"), ktIn, i, i+len("in"))
	case '?':
		if !valid.Has(ktSafeCall) {
			return none()
		}
		if i = in.skip(i+1, space); i > start+1 {
			start = i // the grammar drops a "?" that white space follows
		}
		if in.at(i) == '.' {
			return emit(ktSafeCall, start, i+1)
		}
	}
	if valid.Has(ktDollar) || !in.has(i, "/*") {
		return none()
	}
	return emitText(ktBlockComment, start, in.nestedCommentEnd(i+2))
}

// ktStartsStatement reports whether the line whose code starts at i cannot continue the one before.
func ktStartsStatement(in *input, i int, valid tokenSet) bool {
	for in.at(i) == '@' {
		if valid.Has(ktConstructor) {
			return !in.has(in.skip(in.until(i, " \t\r\n"), space), "constructor")
		}
		if valid&(1<<ktGet|1<<ktSet) == 0 {
			return true
		}
		if i = in.skip(ktAnnotationEnd(in, i), space); in.at(i) == '/' {
			return true
		}
	}
	switch c := in.at(i); c {
	case ',', '.', ':', '*', '%', '<', '>', '=', '{', '[', '|', '&':
		return false
	case '+', '-':
		return in.at(i+1) == c || in.is(i+1, digit)
	case '!':
		return in.at(i+1) != '='
	}
	return ktWordStartsStatement(in, i, valid)
}

// ktAnnotationEnd returns the first white space outside parentheses, or the end of the line.
func ktAnnotationEnd(in *input, i int) int {
	const stops = "( \t\r\n"
	i = in.until(i, stops)
	for in.at(i) == '(' {
		i = in.until(in.until(i, ")\n"), stops)
	}
	return i
}

// ktWordStartsStatement judges a line by its first word after any modifiers.
func ktWordStartsStatement(in *input, i int, valid tokenSet) bool {
	for {
		end := in.skip(i, letter)
		switch string(in.text(span{i, end})) {
		case "public", "private", "protected", "internal", "abstract", "final", "open", "override", "lateinit",
			"vararg", "noinline", "crossinline", "external", "suspend", "inline":
			i = in.skip(end, space)
		case "by", "as", "where", "instanceof":
			return false
		case "in":
			return valid.Has(ktIn) // the condition of a when entry
		case "else":
			return in.has(in.skip(end, space), "->")
		case "constructor":
			return valid.Has(ktMemberSemicolon) || in.atAny(in.skip(end, space), ".=")
		case "get":
			return !valid.Has(ktGet) || in.at(end) == '['
		case "set":
			return !valid.Has(ktSet) || in.atAny(end, "[.") || in.at(end) == '(' && ktCallEndsLine(in, end)
		default:
			return true
		}
	}
}

// ktCallEndsLine tells the call set(x) from a setter, whose body follows on the same line.
func ktCallEndsLine(in *input, paren int) bool {
	return in.at(in.skip(in.until(paren, ")")+1, inlineSpace)) == '\n'
}
