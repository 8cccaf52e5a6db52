package pipeline_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/pipeline"
)

// replace deletes the repository, and makes another at its path.
func (f *fixture) replace(files map[string]string) {
	time.Sleep(20 * time.Millisecond) // file times advance in ticks
	f.must(os.RemoveAll(f.root))
	for name, text := range files {
		f.write(name, text)
	}
}

func (s *mockService) expectFiles(t *testing.T, want ...string) {
	t.Helper()
	got, _ := s.take()
	for i := range got {
		got[i], _, _ = strings.Cut(got[i], "\n")
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Fatalf("the service got %q, want %q", got, want)
	}
}

func TestConsentEndsWithTheFolder(t *testing.T) {
	eachFreshness(t, func(t *testing.T, bare pipeline.Config) {
		f, service := newFixture(t, notes()), newMockService(t)
		config := service.config("m")
		config.NoWatch = bare.NoWatch
		running := f.open(config)
		f.index(running, pipeline.IndexOptions{})
		service.take()
		f.replace(map[string]string{"garage.txt": "car car engine", "other.txt": "car"})
		f.index(f.open(bare), pipeline.IndexOptions{})
		for _, engine := range []*pipeline.Engine{running, f.open(bare), f.open(config)} {
			if got := f.search(engine, text("car")); len(got.Hits) != 2 || !warns(got.Warnings, "at this path before") {
				t.Errorf("got %+v", got)
			}
		}
		if _, requests := service.take(); len(requests) > 0 {
			t.Fatal("the new folder used the old one's service")
		}
		f.index(running, pipeline.IndexOptions{})
		service.expectFiles(t, "other.txt")
	})
}

func TestConsentCoversOnlyTheFilesNamed(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "car", "a.txt.bak": "bus", "sub/b.txt": "pot", "subway.txt": "pen"})
	service := newMockService(t)
	engine, bare := f.open(service.config("m")), f.open(pipeline.Config{})
	f.index(engine, pipeline.IndexOptions{Files: []string{"a.txt"}})
	if got := f.expectFirst(bare, byMeaning("automobile"), "a.txt"); got.Partial || !warns(got.Warnings, "only the files") {
		t.Errorf("got %+v", got)
	}
	f.index(bare, pipeline.IndexOptions{})
	f.expect(engine, pipeline.Query{Text: "pot", Mode: pipeline.ModeKeyword}, "sub/b.txt")
	service.expectFiles(t, "a.txt")
	f.index(engine, pipeline.IndexOptions{Files: []string{"sub"}})
	f.write("a.txt", "van")
	f.search(engine, byMeaning("van"))
	service.expectFiles(t, "a.txt", "sub/b.txt")
	f.index(engine, pipeline.IndexOptions{})
	service.expectFiles(t, "a.txt.bak", "subway.txt")

	// Naming a file takes nothing from a consent for the whole.
	f.index(engine, pipeline.IndexOptions{Files: []string{"a.txt"}})
	f.write("new.txt", "boat")
	f.search(engine, byMeaning("boat"))
	service.expectFiles(t, "new.txt")
}

func TestMilvusGetsOnlyTheFilesNamed(t *testing.T) {
	c, f := newCluster(t), newFixture(t, notes())
	f.index(f.open(c.service.config("m")), pipeline.IndexOptions{})
	engine := f.open(c.config())
	f.index(engine, pipeline.IndexOptions{Files: []string{"desk.txt"}})
	f.expectFirst(engine, byMeaning("automobile"), "garage.txt")
	c.expectRows(f.milvusName(engine), "pen paper")
}

func TestClearingAPartDoesNotClaimTooMuch(t *testing.T) {
	f := newFixture(t, map[string]string{"sent/a.txt": "car", "kept/b.txt": "pot", "ignored/c.txt": "pen", ".contextignore": "ignored/\n"})
	engine := f.open(newMockService(t).config("m"))
	expect := func(folder string, refused bool) {
		t.Helper()
		if err := engine.Clear(t.Context(), f.path(folder)); (err != nil) != refused || refused && !strings.Contains(err.Error(), "still sends") {
			t.Errorf("clearing %s gave %v", folder, err)
		}
	}
	f.index(engine, pipeline.IndexOptions{Files: []string{"sent/a.txt"}})
	expect("sent", true)
	expect("kept", false)
	f.index(engine, pipeline.IndexOptions{})
	expect("kept", true)
	expect("ignored", false)
	expect(".", false)
	expect("sent", false)
}

func (f *fixture) openWith(variables ...string) *pipeline.Engine {
	f.t.Helper()
	config, err := pipeline.ConfigFromEnv(func(name string) string {
		if i := slices.Index(variables, name); i >= 0 {
			return variables[i+1]
		}
		return ""
	})
	f.must(err)
	return f.open(config)
}

func TestAnUpdateKeepsTheServicesThatItDoesNotName(t *testing.T) {
	c, f := newCluster(t), newFixture(t, notes())
	f.index(f.open(c.config()), pipeline.IndexOptions{})
	c.service.expectEmbedded(t, 4)
	for _, variables := range [][]string{nil, {"EMBEDDING_URL", c.service.URL}, {"MILVUS_URL", c.URL}} {
		f.index(f.openWith(variables...), pipeline.IndexOptions{})
		c.expectAnswer(f, f.openWith(), "automobile", "garage.txt", "car car engine")
		c.service.expectEmbedded(t, 0)
	}
	f.index(f.openWith("EMBEDDING_URL", "off", "MILVUS_URL", "off"), pipeline.IndexOptions{})
	f.search(f.open(c.config()), text("car"))
	if _, requests := c.service.take(); len(requests)+len(c.TakeCalls()) > 0 {
		t.Error("a service that was turned off was used")
	}
	f.index(f.open(c.config()), pipeline.IndexOptions{})
	c.service.expectEmbedded(t, 0)
}
