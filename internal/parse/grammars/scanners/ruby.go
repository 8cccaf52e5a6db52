package scanners

import (
	"strings"
	"unicode/utf8"

	"sindexer/internal/parse/treesitter"
)

const (
	rbLineBreak   = iota
	rbNoLineBreak // valid where a line break does not end the statement
	rbSimpleSymbol
	rbStringStart // valid wherever an expression may start
	rbSymbolStart
	rbSubshellStart
	rbRegexStart
	rbStringArrayStart
	rbSymbolArrayStart
	rbHeredocBodyStart
	rbStringContent
	rbHeredocContent
	rbStringEnd
	rbHeredocBodyEnd
	rbHeredocStart
	rbSlash // valid after an operand
	rbBlockAmpersand
	rbSplat
	rbUnaryMinus
	rbNumberMinus
	rbBinaryMinus
	rbTimes
	rbSingletonClass
	rbHashKey
	rbIdentifierBang
	rbConstantBang
	rbHashSplat
	rbPower
	rbIndexBracket
	rbShortInterpolation
)

// Ruby returns a scanner for Ruby.
func Ruby() treesitter.Scanner { return newScanner[ruby]() }

// ruby is the literals and heredocs that are open.
type ruby struct {
	literals stack[rubyLiteral]
	heredocs stack[hereDocument] // in the reverse of the order in which their bodies end
}

// rubyLiteral is a string, symbol, command, regex or word list.
type rubyLiteral struct {
	kind   int  // the token that began it
	opener byte // its first delimiter
	depth  int  // how many brackets like the delimiter are open in its text
	raw    bool // it has no escapes or interpolation
}

func (r *ruby) AppendState(dst []byte) []byte {
	dst = appendInts(dst, len(r.literals))
	for _, l := range r.literals {
		dst = appendInts(dst, l.kind, int(l.opener), l.depth, bit(l.raw))
	}
	return appendHeredocs(dst, r.heredocs)
}

func (r *ruby) SetState(state []byte) {
	s := stateReader(state)
	r.literals = r.literals[:0]
	for range s.int() {
		r.literals.push(rubyLiteral{s.int(), byte(s.int()), s.int(), s.bool()})
	}
	r.heredocs = s.heredocs(r.heredocs)
}

func (r *ruby) scan(in *input, pos int, valid tokenSet) token {
	switch {
	case valid.Has(rbStringContent) && len(r.literals) > 0:
		return r.literalText(in, pos, valid)
	case valid.Has(rbHeredocContent) && len(r.heredocs) > 0:
		return r.heredocText(in, pos, valid)
	}
	i := afterJoinedBlanks(in, pos)
	if in.at(i) == '\n' {
		if h := r.heredocs.top(); h != nil && !h.inBody {
			return r.beginBody(i, valid)
		}
		// A line that begins with ".f" or "&.f" goes on with the statement. After a comment the question comes up again.
		code := in.skip(i, space)
		goesOn := in.at(code) == '#' || in.has(code, "&.") || in.at(code) == '.' && in.at(code+1) != '.'
		if valid.Has(rbLineBreak) && !valid.Has(rbNoLineBreak) && !goesOn {
			return emit(rbLineBreak, pos, pos)
		}
		i = code
	}
	if c := in.at(i); wordChar.has(c) || c >= utf8.RuneSelf {
		return rubyName(in, i, valid)
	}
	return r.punctuation(in, pos, i, valid)
}

// punctuation finds the operator or the start of a literal at i. The token before it ends at pos.
func (r *ruby) punctuation(in *input, pos, i int, valid tokenSet) token {
	// After a name that could be a variable or a method, a sign begins an argument only if it is spaced like "f -x".
	// A range or a splat may lack its operand, so a sign right after one also looks as if it followed a value.
	afterValue := valid.Has(rbSlash) && in.at(pos-1) != '.' && in.at(pos-1) != '*'
	begins := func(kind, width int) bool {
		return valid.Has(kind) && (!afterValue || i > pos && !in.is(i+width, space) && in.at(i+width) != '=')
	}
	sign := func(prefix, infix, width int) token {
		if begins(prefix, width) {
			return emit(prefix, i, i+width)
		}
		return emitIf(in.at(i+width) != '=', infix, i, i+width)
	}
	switch c, next := in.at(i), in.at(i+1); {
	case c == '"' || c == '\'':
		return r.open(in, rbStringStart, i, i, c == '\'', valid)
	case c == '`':
		return r.open(in, rbSubshellStart, i, i, false, valid)
	case c == '/' && begins(rbRegexStart, 1):
		return r.open(in, rbRegexStart, i, i, false, valid)
	case c == '%' && begins(rbStringStart, 1):
		return r.openPercent(in, i, valid)
	case c == ':' && (next == '"' || next == '\''):
		return r.open(in, rbSymbolStart, i, i+1, next == '\'', valid)
	case c == ':' && (!afterValue || i > pos):
		end := rubySymbolEnd(in, i+1)
		return emitIf(end > i+1, rbSimpleSymbol, i, end)
	case c == '<' && next == '<' && valid.Has(rbSingletonClass):
		return emit(rbSingletonClass, i, i+2)
	case c == '<' && next == '<' && begins(rbHeredocStart, 2):
		return r.openHeredoc(in, i)
	case c == '[':
		return emitIf(i == pos || !valid.Has(rbStringStart), rbIndexBracket, i, i+1)
	case c == '&':
		return emitIf(next != '&' && next != '.' && begins(rbBlockAmpersand, 1), rbBlockAmpersand, i, i+1)
	case c == '*' && next == '*':
		return sign(rbHashSplat, rbPower, 2)
	case c == '*':
		return sign(rbSplat, rbTimes, 1)
	case c == '-' && digit.has(next):
		return sign(rbNumberMinus, rbBinaryMinus, 1)
	case c == '-' && next != '>':
		return sign(rbUnaryMinus, rbBinaryMinus, 1)
	}
	return none()
}

// rubyNameEnd returns the end of the name at i, or i if there is none. All that is not ASCII counts as letters.
func rubyNameEnd(in *input, i int) int {
	if in.is(i, digit) {
		return i
	}
	for i = in.skip(i, wordChar); in.at(i) >= utf8.RuneSelf; {
		i = in.skip(i+1, wordChar)
	}
	return i
}

// rubyName finds the key of "key: value", and a name such as "save!".
func rubyName(in *input, i int, valid tokenSet) token {
	end := rubyNameEnd(in, i)
	switch c := in.at(end); {
	case end == i:
		return none()
	case c == ':':
		return emitIf(in.at(end+1) != ':', rbHashKey, i, end)
	case c != '!' || in.at(end+1) == '=' && in.at(end+2) != '>':
		return none()
	case in.is(i, upper) && valid.Has(rbConstantBang):
		return emit(rbConstantBang, i, end+1)
	}
	return emit(rbIdentifierBang, i, end+1)
}

// rubyOperators are the methods that have signs for names. None comes after a prefix of itself.
var rubyOperators = strings.Fields("[]= [] <=> << <= < >> >= > === == =~ != !~ !@ ! +@ + -@ - ~@ ~ ** * / % & | ^ `")

// rubyVariableEnd returns the end of the @a, @@a or $a at i, or i if there is none.
func rubyVariableEnd(in *input, i int) int {
	switch {
	case in.at(i) == '@':
		if name := i + 1 + bit(in.at(i+1) == '@'); rubyNameEnd(in, name) > name {
			return rubyNameEnd(in, name)
		}
	case in.at(i) != '$':
	case in.is(i+1, wordChar):
		return in.skip(i+1, wordChar)
	case in.at(i+1) == '-' && in.is(i+2, letter):
		return i + 3
	case in.atAny(i+1, "!@&`'+~=/\\,;.<>*$?:\""):
		return i + 2
	}
	return i
}

// rubySymbolEnd returns the end of what follows a symbol's colon, or i if no symbol can go on like that.
func rubySymbolEnd(in *input, i int) int {
	if end := rubyNameEnd(in, i); end > i {
		// The "=" of :a=>1 or :a==b belongs to the operator, and so does the "!" of :a!=b.
		operator := in.has(end, "=>") || in.atAny(end, "=!") && in.atAny(end+1, "=~") && in.at(end+2) != '>'
		return end + bit(in.atAny(end, "?!=") && !operator)
	}
	for _, operator := range rubyOperators {
		if in.has(i, operator) {
			return i + len(operator)
		}
	}
	return rubyVariableEnd(in, i)
}

// open begins a literal whose first delimiter is at the given position.
func (r *ruby) open(in *input, kind, start, delimiter int, raw bool, valid tokenSet) token {
	if !valid.Has(kind) || in.atEnd(delimiter) || in.is(delimiter, alnum) {
		return none()
	}
	r.literals.push(rubyLiteral{kind: kind, opener: in.at(delimiter), raw: raw})
	return emit(kind, start, delimiter+1)
}

func (r *ruby) openPercent(in *input, i int, valid tokenSet) token {
	kind := rbStringStart
	switch in.at(i + 1) {
	case 'q', 'Q':
	case 'w', 'W':
		kind = rbStringArrayStart
	case 'i', 'I':
		kind = rbSymbolArrayStart
	case 's':
		kind = rbSymbolStart
	case 'r':
		kind = rbRegexStart
	case 'x':
		kind = rbSubshellStart
	default:
		return r.open(in, kind, i, i+1, false, valid)
	}
	return r.open(in, kind, i, i+2, in.atAny(i+1, "qwis"), valid)
}

// rubyTextStops reports whether an escape or an interpolation begins with c, the byte at i.
func rubyTextStops(in *input, i int, c byte) bool {
	return c == '\\' || c == '#' && (in.at(i+1) == '{' || rubyVariableEnd(in, i+1) > i+1)
}

// rubyShortInterpolation finds the "#" of "#@a". The grammar reads escapes and "#{" itself.
func rubyShortInterpolation(in *input, i int) token {
	return emitIf(in.at(i) == '#' && in.at(i+1) != '{', rbShortInterpolation, i, i+1)
}

func (r *ruby) literalText(in *input, pos int, valid tokenSet) token {
	l := r.literals.top()
	closer := l.opener
	if n := strings.IndexByte("([{<", l.opener); n >= 0 {
		closer = ")]}>"[n]
	}
	isList := l.kind == rbStringArrayStart || l.kind == rbSymbolArrayStart
	i, depth := pos, l.depth
	for ; ; i++ {
		i = in.skip(i, alnum)
		c := in.at(i)
		if in.atEnd(i) || c == closer && depth == 0 || isList && space.has(c) || !l.raw && rubyTextStops(in, i, c) {
			break
		}
		switch c {
		case closer:
			depth--
		case l.opener:
			depth++
		case '\\':
			i += bit(!in.atEnd(i + 1))
		}
	}
	switch {
	case i > pos:
		l.depth = depth
		return emit(rbStringContent, pos, i)
	case in.atEnd(i) || in.at(i) != closer || !valid.Has(rbStringEnd):
		return rubyShortInterpolation(in, i)
	case l.kind == rbRegexStart:
		i = in.skip(i+1, lower) - 1 // its flags
	}
	r.literals.pop()
	return emit(rbStringEnd, pos, i+1)
}

func (r *ruby) openHeredoc(in *input, start int) token {
	h := hereDocument{indented: in.atAny(start+2, "~-")}
	i := start + 2 + bit(h.indented)
	end := max(rubyNameEnd(in, i), in.skip(i, wordChar))
	h.name, h.raw = span{i, end}, in.at(i) == '\''
	if n := strings.IndexByte("'\"`", in.at(i)); n >= 0 {
		h.name = span{i + 1, in.until(i+1, "'\n\"\n`\n"[2*n:2*n+2])}
		if in.at(h.name.end) == in.at(i) {
			end = h.name.end + 1
		}
	}
	if end == i {
		return none()
	}
	// Its body comes after those of the heredocs that this line has already opened.
	r.heredocs.push(h)
	for n := len(r.heredocs) - 1; n > 0 && !r.heredocs[n-1].inBody; n-- {
		r.heredocs[n], r.heredocs[n-1] = r.heredocs[n-1], h
	}
	return emit(rbHeredocStart, start, end)
}

// beginBody begins the next heredoc's body, which includes the line feed at i.
func (r *ruby) beginBody(i int, valid tokenSet) token {
	if valid.Has(rbHeredocBodyStart) {
		r.heredocs.top().inBody = true
	}
	return emit(rbHeredocBodyStart, i, i)
}

func (r *ruby) heredocText(in *input, pos int, valid tokenSet) token {
	h := r.heredocs.top()
	if !h.inBody { // an interpolation in a body has opened it
		if end := in.lineEnd(pos); end > pos {
			return emit(rbHeredocContent, pos, end)
		}
		return r.beginBody(pos, valid)
	}
	i := pos
	for !in.atEnd(i) && !h.endsAt(in, i, "\r\n") && (h.raw || !rubyTextStops(in, i, in.at(i))) {
		i = heredocStep(in, i, "\n\\#")
	}
	switch {
	case i > pos:
		return emit(rbHeredocContent, pos, i)
	case !valid.Has(rbHeredocBodyEnd) || !in.atEnd(i) && !h.endsAt(in, i, "\r\n"):
		return rubyShortInterpolation(in, i)
	}
	end := min(i+h.name.len(), len(in.src))
	r.heredocs.pop()
	return emit(rbHeredocBodyEnd, i, end)
}
