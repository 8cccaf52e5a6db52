package semantic

import (
	"path/filepath"
	"strings"
	"testing"

	"sindexer/internal/config"
	"sindexer/internal/files/paths"
)

func TestMilvusNames(t *testing.T) {
	const fingerprint = "0123456789ab"
	root := paths.Resolve(t.TempDir())
	team := config.MilvusService{Identity: "team@v1", IdentityRoot: root}
	for folder, want := range map[string]string{".": "team_v1_12e7a7bc87996199", "libs/core": "core_eaa75f8a5176390d"} {
		if got, shared := milvusName(filepath.Join(root, folder), team, fingerprint); got != want+"_"+fingerprint || !shared {
			t.Errorf("%s gave %s, %v", folder, got, shared)
		}
		if IsMilvusName(want) {
			t.Errorf("the Rust sindexer's %s counts as ours", want)
		}
	}
	if got, shared := milvusName("/home/user/my-project", team, fingerprint); got != "my_project_c7e2f75b53b97886_"+fingerprint || shared {
		t.Errorf("a folder outside the identity's root gave %s, %v", got, shared)
	}
	for folder, start := range map[string]string{"3d-é": "_3d___", strings.Repeat("x", 250): strings.Repeat("x", 225) + "_"} {
		if got, _ := milvusName(filepath.Join(root, folder), team, fingerprint); !strings.HasPrefix(got, start) || !IsMilvusName(got) {
			t.Errorf("%s gave %s", folder, got)
		}
	}
}
