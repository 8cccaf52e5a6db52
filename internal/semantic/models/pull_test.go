package models

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/internal/semantic/static/statictest"
)

const tinyName = "owner/tiny"

// startHub points HF_ENDPOINT at a hub with one model, on which fault answers the paths that contain part.
func startHub(t *testing.T, model statictest.Model, part string, fault http.HandlerFunc) string {
	firstPause = time.Millisecond
	hub := model.Hub(tinyName)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault != nil && strings.Contains(r.URL.Path, part) {
			fault(w, r)
		} else {
			hub.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	t.Setenv("HF_TOKEN", "")
	return server.URL
}

func answer(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }
}

func TestPull(t *testing.T) {
	home, model := t.TempDir(), statictest.New("retry")
	size := int64(len(model["config.json"]) + len(model["tokenizer.json"]) + len(model["model.safetensors"]))
	model["README.md"] = []byte("not needed")
	startHub(t, model, "README", http.NotFound)
	var counts []int64
	check(t, Pull(t.Context(), home, tinyName, func(done, total int64) {
		if counts = append(counts, done); total != size {
			t.Errorf("the total is %d, want %d", total, size)
		}
	}))
	if !slices.IsSorted(counts) || counts[len(counts)-1] != size {
		t.Errorf("progress was %v of %d", counts, size)
	}
	pulled := expectActive(t, new(Current), home, tinyName)
	check(t, Use(home, model.Folder(t, "copy")))
	if expectActive(t, new(Current), home, "copy").Fingerprint() != pulled.Fingerprint() {
		t.Error("the fingerprint depends on where the model came from")
	}
}

func TestFailedPullChangesNothing(t *testing.T) {
	home, model := t.TempDir(), statictest.New("retry")
	check(t, Use(home, statictest.New("old").Folder(t, "old")))
	tensors := model["model.safetensors"]
	for _, c := range []struct {
		part  string
		fault http.HandlerFunc
		want  string
	}{
		{"/large/", answer(slices.Concat(tensors[:len(tensors)-1], []byte{1})), "model.safetensors does not have the hash"},
		{"tokenizer", answer(bytes.ToUpper(model["tokenizer.json"])), "tokenizer.json does not have the hash"},
		{"/large/", answer(slices.Concat(tensors, tensors)), "more than the expected"},
		{"/large/", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") }, "broke off"},
		{"/large/", http.RedirectHandler("/large/again", http.StatusFound).ServeHTTP, "too many redirects"},
		{"/large/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(503) }, "503 Service Unavailable; try"},
		{"/revision/", http.NotFound, "404 Not Found; check the name"},
		{"/revision/", answer([]byte("<html>")), "check HF_ENDPOINT"},
		{"/revision/", answer([]byte(`{"sha": "../other"}`)), "check HF_ENDPOINT"},
		{"/tree/", answer([]byte(`[]`)), "not a model: it needs"},
		{"/tree/", answer([]byte(`[{"path": "config.json"}, {"path": "tokenizer.json"}, {"path": "model.safetensors"}]`)),
			"declares no hash"},
	} {
		startHub(t, model, c.part, c.fault)
		expectError(t, Pull(t.Context(), home, tinyName, nil), c.want)
		expectActive(t, new(Current), home, "old")
	}
	startHub(t, model, "", nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := Pull(ctx, home, tinyName, func(int64, int64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled pull gave %v", err)
	}
	expectActive(t, new(Current), home, "old")
	if files := modelFiles(home); len(files) != 1 {
		t.Errorf("left behind: %v", files)
	}
}

func TestOtherArchitectureIsRefusedBeforeItsTensorsAreFetched(t *testing.T) {
	model := statictest.New()
	model["config.json"] = []byte(`{"model_type": "mpnet", "num_attention_heads": 12}`)
	startHub(t, model, "safetensors", func(http.ResponseWriter, *http.Request) { t.Error("the tensors were fetched") })
	expectError(t, Pull(t.Context(), t.TempDir(), tinyName, nil), `architecture "mpnet" is not supported`)
}

func TestBadNamesAreNeverSent(t *testing.T) {
	startHub(t, nil, "/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("asked for %s", r.URL) })
	for _, name := range []string{"", "..", "../x", "a/..", "a/b/c", "/a", "./model", `a\b`, "a/b?c", "a/%2e%2e", "a/b\n", "a/b@", "a/b@../c"} {
		expectError(t, Pull(t.Context(), t.TempDir(), name, nil), "not a model's name")
	}
	_, err := newHub("no scheme", "", "")
	expectError(t, err, "HF_ENDPOINT must be a URL")
}

func TestTokenGoesToTheHubAlone(t *testing.T) {
	model := statictest.New("retry")
	files := startHub(t, model, "/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the file server got the token")
		}
		answer(model["model.safetensors"])(w, r)
	})
	startHub(t, model, "/large/", func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer secret" {
			t.Errorf("the hub got %q", got)
		}
		http.Redirect(w, r, files, http.StatusFound)
	})
	t.Setenv("HF_TOKEN", "secret")
	check(t, Pull(t.Context(), t.TempDir(), tinyName, nil))
}

func TestSilentHubIsGivenUp(t *testing.T) {
	hub, err := newHub(startHub(t, nil, "/", func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}), "", t.TempDir())
	check(t, err)
	hub.patience = 50 * time.Millisecond
	_, err = download(t.Context(), hub, tinyName, nil)
	expectError(t, err, "sent nothing")
}
