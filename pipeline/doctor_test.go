package pipeline_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/semantic/models"
	"sindexer/internal/semantic/static/statictest"
	"sindexer/pipeline"
)

func expectFailedChecks(t *testing.T, engine *pipeline.Engine, want ...string) {
	t.Helper()
	checks := engine.Diagnose(t.Context())
	var failed []string
	for _, check := range checks {
		if check.Verdict == pipeline.CheckFailed && check.Fix != "" {
			failed = append(failed, check.Name)
		}
	}
	if !slices.Equal(failed, want) {
		t.Fatalf("want failures of %q in %+v", want, checks)
	}
}

// flipBit damages the middle of a stored file.
func (f *fixture) flipBit(pattern string) {
	f.t.Helper()
	paths, err := filepath.Glob(filepath.Join(f.home, pattern))
	f.must(err)
	data, err := os.ReadFile(paths[0])
	f.must(err)
	data[len(data)/2] ^= 1
	f.must(os.WriteFile(paths[0], data, 0o600))
}

func TestDiagnoseFindsDamageThatItsFixMends(t *testing.T) {
	rebuild := func(f *fixture, engine *pipeline.Engine) { f.index(engine, pipeline.IndexOptions{Force: true}) }
	drop := func(f *fixture, engine *pipeline.Engine) {
		collections, err := engine.Collections(t.Context())
		f.must(err)
		_, err = engine.Drop(t.Context(), collections[0].Name)
		f.must(err)
		f.index(engine, pipeline.IndexOptions{})
	}
	for _, test := range []struct {
		file, check string
		fix         func(*fixture, *pipeline.Engine)
	}{
		{"indexes/*/*.seg", "index", rebuild}, {"indexes/*/manifest", "index", rebuild}, {"indexes/*/identity", "index", drop},
		{"vectors/*/*/*.seg", "vectors", drop},
	} {
		f, config := newFixture(t, manyFiles(100)), newMockService(t).config("m")
		first := f.open(config)
		f.index(first, pipeline.IndexOptions{})
		expectFailedChecks(t, first)
		f.must(first.Close())
		f.flipBit(test.file)
		engine := f.open(config)
		expectFailedChecks(t, engine, test.check)
		test.fix(f, engine)
		expectFailedChecks(t, engine)
	}
}

func TestDiagnoseFindsADamagedModel(t *testing.T) {
	f := newFixture(t, nil)
	f.must(models.Use(f.home, statictest.New("retry", "backoff").Folder(t, "tiny")))
	f.flipBit("models/*.seg")
	expectFailedChecks(t, f.open(pipeline.Config{}), "model")
}

func TestDiagnoseAsksTheServicesAndShowsNoKey(t *testing.T) {
	f, service := newFixture(t, nil), newMockService(t)
	service.fault = func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
		http.Error(w, "bad key", http.StatusUnauthorized)
		return true
	}
	config := service.config("m")
	config.Embedding.Key, config.Milvus.URL = "hush-hush", service.URL
	engine := f.open(config)
	expectFailedChecks(t, engine, "embedding", "milvus")
	if slices.ContainsFunc(engine.Diagnose(t.Context()), func(c pipeline.Check) bool { return strings.Contains(c.Detail, "hush") }) {
		t.Error("a check shows the key")
	}
	if _, err := os.Stat(f.home); err == nil {
		t.Error("the cache folder was created")
	}
}

func TestDiagnoseFindsAnUnusableCache(t *testing.T) {
	f := newFixture(t, map[string]string{"file": ""})
	checks := f.open(pipeline.Config{Home: f.path("file")}).Diagnose(t.Context())
	if checks[0].Name != "cache" || checks[0].Verdict != pipeline.CheckFailed {
		t.Errorf("the first check is %+v", checks[0])
	}
}
