package pipeline_test

import (
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	u "sindexer/internal/parse/unity/unitytest"
	"sindexer/pipeline"
)

// newGame returns a Unity project in the folder Game.
func newGame(t *testing.T) (*fixture, *pipeline.Engine) {
	const gun, ship, core, sword, binder = 1, 2, 3, 4, 5
	f := newFixture(t, nil)
	for name, text := range map[string]string{
		"ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 2022.3.1f1\r\n",
		"ProjectSettings/EditorBuildSettings.asset": u.Header + "--- !u!1045 &1\nEditorBuildSettings:\n  m_Scenes:\n" +
			"  - enabled: 1\n    path: Assets/Level.unity\n  - enabled: 0\n    path: Assets/Old.unity\n",
		"Packages/manifest.json": `{"dependencies": {"a.ui": "1.0", "b.net": "https://token@host/b.git", "com.unity.modules.ai": "1.0"}}`,

		"Assets/Core/Gun.cs":           "public class Cannon : MonoBehaviour, IWeapon {\n  public void Fire() {}\n}\nclass Laser : Cannon {}\n",
		"Assets/Core/Gun.cs.meta":      u.Meta(gun),
		"Assets/Core/Core.asmdef":      "\uFEFF" + `{"name": "Game.Core"}`,
		"Assets/Core/Core.asmdef.meta": u.Meta(core),
		"Assets/UI/UI.asmdef":          "{\"name\": \"Game.UI\",\n\"references\": [\"GUID:" + u.GUID(core) + "\"]}",
		"Assets/App/App.asmdef":        `{"name": "Game.App", "references": ["Game.UI"]}`,
		"Assets/Setup.cs":              "class Setup {\n  void Install() {\n    Container.BindInterfacesTo<Cannon>().AsSingle();\n  }\n}\n",
		"Assets/patch.lua.txt":         "print(1)\nxlua.hotfix(CS.Cannon, 'Fire', function() end)\n",

		"Assets/Ship.prefab": u.Header + u.Object(10, 0, "Ship") + u.Object(20, 10, "Bow Gun") + u.Script(22, 20, gun, "  ammo: walrus\n") +
			u.Script(23, 10, binder, "  _components:\n  - {fileID: 22}\n  _bindType: 2\n"),
		"Assets/Ship.prefab.meta": u.Meta(ship),
		"Assets/Level.unity":      u.Header + u.Object(10, 0, "Fleet") + u.Instance(20, 10, ship, "Flagship"),
		"Assets/Old.unity":        "\x00\x00binary",
		"Assets/Table.asset":      u.Header + u.Script(5, 0, sword, "  m_Name: Table\n  rows:\n"+strings.Repeat("  - heron\n", 12_000)+"  - otter\n"),
	} {
		f.write("Game/"+name, text)
	}
	return f, f.open(pipeline.Config{})
}

func (f *fixture) expectRelated(engine *pipeline.Engine, q pipeline.ReferenceQuery, want ...string) pipeline.References {
	f.t.Helper()
	reply, err := engine.FindReferences(context.Background(), f.root, q)
	f.must(err)
	var got []string
	for _, r := range reply.Results {
		got = append(got, fmt.Sprintf("%s:%d %s: %s", path.Base(r.RelativePath), r.StartLine, r.Symbol, r.Content))
	}
	if !slices.Equal(got, want) {
		f.t.Fatalf("%+v gave %q, want %q", q, got, want)
	}
	return reply
}

func TestUnityRelations(t *testing.T) {
	f, engine := newGame(t)
	const direct = "Ship.prefab:25 Ship/Bow Gun: script Gun.cs"
	for _, name := range []string{"Gun", "gun.cs", "Assets/Core/Gun.cs", u.GUID(1), "Cannon"} {
		reply := f.expectRelated(engine, pipeline.ReferenceQuery{Name: name, Relation: "assets"}, direct)
		if notes := strings.Join(reply.Warnings, "\n"); !strings.Contains(notes, "Old.unity") || !strings.Contains(notes, "depth 2 adds 1 instance") {
			t.Errorf("%s: notes are %q", name, notes)
		}
	}
	f.expectRelated(engine, pipeline.ReferenceQuery{Name: "Gun", Relation: "assets", Depth: 2},
		direct, "Level.unity:14 Fleet/Flagship: instance of Ship.prefab")
	for _, name := range []string{"Cannon", "IWeapon"} {
		f.expectRelated(engine, pipeline.ReferenceQuery{Name: name, Relation: "bindings"}, "Setup.cs:3 Setup.Install: interfaces of Cannon -> Cannon; AsSingle")
	}
	f.expectRelated(engine, pipeline.ReferenceQuery{Name: "Laser", Relation: "bindings"})
	f.expectRelated(engine, pipeline.ReferenceQuery{Name: "Gun", Relation: "bindings"},
		"Ship.prefab:30 Ship: ZenjectBinding component -> Ship/Bow Gun (Gun.cs); AllInterfacesAndSelf")
	core := []string{"Core.asmdef:1 : assembly Game.Core", "UI.asmdef:2 : Game.UI references Game.Core"}
	for _, name := range []string{"Game.Core", "GUID:" + u.GUID(3), "Gun"} {
		f.expectRelated(engine, pipeline.ReferenceQuery{Name: name, Relation: "assemblies"}, core...)
	}
	f.expectRelated(engine, pipeline.ReferenceQuery{Name: "Game.Core", Relation: "assemblies", Depth: 2},
		core[0], "App.asmdef:1 : Game.App references Game.UI", core[1])
	f.expectRelated(engine, pipeline.ReferenceQuery{Name: "Cannon.Fire", Relation: "callers"}, "patch.lua.txt:2 : xLua hotfix of Cannon.Fire")
}

func TestUnityScriptsAreResolvedAsTheyAreNow(t *testing.T) {
	f, engine := newGame(t)
	expect := func(script string) {
		t.Helper()
		hits := f.search(engine, text("walrus")).Hits
		if len(hits) != 1 || hits[0].Symbol != "Ship/Bow Gun" || !strings.Contains(hits[0].Content, "script "+script+", line 25\n  ammo: walrus") {
			t.Errorf("got %+v", hits)
		}
	}
	expect("Gun.cs")
	for _, extension := range []string{".cs", ".cs.meta"} {
		f.must(os.Rename(f.path("Game/Assets/Core/Gun"+extension), f.path("Game/Assets/Mortar"+extension)))
	}
	expect("Mortar.cs")
	f.expect(engine, pipeline.Query{Text: "Mortar", Include: []string{"*.prefab"}}, "Game/Assets/Ship.prefab")
	f.expect(engine, pipeline.Query{Text: u.GUID(1), Mode: "exact"}, "Game/Assets/Mortar.cs.meta", "Game/Assets/Ship.prefab")
	f.must(os.Remove(f.path("Game/Assets/Mortar.cs")))
	expect("guid:" + u.GUID(1))
}

func TestUnityEntityComesWhole(t *testing.T) {
	f, engine := newGame(t)
	hit := f.search(engine, text("otter")).Hits[0]
	chunk, err := engine.GetChunk(t.Context(), f.root, pipeline.ChunkQuery{ID: hit.ID, Paging: pipeline.Paging{MaxTokens: 100_000}})
	f.must(err)
	if !strings.HasPrefix(chunk.Content, "[ScriptableObject, line 3] Table\n") || !strings.HasSuffix(chunk.Content, "- otter") || chunk.EndLine != hit.EndLine {
		t.Errorf("got lines %d-%d: %.80q", chunk.StartLine, chunk.EndLine, chunk.Content)
	}
}

func TestUnityOverview(t *testing.T) {
	f, engine := newGame(t)
	const facts = "{Unity version [2022.3.1f1]} {packages [a.ui@1.0 b.net 1 built-in modules]} " +
		"{build scenes [Assets/Level.unity Assets/Old.unity (disabled)]} {assemblies [Game.App Game.Core Game.UI]}]"
	for _, c := range []struct{ root, target, want string }{
		{"", "", "[{Unity project [Game/]} " + facts}, {"", "Game", "[" + facts}, {"Game", "", "[" + facts}, {"Game", "Assets", "[]"},
	} {
		overview, err := engine.Explore(t.Context(), f.path(c.root), pipeline.ExploreQuery{Target: c.target})
		f.must(err)
		if got := fmt.Sprint(overview.Facts); got != c.want || overview.Languages["meta"] > 0 {
			t.Errorf("%q in %q: got %s and %v", c.target, c.root, got, overview.Languages)
		}
	}
}

func TestFilesThatOnlyHaveUnitysExtensionsAreReadAsUsual(t *testing.T) {
	f := newFixture(t, map[string]string{
		"a.asset": "heron: 1\n", "b.meta": "heron: 2\n", "c.mat": "MATLAB\x00heron", "d.mat": strings.Repeat("heron\n", pipeline.DefaultMaxFileSize/5),
	})
	engine := f.open(pipeline.Config{})
	f.expect(engine, text("heron"), "a.asset", "b.meta")
	status := f.status(engine)
	if status.Skipped["binary"].Count != 1 || status.Skipped["too_large"].Count != 1 || status.Drift.Stale.Count > 0 {
		t.Errorf("got %+v and %+v", status.Skipped, status.Drift)
	}
}
