package scanners

import "strings"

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

// rbLiteral is an open string, symbol, regular expression or word array.
type rbLiteral struct {
	kind         int // the token that opened it
	open, close  byte
	depth        int // of the brackets that are open in its text
	interpolates bool
}

// rbHeredoc is a heredoc that has been announced, and whose body has not ended.
type rbHeredoc struct {
	label        span
	indented     bool // its closing label may be indented
	interpolates bool
	started      bool
}

// ruby reads literals and heredocs, and the tokens whose meaning depends on the white space around them.
type ruby struct {
	literals stack[rbLiteral]
	heredocs stack[rbHeredoc] // their bodies follow from first to last
}

func (r *ruby) scan(in *input, pos int, valid tokenSet) token {
	if valid&(1<<rbStringContent|1<<rbStringEnd) != 0 && len(r.literals) > 0 {
		return r.literalText(in, pos, valid)
	}
	if valid.Has(rbHeredocBodyEnd) && len(r.heredocs) > 0 {
		return r.heredocText(in, pos)
	}
	i := rbSkipSpace(in, pos, blank)
	if in.is(i, newline|otherSpace) {
		if valid.Has(rbHeredocBodyStart) && len(r.heredocs) > 0 && !r.heredocs[0].started {
			r.heredocs[0].started = true
			return emit(rbHeredocBodyStart, i, i)
		}
		lineEnd := rbSkipSpace(in, i, inlineSpace)
		i = rbSkipSpace(in, lineEnd, space)
		if i > lineEnd && valid.Has(rbLineBreak) && !valid.Has(rbNoLineBreak) {
			// A method call may continue on the next line, also below comments.
			return emitIf(!in.atAny(i, ".&#") || in.has(i, ".."), rbLineBreak, lineEnd, lineEnd)
		}
	}
	return r.code(in, i, i > pos, valid)
}

// rbSkipSpace crosses the white space in class, and any that a backslash escapes.
func rbSkipSpace(in *input, i int, class byteClass) int {
	for i = in.skip(i, class); in.at(i) == '\\' && in.is(i+1, space); {
		i = in.skip(i+2+bit(in.has(i+1, "\r\n")), class)
	}
	return i
}

// code reads a token outside literals. spaced tells whether white space came before it.
func (r *ruby) code(in *input, i int, spaced bool, valid tokenSet) token {
	switch c := in.at(i); c {
	case '&':
		return emitIf(!in.atAny(i+1, "&.=") && !in.is(i+1, space), rbBlockAmpersand, i, i+1)
	case '*':
		return rbStar(in, i, spaced, valid)
	case '-':
		return rbMinus(in, i, spaced, valid)
	case '[':
		return emitIf(!spaced || !valid.Has(rbStringStart), rbIndexBracket, i, i+1)
	case ':':
		if quote := in.at(i + 1); quote == '"' || quote == '\'' {
			return r.open(emit(rbSymbolStart, i, i+2), quote, quote == '"', valid)
		}
		return emitText(rbSimpleSymbol, i, rbSymbolEnd(in, i+1))
	case '<':
		return r.doubleAngle(in, i, valid)
	case '"', '\'':
		return r.open(emit(rbStringStart, i, i+1), c, c == '"', valid)
	case '`':
		return r.open(emit(rbSubshellStart, i, i+1), c, true, valid)
	case '/':
		if valid.Has(rbSlash) && (!spaced || in.atAny(i+1, " \t\r\n=")) {
			return none()
		}
		return r.open(emit(rbRegexStart, i, i+1), c, true, valid)
	case '%':
		return r.percentLiteral(in, i, valid)
	}
	return rbWord(in, i, valid)
}

// rbStar tells a splat from multiplication, for one star or two. Where both fit, only "a *b" is a splat.
func rbStar(in *input, i int, spaced bool, valid tokenSet) token {
	splat, binary, end := rbSplat, rbTimes, i+1
	if in.at(end) == '*' {
		splat, binary, end = rbHashSplat, rbPower, i+2
	}
	if valid.Has(splat) && (!valid.Has(binary) || spaced && !in.is(end, space)) {
		return emitIf(in.at(end) != '=', splat, i, end)
	}
	return emitIf(in.at(end) != '=', binary, i, end)
}

func rbMinus(in *input, i int, spaced bool, valid tokenSet) token {
	kind := rbUnaryMinus
	switch next := in.at(i + 1); {
	case next == '=' || next == '>':
		return none()
	case valid.Has(rbNumberMinus) && digit.has(next) && (spaced || !valid.Has(rbTimes)):
		kind = rbNumberMinus
	case valid.Has(rbUnaryMinus) && spaced && !space.has(next):
	case valid.Has(rbBinaryMinus):
		kind = rbBinaryMinus
	}
	return emit(kind, i, i+1)
}

// rbWord reads a name that is a hash key, or that ends in "!".
func rbWord(in *input, i int, valid tokenSet) token {
	if valid&(1<<rbHashKey|1<<rbIdentifierBang|1<<rbConstantBang) == 0 || !in.is(i, letter|underscore) {
		return none()
	}
	end := in.skip(i, wordChar)
	switch in.at(end) {
	case ':':
		return emitIf(in.at(end+1) != ':', rbHashKey, i, end)
	case '!':
		return emitIf(in.at(end+1) != '=', rbIdentifierBang+bit(in.is(i, upper)), i, end+1)
	}
	return none()
}

func rbIsNameByte(c byte) bool { return wordChar.has(c) || c > '~' }

// rbSymbolEnd returns the end of the unquoted symbol whose name starts at i, or notFound.
func rbSymbolEnd(in *input, i int) int {
	if in.has(i, "@@") {
		i += 2
	} else if in.atAny(i, "@$") {
		i++
	}
	if !rbIsNameByte(in.at(i)) {
		if i = rbOperatorEnd(in, i); i == notFound {
			return notFound
		}
	}
	for rbIsNameByte(in.at(i)) {
		i++
	}
	i += bit(in.atAny(i, "?!"))
	return i + bit(in.at(i) == '=' && in.at(i+1) != '>')
}

// rbOperators lists the operators that can be methods, each before those that are its prefix.
var rbOperators = [...]string{
	"[]=", "[]", "<=>", "<<", "<=", "<", ">>", ">=", ">", "===", "==", "=~", "!=", "!~", "!", "**", "*",
	"+@", "+", "-@", "-", "~@", "~", "..", "&", "^", "|", "/", "%", "`",
}

func rbOperatorEnd(in *input, i int) int {
	first := in.at(i)
	for _, operator := range &rbOperators {
		if operator[0] == first && in.has(i, operator) {
			return i + len(operator)
		}
	}
	return notFound
}

// doubleAngle reads the "<<" of a singleton class, or the announcement of a heredoc.
func (r *ruby) doubleAngle(in *input, start int, valid tokenSet) token {
	switch {
	case in.at(start+1) != '<':
		return none()
	case valid.Has(rbSingletonClass):
		return emit(rbSingletonClass, start, start+2)
	case !valid.Has(rbHeredocStart):
		return none()
	}
	doc := rbHeredoc{indented: in.atAny(start+2, "-~")}
	i := start + 2 + bit(doc.indented)
	doc.label, doc.interpolates = span{i, in.skip(i, wordChar)}, in.at(i) != '\''
	end := doc.label.end
	const quotes = "'\"`"
	if q := strings.IndexByte(quotes, in.at(i)); q >= 0 {
		doc.label = span{i + 1, in.until(i+1, quotes[q:q+1])}
		end = doc.label.end + 1
	}
	if doc.label.len() == 0 || in.atEnd(doc.label.end) {
		return none()
	}
	r.heredocs.push(doc)
	return emit(rbHeredocStart, start, end)
}

// percentLiteral reads an opening such as %w( or %|.
func (r *ruby) percentLiteral(in *input, start int, valid tokenSet) token {
	kind, i := rbStringStart, start+2
	switch in.at(start + 1) {
	case 'q', 'Q':
	case 's':
		kind = rbSymbolStart
	case 'r':
		kind = rbRegexStart
	case 'x':
		kind = rbSubshellStart
	case 'w', 'W':
		kind = rbStringArrayStart
	case 'i', 'I':
		kind = rbSymbolArrayStart
	default:
		i--
	}
	delimiter := in.at(i)
	if space.has(delimiter) && !valid.Has(rbSlash) {
		delimiter = 0 // the grammar lets only the end of the text close such a literal
	} else if !in.atAny(i, "([{<>}])|!#/\\@$%^&*+-~`,.?:;_\"'") {
		return none()
	}
	return r.open(emit(kind, start, i+1), delimiter, !in.atAny(start+1, "qswi"), valid)
}

// open starts the literal that tok opens, if the parser expects it.
func (r *ruby) open(tok token, delimiter byte, interpolates bool, valid tokenSet) token {
	if !valid.Has(tok.Kind) {
		return none()
	}
	literal := rbLiteral{kind: tok.Kind, open: delimiter, close: delimiter, interpolates: interpolates}
	if n := strings.IndexByte("([{<", delimiter); n >= 0 {
		literal.close = ")]}>"[n]
	}
	r.literals.push(literal)
	return tok
}

func (r *ruby) literalText(in *input, pos int, valid tokenSet) token {
	literal := r.literals.top()
	end, depth := literal.textEnd(in, pos)
	switch {
	case in.atEnd(end) && literal.close != 0:
	case end > pos && valid.Has(rbStringContent):
		literal.depth = depth
		return emit(rbStringContent, pos, end)
	case end == pos && in.at(pos) == literal.close && valid.Has(rbStringEnd):
		if end++; literal.kind == rbRegexStart {
			end = in.skip(end, lower)
		}
		r.literals.pop()
		return emit(rbStringEnd, pos, min(end, len(in.src)))
	case end == pos:
		return emitIf(rbHasShortInterpolation(in, pos), rbShortInterpolation, pos, pos+1)
	}
	return none()
}

// textEnd finds the next escape, interpolation, gap between words or closing delimiter, and the depth there.
func (l *rbLiteral) textEnd(in *input, pos int) (end, depth int) {
	words := l.kind == rbStringArrayStart || l.kind == rbSymbolArrayStart
	depth = l.depth
	for i := pos; ; i++ {
		i = in.skip(i, alnum)
		switch c := in.at(i); {
		case in.atEnd(i), words && space.has(c), c == l.close && depth == 0:
			return min(i, len(in.src)), depth
		case c == l.close:
			depth--
		case c == l.open:
			depth++
		case l.interpolates && (c == '\\' || c == '#' && rbInterrupts(in, i, i > pos)):
			return i, depth
		case c == '\\':
			i++
		}
	}
}

// rbInterrupts reports whether the "#" at i ends a stretch of text. "#@" and "#$" always end one that has begun.
func rbInterrupts(in *input, i int, afterText bool) bool {
	return in.at(i+1) == '{' || afterText && in.atAny(i+1, "@$") || rbHasShortInterpolation(in, i)
}

// rbHasShortInterpolation recognises a variable interpolated without braces, as in "#@name".
func rbHasShortInterpolation(in *input, i int) bool {
	switch {
	case in.has(i, "#$-"):
		return in.is(i+3, letter|underscore)
	case in.has(i, "#$"):
		return in.is(i+2, wordChar) || in.atAny(i+2, "!@&`'+~=/\\,;.<>*$?:\"")
	case in.has(i, "#@"):
		first := in.at(i + 2 + bit(in.at(i+2) == '@'))
		return rbIsNameByte(first) && !digit.has(first)
	}
	return false
}

func (r *ruby) heredocText(in *input, pos int) token {
	doc := &r.heredocs[0]
	if in.atEnd(pos) || doc.closesAt(in, pos) {
		end := min(pos+doc.label.len(), len(in.src))
		r.heredocs.dropFirst()
		return emit(rbHeredocBodyEnd, pos, end)
	}
	if end := doc.textEnd(in, pos); end > pos {
		return emit(rbHeredocContent, pos, end)
	}
	return emitIf(rbHasShortInterpolation(in, pos), rbShortInterpolation, pos, pos+1)
}

func (d *rbHeredoc) closesAt(in *input, i int) bool {
	n := d.label.len()
	return in.shared(i, d.label) == n && in.atAny(in.skip(i+n, blank), "\r\n")
}

// textEnd finds the next escape, interpolation or closing label. To the grammar, hashes alone are no text.
func (d *rbHeredoc) textEnd(in *input, pos int) int {
	stops, text := "\r\n", pos
	if d.interpolates {
		stops, text = "\r\n\\#", pos+in.count(pos, '#')
	}
	i := in.until(pos, stops)
	for ; !in.atEnd(i); i = in.until(i+1, stops) {
		switch c := in.at(i); {
		case c == '\\' && i <= text, c == '#' && i < text && rbInterrupts(in, i, false):
			return pos
		case c == '\\':
			return i - bit(in.at(i-1) == '#')
		case c == '#':
			if rbInterrupts(in, i, i > text) {
				return i
			}
		default:
			if label := in.skip(i+1, blank); (d.indented || label == i+1) && d.closesAt(in, label) {
				return label
			}
		}
	}
	return i
}

func (r *ruby) AppendState(dst []byte) []byte {
	dst = appendInts(dst, len(r.literals))
	for _, l := range r.literals {
		dst = appendInts(dst, l.kind, int(l.open), int(l.close), l.depth, bit(l.interpolates))
	}
	for _, d := range r.heredocs {
		dst = appendInts(dst, d.label.start, d.label.end, bit(d.indented), bit(d.interpolates), bit(d.started))
	}
	return dst
}

func (r *ruby) SetState(state []byte) {
	s := stateReader(state)
	r.literals, r.heredocs = r.literals[:0], r.heredocs[:0]
	for range s.int() {
		r.literals.push(rbLiteral{
			kind: s.int(), open: byte(s.int()), close: byte(s.int()), depth: s.int(), interpolates: s.bool(),
		})
	}
	for s.more() {
		r.heredocs.push(rbHeredoc{label: s.span(), indented: s.bool(), interpolates: s.bool(), started: s.bool()})
	}
}
