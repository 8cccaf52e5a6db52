package config

import (
	"path/filepath"
	"strings"
	"testing"

	"sindexer/internal/limits"
)

func TestFromEnv(t *testing.T) {
	cache := t.TempDir()
	env := map[string]string{"XDG_CACHE_HOME": cache, "MAX_FILE_SIZE": " 0 ", "CHUNK_OVERLAP": "170", "FOLLOW_SYMLINKS": "TRUE", "SINDEXER_WATCH": "0"}
	config, err := FromEnv(func(name string) string { return env[name] })
	want := Settings{MaxFileSize: limits.LargestFileSize, OverlapLines: 2, FollowSymlinks: true}
	if err != nil || config.Settings != want || config.Home != filepath.Join(cache, "sindexer") || !config.NoWatch {
		t.Errorf("got %+v, %v", config, err)
	}
	for name, value := range map[string]string{"MAX_FILE_SIZE": "1MB", "CHUNK_SIZE": "1", "PARALLELISM": "-1", "FOLLOW_SYMLINKS": "maybe", "SINDEXER_HOME": "relative"} {
		env = map[string]string{name: value}
		if _, err := FromEnv(func(name string) string { return env[name] }); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s=%s gave %v", name, value, err)
		}
	}
}
