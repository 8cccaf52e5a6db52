package scanners

import "sindexer/internal/parse/treesitter"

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

// Kotlin returns a scanner for Kotlin.
func Kotlin() treesitter.Scanner { return newScanner[kotlin]() }

// kotlin ends a statement at a line break, unless the next line can only continue it.
type kotlin struct{ stateless }

func (kotlin) scan(in *input, pos int, valid tokenSet) token {
	switch {
	case valid.Has(ktMultilineText):
		return emitText(ktMultilineText, pos, ktTextEnd(in, pos))
	case valid.Has(ktDollar):
		return none()
	}
	i := in.skip(pos, space)
	if valid.Has(ktSemicolon) || valid.Has(ktMemberSemicolon) {
		if tok := ktStatementEnd(in, pos, i, valid); tok.Kind != noKind {
			return tok
		}
	}
	switch in.at(i) {
	case '/':
		if in.at(i+1) == '*' {
			return emitText(ktBlockComment, i, nestingComment(in, i))
		}
	case '?':
		dot := in.skip(i+1, space)
		return emitIf(in.at(dot) == '.', ktSafeCall, i, dot+1)
	case '!':
		return emitIf(string(in.word(i+1)) == "is", ktNotIs, i, i+3)
	case 'i':
		// This one starts a when entry. After an expression, "in" is the grammar's own operator.
		return emitIf(string(in.word(i)) == "in" && !valid.Has(ktSemicolon), ktIn, i, i+2)
	}
	return none()
}

// ktStatementEnd returns the written or implied semicolon at pos, where white space runs up to i.
func ktStatementEnd(in *input, pos, i int, valid tokenSet) token {
	kind := ktSemicolon
	if !valid.Has(kind) {
		kind = ktMemberSemicolon
	}
	if in.at(i) == ';' {
		next := in.nextCode(i+1, nestingComment)
		return emitIf(!ktIsElse(in, next) && !ktResumesDeclaration(in, next, valid), kind, i, i+1)
	}
	next := in.nextCode(i, nestingComment)
	switch {
	case next > i && in.hasNewline(in.afterComments(i, nestingComment), next):
		return none() // The line break after the comments decides.
	case in.atEnd(next), in.at(next) == '}' && kind == ktMemberSemicolon:
		return emit(kind, pos, pos)
	case in.at(next) == ';' || !in.hasNewline(pos, next):
		return none()
	}
	return emitIf(!ktContinues(in, next) && !ktResumesDeclaration(in, next, valid), kind, pos, pos)
}

// ktContinues reports whether the code at i cannot start a statement.
func ktContinues(in *input, i int) bool {
	word := in.word(i)
	switch after := i + len(word); string(word) {
	case "":
		return in.atAny(i, ".?&|=,{:*/%<>") && !in.has(i, "::") || in.has(i, "->")
	case "as":
		return true
	case "by", "where": // These and the next two may also be names.
		return in.is(after, space) && in.at(in.skip(after, space)) != '='
	case "catch":
		parameter := in.skip(in.skip(after, space)+1, space)
		return in.at(in.skip(after, space)) == '(' && (in.at(parameter) == '@' || in.at(in.skip(in.skip(parameter, wordChar), space)) == ':')
	case "finally":
		return in.at(in.nextCode(after, nestingComment)) == '{'
	}
	return ktIsElse(in, i)
}

// ktIsElse reports whether the else of an if, rather than that of a when, is at i.
func ktIsElse(in *input, i int) bool {
	return string(in.word(i)) == "else" && !in.has(in.skip(i+len("else"), space), "->")
}

// ktResumesDeclaration reports whether an accessor or a primary constructor that the parser awaits starts at i.
func ktResumesDeclaration(in *input, i int, valid tokenSet) bool {
	if valid&(1<<ktConstructor|1<<ktGet|1<<ktSet) == 0 {
		return false
	}
	for {
		end := in.skip(i, wordChar)
		switch string(in.text(span{i, end})) {
		case "constructor":
			return valid.Has(ktConstructor)
		case "get":
			return valid.Has(ktGet) && ktIsAccessor(in, end, true)
		case "set":
			return valid.Has(ktSet) && ktIsAccessor(in, end, false)
		case "public", "protected", "internal", "private", "inline", "external", "actual", "final", "override":
		default:
			if in.at(i) != '@' {
				return false
			}
			end = ktAnnotationEnd(in, i)
		}
		i = in.nextCode(end, nestingComment)
	}
}

// ktIsAccessor tells an accessor from a call or a variable of the same name, by what follows the name at i.
func ktIsAccessor(in *input, i int, getter bool) bool {
	if i = in.skip(i, inlineSpace); in.at(i) != '(' {
		return in.atEnd(i) || in.atAny(i, "\n;}/")
	}
	end := ktGroupEnd(in, i)
	return in.atAny(in.nextCode(end, nestingComment), "={:") && getter == (in.skip(i+1, space) == end-1)
}

func ktAnnotationEnd(in *input, i int) int {
	for in.atAny(i, "@.:") {
		i = in.skip(i+1, wordChar)
	}
	if in.atAny(i, "([") {
		return ktGroupEnd(in, i)
	}
	return i
}

// ktGroupEnd returns the position after the bracket that closes the one at i.
func ktGroupEnd(in *input, i int) int {
	for depth, quoted := 0, false; !in.atEnd(i); i++ {
		switch c := in.at(i); {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return i
}

// ktTextEnd returns where a multiline string's text gives way to an interpolation or the last three of its quotes.
func ktTextEnd(in *input, i int) int {
	for i = in.until(i, `"$`); !in.atEnd(i); i = in.until(i+1, `"$`) {
		if in.has(i, `"""`) {
			return i + in.count(i, '"') - 3
		}
		if in.at(i) == '$' && (in.at(i+1) == '{' || in.is(i+1, letter|underscore)) {
			return i
		}
	}
	return notFound
}
