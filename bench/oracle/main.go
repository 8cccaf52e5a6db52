// Command oracle scores find_references against what compilers resolve. See README.md.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"sindexer/bench/oracle/truth"
	"sindexer/pipeline"
)

var (
	relation = flag.String("relation", "callers", "callers, importers or implementations")
	misses   = flag.Bool("misses", false, "list each fault with its line: missed, unconfirmed, wrong (though confirmed) or noise (wrong, and marked as doubtful)")
	answers  = flag.String("answers", "", "score another tool: a JSON file that maps each name to its results, as refs prints them")
	only     = flag.String("only", "", "ask only the names that hold this text")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: oracle [FLAGS] ROOT ORACLE.json")
	}
	if err := run(flag.Arg(0), flag.Arg(1)); err != nil {
		log.Fatal(err)
	}
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// An answerer gives the results of a question.
type answerer func(question) ([]pipeline.Reference, error)

func run(root, oraclePath string) (err error) {
	if *answers != "" {
		var stored map[string][]pipeline.Reference
		if err := readJSON(*answers, &stored); err != nil {
			return err
		}
		return score(root, oraclePath, func(q question) ([]pipeline.Reference, error) { return stored[q.name], nil })
	}
	home, err := os.MkdirTemp("", "oracle")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	engine, err := pipeline.Open(pipeline.Config{Home: home})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	if root, err = filepath.Abs(root); err != nil {
		return err
	}
	if _, err = engine.Index(context.Background(), root, pipeline.IndexOptions{}); err != nil {
		return err
	}
	return score(root, oraclePath, func(q question) ([]pipeline.Reference, error) {
		query := pipeline.ReferenceQuery{Name: q.name, Relation: q.relation, Paging: pipeline.Paging{MaxTokens: 1 << 24}}
		reply, err := engine.FindReferences(context.Background(), root, query)
		return reply.Results, err
	})
}

func score(root, oraclePath string, ask answerer) error {
	o := new(truth.Oracle)
	if err := readJSON(oraclePath, o); err != nil {
		return err
	}
	sum := tally{excused: map[string]int{}}
	for _, q := range append(definitionQuestions(o), importQuestions(o)...) {
		if q.relation != *relation || !strings.Contains(q.name, *only) {
			continue
		}
		results, err := ask(q)
		if err != nil {
			log.Printf("%s: %v", q.name, err) // It counts as an answer without results.
		}
		for _, f := range sum.add(q, results) {
			if *misses {
				fmt.Printf("%s\t%s\t%s\t%s\n", f.kind, q.name, f.place, lineAt(root, f.place))
			}
		}
	}
	if sum.questions == 0 {
		return fmt.Errorf("%s has no such questions", oraclePath)
	}
	sum.write(os.Stdout, fmt.Sprintf("%s, %s by %s", filepath.Base(root), *relation, o.Compiler))
	return nil
}

func lineAt(root, place string) string {
	file := fileOf(place)
	number, _ := strconv.Atoi(place[len(file)+1:])
	text, _ := os.ReadFile(filepath.Join(root, file))
	if lines := strings.Split(string(text), "\n"); number >= 1 && number <= len(lines) {
		return fmt.Sprintf("%.160s", strings.TrimSpace(lines[number-1]))
	}
	return ""
}
