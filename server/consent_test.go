package server

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestWhereAQueryMayBuild(t *testing.T) {
	top := folder(t, slices.Concat(gitFiles("home"), gitFiles("home/repo"), []string{
		"home/repo/src/a", "", "home/notes/a", "", "work/sub/a", "", "workshop/a", "",
	})...)
	at := func(name string) string { return filepath.Join(top, name) }
	for link, target := range map[string]string{"to-home": "home", "to-work": "work", "work/out": "workshop"} {
		_ = os.Symlink(at(target), at(link)) // Windows may refuse, and Wine only pretends
		if _, err := os.Lstat(at(link)); err != nil {
			t.Skip(err)
		}
	}
	setHome(t, at("to-home"))
	fsRoot := filepath.VolumeName(top) + string(filepath.Separator)
	for _, c := range []struct {
		workDir, root string
		want          bool
	}{
		{at("work"), at("work"), true},
		{at("work"), at("work/sub"), true},
		{at("work"), at("to-work/sub"), true},
		{at("to-work"), at("work/sub"), true},
		{at("work"), at("workshop"), false},
		{at("work"), at("work/out"), false},
		{at("work"), at("work/missing"), false},
		{at("work"), top, false},
		{at("home"), at("home/repo"), true},
		{fsRoot, at("home/repo/src"), true},
		{at("home"), at("home"), false},
		{top, at("home"), false},
		{top, at("to-home"), false},
		{at("home"), at("home/notes"), false},
		{fsRoot, fsRoot, false},
		{fsRoot, at("work"), false},
	} {
		t.Chdir(c.workDir)
		if got := mayBuildUnasked(c.root); got != c.want {
			t.Errorf("working in %s, may build %s = %v", c.workDir, c.root, got)
		}
	}
}
