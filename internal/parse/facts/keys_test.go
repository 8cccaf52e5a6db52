package facts

import (
	"slices"
	"testing"
)

func TestImportWords(t *testing.T) {
	for path, want := range map[string][3]string{
		"../util/retry.js": {"", "retry", "js"}, "java.util.*": {"", "java", "util"}, `App\Models\User`: {"", "User", ""},
		"std::io::": {"", "io", ""}, "../..": {"", "."},
	} {
		if got := (Import{Path: path}).Words(); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestKeysHaveOnlyWhatOtherFilesCanSee(t *testing.T) {
	f := File{
		Definitions: []Definition{{Name: Named("run")}},
		Bindings:    []Binding{{Name: Named("shared"), Exported: true}, {Name: Named("own")}},
		Refs:        []Ref{{Name: Named("step")}},
		Imports:     []Import{{Path: "lib/steps"}},
	}
	want := []Key{Defines.Of(Named("run")), Defines.Of(Named("shared")), Refers.Of(Named("step")), ImportsWord.Of(Named("steps"))}
	if got := slices.Collect(f.Keys()); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if kind, name := want[2].Split(); kind != Refers || name != Named("step") {
		t.Errorf("the key splits into %v and %v", kind, name)
	}
}
