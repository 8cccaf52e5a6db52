package scanners

import (
	"bytes"
	"strings"

	"sindexer/internal/parse/treesitter"
)

const (
	shHeredocStart = iota
	shPlainHeredocBody
	shHeredocBodyStart
	shHeredocContent
	shHeredocEnd
	shFileDescriptor
	shEmptyValue
	shConcat
	shVariableName
	shTestOperator
	shRegex
	shRegexNoSlash
	shRegexNoSpace
	shExpansionWord
	shGlob
	shBareDollar
	shRangeBrace
	shDoubleHash
	shFinalHash
	shFinalBang
	shFinalEquals
	shCloseBrace // valid inside ${...}
	shCloseBracket
	shHeredocArrow
	shHeredocDashArrow
	shNewline
	shOpenParen
)

// bashBreaks are the characters that end a word unless they are quoted.
const bashBreaks = " \t\r\n;&|()<>\x00"

// Bash returns a scanner for Bash.
func Bash() treesitter.Scanner { return newScanner[bash]() }

// bash is the heredocs that are open.
type bash struct{ heredocs stack[hereDocument] }

func (b *bash) AppendState(dst []byte) []byte { return appendHeredocs(dst, b.heredocs) }

func (b *bash) SetState(state []byte) {
	r := stateReader(state)
	b.heredocs = r.heredocs(b.heredocs)
}

func (b *bash) scan(in *input, pos int, valid tokenSet) token {
	switch {
	case len(b.heredocs) > 0 && (valid.Has(shPlainHeredocBody) || valid.Has(shHeredocEnd)):
		return b.heredocText(in, pos, valid)
	case valid.Has(shHeredocStart):
		return b.openHeredoc(in, pos)
	case valid.Has(shEmptyValue) && in.atAny(pos, " \t\r\n;&|)\x00"):
		return emit(shEmptyValue, pos, pos)
	case valid.Has(shConcat) && bashWordGoesOn(in, pos, valid):
		return emit(shConcat, pos, pos)
	}
	if tok := bashExpansionPart(in, pos, valid); tok.Kind != noKind {
		return tok
	}
	i := afterJoinedBlanks(in, pos)
	if len(b.heredocs) > 0 && valid.Has(shNewline) {
		// A heredoc's text comes before what follows the "&&" or "|" at the end of its line. The grammar has no rule for
		// that, so the operator goes with the line end.
		if end := in.skip(i+in.count(i, '|')+2*bit(in.has(i, "&&")), inlineSpace); in.at(end) == '\n' {
			return emit(shNewline, i, end+1)
		}
	}
	for in.at(i) == '\n' {
		switch {
		case valid.Has(shNewline):
			return emit(shNewline, i, i+1)
		case valid.Has(shFileDescriptor) && valid.Has(shConcat):
			// This reading of a command needs more, such as a name after "a=1 b=2", and would take it from the next line.
			// A descriptor that no redirect follows ends that reading, and leaves the one that stops here.
			return emit(shFileDescriptor, i, i+1)
		}
		i = afterJoinedBlanks(in, i+1)
	}
	if valid.Has(shNewline) && !valid.Has(shConcat) && !valid.Has(shFileDescriptor) && string(in.word(i)) == "do" {
		return emit(shNewline, pos, pos) // The grammar wants a terminator in "for name do".
	}
	if valid.Has(shRegexNoSpace) {
		return bashRegex(in, i, in.at(pos-1) == '~')
	}
	if valid.Has(shGlob) {
		if end := bashGlobEnd(in, i); end > i {
			return emit(shGlob, i, end)
		}
	}
	switch c := in.at(i); {
	case c == '$':
		return emitIf(!in.is(i+1, wordChar) && !in.atAny(i+1, "{(['\"`*@?!#-$"), shBareDollar, i, i+1)
	case c == '-':
		end := in.skip(i+1, letter)
		return emitIf(end > i+1 && in.is(end, space), shTestOperator, i, end)
	case c == '{':
		dots := in.skip(i+1, digit)
		end := in.skip(dots+2, digit)
		return emitIf(dots > i+1 && in.has(dots, "..") && end > dots+2 && in.at(end) == '}', shRangeBrace, i, i+1)
	case wordChar.has(c) && in.at(i-1) == '$':
		return emit(shVariableName, i, in.skip(i, wordChar))
	case digit.has(c):
		end := in.skip(i, digit)
		return emitIf(in.atAny(end, "<>"), shFileDescriptor, i, end)
	case wordChar.has(c) && valid.Has(shVariableName):
		end := in.skip(i, wordChar)
		return emitIf(in.atAny(end, "=[") || in.has(end, "+="), shVariableName, i, end)
	}
	return none()
}

// bashWordGoesOn reports whether what is at i belongs to the word that precedes it.
func bashWordGoesOn(in *input, i int, valid tokenSet) bool {
	switch c := in.at(i); {
	case valid.Has(shCloseBrace):
		return c != '}' && !in.atEnd(i)
	case c == ']':
		return !valid.Has(shCloseBracket)
	case c == '\\':
		return !in.atAny(i+1, "\r\n")
	case c == '`': // it opens a command if the backquotes on the rest of the line pair up
		end := in.lineEnd(i)
		for in.at(end-1) == '\\' && !in.atEnd(end) {
			end = in.lineEnd(end + 1)
		}
		return bytes.Count(in.text(span{i, end}), []byte("`"))%2 == 0
	}
	return !in.atAny(i, bashBreaks)
}

// bashExpansionPart finds the operators, patterns and default values inside ${...}.
func bashExpansionPart(in *input, i int, valid tokenSet) token {
	switch {
	case valid.Has(shExpansionWord):
		end := i
		for !in.atEnd(end) && !in.atAny(end, "}\"'`") && !bashExpands(in, end) && !in.has(end, "$'") {
			end += 1 + bit(in.at(end) == '\\')
		}
		return emitText(shExpansionWord, i, min(end, len(in.src)))
	case valid.Has(shRegexNoSlash) && in.at(i) != '"' && !in.has(i, "$("):
		return emitText(shRegexNoSlash, i, bashTextEnd(in, i, "/}"))
	case valid.Has(shRegex) && valid.Has(shCloseBrace) && !in.atAny(i, `"'`):
		return emitText(shRegex, i, bashTextEnd(in, i, "}"))
	case valid.Has(shDoubleHash) && in.has(i, "##"):
		return emit(shDoubleHash, i, i+2)
	}
	if n := strings.IndexByte("#!=", in.at(i)); n >= 0 && valid.Has(shFinalHash+n) {
		return emitIf(in.at(i+1) == '}' || in.has(i+1, "#}") && n == 1, shFinalHash+n, i, i+1)
	}
	return none()
}

// bashExpands reports whether a parameter or a command is substituted at i.
func bashExpands(in *input, i int) bool {
	return in.at(i) == '$' && (in.is(i+1, wordChar) || in.atAny(i+1, "{(*@?!#-$"))
}

// bashTextEnd returns the position of the first of stops that is outside escapes, quotes, ${...} and $(...).
// If ")" is among the stops, plain parentheses group text too.
func bashTextEnd(in *input, i int, stops string) int {
	groups := strings.Contains(stops, ")")
	for parens, braces := 0, 0; !in.atEnd(i); i++ {
		switch c := in.at(i); {
		case parens+braces == 0 && in.atAny(i, stops):
			return i
		case c == '\\':
			i++
		case c == '\'':
			i = in.until(i+1, "'")
		case c == '"':
			for i = in.until(i+1, `"\`); in.at(i) == '\\'; {
				i = in.until(i+2, `"\`)
			}
		case c == '(' && (groups && braces == 0 || parens > 0 || in.at(i-1) == '$'):
			parens++
		case c == ')' && parens > 0:
			parens--
		case c == '{' && in.at(i-1) == '$':
			braces++
		case c == '}' && braces > 0:
			braces--
		}
	}
	return len(in.src)
}

// bashRegex finds the pattern after "=~", or after "=" in [[...]], where the grammar lets it end the test only.
// What the grammar can read as a word, a string or a substitution is left to it.
func bashRegex(in *input, i int, isMatch bool) token {
	end := bashTextEnd(in, i, " \t\r\n)")
	word := in.skip(i+bit(in.at(i) == '$'), wordChar)
	for in.at(word) == '-' {
		word = in.skip(word+1, wordChar)
	}
	quoted := (in.atAny(i, `"'`) || in.has(i, "$'")) && in.at(bashTextEnd(in, i, " \t\r\n(")) != '('
	plain := word >= end || quoted || in.has(i, "$(")
	return emitIf(!plain && (isMatch || in.has(in.skip(end, space), "]]")), shRegexNoSpace, i, end)
}

// bashGlobEnd returns the end of the glob at i, in a case or a comparison, or i if an ordinary word will do.
func bashGlobEnd(in *input, i int) int {
	if in.atAny(i, "#($\"'`") {
		return i
	}
	word := in.text(span{i, bashTextEnd(in, i, " \t\r\n;&|)<>")})
	glob := word
	for n := 0; n < len(glob); n += 1 + bit(word[n] == '\\') {
		if strings.IndexByte("$\"'`", word[n]) >= 0 {
			glob = word[:n]
		}
	}
	if bytes.IndexByte(glob, '(') >= 0 || bashHasExtendedGlob(word) {
		return i + len(word)
	}
	// The grammar lets one string interrupt a glob.
	quoted, isString := bytes.CutPrefix(word[len(glob):], []byte(`"`))
	_, rest, _ := bytes.Cut(quoted, []byte(`"`))
	fits := len(quoted) == 0 || isString && !bytes.ContainsAny(rest, "$\"'`")
	if fits && (bytes.ContainsAny(glob, "*?[") || in.at(i) == '-' || in.at(i-1) == '"') {
		return i + len(glob)
	}
	return i
}

func bashHasExtendedGlob(word []byte) bool {
	i := bytes.IndexByte(word, '(')
	return i > 0 && strings.IndexByte("@+*?!", word[i-1]) >= 0 && !bytes.ContainsAny(word[:i], `"'`)
}

func (b *bash) openHeredoc(in *input, pos int) token {
	start := in.skip(pos, blank)
	end := bashTextEnd(in, start, bashBreaks)
	if end == start {
		return none()
	}
	h := hereDocument{name: span{start, end}, indented: in.at(pos-1) == '-', raw: in.atAny(start, `'"\`)}
	if h.raw {
		name := in.skip(start+1, blank)
		h.name = span{name, max(name, end-bit(in.at(start) != '\\'))}
		h.indented = h.indented || name > start+1
	}
	b.heredocs.push(h)
	return emit(shHeredocStart, start, end)
}

func (b *bash) heredocText(in *input, pos int, valid tokenSet) token {
	const followers = "\r\n)`" // a heredoc may end along with the command substitution that holds it
	h, i := b.heredocs.top(), pos
	for !in.atEnd(i) && !h.endsAt(in, i, followers) && (h.raw || !bashExpands(in, i)) {
		if !h.raw && in.at(i) == '\\' && in.atAny(i+1, `$\`) {
			i++
		}
		i = heredocStep(in, i, "\n\\$")
	}
	ended := in.atEnd(i) || h.endsAt(in, i, followers)
	switch {
	case valid.Has(shPlainHeredocBody) && ended:
		return emit(shPlainHeredocBody, pos, i)
	case valid.Has(shPlainHeredocBody):
		return emit(shHeredocBodyStart, pos, i)
	case i > pos || !ended || !valid.Has(shHeredocEnd):
		return emitText(shHeredocContent, pos, i)
	}
	end := min(i+h.name.len(), len(in.src))
	b.heredocs.pop()
	return emit(shHeredocEnd, i, end)
}
