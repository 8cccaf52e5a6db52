package groovy

// declaration reads a type, method or variables, and reports whether there was one. Class names the type around it, if
// the declaration is a member.
func (p *parser) declaration(class string) bool {
	o, first := p.open(), p.modifiersEnd(p.at)
	modified := first > p.at
	if p.declaresType(first) {
		p.modifiers()
		p.typeDeclaration(o)
		return true
	}
	if (modified || class != "") && p.token(first).text == "<" {
		first = p.typeArgumentsEnd(first)
	}
	name := p.nameAfterType(first)
	if !modified && class == "" && (name == first || !p.isTypeName(first, name)) {
		return false // It is an expression, or a call such as "println text".
	}
	t, next := p.token(name), p.token(p.after(name))
	isMethod := (t.kind == word || t.kind == quoted) && next.text == "(" && !next.startsLine
	if after := p.token(next.next).text; isMethod && class == "" && after != "{" && after != "throws" || !isMethod && t.kind != word && t.text != "(" {
		p.modifiers() // An annotation may stand before any statement.
		return modified
	}
	if p.modifiers(); p.at < first {
		p.typeParameters()
	}
	if p.at < name {
		p.readType("type")
	}
	switch {
	case isMethod && t.text == class && name == first:
		p.method(o, "constructor_declaration")
	case isMethod:
		p.method(o, "method_declaration")
	case class != "":
		p.variables(o, "field_declaration")
	default:
		p.variables(o, "local_variable_declaration")
	}
	return true
}

func isModifier(word string) bool {
	switch word {
	case "def", "var", "public", "protected", "private", "static", "final", "abstract", "default", "synchronized", "transient",
		"volatile", "native", "strictfp", "sealed":
		return true
	}
	return false
}

// modifiersEnd returns the first token from i on that is part of no modifier or annotation.
func (p *parser) modifiersEnd(i int32) int32 {
	for range maxLookahead {
		switch t, next := p.token(i), p.token(p.after(i)); {
		case isModifier(t.text) && (t.text != "var" && t.text != "sealed" || next.kind == word && !next.startsLine):
			i++
		case t.text == "non" && next.text == "-" && p.token(i+2).text == "sealed":
			i += 3
		case t.text == "@" && next.kind == word && next.text != "interface":
			if i = p.pathEnd(i + 1); p.token(i).text == "(" && !p.token(i).startsLine {
				i = p.after(i)
			}
		default:
			return i
		}
	}
	return i
}

func (p *parser) modifiers() {
	o, end := p.open(), p.modifiersEnd(p.at)
	if end == p.at {
		return
	}
	for p.at < end {
		annotation := p.open()
		if !p.accept("@") {
			p.skip()
		} else if p.path("name"); p.follows("(") {
			p.group("annotation_argument_list", "arguments", p.element)
			p.close(annotation, "annotation", "")
		} else {
			p.close(annotation, "marker_annotation", "")
		}
	}
	p.close(o, "modifiers", "")
}

func (p *parser) declaresType(i int32) bool {
	name := p.token(p.after(i))
	switch p.token(i).text {
	case "@":
		return name.text == "interface" && p.token(i+2).kind == word
	case "class", "interface", "enum":
		return name.kind == word
	case "trait", "record": // These are names too.
		return name.kind == word && !name.startsLine && isCapitalized(name.text)
	}
	return false
}

func (p *parser) typeDeclaration(o opening) {
	p.accept("@")
	keyword, name := p.peek().text, p.second().text
	p.skip()
	if p.leaf("identifier", "name"); p.is("<") {
		p.typeParameters()
	}
	if p.follows("(") {
		p.group("formal_parameters", "parameters", p.parameter)
	}
	for p.is("extends") || p.is("implements") || p.is("permits") {
		nodeType := "super_interfaces"
		if p.is("permits") {
			nodeType = "permits"
		} else if p.is("extends") && keyword == "class" {
			nodeType = "superclass"
		}
		p.typeList(nodeType)
	}
	if p.is("{") {
		p.members(name, keyword == "enum")
	}
	if keyword == "trait" {
		keyword = "interface"
	}
	p.close(o, keyword+"_declaration", "")
}

// members reads the body of a type.
func (p *parser) members(class string, hasConstants bool) {
	p.group("class_body", "body", func() {
		first := p.modifiersEnd(p.at)
		name, next := p.token(first), p.token(p.after(first))
		hasConstants = hasConstants && name.kind == word && name.text != class && (first == p.at || p.is("@")) &&
			(next.kind == none || next.startsLine || next.text == "," || next.text == ";" || next.text == "(" || next.text == "{")
		switch o := p.open(); {
		case hasConstants:
			p.modifiers()
			if p.leaf("identifier", "name"); p.follows("(") {
				p.group("argument_list", "arguments", p.element)
			}
			if p.follows("{") {
				p.members(anonymous, false)
			}
			p.close(o, "enum_constant", "")
			hasConstants = p.is(",")
		case name.text == "{":
			p.modifiers()
			p.block("")
			p.close(o, "static_initializer", "")
		default:
			p.declaration(class)
		}
	})
}

// anonymous stands for the name of a class that has none.
const anonymous = "new"

func (p *parser) method(o opening, nodeType string) {
	p.leaf("identifier", "name")
	if p.group("formal_parameters", "parameters", p.parameter); p.is("throws") {
		p.typeList("throws")
	}
	if p.follows("default") {
		p.skip()
		p.expression()
	} else if p.is("{") {
		p.block("body")
	}
	p.close(o, nodeType, "")
}

func (p *parser) parameter() {
	o := p.open()
	p.modifiers()
	if p.nameAfterType(p.at) > p.at || p.token(p.typeEnd(p.at)).text == "..." && !p.is("...") {
		p.readType("type")
	}
	isRest := p.accept("...")
	switch {
	case p.peek().kind != word:
	case isRest:
		p.declarator("")
		p.close(o, "spread_parameter", "")
	default:
		p.leaf("identifier", "name")
		p.initializer()
		p.close(o, "formal_parameter", "")
	}
}

func (p *parser) initializer() {
	if p.accept("=") && p.expression() {
		p.tree.Label("value")
	}
}

func (p *parser) declarator(field string) {
	o := p.open()
	p.leaf("identifier", "name")
	p.initializer()
	p.close(o, "variable_declarator", field)
}

func (p *parser) variables(o opening, nodeType string) {
	if p.is("(") { // def (a, int b) = pair
		p.inside(func() {
			if p.nameAfterType(p.at) > p.at {
				p.readType("")
			}
			if p.peek().kind == word {
				p.declarator("declarator")
			}
		})
		p.initializer()
	} else {
		for p.declarator("declarator"); p.is(",") && p.second().kind == word; {
			p.skip()
			p.declarator("declarator")
		}
	}
	p.close(o, nodeType, "")
}
