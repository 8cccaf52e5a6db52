// Command reviews measures how often review_changes names the test file that a real commit changed, given only the rest
// of that commit, and fits the weights of its signals. See README.md.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// repositories are looked for under these names. The held-out ones never enter the fit.
var (
	fitted = []string{
		"spf13+cobra", "zeromicro+go-zero", "pallets+click", "mwaskom+seaborn", "expressjs+express", "colinhacks+zod",
		"FasterXML+jackson-core", "mockito+mockito", "sinatra+sinatra", "guzzle+guzzle", "tokio-rs+tokio", "libuv+libuv",
	}
	heldOut = []string{"sourcegraph+zoekt", "Kludex+starlette", "axios+axios", "GoogleContainerTools+jib", "elixir-ecto+ecto", "pytest-dev+pytest"}
)

func main() {
	clones := flag.String("clones", "", "the git folder of each repository, with * for OWNER+NAME")
	work := flag.String("work", "", "a folder for checkouts, indexes and results; results that are there are used again")
	count := flag.Int("commits", 30, "commits of each repository")
	held := flag.Bool("held-out", false, "measure the held-out repositories")
	fit := flag.Bool("fit", false, "print new weights")
	flag.Parse()
	if *clones == "" || *work == "" || *held && *fit {
		log.Fatal("give -clones and -work, and at most one of -held-out and -fit")
	}
	names := fitted
	if *held {
		names = heldOut
	}
	var all []trial
	fmt.Println("| Repository | Commits | First | In the first five | By the files' names, in the first five |\n|---|---|---|---|---|")
	for _, name := range names {
		trials, err := trialsOf(context.Background(), strings.Replace(*clones, "*", name, 1), filepath.Join(*work, name), *count)
		if err != nil {
			log.Fatal(name, ": ", err)
		}
		report(strings.Replace(name, "+", "/", 1), trials)
		all = append(all, trials...)
	}
	if report("All", all); *fit {
		printFit(all)
	}
}

func trialsOf(ctx context.Context, clone, dir string, count int) (trials []trial, err error) {
	if data, err := os.ReadFile(dir + ".json"); err == nil {
		return trials, json.Unmarshal(data, &trials)
	}
	if trials, err = replay(ctx, clone, dir, count); err != nil {
		return nil, err
	}
	data, err := json.Marshal(trials)
	if err != nil {
		return nil, err
	}
	return trials, os.WriteFile(dir+".json", data, 0o600)
}

func report(name string, trials []trial) {
	percent := func(most int, list func(*trial) []string) float64 {
		hits := 0
		for i := range trials {
			hits += trials[i].hit(list(&trials[i]), most)
		}
		return 100 * float64(hits) / float64(len(trials))
	}
	ours, byName := func(t *trial) []string { return t.Reply }, func(t *trial) []string { return t.ByName }
	fmt.Printf("| %s | %d | %.0f%% | %.1f%% | %.1f%% |\n", name, len(trials), percent(1, ours), percent(5, ours), percent(5, byName))
}

// hit is 1 if a changed test file is among the first of a list.
func (t *trial) hit(list []string, most int) int {
	if slices.ContainsFunc(list[:min(len(list), most)], t.wants) {
		return 1
	}
	return 0
}

func (t *trial) wants(file string) bool { return slices.Contains(t.Wanted, file) }
