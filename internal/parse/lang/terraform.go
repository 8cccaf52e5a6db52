package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/grammars/scanners"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

var _ = register(&Language{
	Name: "terraform", extensions: "tf hcl tfvars", rules: terraformRules, scanner: scanners.HCL,
	Modules:    Modules{Scheme: Folders},
	resolution: func() Resolution { return Resolution{Lookup: InFolder | AnyArguments} },
	features:   GlobalNames,
	forms: func() []lex.Form {
		return lex.CStyle(lex.LineComment("#"), lex.Heredoc(), lex.Quote(`"`).Interpolating("${"))
	},
})

func terraformRules() syntax.Rules {
	return syntax.Rules{
		Definitions: []syntax.Rule{
			{Nodes: "block", Kind: symbol.Key, Name: "^identifier", Refine: readTerraformBlock},
			{Nodes: "attribute", Kind: symbol.Key, Name: "^identifier", In: syntax.TopLevel, Refine: readTerraformAttribute},
		},
		References: []syntax.Use{{Nodes: "function_call", Relation: symbol.Call, Name: "^identifier"}},
		Facts: syntax.FactRules{
			Identifiers: "identifier",
			Statements:  map[string]func(*syntax.Recorder, node){"block": bindTerraformBlock, "variable_expr": readTraversal},
		},
		Public: true,
		Closer: "}",
	}
}

// A terraformBlock is a block taken apart. Its labels are without quotes.
type terraformBlock struct {
	keyword, first, last span
	labels               int
	headerEnd            uint32
	body                 node
}

func terraformBlockOf(c *syntax.Collector, n node) (b terraformBlock) {
	for child := range n.Children() {
		switch c.TypeOf(child) {
		case "identifier", "string_lit":
			word := chars.Unquote(c.Source, syntax.SpanOf(child))
			if b.headerEnd = child.EndByte(); b.keyword.Empty() {
				b.keyword = word
				continue
			}
			if b.last, b.labels = word, b.labels+1; b.labels == 1 {
				b.first = word
			}
		case "body":
			b.body = child
		}
	}
	return b
}

// owner returns what stands before the name in the block's address, which is empty if it has none.
func (b *terraformBlock) owner(text []byte) (owner span, kind symbol.Kind) {
	switch keyword := string(b.keyword.Of(text)); {
	case b.labels == 2 && (keyword == "resource" || keyword == "data" || keyword == "ephemeral"):
		return b.first, symbol.Struct
	case b.labels != 1:
	case keyword == "variable":
		return span{Start: b.keyword.Start, End: b.keyword.Start + uint32(len("var"))}, symbol.Variable
	case keyword == "output":
		return b.keyword, symbol.Variable
	case keyword == "module", keyword == "provider":
		return b.keyword, symbol.Module
	}
	return span{}, symbol.Key
}

// argument returns the string that the block gives to an argument, with its quotes, or the zero node.
func (b *terraformBlock) argument(c *syntax.Collector, name string) node {
	for attribute := range b.attributes(c) {
		if string(c.TextOf(firstNamedChild(attribute))) == name {
			return c.Child(c.Child(c.Child(attribute, "expression"), "literal_value"), "string_lit")
		}
	}
	return node{}
}

func (b *terraformBlock) attributes(c *syntax.Collector) func(yield func(node) bool) {
	return func(yield func(node) bool) {
		for child := range b.body.Children() {
			if c.TypeOf(child) == "attribute" && !yield(child) {
				return
			}
		}
	}
}

// readTerraformBlock names a block by its last label. Of those without one it keeps the outer two levels.
func readTerraformBlock(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	b := terraformBlockOf(c, n)
	d.Signature.End = b.headerEnd
	if b.labels == 0 {
		outer := n.Parent().Parent()
		return string(b.keyword.Of(c.Source)) != "locals" && (c.TypeOf(outer) != "block" || c.TypeOf(outer.Parent().Parent()) != "block")
	}
	d.Name = b.last
	d.Owner, d.Kind = b.owner(c.Source)
	if string(b.keyword.Of(c.Source)) == "run" {
		d.Kind, d.Flags = symbol.Function, d.Flags|syntax.Test
	}
	if description := b.argument(c, "description"); d.Kind == symbol.Variable && !description.IsZero() {
		d.Doc = syntax.SpanOf(description)
	}
	return true
}

// readTerraformAttribute keeps the entries of "locals", and the settings that stand outside every block.
func readTerraformAttribute(c *syntax.Collector, n, _ node, d *syntax.Candidate) bool {
	if chars.InFirstColumn(c.Source, n.StartByte()) && c.TypeOf(n.Parent().Parent()) != "block" {
		return true
	}
	block := n.Parent().Parent()
	if c.TypeOf(block) != "block" {
		return false
	}
	keyword := chars.WordAt(c.Source, block.StartByte(), block.EndByte())
	d.Kind, d.Owner = symbol.Variable, span{Start: keyword.Start, End: keyword.End - 1}
	return string(keyword.Of(c.Source)) == "locals"
}

var (
	terraformModule = facts.Named("module")
	// terraformSource is the front of the name under which a module block's folder is bound.
	terraformSource = facts.Named("source")
)

func bindTerraformBlock(r *syntax.Recorder, n node) {
	b := terraformBlockOf(r.Collector, n)
	keyword, name := string(b.keyword.Of(r.Source)), facts.NameOf(b.last.Of(r.Source))
	if owner, _ := b.owner(r.Source); !owner.Empty() {
		front := facts.NameOf(owner.Of(r.Source))
		if keyword == "data" || keyword == "ephemeral" {
			front = facts.Named(keyword).Join(front)
		}
		address{front, name}.bind(r, b.last.Start)
	}
	switch keyword {
	case "locals":
		for attribute := range b.attributes(r.Collector) {
			address{facts.Named("local"), r.NameOf(firstNamedChild(attribute))}.bind(r, attribute.StartByte())
		}
	case "module":
		source := b.argument(r.Collector, "source")
		if source.IsZero() {
			return
		}
		module := r.Module(source)
		bindForAll(r, terraformSource.Join(name), module)
		for attribute := range b.attributes(r.Collector) {
			if input := firstNamedChild(attribute); !lists("source version count for_each providers depends_on", string(r.TextOf(input))) {
				referAt(r, input.StartByte(), address{facts.Named("var"), r.NameOf(input)}.in(r, module), facts.Calls)
			}
		}
	}
}

// readTraversal records the address that starts with a name. Its use counts as a call, since that is what makes one
// block depend on another. The parts are read from the text, as the tree has them only as the name's siblings.
func readTraversal(r *syntax.Recorder, n node) {
	root, name := r.TextOf(n), terraformStep(r.Source, n.EndByte())
	front := facts.NameOf(root)
	switch string(root) {
	case "var", "local", "module":
	case "data", "ephemeral":
		if !name.Empty() {
			front, name = front.Join(facts.NameOf(name.Of(r.Source))), terraformStep(r.Source, name.End)
		}
	default:
		if bytes.IndexByte(root, '_') < 0 { // The type of a resource starts with its provider and an underscore.
			return
		}
	}
	if name.Empty() {
		return
	}
	last := facts.NameOf(name.Of(r.Source))
	referAt(r, name.Start, address{front, last}.value(r, name.Start), facts.Calls)
	if front != terraformModule {
		return
	}
	after := name.End
	if chars.HasPrefix(r.Source[after:], "[") {
		const longestIndex = 100
		after = chars.SkipPast(r.Source, after, min(after+longestIndex, chars.Size(r.Source)), "]")
	}
	if output := terraformStep(r.Source, after); !output.Empty() {
		module := r.Draft.Name(terraformSource.Join(last), name.Start, draft.AsValue)
		referAt(r, output.Start, address{facts.Named("output"), facts.NameOf(output.Of(r.Source))}.in(r, module), facts.Calls)
	}
}

// terraformStep returns the name after the dot at an offset, which is empty if there is none.
func terraformStep(text []byte, at uint32) span {
	if !chars.HasPrefix(text[at:], ".") {
		return span{}
	}
	end := at + 1
	for end < chars.Size(text) && (chars.IsWordByte(text[end]) || text[end] == '-') {
		end++
	}
	return span{Start: at + 1, End: end}
}
