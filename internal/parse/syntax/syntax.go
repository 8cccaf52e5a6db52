// Package syntax finds the definitions and references of a source file in its syntax tree.
//
// One engine serves every language, and a language is a value of Rules (see package lang). A file goes through
// four phases:
//
//  1. blank, unless references are wanted, overwrites the function bodies and data that define nothing.
//  2. collect walks the tree once and notes a candidate wherever a rule applies. If facts are wanted, a Recorder
//     goes along and writes them to a draft.
//  3. repair, if the tree has errors, cuts the damaged parts into blocks by their indentation and parses each alone.
//  4. link puts the candidates in order, nests them, and reads their comments and modifiers from the text.
package syntax

import (
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/treesitter"
)

type (
	node = treesitter.Node
	span = symbol.Span
)

// Extractor finds definitions and references. The zero value is ready for use. It keeps its buffers from file to
// file, so each goroutine needs its own.
type Extractor struct {
	// Draft, if set, gets the facts of each text whose references are wanted, beside what it holds already.
	Draft *draft.Draft

	blanker   blanker
	parser    treesitter.Parser
	collector Collector
	repairer  repairer
	linker    linker
	prepared  []byte
}

// Extract replaces the contents of into with the definitions of text and, if asked, its references. The text is
// UTF-8 with LF line ends, in the program's language. Syntax errors are not errors here: Extract fails
// only if the parser gives up.
func (e *Extractor) Extract(p *Program, text []byte, references bool, into *symbol.Table) error {
	into.Reset()
	if e.collector.recorder.Draft = e.Draft; e.Draft != nil {
		e.collector.recorder.start = e.Draft.Mark()
	}
	if err := e.findAll(p, text, references); err != nil {
		return err
	}
	e.linker.link(p, text, &e.collector.findings, into)
	if references && e.Draft != nil && p.Facts.Macros {
		e.Draft.AddUnparsedCalls(text, p.lexer, e.collector.recorder.start)
	}
	return nil
}

func (e *Extractor) findAll(p *Program, text []byte, references bool) error {
	if !references {
		_, err := e.find(p, e.blanker.blank(p, text), false)
		return err
	}
	if clean, err := e.find(p, text, true); clean || p.Blocks == nil && !p.IndentedBodies {
		return err
	}
	// Recovery may go another way in the blanked text, and the definitions must not depend on who asks.
	refs := e.collector.refs
	e.collector.refs = nil
	_, err := e.find(p, e.blanker.blank(p, text), false)
	e.collector.refs = refs
	return err
}

// find replaces the collector's findings with those of text, and reports whether it was read without error.
func (e *Extractor) find(p *Program, text []byte, references bool) (clean bool, err error) {
	if p.Prepare != nil {
		e.prepared = append(e.prepared[:0], text...)
		text = e.prepared
		p.Prepare(text)
	}
	e.collector.reset(p, references)
	tree, err := e.parser.Parse(p.grammar, text)
	if err != nil {
		return false, err
	}
	e.collector.collect(tree, text)
	clean = !tree.HasError() && len(e.collector.misread) == 0
	e.repairer.run(&e.parser, &e.collector, tree, text)
	return clean, nil
}

// SpanOf returns the bytes that a node covers.
func SpanOf(n treesitter.Node) symbol.Span { return span{Start: n.StartByte(), End: n.EndByte()} }

func contains(outer span, offset uint32) bool { return outer.Start <= offset && offset < outer.End }

func overlap(a, b span) span { return span{Start: max(a.Start, b.Start), End: min(a.End, b.End)} }
