package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/internal/config"
	"sindexer/internal/files/role"
	"sindexer/internal/navigate"
	"sindexer/internal/navigate/changes"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/roots"
	"sindexer/internal/search"
)

// trial is one commit, and the test files that were proposed for its source half.
type trial struct {
	Repository, Commit string
	// Sources are the files of code that it changed, and Wanted the test files that were there before and that it changed.
	Sources, Wanted []string
	Reply, ByName   []string
	Candidates      []*changes.TestFile
}

func git(ctx context.Context, dir string, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "core.quotePath=false"}, arguments...)...)
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("git %v: %w: %s", arguments, err, output)
	}
	return string(output), nil
}

// extensions are those of the repositories' own languages. They leave out build scripts, which some keep among their tests.
var extensions = strings.Fields(".go .py .js .ts .java .rb .php .rs .c .h .cs .ex .exs")

// choose returns the latest commits that change 1 to 10 files of source and 1 to 5 existing test files, oldest first.
func choose(ctx context.Context, dir string, count int) (trials []trial, err error) {
	log, err := git(ctx, dir, "log", "--no-merges", "--no-renames", "--name-status", "--format=%x00%H", "-3000")
	for _, entry := range strings.Split(log, "\x00")[1:] {
		id, files, _ := strings.Cut(entry, "\n")
		t := trial{Repository: filepath.Base(dir), Commit: id}
		for line := range strings.Lines(files) {
			status, file, _ := strings.Cut(strings.TrimSpace(line), "\t")
			switch roles := role.Of(file, nil, false); {
			case !slices.Contains(extensions, path.Ext(file)):
			case roles == 0:
				t.Sources = append(t.Sources, file)
			case roles == role.Test && status == "M":
				t.Wanted = append(t.Wanted, file)
			}
		}
		if len(trials) < count && len(t.Sources) >= 1 && len(t.Sources) <= 10 && len(t.Wanted) >= 1 && len(t.Wanted) <= 5 {
			trials = append(trials, t)
		}
	}
	slices.Reverse(trials)
	return trials, err
}

// replay checks out each commit's parent, so that no later history is seen, and puts the commit's sources on top.
func replay(ctx context.Context, clone, dir string, count int) ([]trial, error) {
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	if _, err := git(ctx, ".", "clone", "-q", "--shared", "--no-checkout", clone, dir); err != nil {
		return nil, err
	}
	trials, err := choose(ctx, dir, count)
	if err != nil {
		return nil, err
	}
	registry, err := roots.Open(config.Config{Home: dir + ".home", NoWatch: true})
	if err != nil {
		return nil, err
	}
	defer registry.Close()
	for i := range trials {
		t := &trials[i]
		if _, err := git(ctx, dir, "checkout", "-qf", "--detach", t.Commit+"^"); err != nil {
			return nil, err
		}
		if _, err := git(ctx, dir, append([]string{"restore", "--staged", "--worktree", "--source", t.Commit, "--"}, t.Sources...)...); err != nil {
			return nil, err
		}
		if err := t.ask(ctx, registry, dir); err != nil {
			return nil, fmt.Errorf("%s: %w", t.Commit, err)
		}
	}
	return trials, nil
}

func (t *trial) ask(ctx context.Context, registry *roots.Registry, dir string) error {
	reply, candidates, err := navigate.ReviewWithSignals(ctx, registry, dir, navigate.ChangeQuery{})
	if err != nil {
		return err
	}
	for _, test := range reply.Tests {
		t.Reply = append(t.Reply, test.RelativePath)
	}
	t.Candidates = candidates[:min(len(candidates), 200)]
	var names []string
	for _, file := range t.Sources {
		names = append(names, path.Base(modules.Stem(file)))
	}
	found, err := search.Run(ctx, registry, dir, search.Query{Text: strings.Join(names, " "), Mode: search.ModeKeyword, Kinds: []string{"test"}, Limit: 50, MaxTokens: 1 << 20})
	for _, hit := range found.Hits {
		if !slices.Contains(t.ByName, hit.RelativePath) {
			t.ByName = append(t.ByName, hit.RelativePath)
		}
	}
	return err
}
