// Crosscheck counts how many of the functions, methods and types that Universal Ctags finds we find too.
//
// Usage:
//
//	crosscheck [-files N] GRAMMAR|all PATH...
//	crosscheck -broken [-files N] GRAMMAR PATH...
//
// With -broken it takes only the files in which native tree-sitter finds errors, and counts for native's tree as well.
// It exits with status 1 if we find under 98% or, with -broken, fewer than native.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"

	"sindexer/internal/parse/grammars"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/native"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
	"sindexer/internal/parse/treesitter"
)

var (
	maxFiles   = flag.Int("files", 2000, "check a sample of at most this many files per grammar")
	maxShown   = flag.Int("show", 5, "print at most this many missed tags per grammar")
	onlyBroken = flag.Bool("broken", false, "compare with native's tree, on the files where it has errors")
)

const leastShare = 0.98

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() < 2 {
		log.Fatal("usage: crosscheck [-broken] [-files N] GRAMMAR|all PATH...")
	}
	names := flag.Args()[:1]
	if names[0] == "all" {
		names = grammars.Names()
	}
	var errs []error
	for _, name := range names {
		errs = append(errs, check(name, flag.Args()[1:]))
	}
	if err := errors.Join(errs...); err != nil {
		log.Fatal(err)
	}
}

// A checker counts for one grammar.
type checker struct {
	grammar   string
	extractor syntax.Extractor
	parser    treesitter.Parser
	pair      *native.Pair // nil without -broken

	files, tags, excluded, ours, natives int
}

func check(grammar string, roots []string) error {
	if _, known := ctagsLanguages[grammar]; !known {
		fmt.Printf("%-10s unknown to ctags\n", grammar)
		return nil
	}
	paths, err := native.Files(grammar, roots)
	if err != nil {
		return err
	}
	paths = paths[:max(0, min(len(paths), *maxFiles))]
	tags, err := runCtags(grammar, paths)
	if err != nil {
		return err
	}
	c := checker{grammar: grammar}
	if *onlyBroken {
		if c.pair, err = native.NewPair(grammar, native.Optimized); err != nil {
			return err
		}
		defer c.pair.Close()
	}
	for _, path := range paths {
		if err := c.checkFile(path, tags[path]); err != nil {
			return err
		}
	}
	return c.report()
}

// readText returns a file as UTF-8 with LF line ends.
func readText(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
	return bytes.ToValidUTF8(text, []byte("?")), err
}

func (c *checker) checkFile(path string, tags []tag) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	source := newSource(text)
	var inNative found
	if c.pair != nil {
		entries, broken := c.pair.NativeTree(text)
		if !broken {
			return nil
		}
		inNative = source.nativeDefinitions(entries)
	}
	var table symbol.Table
	program, err := lang.Named(c.grammar).Program()
	if err != nil {
		return err
	}
	if err := c.extractor.Extract(program, text, false, &table); err != nil {
		log.Printf("%s: %v", path, err)
	}
	if err := table.Check(text); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	c.files++
	c.count(path, source, tags, source.ourDefinitions(c.grammar, &table), inNative)
	return nil
}

func (c *checker) count(path string, source source, tags []tag, inOurs, inNative found) {
	quoted := source.quotedBytes(&c.parser, c.grammar)
	for _, t := range tags {
		line := source.line(t.line)
		if source.isQuoted(t, quoted) || isMistake(c.grammar, t, line) {
			c.excluded++
			continue
		}
		c.tags++
		if inNative.has(t) {
			c.natives++
		}
		if inOurs.has(t) {
			c.ours++
		} else if c.tags-c.ours <= *maxShown {
			fmt.Printf("%s:%d: missed %s %s: %.100s\n", path, t.line, t.kind, t.name, bytes.TrimSpace(line))
		}
	}
}

func (c *checker) report() error {
	share := func(n int) float64 { return float64(n) / float64(max(c.tags, 1)) }
	fmt.Printf("%-10s %5d files, %6d tags (%d excluded), ours %6d (%.2f%%)",
		c.grammar, c.files, c.tags, c.excluded, c.ours, 100*share(c.ours))
	if c.pair != nil {
		fmt.Printf(", native %6d (%.2f%%)", c.natives, 100*share(c.natives))
	}
	fmt.Println()
	switch {
	case c.ours < c.natives:
		return fmt.Errorf("%s: native's tree has more definitions", c.grammar)
	case c.pair == nil && c.tags > 0 && share(c.ours) < leastShare:
		return fmt.Errorf("%s: under %.0f%%", c.grammar, 100*leastShare)
	}
	return nil
}
