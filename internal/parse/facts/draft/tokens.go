package draft

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// Tokens says how to read code that has no tree: the body or arguments of a macro, or a language without a grammar.
type Tokens struct {
	Lexer *lex.Lexer
	// Guess marks the references as found by name alone, and leaves out what is not called.
	Guess bool
	// BareCalls says that any name may be a call.
	BareCalls bool
	// Blocks says that a block, like brackets, has the value that it ends in, and that "let" and closures
	// declare variables.
	Blocks bool
}

// An openBracket holds what is being called or indexed.
type openBracket struct {
	op      facts.Op
	operand Expr
	// isMacro says that it follows the name of one.
	isMacro bool
	commas  int32
}

// A tokenReader follows chains such as a.b().c through text.
type tokenReader struct {
	*Draft
	Tokens
	// chain is the value of what was read last, and joined says that a dot or the like has followed it.
	chain                   Expr
	joined, called, isMacro bool
	previous                span
	// branch is the value of the block before an "else".
	branch Expr
	locals []local
	// parameter counts from 1 those of the closure whose bars are open, at the depth closureDepth.
	parameter, closureDepth int
}

// ReadTokens adds the references in a span of code, and returns the value that it ends in.
func (d *Draft) ReadTokens(code symbol.Span, how Tokens) Expr {
	d.tokens = d.tokens[:0]
	r, at := tokenReader{Draft: d, Tokens: how}, code.Start
	for t := range how.Lexer.Tokens(code.Of(d.source)) {
		r.read(at, code.Start+uint32(t.Start))
		if at = max(at, code.Start+uint32(t.End)); t.Kind == lex.String {
			r.chain, r.joined = d.Builtin("string"), false
		}
	}
	r.read(at, code.End)
	return r.chain
}

func (r *tokenReader) read(at, end uint32) {
	text := r.source[:end]
	for at < end {
		c, next := text[at], at+1
		switch {
		case chars.IsWordByte(c):
			next = r.word(text, at)
		case c == '.' && !chars.HasPrefix(text[at:], "..") && (at == 0 || text[at-1] != '.'):
			r.joined = true
		case chars.HasPrefix(text[at:], "::<"):
			next = skipTypeArguments(text, at+2)
		case chars.HasPrefix(text[at:], "::"), chars.HasPrefix(text[at:], "->") && !chars.HasPrefix(text[at:], "-> "):
			r.joined, next = true, at+2
		case c == '(' || c == '[' || c == '{':
			r.open(c)
		case c == ')' || c == ']' || c == '}':
			r.endLocals(at)
			r.close(at > 0 && text[at-1] == '(')
		case r.Blocks && (c == ',' || c == ';' || c == '|'):
			r.punctuate(text, at)
			r.chain, r.joined, r.called, r.previous = 0, false, false, span{}
		case c == '?' && !r.Guess:
			r.chain = r.Apply(facts.Element, r.chain)
		case !chars.IsSpace(c) && c != '\\' && (c != '!' || !r.called):
			r.chain, r.joined, r.called, r.previous = 0, false, false, span{}
		}
		at = next
	}
}

func (r *tokenReader) open(bracket byte) {
	var b openBracket
	switch previous := r.previous.Of(r.source); {
	case r.called && (bracket == '(' || r.isMacro):
		b = openBracket{op: facts.Call, operand: r.chain, isMacro: r.isMacro}
	case bracket == '[':
		b = openBracket{op: facts.Element, operand: r.chain}
	case bracket == '{' && len(previous) > 0 && chars.IsUpper(previous[0]) && !chars.IsShouted(previous):
		b = openBracket{op: facts.Instance, operand: r.chain}
	case bracket == '{' && string(previous) == "else":
		b.operand = r.branch
	}
	r.previous = span{}
	r.tokens, r.chain, r.joined, r.called = append(r.tokens, b), 0, false, false
}

func (r *tokenReader) close(isEmpty bool) {
	inner, last := r.chain, len(r.tokens)-1
	if r.chain, r.joined, r.called, r.previous = 0, false, false, (span{}); last < 0 {
		return
	}
	b := r.tokens[last]
	if r.tokens = r.tokens[:last]; b.commas > 0 {
		inner = 0
	}
	switch {
	case b.op == facts.Element:
		r.chain = r.Apply(b.op, b.operand)
	case r.Guess:
	case b.isMacro:
		r.chain = r.MacroCall(b.operand, inner)
	case b.op == facts.Call:
		call := facts.Expr{Op: facts.Call, A: b.operand, N: facts.AnyCount}
		if isEmpty {
			call.N = 0
		}
		r.chain = r.Add(call)
	case !r.Blocks:
	case b.op == facts.Instance:
		r.chain = r.Apply(b.op, b.operand)
	default:
		r.chain = r.FirstKnown(b.operand, inner)
		r.branch = r.chain
	}
}

// word reads the word at an offset, and returns its end.
func (r *tokenReader) word(text []byte, at uint32) uint32 {
	word := span{Start: at, End: chars.SkipWord(text, at, chars.Size(text))}
	if rest := text[word.End:]; r.BareCalls && len(rest) > 0 && (rest[0] == '?' || rest[0] == '!') && !chars.HasPrefix(rest[1:], "=") {
		word.End++
	}
	introducer, rest, joined := r.previous, text[word.End:], r.joined
	r.previous, r.joined, r.called = word, false, isCall(rest)
	// Nothing is known of a number, a macro's own variable, or a name that is pasted together.
	if joined && r.Blocks && r.chain != 0 && word.End == at+1 && chars.IsDigit(text[at]) {
		r.chain = r.Part(r.chain, int(text[at]-'0'))
		return word.End
	} else if chars.IsDigit(text[at]) || !r.Guess && (isPasted(text[:at], rest) || at > 0 && text[at-1] == '$' && !chars.HasPrefix(rest, "::")) {
		r.chain, r.called = 0, false
		return word.End
	}
	if r.Blocks && !joined && r.declares(word, introducer) {
		r.chain = 0
		return word.End
	}
	ref := Ref{Arguments: facts.AnyCount, Role: facts.Calls, guessed: r.Guess}
	if r.isMacro = r.called && rest[0] == '!'; r.isMacro {
		ref.Labels = facts.MacroCall
	}
	switch name := facts.NameOf(word.Of(text)); {
	case joined && string(word.Of(text)) == "await" && !r.called:
		r.chain = r.Apply(facts.Await, r.chain)
		return word.End
	case joined:
		r.chain = r.Member(r.chain, name)
	case chars.HasPrefix(rest, "::") && !r.called:
		r.chain = r.Name(name, at, AsType)
	case r.isMacro:
		r.chain = r.Name(name, at, AsMacro)
	case r.called:
		r.chain = r.Name(name, at, AsCallee)
	default:
		r.chain = r.Name(name, at, AsValue)
	}
	switch ref.Expr = r.chain; {
	case !joined && (introducesName(introducer.Of(text)) || isKeyword(word.Of(text))):
		return word.End
	case r.Guess && introducesBase(introducer.Of(text)):
		if ref.Role = facts.Inherits; chars.HasPrefix(rest, ".") { // The base is the last part of the name.
			r.previous = introducer
			return word.End
		}
	case r.called || r.BareCalls && (at == 0 || text[at-1] != ':' || joined) && !chars.HasPrefix(rest, ": "):
	case r.Guess && chars.IsUpper(text[at]):
		ref.Role = facts.Mentions
	case r.Guess || !r.Minor && (joined && text[at-1] != ':' || chars.IsShouted(word.Of(text))) || chars.HasPrefix(rest, ": "):
		return word.End
	case chars.HasPrefix(rest, "::"):
		ref.Role = facts.Mentions
	default:
		ref.Role = facts.Reads
	}
	r.Refer(at, ref)
	return word.End
}

func isCall(rest []byte) bool {
	if chars.HasPrefix(rest, "::<") {
		rest = rest[skipTypeArguments(rest, 2):]
	}
	return chars.HasPrefix(rest, "(") || chars.HasPrefix(rest, " (") ||
		len(rest) > 1 && rest[0] == '!' && (rest[1] == '(' || rest[1] == '[' || rest[1] == '{')
}

func isPasted(before, after []byte) bool {
	return chars.HasSuffix(bytes.TrimRight(before, " "), "#") || chars.HasPrefix(bytes.TrimLeft(after, " "), "##")
}

// skipTypeArguments returns the end of the angle brackets that open at an offset, or of the first if that is not near.
func skipTypeArguments(text []byte, open uint32) uint32 {
	const longest = 256
	for at, depth := open, 0; at < min(chars.Size(text), open+longest); at++ {
		switch text[at] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return open + 1
}

// introducesName reports whether the name after a word is being defined.
func introducesName(word []byte) bool {
	switch string(word) {
	case "fn", "let", "mut", "def", "defp", "defmacro", "defmacrop", "spec", "callback":
		return true
	}
	return false
}

func introducesBase(word []byte) bool {
	switch string(word) {
	case "use", "behaviour", "behavior", "instance", "defimpl", "extends":
		return true
	}
	return false
}
