package relay

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sindexer/internal/config"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/grep"
	"sindexer/internal/roots"
	"sindexer/internal/search/scan"
)

type advice = func(context.Context, string, scan.Needs, func(*walk.Guide, source.Clean))

// tree is a folder with an engine that answers commands.
type tree struct {
	root     string
	config   config.Config
	registry *roots.Registry
}

func newTree(t *testing.T) *tree {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	tr := &tree{root: root, config: config.Config{Home: t.TempDir(), Settings: config.Settings{MaxFileSize: 2000}}}
	tr.registry, _ = roots.Open(tr.config)
	Offer(tr.registry, nil)
	t.Cleanup(func() { tr.registry.Close() })
	return tr
}

// write fails where a folder has the name, or a file that of its folder.
func (tr *tree) write(path, text string) {
	path = filepath.Join(tr.root, path)
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	_ = os.WriteFile(path, []byte(text), 0o644)
}

// index waits until the files' stamps can be trusted.
func (tr *tree) index(t *testing.T) (watching bool) {
	time.Sleep(60 * time.Millisecond)
	if err := tr.registry.Read(t.Context(), tr.root, func(v *roots.View) error { watching = v.Root.Watching(); return nil }); err != nil {
		t.Fatal(err)
	}
	return watching
}

func (tr *tree) fromStore(_ context.Context, folder string, needs scan.Needs, use func(*walk.Guide, source.Clean)) {
	adviseFromStore(&tr.config, folder, needs, use)
}

func (tr *tree) fromServer(ctx context.Context, folder string, needs scan.Needs, use func(*walk.Guide, source.Clean)) {
	adviseFromServer(ctx, socketsFor(&tr.config, folder), needs, use)
}

func search(options grep.Options, advise advice) string {
	var output, errors strings.Builder
	options.Output, options.Errors, options.Advise = &output, &errors, advise
	code := grep.Run(context.Background(), options)
	return fmt.Sprint(slices.Sorted(strings.Lines(output.String())), errors.String(), code)
}

func TestAdviceChangesNoOutput(t *testing.T) {
	token := "ghp_" + strings.Repeat("aZ3kQ9", 6)
	folders := []string{"", "a/", "a/b/", ".hid/", "node_modules/x/", "build/", "sub/", "sub/.git/", "tests/"}
	names := []string{"f.go", "g.c", "h.txt", ".dot", "i.min.js", "j.meta", "k.png", "l.ipynb", ".env", "HEAD"}
	texts := []string{
		"", "needle\n", "hay\r\nNeedles_and_pins\r\n", "\xff\xfen\x00e\x00e\x00d\x00l\x00e\x00", "needle caf\xe9\n", "\x00needle\n",
		"key = \"" + token + "\" needle\n", strings.Repeat("int hay;\n", 300), strings.Repeat("int hay;\n", 300) + "needle\n", "plain\n",
	}
	ruleFiles, rules := []string{".gitignore", ".ignore", ".rgignore", ".contextignore"}, []string{"", "a\n", "*.c\nbuild\n", "!.dot\n!.hid\n"}
	patterns := []string{"needle", "eedl", "(?i)NEEDLES_and", "hay|plain", "int hay", "ghp_aZ3k", `\*\*\*\*`, `hay\r`, `\w{6}`, "absent"}
	tr := newTree(t)
	tr.write(".git/HEAD", "ref: refs/heads/main\n")
	tr.index(t)
	t.Chdir(tr.root)
	checks := 0
	rapid.Check(t, func(rt *rapid.T) {
		pick := func(from []string) string { return rapid.SampledFrom(from).Draw(rt, "choice") }
		edit := func() {
			switch folder := pick(folders); rapid.IntRange(0, 9).Draw(rt, "edit") {
			case 0:
				tr.write(folder+pick(ruleFiles), pick(rules))
			case 2:
				_ = os.Symlink("f.go", filepath.Join(tr.root, folder, pick([]string{"link.c", ".link"})))
			case 1:
				_ = os.RemoveAll(filepath.Join(tr.root, folder, pick(names)))
			default:
				tr.write(folder+pick(names), pick(texts))
			}
		}
		for range 3 {
			edit()
		}
		if checks++; checks%8 == 0 {
			tr.index(t)
		}
		options := grep.Options{
			Patterns: []string{pick(patterns)}, Hidden: rapid.Bool().Draw(rt, "hidden"), NoIgnore: rapid.Bool().Draw(rt, "all"),
			Invert: pick(names) == names[0], Paths: strings.Fields(pick([]string{"", "", ".", "a sub", "build", ".hid"})),
			Globs: strings.Fields(pick([]string{"", "", "*", "*.c", "*.none"})),
		}
		want := search(options, nil)
		for name, advise := range map[string]advice{"store": tr.fromStore, "server": tr.fromServer} {
			if got := search(options, advise); got != want {
				rt.Fatalf("with advice from the %s:\n%s\nwithout:\n%s", name, got, want)
			}
		}
	})
}

func TestAdviceSparesFiles(t *testing.T) {
	tr := newTree(t)
	for i := range 20 {
		tr.write(fmt.Sprint("d", i%4, "/f", i, ".c"), strings.Repeat("int hay;\n", 1+i%2*300))
	}
	tr.write("d2/logo.png", "\x89PNG\x00needle")
	tr.write("d1/found.c", "int needle;\n")
	advisers := map[string]advice{"store": tr.fromStore}
	if tr.index(t) {
		advisers["server"] = tr.fromServer
	}
	for name, advise := range advisers {
		got := search(grep.Options{Patterns: []string{"needle"}, Paths: []string{tr.root}, Mode: grep.JSON}, advise)
		if !strings.Contains(got, `"matches":1,"searches":1,`) {
			t.Errorf("with advice from the %s: %s", name, got)
		}
	}
}
