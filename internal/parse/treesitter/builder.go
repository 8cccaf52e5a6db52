package treesitter

// A Builder makes the tree of a text for a parser that has no tables. Nodes are added after their children.
type Builder struct {
	lang     *Language
	nodes    []node
	hasError bool
}

// byHand is a parser without tables, and the numbers of the names that it uses.
type byHand struct {
	parse   func(src []byte, b *Builder)
	symbols map[string]Symbol
	fields  map[string]uint8
}

// ParsedBy returns a language that has the named nodes and the fields of l, and whose trees a function builds.
// The last node that the function adds must hold all others, and its work must be linear in the text.
func (l *Language) ParsedBy(parse func(src []byte, b *Builder)) *Language {
	dialect := *l
	dialect.byHand = &byHand{parse, map[string]Symbol{}, map[string]uint8{}}
	for i, s := range l.g.Symbols {
		if s.Visible && s.Named {
			dialect.byHand.symbols[l.g.SymbolNames[i]] = Symbol(s.Public)
		}
	}
	for i, name := range l.g.FieldNames {
		dialect.byHand.fields[name] = uint8(i)
	}
	return &dialect
}

func (p *Parser) build(lang *Language, src []byte) *Tree {
	b := Builder{lang: lang, nodes: recycle(p.nodes)}
	lang.byHand.parse(src, &b)
	p.nodes = b.nodes
	p.tree.reset(lang, b.nodes, b.hasError)
	return &p.tree
}

// Len returns the number of nodes so far.
func (b *Builder) Len() int { return len(b.nodes) }

// Add adds a node that holds all those that were added since Len returned first. Its type may be "ERROR".
func (b *Builder) Add(nodeType string, first int, start, end uint32) {
	symbol, ok := b.lang.byHand.symbols[nodeType]
	if !ok {
		panic("the grammar has no node " + nodeType)
	}
	b.hasError = b.hasError || symbol == b.lang.errorNode
	b.nodes = append(b.nodes, node{start: start, end: end, descendants: uint32(len(b.nodes) - first), symbol: symbol})
}

// Label gives the latest node a field, and a field of "" takes it away.
func (b *Builder) Label(field string) { b.nodes[len(b.nodes)-1].field = b.lang.byHand.fields[field] }
