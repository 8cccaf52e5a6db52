package scanners

import "strings"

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

// shHeredoc is a heredoc whose body has not ended.
type shHeredoc struct {
	label    span // as written, backslashes included
	raw      bool
	indented bool
	expands  bool // a dollar has been seen in its body
}

// bash reads heredocs, patterns, and the pieces of words whose role depends on what follows them.
type bash struct {
	heredocs  stack[shHeredoc]
	globDepth int // parentheses left open by a pattern that an expansion interrupted
}

// shCursor is a token in the making. The tests for different tokens share it, each going on where the one before
// gave up: that is how "--name" or "$name" comes to be a variable's name before "=".
type shCursor struct {
	*input
	valid    tokenSet
	start, i int
}

// restartAt leaves everything before i out of the token, if i is a step forward.
func (c *shCursor) restartAt(i int) {
	if i > c.i {
		c.start, c.i = i, i
	}
}

func (c *shCursor) drop(class byteClass) { c.restartAt(c.skip(c.i, class)) }

func (c *shCursor) take(kind int) token { return emit(kind, c.start, c.i) }

func (b *bash) scan(in *input, pos int, valid tokenSet) token {
	const heredocTokens = 1<<(shHeredocEnd+1) - 1
	if valid&heredocTokens != 0 {
		return b.heredoc(in, pos, valid)
	}
	c := shCursor{in, valid, pos, pos}
	if tok, done := c.adjoining(); done {
		return tok
	}
	if valid.Has(shTestOperator) && !valid.Has(shExpansionWord) {
		c.drop(inlineSpace)
		if c.at(c.i) == '\\' && valid&(1<<shGlob|1<<shRegexNoSpace) != 0 {
			return b.pattern(&c)
		}
		if tok, done := c.flagOrDollar(); done {
			return tok
		}
	}
	if valid&(1<<shVariableName|1<<shFileDescriptor|1<<shHeredocArrow) != 0 {
		return b.nameOrRedirect(&c)
	}
	if tok, done := c.bareDollar(); done { // the second of "$$"
		return tok
	}
	return b.pattern(&c)
}

// adjoining looks for the tokens that no white space may precede.
func (c *shCursor) adjoining() (tok token, done bool) {
	if c.valid.Has(shConcat) {
		if tok, done = c.concat(); done {
			return tok, true
		}
	}
	if c.valid.Has(shDoubleHash) && c.at(c.i) == '#' {
		double := c.at(c.i+1) == '#'
		if c.i += 1 + bit(double); double && c.at(c.i) != '}' {
			return c.take(shDoubleHash), true
		}
	}
	if c.valid.Has(shFinalHash) && c.atAny(c.i, "#!=") {
		kind, end := shFinalHash+strings.IndexByte("#!=", c.at(c.i)), c.i
		for c.atAny(end, "#!=") {
			end++
		}
		if c.i++; c.is(end, space) {
			c.start = c.i // the grammar's token is empty before white space
		}
		return emitIf(c.at(c.skip(end, space)) == '}', kind, c.start, c.i), true
	}
	if c.valid.Has(shEmptyValue) && (c.atEnd(c.i) || c.is(c.i, space) || c.atAny(c.i, ";&")) {
		return c.take(shEmptyValue), true
	}
	return none(), false
}

// concat yields the empty token that joins two pieces of one word.
func (c *shCursor) concat() (tok token, done bool) {
	joint := c.take(shConcat)
	switch c.at(c.i) {
	case 0, '<', '>', '(', ')', ';', '&', '|':
		return none(), false
	case '}':
		return joint, !c.valid.Has(shCloseBrace)
	case ']':
		return joint, !c.valid.Has(shCloseBracket)
	case '`':
		// A backquote opens a substitution, rather than closing one, if the next one ends the word.
		end := c.until(c.i+1, "`")
		return emitIf(!c.atEnd(end) && (c.atEnd(end+1) || c.is(end+1, space)), shConcat, c.i, c.i), true
	case '\\':
		if c.i++; !c.is(c.i, space) {
			return joint, c.atAny(c.i, `"'\`)
		}
	}
	return joint, !c.is(c.i, space) || c.valid.Has(shCloseBrace) && !c.valid.Has(shExpansionWord)
}

// flagOrDollar looks for a test operator such as -f, or a dollar that expands nothing.
func (c *shCursor) flagOrDollar() (tok token, done bool) {
	if c.at(c.i) == '\\' {
		if !c.atAny(c.i+1, "\r\n") {
			return none(), true
		}
		c.restartAt(c.skip(c.i+1, space))
	} else if !c.valid.Has(shNewline) {
		c.drop(space)
	}
	if c.at(c.i) == '-' {
		letters := c.i + 1
		c.i = c.skip(letters, letter)
		switch spaced := c.is(c.i, space); {
		case spaced && c.i > letters:
			return c.take(shTestOperator), true
		case spaced && c.valid.Has(shGlob):
			return c.take(shGlob), true
		}
	}
	return c.bareDollar()
}

func (c *shCursor) bareDollar() (tok token, done bool) {
	if !c.valid.Has(shBareDollar) {
		return none(), false
	}
	if c.drop(inlineSpace); c.at(c.i) != '$' {
		return none(), false
	}
	c.i++
	return c.take(shBareDollar), c.atEnd(c.i) || c.is(c.i, space) || c.at(c.i) == '"'
}

// dropGap drops the white space and line continuations before a name.
func (c *shCursor) dropGap() {
	gap := space
	if c.valid.Has(shExpansionWord) {
		gap = 0
	} else if c.valid.Has(shNewline) {
		gap = inlineSpace
	}
	for c.drop(gap); c.has(c.i, "\\\n") || c.has(c.i, "\\\r\n"); c.drop(gap) {
		c.restartAt(c.afterNewline(c.i + 1))
	}
}

func (b *bash) nameOrRedirect(c *shCursor) token {
	inExpansion := c.valid.Has(shExpansionWord)
	switch c.dropGap(); c.at(c.i) {
	case '\\':
		if c.restartAt(c.i + 1); !inExpansion || c.at(c.i) != '\\' {
			return none()
		}
	case '*', '@', '?', '-', '0', '_': // the grammar's own lexer reads special parameters
		if inExpansion {
			break
		}
		if c.i++; c.atAny(c.i, "=[:-%#/") {
			return none()
		}
		if c.valid.Has(shGlob) && c.is(c.i, space) {
			return c.take(shGlob)
		}
	}
	switch next := c.at(c.i); {
	case next == '<' && c.valid.Has(shHeredocArrow):
		return b.heredocArrow(c)
	case wordChar.has(next):
		return c.name()
	case next == '{':
		if tok := c.rangeBrace(); !inExpansion || tok.Kind != noKind && c.valid.Has(shRangeBrace) {
			return tok
		}
		return c.expansionWord()
	case inExpansion:
		return c.expansionWord()
	case c.valid.Has(shGlob):
		return b.glob(c)
	}
	return none()
}

// name reads a word if what follows makes it a variable or a file descriptor.
func (c *shCursor) name() token {
	digits := c.skip(c.i, digit)
	c.i = c.skip(digits, wordChar)
	number, inBraces := c.i == digits, c.valid.Has(shCloseBrace)
	var variable bool
	switch c.at(c.i) {
	case '<', '>':
		return emitIf(number, shFileDescriptor, c.start, c.i)
	case '=', '[', '%', '@':
		variable = true
	case '+':
		variable = inBraces || c.atAny(c.i+1, "=:")
	case '-':
		variable = inBraces
	case ':':
		variable = !inBraces && !c.valid.Has(shOpenParen)
	case '#':
		variable = !number
	case '?':
		variable = c.is(c.i+1, letter)
	}
	return emitIf(variable, shVariableName, c.start, c.i)
}

// rangeBrace reads the brace that opens {1..9}.
func (c *shCursor) rangeBrace() token {
	if c.drop(space); c.at(c.i) != '{' {
		return none()
	}
	dots := c.skip(c.i+1, digit)
	return emitIf(c.has(dots, "..") && c.at(c.skip(dots+2, digit)) == '}', shRangeBrace, c.start, c.i+1)
}

func (b *bash) pattern(c *shCursor) token {
	switch {
	case c.valid&(1<<shRegex|1<<shRegexNoSlash|1<<shRegexNoSpace) != 0:
		return c.regex()
	case c.valid.Has(shGlob):
		return b.glob(c)
	case c.valid.Has(shExpansionWord):
		return c.expansionWord()
	}
	return c.rangeBrace()
}

func (b *bash) AppendState(dst []byte) []byte {
	dst = appendInts(dst, b.globDepth)
	for _, d := range b.heredocs {
		dst = appendInts(dst, d.label.start, d.label.end, bit(d.raw), bit(d.indented), bit(d.expands))
	}
	return dst
}

func (b *bash) SetState(state []byte) {
	r := stateReader(state)
	b.globDepth, b.heredocs = r.int(), b.heredocs[:0]
	for r.more() {
		b.heredocs.push(shHeredoc{label: r.span(), raw: r.bool(), indented: r.bool(), expands: r.bool()})
	}
}

// Heredocs.

func (b *bash) heredocArrow(c *shCursor) token {
	indented := c.at(c.i+2) == '-'
	kind := shHeredocArrow + bit(indented)
	if !c.has(c.i, "<<") || c.atAny(c.i+2, "<=") || !c.valid.Has(kind) {
		return none()
	}
	b.heredocs.push(shHeredoc{indented: indented})
	return emit(kind, c.start, c.i+2+bit(indented))
}

func (b *bash) heredoc(in *input, pos int, valid tokenSet) token {
	doc := b.heredocs.top()
	if doc == nil {
		return none()
	}
	if valid.Has(shHeredocStart) {
		return doc.readLabel(in, in.skip(pos, space))
	}
	c, found := shCursor{in, valid, pos, pos}, false
	if valid.Has(shHeredocEnd) {
		c.i, found = doc.skipLabel(in, pos)
	}
	tok, expands := c.take(shHeredocEnd), doc.expands
	if !found {
		tok, expands = doc.body(&c)
	}
	if tok.Kind == noKind || !valid.Has(tok.Kind) {
		return none()
	}
	if doc.expands = expands; tok.Kind == shHeredocEnd {
		b.heredocs.pop()
	}
	return tok
}

func (d *shHeredoc) readLabel(in *input, start int) token {
	quote, stops := in.at(start), "\\ \t\r\n"
	switch quote {
	case '"':
		stops = "\\\"\r\n"
	case '\'':
		stops = "\\'\r\n"
	}
	quoted := quote == '"' || quote == '\''
	label := span{start + bit(quoted), in.until(start+bit(quoted), stops)}
	for in.at(label.end) == '\\' {
		label.end = in.until(label.end+2, stops)
	}
	if label.len() == 0 {
		return none()
	}
	d.label, d.raw = label, quoted || quote == '\\'
	return emit(shHeredocStart, start, label.end+bit(quoted && in.at(label.end) == quote))
}

// skipLabel steps over as much of the label as stands at i, and tells whether that is all of it.
func (d *shHeredoc) skipLabel(in *input, i int) (next int, whole bool) {
	for j := d.label.start; j < d.label.end; i, j = i+1, j+1 {
		j += bit(in.at(j) == '\\')
		if in.atEnd(i) || in.at(i) != in.at(j) {
			return i, false
		}
	}
	return i, d.label.len() > 0
}

// body reads up to the next expansion or the closing label. A body without any dollar is one plain token.
func (d *shHeredoc) body(c *shCursor) (tok token, expands bool) {
	part, last := shHeredocBodyStart, shPlainHeredocBody
	if d.expands {
		part, last = shHeredocContent, shHeredocEnd
	}
	expands = d.expands
	for first, end := c.i, notFound; !c.atEnd(c.i); {
		var closed bool
		switch next := c.at(c.i); {
		case next == '\\':
			c.i += 2
		case next == '$' && d.raw:
			c.i++
		case next == '$' && c.i == first:
			return emitIf(!d.expands && c.at(c.i-1) == '\n', part, c.start, c.i), true
		case next == '$':
			if c.is(c.i+1, letter) || c.atAny(c.i+1, "{(") {
				return c.take(part), true
			}
			expands, end = true, c.i
			c.i++
		case next == '\n':
			end = d.nextLine(c, c.i == first)
			if c.i, closed = d.skipLabel(c.input, end); closed && expands {
				return emit(part, c.start, end), true
			}
		case c.at(c.i-1) == '\n':
			// Any label closes the body however far it is indented, and a line's first character is never special.
			if c.i == first {
				c.drop(space)
			}
			label := c.skip(c.i, space)
			if c.i, closed = d.skipLabel(c.input, label); !d.expands {
				end = label
			} else if end == notFound && closed {
				end = c.i
			}
			c.i += bit(!closed)
		default:
			c.i = c.until(c.i, "\\$\n")
		}
		if closed && d.expands {
			return emit(part, c.start, end), true
		} else if closed {
			return emit(last, c.start, end), expands
		}
	}
	return emitText(last, c.start, len(c.src)), expands
}

// nextLine returns where a label could start after the cursor's line break, which is left out if it leads the token.
func (d *shHeredoc) nextLine(c *shCursor, leading bool) int {
	i := c.i + 1
	if leading {
		c.restartAt(i)
	}
	if d.indented {
		return c.skip(i, space)
	}
	return i
}

// Patterns.

// shBrackets counts the brackets that are open in a pattern.
type shBrackets struct{ parens, squares, braces int }

// admit counts c, and reports false if it closes a bracket that was opened outside the pattern.
func (n *shBrackets) admit(c byte) bool {
	switch c {
	case '(':
		n.parens++
	case ')':
		n.parens--
	case '[':
		n.squares++
	case ']':
		n.squares--
	case '{':
		n.braces++
	case '}':
		n.braces--
	}
	return min(n.parens, n.squares, n.braces) >= 0
}

// shRegexWalk follows the quotes and brackets of a regular expression.
type shRegexWalk struct {
	shCursor
	shBrackets
	end     int // of the token, should the expression stop here
	quoted  bool
	escaped bool
}

// next crosses single quotes, and reports whether the byte it comes to still belongs to the expression.
func (w *shRegexWalk) next() bool {
	for ; w.at(w.i) == '\''; w.i++ {
		if w.quoted {
			w.end = w.i + 1
		}
		w.quoted, w.escaped = !w.quoted, false
	}
	c, escaped := w.at(w.i), w.escaped
	w.escaped = c == '\\'
	return !w.atEnd(w.i) && (c == '{' && escaped || w.admit(c))
}

func (w *shRegexWalk) atGap() bool { return !w.quoted && w.is(w.i, space) }

func (w *shRegexWalk) finish(kind int) token { return emitIf(!w.atEnd(w.i), kind, w.start, w.end) }

func (c *shCursor) regex() token {
	if !c.valid.Has(shRegexNoSlash) {
		c.drop(space)
	}
	w := shRegexWalk{shCursor: *c, end: c.i}
	switch first := c.at(c.i); {
	case first == '"':
		return none()
	case c.valid.Has(shRegexNoSlash):
		return w.toSlash()
	case c.valid.Has(shRegexNoSpace):
		return w.toGap()
	case first == '\'':
		return none()
	}
	for ; w.next(); w.i++ {
		if w.parens > 0 || !w.atGap() {
			w.end = w.i + 1
		}
	}
	return emitIf(w.i > c.i && !w.atEnd(w.i), shRegex, w.start, w.end)
}

// toSlash reads the pattern of ${name/pattern/replacement}.
func (w *shRegexWalk) toSlash() token {
	if w.has(w.i, "$(") {
		return none()
	}
	w.i += bit(w.at(w.i) == '$')
	first := w.i
	for w.end = first; w.next(); w.i++ {
		switch c := w.at(w.i); {
		case c == '/':
			return emitIf(w.i > first, shRegexNoSlash, w.start, w.i)
		case c == '\\' && w.atAny(w.i+1, "[/"), w.atGap():
		default:
			w.i += bit(c == '\\')
			w.end = w.i + 1
		}
	}
	return w.finish(shRegexNoSlash)
}

// toGap reads the right side of a comparison, unless it is a plain word.
func (w *shRegexWalk) toGap() token {
	for special := false; w.next(); w.i++ {
		switch c := w.at(w.i); {
		case c == '$' && w.at(w.i+1) == '(':
			return none()
		case c == '$' && w.is(w.i+1, space):
			return emit(shRegexNoSpace, w.start, w.i+1)
		case c == '$':
			w.end = w.i
		case w.parens == 0 && w.atGap():
			return emitIf(special, shRegexNoSpace, w.start, w.i)
		case c != '-' && !wordChar.has(c):
			special = true
			w.i += bit(c == '\\')
		}
	}
	return w.finish(shRegexNoSpace)
}

// glob reads a pattern of a case item or a comparison. The grammar judges short ones by their first characters.
func (b *bash) glob(c *shCursor) token {
	c.drop(space)
	outside := b.globDepth == 0
	switch first := c.at(c.i); {
	case first == '\\' && c.atAny(c.i+1, " \t\""):
		c.i += 2
	case first == ')' && outside:
		if c.i++; c.is(c.i, space) {
			return none()
		}
	case !letter.has(first) && !c.atAny(c.i, "?*+@!-).["):
		return none()
	}
	end, special := c.i, !c.is(c.i, letter)
	if !c.skipGlobHead() {
		return none()
	}
	if c.at(c.i) == '-' {
		if c.i = c.skip(c.i+1, alnum); c.atAny(c.i, `)\.`) {
			return none()
		}
		end = c.i
	}
	if c.at(c.i) == ')' && outside {
		end = c.i
		if c.i++; c.is(c.i, space) {
			return emitIf(special, shGlob, c.start, end)
		}
	}
	if c.is(c.i, space) {
		b.globDepth = 0
		return c.take(shGlob)
	}
	if c.at(c.i) == '$' {
		end = c.i
		if c.i++; c.atAny(c.i, "{(") {
			return emit(shGlob, c.start, end)
		}
	}
	switch {
	case c.at(c.i) == '|':
		return c.take(shGlob)
	case c.is(c.i, wordChar) || c.atAny(c.i, `("[?/\*`):
		return b.globTail(c, end, special)
	}
	return none()
}

// skipGlobHead steps over a pattern's first character, or as much of "esac" as it starts with. It reports false
// for that keyword and at the end of the text.
func (c *shCursor) skipGlobHead() bool {
	const keyword = "esac"
	n := 0
	for n < len(keyword) && c.at(c.i+n) == keyword[n] {
		n++
	}
	c.i += max(n, bit(c.at(c.i) != '['))
	return !c.atEnd(c.i) && (n < len(keyword) || !c.is(c.i, space))
}

// globTail reads the rest of a pattern, which so far ends at end. Letters and dots alone make a word instead.
func (b *bash) globTail(c *shCursor, end int, special bool) token {
	open, depth := shBrackets{parens: b.globDepth}, 0
	for ; open.admit(c.at(c.i)); end = c.i {
		if c.at(c.i) == '|' {
			if open == (shBrackets{}) {
				return c.take(shGlob)
			}
			c.i++
		}
		if c.atEnd(c.i) {
			return none()
		}
		end = c.i
		if c.at(c.i) == '$' {
			special = true
			if c.i++; c.atAny(c.i, "({") {
				depth = open.parens
				break
			}
		} else if c.is(c.i, space) {
			break
		}
		next := c.at(c.i)
		if next == '"' {
			end = c.i
			break
		}
		special = special || !letter.has(next) && next != '.' && next != '\\'
		c.i += 1 + bit(next == '\\' && (c.is(c.i+1, space) || c.at(c.i+1) == '"'))
	}
	if !special {
		return none()
	}
	b.globDepth = depth
	return emit(shGlob, c.start, end)
}

// expansionWord reads plain text in the word of ${name:-word}.
func (c *shCursor) expansionWord() token {
	first, visible := c.i, false
	for ; c.at(c.i) != '"'; c.i++ {
		if c.at(c.i) == '$' {
			if c.startsExpansion() {
				return emitIf(visible, shExpansionWord, c.start, c.i)
			}
			c.i, visible = c.i+1, true
		}
		if c.at(c.i) == '}' {
			return emitIf(c.i > first, shExpansionWord, c.start, c.i)
		}
		if c.i == first && c.at(c.i) == '(' {
			// A word that is all one group is an array.
			for c.i++; !c.atEnd(c.i) && c.at(c.i) != ')'; c.i++ {
				if c.startsExpansion() {
					return emitIf(visible, shExpansionWord, c.start, c.i)
				}
				visible = visible || !c.is(c.i, space)
			}
			if c.i, visible = c.i+1, true; c.at(c.i) == '}' {
				break
			}
		}
		if c.atEnd(c.i) || c.at(c.i) == '\'' {
			break
		}
		visible = visible || !c.is(c.i, space)
	}
	return none()
}

func (c *shCursor) startsExpansion() bool {
	return c.at(c.i) == '$' && (c.atAny(c.i+1, "{('") || c.is(c.i+1, alnum))
}
