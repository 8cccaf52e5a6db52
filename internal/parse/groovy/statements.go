package groovy

func (p *parser) statements() { p.repeat(p.statement) }

func (p *parser) block(field string) { p.group("block", field, p.statement) }

// body reads the block of a statement. A body without braces is left to be read as the next statement.
func (p *parser) body() {
	if p.is("{") {
		p.block("")
	}
}

func (p *parser) statement() {
	if p.peek().kind == word && p.second().text == ":" { // a label, such as Spock's "given:"
		p.skip()
		p.skip()
		return
	}
	o := p.open()
	switch p.peek().text {
	case "package", "import":
		p.header(o)
	case "if", "while":
		p.condition()
		p.body()
	case "else", "do", "finally", "default":
		p.skip()
		p.accept("->")
		p.body()
	case "try":
		if p.skip(); p.is("(") {
			p.inside(p.statement)
		}
		p.body()
		p.close(o, "try_with_resources_statement", "")
	case "catch":
		if p.skip(); p.is("(") {
			p.inside(p.caught)
		}
		p.body()
		p.close(o, "catch_clause", "")
	case "for":
		p.loop(o)
	case "case":
		p.switchLabel()
	case "return", "throw", "assert", "break", "continue":
		if p.skip(); !p.peek().startsLine && p.expression() && p.accept(":") {
			p.expression()
		}
	default:
		if p.is("synchronized") && p.second().text == "(" {
			p.condition()
			p.body()
		} else if !p.declaration("") && p.expression() {
			p.close(o, "expression_statement", "")
		}
	}
}

// condition reads a keyword and the brackets after it.
func (p *parser) condition() {
	if p.skip(); p.is("(") {
		p.group("parenthesized_expression", "", p.element)
	}
}

// header reads a package clause or an import.
func (p *parser) header(o opening) {
	nodeType := p.peek().text + "_declaration"
	p.skip()
	p.accept("static")
	if p.peek().kind != word {
		p.close(o, "ERROR", "")
		return
	}
	p.path("")
	if p.follows(".") && p.second().text == "*" {
		p.skip()
		p.leaf("asterisk", "")
	} else if p.follows("as") && p.second().kind == word {
		p.skip()
		p.leaf("identifier", "name")
	}
	p.close(o, nodeType, "")
}

// path reads a name that may have dots.
func (p *parser) path(field string) {
	o := p.open()
	for p.leaf("identifier", field); p.is(".") && p.second().kind == word; {
		p.tree.Label("scope")
		p.skip()
		p.leaf("identifier", "name")
		p.close(o, "scoped_identifier", field)
	}
}

func (p *parser) caught() {
	o := p.open()
	if p.second().kind != none {
		for p.accept("final"); p.typeEnd(p.at) > p.at; {
			if p.readType(""); !p.accept("|") {
				break
			}
		}
		p.close(o, "catch_type", "")
	}
	if p.peek().kind == word {
		p.leaf("identifier", "name")
		p.close(o, "catch_formal_parameter", "")
	}
}

func (p *parser) loop(o opening) {
	nodeType := "for_statement"
	if p.skip(); p.is("(") {
		p.inside(func() {
			name := p.nameAfterType(p.modifiersEnd(p.at))
			if next := p.token(p.after(name)).text; p.token(name).kind != word || next != "in" && next != ":" {
				p.statement()
				return
			}
			nodeType = "enhanced_for_statement"
			if p.modifiers(); p.at < name {
				p.readType("type")
			}
			p.leaf("identifier", "name")
			if p.skip(); p.expression() {
				p.tree.Label("value")
			}
		})
	}
	if p.is("{") {
		p.block("body")
	} else {
		p.descend(p.statement)
	}
	p.close(o, nodeType, "")
}

// switchLabel reads up to the colon or arrow apart, since "a -> b" would be a lambda.
func (p *parser) switchLabel() {
	p.skip()
	end, limit := p.at, p.limit
	for t := p.token(end); t.kind != none && t.text != ":" && t.text != "->" && t.text != "case"; t = p.token(end) {
		end = t.next
	}
	p.limit = end
	p.repeat(p.element)
	if p.limit = limit; p.accept(":") || p.accept("->") {
		p.body()
	}
}
