package history

import (
	"context"
	"strings"

	"sindexer/internal/files/gitobject"
)

// These bound what is read. Three times as many commits ranked no better.
const (
	maxCommits      = 2000
	maxMerges       = 2 * maxCommits
	maxPaths        = 30 // a commit that changes more is a move or a reformatting
	maxSubjectBytes = 200
)

// Read returns the latest commits from head on, less merges, with their paths below a prefix, which is empty or ends in
// a slash. It takes those that are known as they are. What a clone lacks, or holds damaged, ends the list or stays empty.
func Read(ctx context.Context, repository *gitobject.Repository, head *gitobject.Commit, prefix string, known []Commit) ([]Commit, error) {
	byID := make(map[string]*Commit, len(known))
	for i := range known {
		byID[known[i].ID] = &known[i]
	}
	var commits []Commit
	merges := 0
	for c, err := range repository.Log(ctx, head) {
		if err != nil || len(commits) == maxCommits || merges == maxMerges {
			break
		}
		switch id := c.ID.String(); {
		case len(c.Parents) > 1:
			merges++
		case byID[id] != nil:
			commits = append(commits, *byID[id])
		case !c.Cut:
			commits = append(commits, summarize(ctx, repository, c, prefix))
		}
	}
	return commits, ctx.Err()
}

func summarize(ctx context.Context, repository *gitobject.Repository, c *gitobject.Commit, prefix string) Commit {
	kept := Commit{ID: c.ID.String()}
	changes, err := repository.Changes(ctx, c, maxPaths)
	if err != nil {
		return kept
	}
	for _, change := range changes {
		if path, ok := strings.CutPrefix(change.Path, prefix); ok {
			kept.Paths = append(kept.Paths, path)
		}
	}
	if len(kept.Paths) > 0 {
		subject, _, _ := strings.Cut(c.Message[:min(len(c.Message), maxSubjectBytes)], "\n")
		kept.Terms = TermsOf(subject)
	}
	return kept
}
