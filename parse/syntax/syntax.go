// Package syntax finds the definitions and references of a source file in its syntax tree.
//
// One engine serves every language, and a language is a table of rules (rules.go, lang_*.go). A file goes through
// three phases:
//
//  1. collect walks the tree once and notes a candidate wherever a rule applies.
//  2. repair, if the tree has errors, cuts the damaged parts into blocks by their indentation and parses each alone.
//  3. link puts the candidates in order, nests them, and reads their comments and modifiers from the text.
package syntax

import (
	"fmt"

	"sindexer/parse/symbol"
	"sindexer/parse/treesitter"
)

type (
	node = treesitter.Node
	span = symbol.Span
)

// Extractor finds definitions and references. The zero value is ready for use. It keeps its buffers from file to
// file, so each goroutine needs its own.
type Extractor struct {
	parser    treesitter.Parser
	collector collector
	repairer  repairer
	linker    linker
}

// Extract replaces the contents of into with the definitions of text and, if asked, its references. The text is
// UTF-8 with LF line ends, in the language of the named grammar. Syntax errors are not errors here: Extract fails
// only if the grammar is unknown or the parser gives up.
func (e *Extractor) Extract(grammar string, text []byte, references bool, into *symbol.Table) error {
	into.Reset()
	p, err := load(grammar)
	if err != nil {
		return err
	}
	tree, err := e.parser.Parse(p.grammar, text)
	if err != nil {
		return fmt.Errorf("parsing %s: %w", grammar, err)
	}
	e.collector.reset(p, references)
	e.collector.collect(tree, text)
	e.repairer.run(&e.parser, &e.collector, tree, text)
	e.linker.link(p, text, &e.collector.findings, into)
	return nil
}

func spanOf(n node) span { return span{Start: n.StartByte(), End: n.EndByte()} }

func contains(outer span, offset uint32) bool { return outer.Start <= offset && offset < outer.End }

func overlap(a, b span) span { return span{Start: max(a.Start, b.Start), End: min(a.End, b.End)} }
