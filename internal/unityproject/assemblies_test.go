package unityproject

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/index/live"
	"sindexer/internal/parse/unity/unitytest"
	"sindexer/storage"
)

func projectOf(t *testing.T, files map[string]string) *Project {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	index := live.Open(root, storage.NewStore(t.TempDir()), &live.Shared{Workers: 1, Heavy: make(chan struct{}, 1)})
	t.Cleanup(func() { index.Close() })
	snapshot, _, err := index.Current(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(snapshot.Release)
	return &Project{Set: &snapshot.Set, Texts: snapshot.Texts()}
}

func TestAssembliesFollowNamesAndGUIDs(t *testing.T) {
	project := projectOf(t, map[string]string{
		"Core.asmdef":      `{"name": "Core"}`,
		"Core.asmdef.meta": unitytest.Meta(1),
		"UI.asmdef":        `{"name": "UI", "references": ["GUID:` + unitytest.GUID(1) + `"]}`,
		"App.asmdef":       `{"name": "App", "references": ["UI"]}`,
		"Broken.asmdef":    `{"name": `,
	})
	all := []string{"assembly Core", "App references UI", "UI references Core"}
	for depth, want := range map[int][]string{1: {all[0], all[2]}, 2: all} {
		answer := project.Assemblies("core", depth)
		var got []string
		for _, line := range answer.Lines {
			got = append(got, line.Text)
		}
		if !slices.Equal(got, want) || !strings.Contains(strings.Join(answer.Notes, "\n"), "Broken.asmdef") {
			t.Errorf("depth %d gave %q with notes %q, want %q", depth, got, answer.Notes, want)
		}
	}
}

func TestAnAssetWithAnEncryptedGUIDIsKnownAndItsUsesAreNotClaimed(t *testing.T) {
	project := projectOf(t, map[string]string{
		"Player.prefab":      "",
		"Player.prefab.meta": "fileFormatVersion: 2\r\nguid: " + strings.Repeat("Ab+/", 13) + "Abc=\r\n",
	})
	if notes := strings.Join(project.Assets("Player", 1).Notes, "\n"); !strings.Contains(notes, "Player.prefab cannot be found") {
		t.Errorf("got %s", notes)
	}
}
