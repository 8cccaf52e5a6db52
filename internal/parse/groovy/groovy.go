// Package groovy parses Groovy into the nodes of Java's grammar, so that the two languages share their rules.
//
// The tree has what definitions and references need, and is no model of evaluation: operators have no precedence, and a
// statement such as "if" leaves only its expressions and blocks. A closure is a lambda_expression, a list or map an
// array_initializer, and a named argument an element_value_pair. A call is a method_invocation, with or without brackets.
package groovy

import (
	"strings"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/treesitter"
)

const (
	// maxDepth bounds the recursion. What lies deeper is an error.
	maxDepth = 300
	// maxLookahead bounds the tokens that are looked at before they are read, and so keeps the work linear.
	maxLookahead = 128
)

// Parse builds the tree of a text. The lexer knows Groovy's comments and strings.
func Parse(lexer *lex.Lexer, text []byte, b *treesitter.Builder) {
	z := tokenizer{source: string(text), text: text, scanner: lexer.Scan(text), tokens: make([]token, 0, len(text)/6)}
	z.read(len(text)-len(strings.TrimPrefix(z.source, "\uFEFF")), len(text))
	p := parser{tree: b, tokens: z.tokens, limit: int32(len(z.tokens))}
	p.statements()
	b.Add("program", 0, 0, chars.Size(text))
}

// A parser reads the tokens of one group at a time, so an error never reaches past the brackets around it.
type parser struct {
	tree   *treesitter.Builder
	tokens []token
	// at is the next token, and limit the first that lies outside the group.
	at, limit int32
	// end is where the last token read ends.
	end   uint32
	depth int
}

// An opening is where a node starts, among the nodes and in the text.
type opening struct {
	first int
	start uint32
}

var noToken token

func (p *parser) token(i int32) *token {
	if i >= p.limit {
		return &noToken
	}
	return &p.tokens[i]
}

// after returns the index of the token that follows a token and its group.
func (p *parser) after(i int32) int32 { return max(p.token(i).next, i) }

func (p *parser) peek() *token { return p.token(p.at) }

func (p *parser) second() *token { return p.token(p.after(p.at)) }

func (p *parser) is(text string) bool { return p.peek().text == text }

// follows is is for a token on the same line.
func (p *parser) follows(text string) bool { return p.is(text) && !p.peek().startsLine }

func (p *parser) skip() {
	if p.at < p.limit {
		p.end, p.at = p.peek().end, p.peek().next
	}
}

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.skip()
	}
	return found
}

func (p *parser) open() opening {
	return opening{p.tree.Len(), max(p.peek().start, p.end)}
}

func (p *parser) close(o opening, nodeType, field string) {
	p.tree.Add(nodeType, o.first, o.start, max(o.start, p.end))
	if field != "" {
		p.tree.Label(field)
	}
}

// leaf makes a node of the next token.
func (p *parser) leaf(nodeType, field string) {
	o := p.open()
	p.skip()
	p.close(o, nodeType, field)
}

// group makes a node of the next token's group. It calls item until the group is used up, and takes a token that item
// leaves unread for an error.
func (p *parser) group(nodeType, field string, item func()) {
	o := p.open()
	p.inside(item)
	p.close(o, nodeType, field)
}

// inside is group without a node.
func (p *parser) inside(item func()) {
	t, limit := p.peek(), p.limit
	p.at, p.limit, p.end = p.at+1, t.next, t.start+1
	p.repeat(item)
	if p.limit, p.end = limit, t.end; t.unclosed {
		p.close(opening{p.tree.Len(), t.end}, "ERROR", "")
	}
}

func (p *parser) repeat(item func()) {
	for p.at < p.limit {
		before := p.at
		if !p.accept(";") && !p.accept(",") {
			p.descend(item)
		}
		if p.at == before {
			p.leaf("ERROR", "")
		}
	}
}

// descend calls read, or takes the next token for an error if the recursion is too deep.
func (p *parser) descend(read func()) {
	if p.depth++; p.depth <= maxDepth {
		read()
	} else if p.at < p.limit {
		p.leaf("ERROR", "")
	}
	p.depth--
}
