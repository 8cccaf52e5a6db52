// Compare checks our syntax trees against those of native tree-sitter.
//
// Usage:
//
//	compare [-files N] GRAMMAR|all [PATH...]   compare the grammar's test corpus and the files under each PATH
//	compare -print native|ours GRAMMAR FILE    print one parser's tree
//
// It reports the share of equal trees, and the share with the same definitions, calls, strings and comments.
// It exits with status 1 if the second is below 99.5%.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"

	"sindexer/internal/parse/grammars"
	"sindexer/internal/parse/native"
)

var (
	maxFiles = flag.Int("files", 1000, "compare a sample of at most this many files per grammar")
	maxShown = flag.Int("show", 5, "print at most this many differences per grammar")
	skipped  = flag.Int("skip", 0, "leave out this many files at the start of the sample")
	strict   = flag.Bool("trees", false, "print every kind of difference between trees")
	printing = flag.String("print", "", "print the tree of a file, by the parser `native|ours`")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) == 0 || *printing != "" && len(args) != 2 {
		return errors.New("usage: compare [-files N] GRAMMAR|all [PATH...], or compare -print native|ours GRAMMAR FILE")
	}
	names := args[:1]
	if args[0] == "all" {
		names = grammars.Names()
	}
	var errs []error
	for _, name := range names {
		pair, err := native.NewPair(name, native.Optimized)
		if err != nil {
			return err
		}
		if *printing != "" {
			errs = append(errs, printTree(pair, args[1]))
		} else {
			errs = append(errs, compare(pair, args[1:]))
		}
		pair.Close()
	}
	return errors.Join(errs...)
}

func printTree(pair *native.Pair, path string) error {
	src, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var entries []native.Entry
	switch *printing {
	case "native":
		entries, _ = pair.NativeTree(src)
	case "ours":
		entries, err = pair.OurTree(src)
	default:
		err = fmt.Errorf("-print takes native or ours, not %q", *printing)
	}
	for _, entry := range entries {
		fmt.Println(entry)
	}
	return err
}

func compare(pair *native.Pair, roots []string) error {
	name := pair.Grammar.Name
	cases, err := pair.Corpus()
	if err != nil {
		return err
	}
	paths, err := native.Files(name, roots)
	if err != nil {
		return err
	}
	var corpus, files native.Tally
	shown := 0
	check := func(label string, src []byte, tally *native.Tally) {
		outcome, difference := pair.Compare(src)
		tally[outcome]++
		if shown < *maxShown && (outcome == native.Different || outcome == native.Alike && *strict) {
			shown++
			fmt.Printf("%s: %s\n", label, difference)
		}
	}
	for _, c := range cases {
		check(c.Name, c.Text, &corpus)
	}
	paths = paths[max(0, min(len(paths), *skipped)):]
	for _, path := range paths[:max(0, min(len(paths), *maxFiles))] {
		src, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		check(path, src, &files)
	}
	if len(cases) > 0 {
		fmt.Printf("%-10s cases: %v\n", name, corpus)
	}
	fmt.Printf("%-10s files: %v\n", name, files)
	if !corpus.Passes() || !files.Passes() {
		return fmt.Errorf("%s: too many texts differ", name)
	}
	return nil
}
