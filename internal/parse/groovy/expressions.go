package groovy

import "strings"

// expression reads one that may be a call without brackets, and reports whether it has added a node.
func (p *parser) expression() bool { return p.operation(true) }

// element reads an item between brackets.
func (p *parser) element() { p.argument(true) }

func (p *parser) argument(commands bool) {
	o := p.open()
	if t := p.peek(); p.second().text == ":" && t.kind != none && t.kind != bracket && t.kind != quoted {
		p.skip() // A word here is a string.
	} else if !p.is(":") && (!p.operation(commands) || !p.follows(":")) {
		return
	}
	if p.skip(); p.operation(commands) {
		p.tree.Label("value")
	}
	p.close(o, "element_value_pair", "")
}

// operation reads operands and what joins them.
func (p *parser) operation(commands bool) bool {
	o := p.open()
	if !p.operand(commands) {
		return false
	}
	if p.follows("=") {
		p.tree.Label("left")
		p.skip()
		p.descend(func() {
			if p.operation(commands) {
				p.tree.Label("right")
			}
		})
		p.close(o, "assignment_expression", "")
		return true
	}
	nodeType := ""
	for questions := 0; p.atOperator(questions > 0); {
		switch {
		case p.is("?"):
			questions++
		case p.is(":"):
			questions--
		}
		if nodeType == "" && p.is("?:") { // It has the type of its first operand, as if that stood in brackets.
			nodeType = "parenthesized_expression"
		} else if nodeType == "" {
			nodeType = "binary_expression"
		}
		p.skip()
		p.operand(false)
	}
	if nodeType != "" {
		p.close(o, nodeType, "")
	}
	return true
}

// isSign reports whether a token is an operator or a part of one. What follows the first part passes for a prefix.
func isSign(t *token) bool {
	return t.kind == mark && strings.IndexByte("+-*/%<>=!&|^~", t.text[0]) >= 0 && t.text != "->" && t.text != "*."
}

func (p *parser) atOperator(awaitsColon bool) bool {
	switch t := p.peek(); t.text {
	case "?", "?:", "&&", "||":
		return true
	case ":":
		return awaitsColon
	case "in", "..", "..<":
		return !t.startsLine
	default:
		return isSign(t) && !t.startsLine
	}
}

// startsArgument reports whether the next token, standing after a name, makes that a call without brackets.
func (p *parser) startsArgument() bool {
	t, next := p.peek(), p.second()
	if t.text == "!" || t.text == "~" {
		return !t.startsLine && next.text != "=" && !isOperatorWord(next.text)
	}
	return !t.startsLine && (t.kind == number || t.kind == quoted || t.kind == word && (next.text == ":" || !isOperatorWord(t.text) && t.text != "else" && t.text != "while"))
}

func (p *parser) operand(commands bool) bool {
	whole := p.open()
	for isSign(p.peek()) || p.is("..") || p.is("..<") || p.is("in") {
		p.skip()
	}
	o := p.open()
	if !p.primary(commands) {
		return false
	}
	for p.suffix(o, commands) {
	}
	if o != whole {
		p.close(whole, "unary_expression", "")
	}
	return true
}

func (p *parser) primary(commands bool) bool {
	o, t := p.open(), p.peek()
	switch {
	case (t.kind == word || t.text == "(") && p.second().text == "->":
		p.lambda(o)
	case t.kind == number, t.text == "true", t.text == "false":
		p.leaf("decimal_integer_literal", "")
	case t.kind == quoted:
		p.group("string_literal", "", func() { p.group("string_interpolation", "", p.interpolated) })
	case t.text == "[":
		p.group("array_initializer", "", p.element)
	case t.text == "{":
		p.closure()
	case t.text == "(":
		p.parenthesized(o)
	case t.text == "@" && p.modifiersEnd(p.at) > p.at: // an annotation among the arguments of another
		p.modifiers()
	case t.kind != word:
		return false
	case t.text == "null":
		p.leaf("null_literal", "")
	case t.text == "new":
		p.creation(o)
	case t.text == "switch":
		p.condition()
		p.body()
		p.close(o, "switch_expression", "")
	case (t.text == "this" || t.text == "super") && p.second().text == "(":
		p.leaf(t.text, "constructor")
		p.arguments(false)
		p.close(o, "explicit_constructor_invocation", "")
	case p.second().text == "<" && p.token(p.typeArgumentsEnd(p.at+1)).text == ".": // Map<K, V>.of()
		for end := p.typeArgumentsEnd(p.at + 1); p.at < end; {
			p.skip()
		}
		p.tree.Add("identifier", o.first, t.start, t.end)
	case p.isEmptyIndex(p.after(p.at)):
		p.readType("")
		p.close(o, "class_literal", "")
	default:
		if p.leaf("identifier", ""); p.startsCall(commands) {
			p.tree.Label("name")
			p.arguments(commands)
			p.close(o, "method_invocation", "")
		}
	}
	return true
}

func (p *parser) interpolated() {
	if !p.accept("->") {
		p.statement()
	}
}

func (p *parser) parenthesized(o opening) {
	group, next := p.peek(), p.second()
	isCast := p.typeEnd(p.at+1) == group.next && p.isTypeName(p.at+1, group.next) && !next.startsLine &&
		next.kind != none && next.kind != mark && !isOperatorWord(next.text)
	if !isCast {
		p.group("parenthesized_expression", "", p.element)
		return
	}
	p.inside(func() { p.readType("type") })
	p.descend(func() { p.operand(false) })
	p.close(o, "cast_expression", "")
}

func (p *parser) creation(o opening) {
	if p.skip(); p.peek().kind != word {
		p.close(o, "ERROR", "")
		return
	}
	if p.readType("type"); !p.is("(") {
		for p.follows("[") || p.follows("{") {
			p.group("array_initializer", "", p.element)
		}
		p.close(o, "array_creation_expression", "")
		return
	}
	if p.group("argument_list", "arguments", p.element); p.follows("{") {
		p.members(anonymous, false)
	}
	p.close(o, "object_creation_expression", "")
}

// suffix extends the operand that started at o by one step, and reports whether there was one.
func (p *parser) suffix(o opening, commands bool) bool {
	switch t := p.peek(); {
	case t.text == "." || t.text == "?." || t.text == "??." || t.text == ".@":
		p.member(o, commands, "field_access")
	case t.text == "*.": // The members are those of the elements.
		p.tree.Label("array")
		p.close(o, "array_access", "")
		p.member(o, commands, "field_access")
	case t.text == ".&" || t.text == "::":
		p.member(o, false, "method_reference")
	case t.startsLine:
		return false
	case t.text == "++" || t.text == "--", t.text == "!" && isOperatorWord(p.second().text):
		p.skip()
	case t.text == "[" || t.text == "?" && p.second().text == "[" && p.second().start == t.end && t.start == p.end:
		p.tree.Label("array")
		p.accept("?")
		p.inside(p.element)
		p.close(o, "array_access", "")
	case t.text == "(" || t.text == "{": // What is called has no name.
		p.arguments(false)
		p.close(o, "binary_expression", "")
	case (t.text == "as" || t.text == "instanceof") && p.second().kind == word:
		p.typeTest(o)
	case commands && p.startsArgument(): // "take 2 of it" is take(2).of(it).
		p.selection(o, commands, "field_access")
	default:
		return false
	}
	return true
}

func (p *parser) typeTest(o opening) {
	if p.accept("as") {
		p.readType("type")
		p.close(o, "cast_expression", "")
		return
	}
	p.skip()
	if p.readType("right"); p.peek().kind == word && p.startsArgument() {
		p.leaf("identifier", "name")
	}
	p.close(o, "instanceof_expression", "")
}

func (p *parser) member(o opening, commands bool, nodeType string) {
	p.skip()
	p.accept("@")
	p.selection(o, commands, nodeType)
}

// selection reads the name of a member, and its arguments if it is called.
func (p *parser) selection(o opening, commands bool, nodeType string) {
	p.tree.Label("object")
	p.typeArguments()
	if t := p.peek(); t.kind != word && (t.kind != quoted || t.next > p.at+1) { // The name is computed.
		p.descend(func() { p.primary(false) })
		if t == p.peek() { // nothing was read
			p.leaf("ERROR", "")
		}
		p.close(o, "binary_expression", "")
		return
	}
	if p.leaf("identifier", "field"); nodeType == "field_access" && p.startsCall(commands) {
		p.tree.Label("name")
		p.arguments(commands)
		nodeType = "method_invocation"
	}
	p.close(o, nodeType, "")
}

func (p *parser) startsCall(commands bool) bool {
	return p.follows("(") || p.follows("{") || commands && p.startsArgument()
}

// arguments reads those in brackets and the closures after them, or else a list without brackets.
func (p *parser) arguments(commands bool) {
	o := p.open()
	if p.is("(") || p.is("{") || !commands {
		if p.is("(") {
			p.inside(p.element)
		}
		for p.is("{") {
			p.closure()
		}
	} else {
		for p.argument(false); p.follows(",") && p.second().kind != none; {
			p.skip()
			p.argument(false)
		}
	}
	p.close(o, "argument_list", "arguments")
}

func (p *parser) lambda(o opening) {
	if parameters := p.open(); p.is("(") {
		p.group("formal_parameters", "parameters", p.parameter)
	} else {
		p.parameter()
		p.close(parameters, "formal_parameters", "parameters")
	}
	if p.accept("->"); p.is("{") {
		p.block("body")
	} else {
		p.descend(func() {
			if p.operation(false) {
				p.tree.Label("body")
			}
		})
	}
	p.close(o, "lambda_expression", "")
}

func (p *parser) closure() {
	o, body, arrow := p.open(), p.open(), p.arrow()
	p.inside(func() {
		if p.at > arrow {
			p.statement()
			return
		}
		limit, parameters := p.limit, p.open()
		p.limit = arrow
		p.repeat(p.parameter)
		p.limit = limit
		p.close(parameters, "formal_parameters", "parameters")
		p.skip()
		body = p.open()
	})
	p.close(body, "block", "body")
	p.close(o, "lambda_expression", "")
}

// arrow returns the token that ends the parameters of the closure at the next token, or else that token.
func (p *parser) arrow() int32 {
	previous := p.peek()
	for i, count := p.at+1, 0; i < p.peek().next && count < maxLookahead; i, count = p.after(i), count+1 {
		t := p.token(i)
		if t.text == "->" {
			return i
		} else if t.text == ";" || t.startsLine && count > 0 && previous.text != "," {
			break
		}
		previous = t
	}
	return p.at
}
