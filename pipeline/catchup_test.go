package pipeline_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sindexer/pipeline"
)

func (f *fixture) await(what string, holds func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// awaitVectors waits, without starting any work, until an engine has so many vectors and nothing left to do.
func (f *fixture) awaitVectors(engine *pipeline.Engine, count int) {
	f.t.Helper()
	f.await(fmt.Sprint(count, " vectors"), func() bool {
		status := f.status(engine)
		return status.State == pipeline.Completed && status.VectorsInserted == count && status.Semantic.Error == ""
	})
}

func oneByOne(url string) pipeline.Config {
	config := serviceConfig(url, "m")
	config.Embedding.BatchSize, config.Embedding.Concurrency = 1, 1
	return config
}

// stallAfter lets so many requests for chunks through, and holds the others until they are given up.
func (s *mockService) stallAfter(count int32) (stalled *atomic.Int32) {
	stalled = new(atomic.Int32)
	var seen atomic.Int32
	s.fail(func(_ http.ResponseWriter, r *http.Request, inputs []string) bool {
		if !strings.HasPrefix(inputs[0], "passage: ") || seen.Add(1) <= count {
			return false
		}
		stalled.Add(1)
		<-r.Context().Done()
		return true
	})
	return stalled
}

// embed is a process that indexes with the service at a URL.
func embed(f *fixture, url string) { f.index(f.open(oneByOne(url)), pipeline.IndexOptions{}) }

func TestTwoProcessesPayOnce(t *testing.T) {
	t.Parallel()
	f, service := newFixture(t, notes()), newMockService(t)
	service.fail(func(http.ResponseWriter, *http.Request, []string) bool {
		time.Sleep(100 * time.Millisecond) // so that the processes overlap
		return false
	})
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			if err := child(f, "embed", service.URL).Run(); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	service.expectEmbedded(t, 4)
}

func TestAKilledProcessKeepsItsVectors(t *testing.T) {
	t.Parallel()
	f, service := newFixture(t, notes()), newMockService(t)
	service.stallAfter(3)
	command, engine := child(f, "embed", service.URL), f.open(oneByOne(service.URL))
	f.must(command.Start())
	kill := func() { _, _ = command.Process.Kill(), command.Wait() }
	defer kill()
	f.await("the vectors before the stall", func() bool { return f.status(engine).VectorsInserted == 3 })
	kill()
	service.fail(nil)
	f.index(engine, pipeline.IndexOptions{})
	service.expectEmbedded(t, 4)
}

// indexUntilStalled starts an index, and returns a function that waits for its result.
func (f *fixture) indexUntilStalled(engine *pipeline.Engine, stalled *atomic.Int32) func() pipeline.IndexResult {
	done := make(chan pipeline.IndexResult, 1)
	go func() {
		result, _ := engine.Index(context.Background(), f.root, pipeline.IndexOptions{})
		done <- result
	}()
	f.await("a stalled request", func() bool { return stalled.Load() > 0 })
	return func() pipeline.IndexResult { return <-done }
}

func TestCancellingKeepsTheVectors(t *testing.T) {
	f, service := newFixture(t, notes()), newMockService(t)
	engine := f.open(oneByOne(service.URL))
	result := f.indexUntilStalled(engine, service.stallAfter(3))
	if stopped, err := engine.Cancel(f.root); !stopped || err != nil || !warns(result().Warnings, "1 chunks left") {
		t.Errorf("got %v, %v", stopped, err)
	}
	service.fail(nil)
	f.index(f.open(oneByOne(service.URL)), pipeline.IndexOptions{})
	service.expectEmbedded(t, 4)
}

func TestAClearElsewhereStopsTheSending(t *testing.T) {
	f, service := newFixture(t, notes()), newMockService(t)
	stalled := service.stallAfter(1)
	engine := f.open(oneByOne(service.URL))
	result := f.indexUntilStalled(engine, stalled)
	f.must(f.open(pipeline.Config{Patience: time.Minute}).Clear(t.Context(), f.root))
	result()
	f.must(engine.Close()) // Windows keeps the files until they are unmapped
	if stored, _ := f.stored(); len(stored) > 0 || stalled.Load() != 1 {
		t.Errorf("%d requests were begun, and %v is left", stalled.Load(), stored)
	}
}

func TestAFailureSparesTheBatchesUnderWay(t *testing.T) {
	f, service := newFixture(t, notes()), newMockService(t)
	var arrived sync.WaitGroup
	arrived.Add(4)
	service.fail(func(w http.ResponseWriter, _ *http.Request, inputs []string) bool {
		arrived.Done()
		arrived.Wait()
		if strings.Contains(inputs[0], "desk.txt") {
			w.WriteHeader(http.StatusForbidden)
			return true
		}
		time.Sleep(100 * time.Millisecond)
		return false
	})
	config := oneByOne(service.URL)
	config.Embedding.Concurrency = 4
	engine := f.open(config)
	f.index(engine, pipeline.IndexOptions{})
	service.fail(nil)
	f.index(engine, pipeline.IndexOptions{})
	service.expectEmbedded(t, 4)
}

func TestAServerCatchesUpAfterAnOutage(t *testing.T) {
	t.Parallel()
	f, service := newFixture(t, notes()), newMockService(t)
	service.fail(func(http.ResponseWriter, *http.Request, []string) bool { panic(http.ErrAbortHandler) })
	config := service.config("m")
	config.Patience = time.Minute
	engine := f.open(config)
	f.index(engine, pipeline.IndexOptions{})
	f.write("later.txt", "boat")
	service.fail(nil)
	f.awaitVectors(engine, 5)
	service.expectEmbedded(t, 5)
}

func TestVectorsFollowABuildInTheBackground(t *testing.T) {
	f, service := newFixture(t, manyFiles(300)), newMockService(t)
	config := service.config("m")
	config.Patience = time.Nanosecond
	engine := f.open(config)
	if got := f.index(engine, pipeline.IndexOptions{}); !got.Background {
		t.Fatalf("got %+v", got)
	}
	f.await("the build", func() bool { return f.status(engine).State == pipeline.Completed })
	chunks := f.status(engine).TotalChunks
	f.awaitVectors(engine, chunks)
	service.expectEmbedded(t, chunks)
}

func TestAnEditDuringARunIsEmbeddedAfterIt(t *testing.T) {
	t.Parallel()
	f, service := newFixture(t, notes()), newMockService(t)
	config := service.config("m")
	config.Patience = time.Minute
	engine := f.open(config)
	f.index(engine, pipeline.IndexOptions{})
	thaw := make(chan struct{})
	service.fail(func(_ http.ResponseWriter, _ *http.Request, inputs []string) bool {
		if slices.Contains(inputs, "passage: boat.txt\nboat") {
			<-thaw
		}
		return false
	})
	for _, word := range []string{"boat", "kettle"} {
		f.write(word+".txt", word)
		if got := f.search(engine, text(word)); !slices.Contains(filesOf(got), word+".txt") || !warns(got.Warnings, "no vector yet") {
			t.Errorf("got %+v", got)
		}
	}
	close(thaw)
	f.awaitVectors(engine, 6)
}
