package scanners

import "sindexer/internal/parse/treesitter"

const (
	csOptionalSemicolon = iota
	csRegularStart
	csVerbatimStart
	csRawInterpolationStart
	csOpenQuote
	csCloseQuote
	csOpenBrace
	csCloseBrace
	csInterpolationText
	csRawStart
	csRawEnd
	csRawContent
	csLambdaParen
	csIfBeforeElse
)

// csRawQuotes is the least number of quotes that opens a raw string.
const csRawQuotes = 3

// csString is an open string that is interpolated, raw or both.
type csString struct {
	kind    int // the token that opened it
	dollars int // as many braces open a hole
	quotes  int
}

// CSharp returns a scanner for C#.
func CSharp() treesitter.Scanner { return newScanner[csharp]() }

// csharp reads interpolated and raw strings, and two tokens that depend on what follows them.
type csharp struct{ strings stack[csString] }

func (c *csharp) scan(in *input, pos int, valid tokenSet) token {
	if valid.Has(csOptionalSemicolon) {
		return emit(csOptionalSemicolon, pos, pos+bit(in.at(pos) == ';'))
	}
	const insideString = 1<<csOpenQuote | 1<<csInterpolationText | 1<<csRawEnd | 1<<csRawContent
	str := c.strings.top()
	if valid&insideString != 0 && str != nil {
		return c.insideString(in, pos, valid)
	}
	i := in.skip(pos, space)
	switch in.at(i) {
	case '(':
		return emitIf(valid.Has(csLambdaParen) && csIsLambdaWithModifiers(in, i+1), csLambdaParen, i, i+1)
	case '#':
		return csDirective(in, i, valid)
	case '"', '$', '@':
		return c.openString(in, i, valid)
	case '}':
		if str != nil && valid.Has(csCloseBrace) && in.count(i, '}') >= str.dollars {
			return emitText(csCloseBrace, pos, i+str.dollars)
		}
	}
	return none()
}

// csIsLambdaWithModifiers reports whether the text after a "(" is like "a, ref b) =>": parameters without types, of
// which one at least has a modifier.
func csIsLambdaWithModifiers(in *input, i int) bool {
	for modified := false; ; {
		start := in.nextCode(i, cComment)
		end := in.identifierEnd(start + bit(in.at(start) == '@'))
		switch i = in.nextCode(end, cComment); {
		case end == start:
			return false
		case in.at(i) == ')':
			return modified && in.has(in.nextCode(i+1, cComment), "=>")
		case in.at(i) == ',':
			i++
		case csIsParameterModifier(in.text(span{start, end})):
			modified = true
		default:
			return false
		}
	}
}

func csIsParameterModifier(word []byte) bool {
	switch string(word) {
	case "in", "out", "readonly", "ref", "scoped":
		return true
	}
	return false
}

// csDirective reads an "#if" whose code starts with "else", and so continues the statement before it.
func csDirective(in *input, start int, valid tokenSet) token {
	name := in.skip(start+1, blank)
	if !valid.Has(csIfBeforeElse) || !in.hasWord(name, "if") {
		return none()
	}
	code := in.nextCode(in.lineEnd(name), cComment)
	return emitIf(string(in.text(span{code, in.identifierEnd(code)})) == "else", csIfBeforeElse, start, name+len("if"))
}

// openString reads the quotes that open a plain raw string, or the prefix of an interpolated one.
func (c *csharp) openString(in *input, start int, valid tokenSet) token {
	verbatim := in.at(start) == '@'
	end := start + bit(verbatim)
	str := csString{kind: csRegularStart, dollars: in.count(end, '$'), quotes: 1}
	end += str.dollars
	if !verbatim && in.at(end) == '@' {
		verbatim = true
		end++
	}
	switch quotes := in.count(end, '"'); {
	case end == start && quotes >= csRawQuotes:
		str.kind, str.quotes = csRawStart, quotes
		end += quotes
	case quotes == 0 || str.dollars == 0:
		return none()
	case verbatim:
		str.kind = csVerbatimStart
	case quotes >= csRawQuotes:
		str.kind, str.quotes = csRawInterpolationStart, quotes
	}
	if !valid.Has(str.kind) {
		return none()
	}
	c.strings.push(str)
	return emit(str.kind, start, end)
}

func (c *csharp) insideString(in *input, pos int, valid tokenSet) token {
	str := *c.strings.top()
	switch {
	case valid.Has(csOpenQuote):
		return emitIf(in.count(pos, '"') >= str.quotes, csOpenQuote, pos, pos+str.quotes)
	case valid.Has(csRawContent):
		return emit(csRawContent, pos, str.textEnd(in, pos))
	case str.closesAt(in, pos) && valid.Has(csRawEnd):
		c.strings.pop()
		return emit(csRawEnd, pos, pos+str.quotes)
	case str.closesAt(in, pos) && valid.Has(csCloseQuote):
		c.strings.pop()
		return emit(csCloseQuote, pos, pos+str.quotes)
	}
	braces := in.count(pos, '{')
	if braces == str.dollars {
		return emitText(csOpenBrace, pos, pos+braces)
	}
	if str.kind != csRawInterpolationStart {
		braces = min(braces, len("{{"))
	}
	return emitText(csInterpolationText, pos, str.textEnd(in, pos+braces))
}

func (s csString) closesAt(in *input, i int) bool {
	switch s.kind {
	case csRegularStart:
		return in.at(i) == '"'
	case csVerbatimStart:
		return in.at(i) == '"' && in.at(i+1) != '"'
	}
	return in.count(i, '"') == s.quotes
}

// textEnd returns the position of the next brace, escape or closing quote, as far as the string has them.
func (s csString) textEnd(in *input, i int) int {
	stops := `"{`
	switch s.kind {
	case csRegularStart:
		return in.until(i, "\"{\\\n")
	case csRawStart:
		stops = `"`
	}
	for i = in.until(i, stops); in.at(i) == '"' && !s.closesAt(in, i); i = in.until(i, stops) {
		if s.kind == csVerbatimStart {
			i += len(`""`)
		} else {
			i += in.count(i, '"')
		}
	}
	return i
}

func (c *csharp) AppendState(dst []byte) []byte {
	for _, s := range c.strings {
		dst = appendInts(dst, s.kind, s.dollars, s.quotes)
	}
	return dst
}

func (c *csharp) SetState(state []byte) {
	c.strings = c.strings[:0]
	for r := stateReader(state); r.more(); {
		c.strings.push(csString{kind: r.int(), dollars: r.int(), quotes: r.int()})
	}
}
