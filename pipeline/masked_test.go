package pipeline_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sindexer/pipeline"
)

func TestMaskedValuesAreNeitherShownNorFound(t *testing.T) {
	value := fmt.Sprintf("%x", sha256.Sum256([]byte(t.Name())))[:36]
	f, service, ctx := newFixture(t, map[string]string{
		"client.py":   "def connect(token=\"gh" + "p_" + value + "\"):\n    \"\"\"Uses postgres://app:" + value + "@db/app.\"\"\"\n",
		"compose.yml": "db:\r\n  environment:\r\n    DB_PASSWORD: " + value + "\r\n",
		"large.yml":   strings.Repeat("filler: 1\n", 100_000) + "password: " + value + "\n",
		"a.ipynb":     `{"cells": [{"cell_type": "code", "source": ["api_key = \"` + value + `\""]}]}`,
	}), newMockService(t), t.Context()
	config := service.config("m")
	config.Settings.MaxFileSize = 5000
	engine := f.open(config)
	_, err := engine.Index(ctx, f.root, pipeline.IndexOptions{})
	f.must(err)

	// A count of hits would let a caller guess a value piece by piece.
	for range 2 { // the second search of a large file starts from what the first has kept
		for _, mode := range []string{pipeline.ModeExact, pipeline.ModeRegex} {
			results, err := engine.Search(ctx, f.root, pipeline.Query{Text: value[:8], Mode: mode})
			if f.must(err); len(results.Hits) > 0 || *results.Total > 0 {
				t.Errorf("%s found the value: %+v", mode, results)
			}
		}
	}
	masks, err := engine.Search(ctx, f.root, pipeline.Query{Text: strings.Repeat("*", len(value)), Mode: pipeline.ModeExact})
	if f.must(err); *masks.Total != 5 {
		t.Errorf("want 5 masked lines, got %+v", masks)
	}
	symbol, err := engine.FindSymbol(ctx, f.root, pipeline.SymbolQuery{Name: "connect"})
	f.must(err)
	output := pipeline.ExportOutput{Format: "json", Path: filepath.Join(f.home, "export.json")}
	_, err = engine.Export(ctx, f.root, output)
	f.must(err)
	exported, err := os.ReadFile(output.Path)
	f.must(err)
	sent, _ := service.take()
	for route, text := range map[string]string{"symbol": fmt.Sprintf("%+v", symbol), "export": string(exported), "service": fmt.Sprint(sent)} {
		if strings.Contains(text, value[:8]) || !strings.Contains(text, "app:****") {
			t.Errorf("%s has %s", route, text)
		}
	}
}
