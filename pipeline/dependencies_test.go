package pipeline_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sindexer/pipeline"
)

// withDependencies makes a project in the fixture's folder "app", with the user's caches beside it.
func withDependencies(t *testing.T) (*fixture, *pipeline.Engine) {
	f := newFixture(t, nil)
	archive, err := txtar.ParseFile("testdata/dependencies.txt")
	f.must(err)
	for _, file := range archive.Files {
		f.write(file.Name, string(file.Data))
	}
	for variable, folder := range map[string]string{"GOMODCACHE": "gomod", "CARGO_HOME": "cargo", "VIRTUAL_ENV": "env", "HOME": "home", "USERPROFILE": "home"} {
		t.Setenv(variable, f.path(folder))
	}
	return f, f.open(pipeline.Config{NoWatch: true})
}

func definedIn(f *fixture, engine *pipeline.Engine, q pipeline.SymbolQuery) string {
	reply, err := engine.FindSymbol(context.Background(), f.path("app"), q)
	f.must(err)
	var places []string
	for _, d := range reply.Results {
		places = append(places, strings.TrimSpace(fmt.Sprintf("%s %s:%d", d.Dependency, d.RelativePath, d.StartLine)))
	}
	return strings.Join(places, ", ")
}

func TestDefinitionsInDependencies(t *testing.T) {
	f, engine := withDependencies(t)
	const site = ".venv/lib/python3.12/site-packages/"
	for name, want := range map[string]string{
		"makeRouter":     "router@2.0.0 node_modules/router/lib/make.js:1",
		"borrowed":       "inner@1.5.0 node_modules/router/node_modules/inner/index.js:1",
		"Session":        "web_client@3.1 " + site + "client/sessions.py:4",
		"Session.close":  "web_client@3.1 " + site + "client/sessions.py:2",
		"client.fetch":   "web_client@3.1 " + site + "client/api.py:1",
		"tiny":           "small@0.9 small@0.9/small.py:1",
		"NewCommand":     "example.com/Cli@v1.2.0 example.com/Cli@v1.2.0/cmd/new.go:3",
		"Command.Run":    "example.com/Cli@v1.2.0 example.com/Cli@v1.2.0/cmd/new.go:7",
		"Builder":        "walk-dir@0.4.1 walk-dir@0.4.1/src/build.rs:1",
		"Builder::depth": "walk-dir@0.4.1 walk-dir@0.4.1/src/build.rs:3",
		"Logger":         "acme/log@1.0.0 vendor/acme/log/src/Logger.php:3",
		"neverImported":  "",
		"escaped":        "",
		"shared":         "own.py:1",
	} {
		if got := definedIn(f, engine, pipeline.SymbolQuery{Name: name}); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		if dependency, place, ok := strings.Cut(want, " "); ok {
			chunk, err := engine.GetChunk(t.Context(), f.path("app"), pipeline.ChunkQuery{ID: place})
			base := name[strings.LastIndexAny(name, ".:")+1:]
			if err != nil || chunk.Dependency != dependency || !strings.Contains(chunk.Text(), dependency) || !strings.Contains(chunk.Content, base) {
				t.Errorf("reading %s: %v, %+v", place, err, chunk)
			}
		}
	}
	if got := definedIn(f, engine, pipeline.SymbolQuery{Name: "shared", AnchorPath: "main.js"}); got != "router@2.0.0 node_modules/router/index.js:3" {
		t.Errorf("with an anchor that imports the name: %q", got)
	}
	for name, want := range map[string]string{
		"Base.fetch": "web_client@3.1 " + site + "client/sessions.py:3", "Base": "web_client@3.1 " + site + "client/sessions.py:1", "Other.close": "",
	} {
		if got := definedIn(f, engine, pipeline.SymbolQuery{Name: name, AnchorPath: "main.py"}); got != want {
			t.Errorf("%s, which the anchor does not spell: got %q, want %q", name, got, want)
		}
	}
	reply, err := engine.FindSymbol(t.Context(), f.path("app"), pipeline.SymbolQuery{Name: "absent"})
	if f.must(err); !strings.Contains(reply.Text(), "it comes from not-installed") {
		t.Errorf("a package that is not installed: %s", reply.Text())
	}
}

func TestDependenciesGiveNothingElse(t *testing.T) {
	f, engine := withDependencies(t)
	token := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	f.write("app/node_modules/router/lib/make.js", "export function makeRouter() { return '"+token+"' }\n")
	reply, err := engine.FindSymbol(t.Context(), f.path("app"), pipeline.SymbolQuery{Name: "makeRouter"})
	if f.must(err); reply.Total != 1 || strings.Contains(reply.Text(), token) {
		t.Errorf("a secret in a dependency: %s", reply.Text())
	}

	for link, target := range map[string]string{
		"app/node_modules/linked": "elsewhere/node_modules/linked", "app/node_modules/private": "app/private", "app/node_modules/router/out.js": "elsewhere/x.js",
	} {
		if err := os.Symlink(f.path(target), f.path(link)); err != nil {
			t.Skip(err)
		}
	}
	f.write("home/.context/.contextignore", "inner/\n")
	for _, name := range []string{"viaLink", "viaPrivate", "borrowed"} {
		if got := definedIn(f, engine, pipeline.SymbolQuery{Name: name}); got != "" {
			t.Errorf("%s: %s", name, got)
		}
	}
	for _, file := range []string{
		"node_modules/linked/index.js", "node_modules/private/index.js", "node_modules/router/out.js", "node_modules/router/../../private/index.js",
		"node_modules/router/.npmrc", "node_modules/router/node_modules/inner/index.js", "../elsewhere/node_modules/linked/index.js",
		"example.com/Cli@v1.2.0/../../../elsewhere/x.js", "small@0.9/unlisted.py", filepath.ToSlash(f.path("elsewhere/x.js")),
	} {
		if chunk, err := engine.GetChunk(t.Context(), f.path("app"), pipeline.ChunkQuery{ID: file + ":1"}); err == nil {
			t.Errorf("%s was read: %s", file, chunk.Content)
		}
	}
}

func TestConfinedEngineKeepsToDependenciesInItsRoots(t *testing.T) {
	f, whole := withDependencies(t)
	engine := whole.Within([]string{f.path("app")})
	if definedIn(f, engine, pipeline.SymbolQuery{Name: "Session"}) == "" {
		t.Error("a package inside the root was not found")
	}
	for _, name := range []string{"tiny", "NewCommand", "Builder"} {
		if got := definedIn(f, engine, pipeline.SymbolQuery{Name: name}); got != "" {
			t.Errorf("%s: %s", name, got)
		}
	}
	for _, file := range []string{"small@0.9/small.py", "example.com/Cli@v1.2.0/cmd/new.go", "walk-dir@0.4.1/src/build.rs"} {
		if _, err := engine.GetChunk(t.Context(), f.path("app"), pipeline.ChunkQuery{ID: file + ":1"}); err == nil {
			t.Errorf("%s was read", file)
		}
	}
}
