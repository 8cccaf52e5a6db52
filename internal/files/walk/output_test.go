package walk

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestANameAloneSkipsNothing(t *testing.T) {
	files := "agent_workspace/a.py build/a.c dist/a.js drivers/Makefile drivers/target/a.c logs/a.log logs/page.py node_modules/a.js " +
		"py/build/release.py py/setup.py venv/a.py web/build/webpack.js web/package.json x/__pycache__/a.py " +
		"z/CMakeCache.txt z/CMakeLists.txt"
	setUp(t, strings.Fields(files)...).scan(Options{}).expect(files)
}

// Each case is a file in a folder, and what makes that folder output.
func TestOutputIsSkippedWhileThereIsEvidence(t *testing.T) {
	for _, c := range [][2]string{
		{"p/target/debug/a.rs", "p/Cargo.toml"}, {"p/dist/a.js", "p/package.json"}, {"p/build/a.java", "p/build.gradle.kts"},
		{"p/node_modules/a/b.js", "p/package.json"}, {"p/node_modules/a/b.js", "p/node_modules/.yarn-integrity"},
		{"p/node_modules/a/b.js", "p/node_modules/a/package.json"}, {"p/any/lib/a.py", "p/any/pyvenv.cfg"},
		{"p/any/a", "p/any/CACHEDIR.TAG"}, {"p/out/a.c", "p/out/CMakeCache.txt"}, {"p/build/lib/a.py", "p/setup.py"},
		{"p/obj/a.cs", "p/obj/project.assets.json"}, {"p/Library/a", "p/ProjectSettings/ProjectVersion.txt"},
	} {
		file, evidence := c[0], c[1]
		dir := path.Join(strings.Split(file, "/")[:2]...)
		tr := setUp(t, file)
		watching, scanning := tr.scan(Options{Watch: true}), tr.scan(Options{})
		expectIndexed := func(want bool) {
			t.Helper()
			for _, m := range []*mirror{watching, scanning} {
				if m.sync(); slices.Contains(m.paths(), file) != want || slices.Contains(m.Skipped(), Skip{Path: dir, Reason: SkipList, Dir: true}) == want {
					t.Errorf("%s with %s, %s: files %q, skips %v", file, evidence, m.Freshness(), m.paths(), m.Skipped())
				}
			}
			if Covers(tr.root, tr.path(path.Dir(file)), Options{}) != want {
				t.Errorf("%s with %s: Covers is not %v", file, evidence, want)
			}
		}
		expectIndexed(true)
		tr.write(evidence, "")
		expectIndexed(false)
		tr.sub(dir).scan(Options{Watch: true}).expectSome()
		tr.check(os.Remove(tr.path(evidence)))
		expectIndexed(true)
	}
}

func (m *mirror) expectSome() {
	m.t.Helper()
	if len(m.files) == 0 {
		m.t.Fatalf("nothing is listed in %s", m.root)
	}
}

func TestOneSourceFileOpensAFolderOfLogs(t *testing.T) {
	tr := setUp(t, "logs/a.log", "logs/a.log.1", "__pycache__/a.cpython-312.pyc")
	m := tr.scan(Options{Watch: true}).expect("")
	tr.create("logs/page.py")
	m.sync()
	m.expect("logs/a.log logs/a.log.1 logs/page.py")
	tr.check(os.Remove(tr.path("logs/page.py")))
	m.sync()
	m.expect("").expectSkips("__pycache__/:skip_list logs/:skip_list")
}
