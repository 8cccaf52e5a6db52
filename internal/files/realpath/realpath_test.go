package realpath

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAPathThroughALinkIsThatOfItsTarget(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	err := os.MkdirAll(filepath.Join(target, "inner"), 0o755)
	if err == nil && runtime.GOOS == "windows" { // a junction, which needs no privilege
		err = exec.CommandContext(t.Context(), "cmd", "/c", "mklink", "/J", link, target).Run()
	} else if err == nil {
		err = os.Symlink(target, link)
	}
	if err != nil {
		t.Fatal(err)
	}
	want, _ := Of(filepath.Join(target, "inner"))
	t.Chdir(dir)
	if got, err := Of(filepath.Join("link", "inner")); err != nil || got != want || !filepath.IsAbs(got) {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	if _, err := Of(filepath.Join(link, "missing")); !os.IsNotExist(err) {
		t.Errorf("a missing path gave %v", err)
	}
}
