package bench

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"testing"

	"sindexer/pipeline"
)

// TestBytesAgainstRipgrep compares the text of exact searches with what rg -n prints for the same lines, for names that
// each repository defines. It passes over a name for which the two find different numbers of lines, as in a hidden file.
func TestBytesAgainstRipgrep(t *testing.T) {
	const allowance, namesEach = 1.15, 25
	rg, err := exec.LookPath("rg")
	if err != nil {
		t.Skip("no rg")
	}
	var ratios samples
	var ours, theirs, over, passedOver int
	for _, root := range repositories(t) {
		engine, err := pipeline.Open(pipeline.Config{Home: t.TempDir(), NoWatch: true})
		must(t, err)
		for _, name := range identifiers(t, root, namesEach) {
			command := exec.CommandContext(t.Context(), rg, "--no-config", "-n", "-F", "--", name)
			command.Dir = root
			printed, _ := command.Output() // it fails if nothing matches
			found, err := engine.Search(t.Context(), root, pipeline.Query{Text: name, Mode: pipeline.ModeExact, Limit: pipeline.MaxLimit, Compact: true})
			must(t, err)
			if found.Count == 0 || found.Count != bytes.Count(printed, []byte("\n")) {
				passedOver++
				continue
			}
			text := found.Text()
			ratio := float64(len(text)) / float64(len(printed))
			if ours, theirs, ratios = ours+len(text), theirs+len(printed), append(ratios, ratio); ratio > allowance {
				over++
				t.Logf("%s %s: %d bytes against %d\n%.400s", filepath.Base(root), name, len(text), len(printed), text)
			}
		}
		must(t, engine.Close())
	}
	t.Logf("%d searches, %d passed over: %d bytes against %d, %.2f in all; median %.2f, largest %.2f, %d over %.2f",
		len(ratios), passedOver, ours, theirs, float64(ours)/float64(theirs), ratios.median(), ratios.percentile(100), over, allowance)
	if float64(ours) > allowance*float64(theirs) {
		t.Errorf("the replies take more than %.2f times ripgrep's bytes", allowance)
	}
}
