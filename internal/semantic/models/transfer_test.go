package models

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"sindexer/internal/semantic/static/statictest"
	"sindexer/internal/semantic/transformer/transformertest"
)

// breakOff sends the start of data, as if all of it were to come.
func breakOff(w http.ResponseWriter, data []byte, length int) {
	w.Header().Set("Content-Length", strconv.Itoa(len(data)))
	_, _ = w.Write(data[:length])
}

func TestPullResumes(t *testing.T) {
	model := transformertest.New("modernbert").Files
	tensors := model["model.safetensors"]
	// The failures in a row are survived by one pull, or else by two.
	for _, failures := range []int32{maxFailures - 2, maxFailures} {
		home := t.TempDir()
		var calls atomic.Int32
		startHub(t, model, "/large/", func(w http.ResponseWriter, r *http.Request) {
			switch call := calls.Add(1); {
			case call == 1:
				breakOff(w, tensors, 100)
			case call <= 1+failures:
				w.WriteHeader(http.StatusServiceUnavailable)
			case r.Header.Get("Range") != "bytes=100-":
				t.Errorf("asked for %q", r.Header.Get("Range"))
			default:
				http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(tensors))
			}
		})
		if failures == maxFailures {
			expectError(t, Pull(t.Context(), home, tinyName, nil), "503")
		}
		var left int64 = -1
		check(t, Pull(t.Context(), home, tinyName, func(done, total int64) { left = total - done }))
		expectActive(t, new(Current), home, tinyName)
		if _, err := os.Stat(filepath.Join(home, "downloads")); err == nil || left != 0 {
			t.Errorf("%d bytes are left to go, and the downloads' folder gives %v", left, err)
		}
	}
}

func TestPullStartsAgainIfRangesAreIgnored(t *testing.T) {
	model := statictest.New("retry")
	var calls atomic.Int32
	startHub(t, model, "/large/", func(w http.ResponseWriter, _ *http.Request) {
		tensors := model["model.safetensors"]
		breakOff(w, tensors, min(100*int(calls.Add(1)), len(tensors)))
	})
	check(t, Pull(t.Context(), t.TempDir(), tinyName, nil))
}

func TestRevisions(t *testing.T) {
	for name, want := range map[string]string{
		DefaultName: DefaultName + "/revision/" + defaultRevision, "a/b": "a/b/revision/main", "a/b@v1.0": "a/b/revision/v1.0",
	} {
		startHub(t, nil, "/", func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/api/models/"+want {
				t.Errorf("%s: asked for %s", name, r.URL)
			}
			http.NotFound(w, r)
		})
		expectError(t, Pull(t.Context(), t.TempDir(), name, nil), "404")
	}
	startHub(t, nil, "/", answer(fmt.Appendf(nil, `{"sha": "%s"}`, slices.Repeat([]byte("a"), 40))))
	expectError(t, Pull(t.Context(), t.TempDir(), DefaultName, nil), "check HF_ENDPOINT")
}

func TestBuiltInModelIsActiveUntilTurnedOff(t *testing.T) {
	folder := fstest.MapFS{}
	for path, data := range transformertest.New("bert").Files {
		folder[path] = &fstest.MapFile{Data: data}
	}
	builtIn = folder
	defer func() { builtIn = nil }()
	startHub(t, nil, "/", func(_ http.ResponseWriter, r *http.Request) { t.Errorf("asked for %s", r.URL) })
	expectActive(t, new(Current), t.TempDir(), DefaultName)
	home := t.TempDir()
	check(t, Off(home))
	if model, err := new(Current).Get(home); model != nil || err != nil {
		t.Errorf("got %v, %v", model, err)
	}
	check(t, Pull(t.Context(), home, DefaultName, nil))
	expectActive(t, new(Current), home, DefaultName)
}
