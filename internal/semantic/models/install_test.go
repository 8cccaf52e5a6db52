package models

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"sindexer/internal/semantic/embed"
	"sindexer/internal/semantic/static/statictest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

// expectActive checks the name of the active model, which is "" for none.
func expectActive(t *testing.T, current *Current, home, want string) embed.Model {
	t.Helper()
	model, err := current.Get(home)
	check(t, err)
	if model == nil && want != "" || model != nil && model.Name() != want {
		t.Fatalf("the active model is %v, want %q", model, want)
	}
	return model
}

func vectorOf(t *testing.T, model embed.Model) []float32 {
	t.Helper()
	vector, err := model.EmbedQuery(t.Context(), "retry")
	check(t, err)
	return vector
}

func modelFiles(home string) []string {
	files, _ := filepath.Glob(filepath.Join(folderIn(home), "*.seg"))
	return files
}

func TestChangesAreSeenAtOnce(t *testing.T) {
	home, current := filepath.Join(t.TempDir(), "home"), new(Current)
	check(t, Off(home))
	expectActive(t, current, home, "")
	if _, err := os.Stat(home); err == nil {
		t.Error("looking made the home folder")
	}
	check(t, Use(home, statictest.New("retry").Folder(t, "first")))
	first := expectActive(t, current, home, "first")
	if expectActive(t, current, home, "first") != first {
		t.Error("an unchanged model was opened again")
	}
	check(t, Use(home, statictest.New("other", "retry").Folder(t, "second")))
	if expectActive(t, current, home, "second").Fingerprint() == first.Fingerprint() {
		t.Error("two models share a fingerprint")
	}
	check(t, Off(home))
	expectActive(t, current, home, "")
	if files := modelFiles(home); len(files) > 0 && runtime.GOOS != "windows" {
		t.Errorf("left behind: %v", files)
	}
}

func TestModelOutlivesItsFolderAndItsTurn(t *testing.T) {
	home, current, dir := t.TempDir(), new(Current), statictest.New("retry").Folder(t, "tiny")
	check(t, Use(home, dir))
	check(t, os.RemoveAll(dir))
	model := expectActive(t, current, home, "tiny")
	want := vectorOf(t, model)
	check(t, os.RemoveAll(filepath.Join(folderIn(home), "manifest")))
	expectActive(t, current, home, "")
	check(t, Off(home))
	for range 3 {
		runtime.GC()
	}
	if got := vectorOf(t, model); !slices.Equal(got, want) || got[0] == 0 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFailedUseChangesNothing(t *testing.T) {
	home, broken := t.TempDir(), statictest.New("retry")
	check(t, Use(home, broken.Folder(t, "good")))
	broken["model.safetensors"] = broken["model.safetensors"][:300]
	expectError(t, Use(home, broken.Folder(t, "bad")), "model.safetensors: ")
	expectError(t, Use(home, t.TempDir()), "not a model: it needs")
	expectError(t, Use(home, filepath.Join(home, "missing")), "is not a folder")
	expectActive(t, new(Current), home, "good")
}

func TestDamageIsReportedAndMended(t *testing.T) {
	words := strings.Fields("retry" + strings.Repeat(" filler", 200))
	for i := 1; i < len(words); i++ {
		words[i] += strings.Repeat("x", i)
	}
	dir := statictest.New(words...).Folder(t, "tiny")
	for name, damage := range map[string]func(data []byte) []byte{
		"a flipped row": func(data []byte) []byte { data[300]++; return data },
		"cut short":     func(data []byte) []byte { return data[:len(data)/2] },
	} {
		t.Run(name, func(t *testing.T) {
			home, current := t.TempDir(), new(Current)
			check(t, Use(home, dir))
			data, err := os.ReadFile(modelFiles(home)[0])
			check(t, err)
			check(t, os.WriteFile(modelFiles(home)[0], damage(data), 0o600))
			model, err := current.Get(home)
			if err == nil {
				_, err = model.EmbedQuery(t.Context(), "retry")
			}
			expectError(t, err, "install it again")
			check(t, Use(home, dir))
			vectorOf(t, expectActive(t, current, home, "tiny"))
		})
	}
}

func TestReadersNeverMissWhileModelsChange(t *testing.T) {
	home, dir := t.TempDir(), statictest.New("retry").Folder(t, "tiny")
	check(t, Use(home, dir))
	var writers sync.WaitGroup
	for range 2 {
		writers.Go(func() {
			for range 10 {
				if err := Use(home, dir); err != nil {
					t.Error(err)
				}
			}
		})
	}
	finished := make(chan struct{})
	go func() { writers.Wait(); close(finished) }()
	defer writers.Wait()
	for {
		select {
		case <-finished:
			return
		default:
			vectorOf(t, expectActive(t, new(Current), home, "tiny"))
		}
	}
}
