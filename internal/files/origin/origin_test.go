package origin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// apply removes each path that starts with a minus, and writes the others.
func apply(t *testing.T, dir, steps string) {
	for step := range strings.FieldsSeq(steps) {
		name, remove := strings.CutPrefix(step, "-")
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil && remove {
			err = os.RemoveAll(path)
		} else if err == nil {
			err = os.WriteFile(path, nil, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestMarkFitsOnlyTheSameProject(t *testing.T) {
	for _, c := range []struct {
		name, before, change string
		fits                 bool
	}{
		{"edited", "a src/b", "-a src/c d", true},
		{"every file saved by replacing", "a b", "-a a -b b", true},
		{"another branch", ".git/HEAD a", "-a b", true},
		{"put under git", "a", ".git/HEAD", true},
		{"first files", "", "a", true},
		{"made again", "a", "-. a", false},
		{"cloned again", ".git/HEAD a", "-. .git/HEAD a", false},
		{"emptied for a clone", ".git/HEAD a", "-.git -a .git/HEAD a", false},
		{"plain folder emptied for a clone", "a", "-a .git/HEAD a", false},
		{"emptied for other files", ".env README a", "-README -a README b", false},
		{"emptied for a project of the same shape", "README src/a", "-README -src README src/b", false},
	} {
		dir := t.TempDir()
		apply(t, dir, c.before)
		mark, err := Of(dir)
		if err != nil {
			t.Fatal(err)
		}
		time.Sleep(20 * time.Millisecond) // file times advance in ticks
		if apply(t, dir, c.change); mark.Fits(dir) != c.fits {
			t.Errorf("%s: fits is %v", c.name, !c.fits)
		}
	}
}
