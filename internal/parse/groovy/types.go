package groovy

import "sindexer/internal/parse/chars"

func isCapitalized(name string) bool { return name != "" && chars.IsUpper(name[0]) }

func isPrimitive(name string) bool {
	switch name {
	case "void", "boolean", "byte", "char", "short", "int", "long", "float", "double":
		return true
	}
	return false
}

// isOperatorWord reports whether a word stands between two operands.
func isOperatorWord(word string) bool { return word == "in" || word == "as" || word == "instanceof" }

// pathEnd returns the token after the dotted name at i.
func (p *parser) pathEnd(i int32) int32 {
	last := i + maxLookahead
	for i++; i < last && p.token(i).text == "." && p.token(i+1).kind == word; {
		i += 2
	}
	return i
}

// typeEnd returns the token after what may be a type at i, or i.
func (p *parser) typeEnd(i int32) int32 {
	if p.token(i).kind != word {
		return i
	}
	for i = p.typeArgumentsEnd(p.pathEnd(i)); p.isEmptyIndex(i); {
		i++
	}
	return i
}

func (p *parser) isEmptyIndex(i int32) bool {
	t := p.token(i)
	return t.text == "[" && t.next == i+1 && !t.startsLine
}

// typeArgumentsEnd returns the token after the type arguments at i, or i.
func (p *parser) typeArgumentsEnd(i int32) int32 {
	if p.token(i).text != "<" {
		return i
	}
	for end, depth := i, 0; end < i+maxLookahead; end++ {
		switch t := p.token(end); {
		case t.text == "<":
			depth++
		case t.text == ">":
			if depth--; depth == 0 {
				return end + 1
			}
		case t.kind != word && t.text != "," && t.text != "." && t.text != "?" && t.text != "&" && !p.isEmptyIndex(end):
			return i
		}
	}
	return i
}

// nameAfterType returns the token that is declared if a type stands at i, and otherwise i.
func (p *parser) nameAfterType(i int32) int32 {
	end := p.typeEnd(i)
	name, next := p.token(end), p.token(p.after(end))
	if (name.kind == word && !isOperatorWord(name.text) || name.kind == quoted && next.text == "(") && !name.startsLine {
		return end
	}
	return i
}

// isTypeName tells "List a" from "print a" as the language does, by the first letter.
func (p *parser) isTypeName(first, end int32) bool {
	last := p.token(end - 1)
	return end > first && (last.kind != word || isCapitalized(last.text) || isPrimitive(last.text))
}

// readType reads the type that typeEnd has found at the next token.
func (p *parser) readType(field string) {
	o, pathEnd := p.open(), p.pathEnd(p.at)
	if isPrimitive(p.peek().text) {
		p.leaf("integral_type", "")
	} else {
		p.leaf("type_identifier", "")
	}
	for p.at < pathEnd {
		p.skip()
		p.leaf("type_identifier", "")
		p.close(o, "scoped_type_identifier", "")
	}
	if p.typeArguments() {
		p.close(o, "generic_type", "")
	}
	for p.isEmptyIndex(p.at) {
		p.tree.Label("element")
		p.skip()
		p.close(o, "array_type", "")
	}
	p.tree.Label(field)
}

// angled makes a node of the angle brackets at the next token, if there are any. It calls item at each word in them.
func (p *parser) angled(nodeType, field string, item func()) bool {
	o, end := p.open(), p.typeArgumentsEnd(p.at)
	if end == p.at {
		return false
	}
	for p.at < end {
		if p.peek().kind == word && !p.is("extends") && !p.is("super") {
			item()
		} else {
			p.skip()
		}
	}
	p.close(o, nodeType, field)
	return true
}

func (p *parser) typeArguments() bool {
	return p.angled("type_arguments", "", func() { p.readType("") })
}

func (p *parser) typeParameters() {
	p.angled("type_parameters", "type_parameters", func() {
		o := p.open()
		if p.leaf("type_identifier", ""); p.is("extends") {
			p.typeList("type_bound")
		}
		p.close(o, "type_parameter", "")
	})
}

// typeList reads a keyword and the types after it.
func (p *parser) typeList(nodeType string) {
	o, separator := p.open(), ","
	if nodeType == "type_bound" {
		separator = "&"
	}
	for p.skip(); p.peek().kind == word; {
		if p.readType(""); !p.accept(separator) {
			break
		}
	}
	p.close(o, nodeType, "")
}
