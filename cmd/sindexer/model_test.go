package main

import (
	"bytes"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sindexer/internal/semantic/models"
	"sindexer/internal/semantic/static/statictest"
)

func startHub(t *testing.T) string {
	hub := httptest.NewServer(statictest.New("retry").Hub(models.DefaultName))
	t.Cleanup(hub.Close)
	return hub.URL
}

func TestModelScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/model",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SINDEXER_HOME", t.TempDir())
			env.Setenv("HF_ENDPOINT", startHub(t))
			env.Setenv("MODEL", statictest.New("other").Folder(t, "tiny"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func TestPullDrawsABar(t *testing.T) {
	t.Setenv("HF_ENDPOINT", startHub(t))
	t.Setenv("HF_TOKEN", "")
	var terminal bytes.Buffer
	err := pullModel(t.Context(), invocation{bar: &progressBar{out: &terminal}}, t.TempDir())
	if err != nil || !regexp.MustCompile(`downloading \[#* +\].*downloading \[#+\] 0.0/0.0 MB$`).Match(terminal.Bytes()) {
		t.Errorf("got %q, %v", &terminal, err)
	}
}
