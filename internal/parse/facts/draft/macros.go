package draft

import (
	"bytes"
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lex"
)

// AddUnparsedCalls adds a call for each name in code that a bracket follows, unless it is one already or is declared
// there. A grammar of C takes the call of a macro for a type, a declarator or an error, or never sees it.
func (d *Draft) AddUnparsedCalls(text []byte, lexer *lex.Lexer, since Mark) {
	words := len(text)/64 + 1
	d.known = slices.Grow(d.known[:0], words)[:words]
	clear(d.known)
	set := func(at uint32) {
		if at -= d.Base; int(at) < len(text) {
			d.known[at/64] |= 1 << (at % 64)
		}
	}
	for _, r := range d.refs[since.refs:] {
		if r.Role == facts.Calls && r.Expr != 0 {
			set(r.at)
		}
	}
	for _, v := range d.variables[since.variables:] {
		start := min(v.at-d.Base, chars.Size(text))
		isAssigned := chars.HasSuffix(text[:chars.TrimSpace(text, 0, start)], "=")
		if v.name != 0 && !isAssigned && !chars.IsShouted(text[start:chars.SkipWord(text, start, chars.Size(text))]) {
			set(v.at)
		}
	}
	d.SetSource(text, nil, span{})
	at := 0
	for t := range lexer.Tokens(text) {
		d.addCallsIn(text[:max(at, t.Start)], at)
		at = max(at, t.End)
	}
	d.addCallsIn(text, at)
}

func (d *Draft) addCallsIn(text []byte, from int) {
	for at := from; ; {
		open := bytes.IndexByte(text[at:], '(')
		if open < 0 {
			return
		}
		open += at
		end := uint32(chars.TrimRight(text, at, open, " \t"))
		word, rest := span{Start: chars.WordStart(text, end), End: end}, text[open+1:]
		if at = open + 1; word.Empty() || d.known[word.Start/64]>>(word.Start%64)&1 != 0 || chars.IsDigit(text[word.Start]) || isKeyword(word.Of(text)) {
			continue
		}
		isDeclarator := chars.HasPrefix(rest, "*") || chars.HasPrefix(rest, "&") && !chars.IsShouted(word.Of(text))
		if before := text[:word.Start]; !isDeclarator && !chars.HasSuffix(before, "#") && !chars.HasSuffix(before, "define ") {
			callee := d.Word(word, AsCallee)
			if chars.HasSuffix(before, ".") || chars.HasSuffix(before, "->") || chars.HasSuffix(before, "::") || chars.HasSuffix(before, "~") {
				callee = d.Member(0, d.NameOf(callee))
			}
			d.Refer(word.Start, Ref{Expr: callee, Arguments: facts.AnyCount, Role: facts.Calls})
		}
	}
}

func isKeyword(word []byte) bool {
	switch string(word) {
	case "if", "for", "while", "switch", "return", "sizeof", "defined", "elif", "else", "do", "case", "catch", "typeof", "decltype",
		"noexcept", "operator", "void", "int", "char", "long", "bool", "unsigned", "const", "volatile", "constexpr", "asm", "__attribute__":
		return true
	}
	return false
}
