package bench

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"sindexer/pipeline"
)

var teamTime = flag.Duration("teamtime", 5*time.Minute, "how long BenchmarkTeamServer runs on each corpus")

const (
	teamClients = 64
	teamToken   = "a-token-for-the-benchmark"
	editPause   = 100 * time.Millisecond
)

// BenchmarkTeamServer has 64 clients search over HTTP without pause while a file is saved ten times a second.
// It fails on any error, on a save that the next search misses, and if memory grows by more than a quarter.
func BenchmarkTeamServer(b *testing.B) {
	eachCorpus(b, func(b *testing.B, root string) {
		d := newDraft(b, root, 1)
		saved, text := d.paths[0], d.texts[0]
		server, queries := startTeamServer(b, root), sentences(b)
		_, err := server.search(queries[0]) // opens the index and sets the watches
		must(b, err)

		timed, stop := context.WithTimeout(b.Context(), *teamTime)
		defer stop()
		group, ctx := errgroup.WithContext(timed)
		times, saves := make([]samples, teamClients), 0
		for i := range times {
			group.Go(func() (err error) {
				for n := i; err == nil && ctx.Err() == nil; n++ {
					start := time.Now()
					_, err = server.search(queries[n%len(queries)])
					times[i] = append(times[i], milliseconds(time.Since(start)))
				}
				return err
			})
		}
		group.Go(func() (err error) {
			for tick := time.Tick(editPause); err == nil && ctx.Err() == nil; <-tick {
				saves++
				err = server.saveThenFind(saved, text, marker(saves))
			}
			return err
		})
		var memory samples
		for tick := time.Tick(*teamTime / 300); ctx.Err() == nil; <-tick {
			memory = append(memory, anonymousBytes(server.pid)/megabyte)
		}
		must(b, group.Wait())

		all := slices.Concat(times...)
		reportLatency(b, "sindexer", all)
		b.ReportMetric(float64(len(all))/teamTime.Seconds(), "searches/s")
		b.ReportMetric(float64(saves), "saves")
		reportFlatMemory(b, memory)
	})
}

// reportFlatMemory compares the second fifth of a run, when it has warmed up, with the last.
func reportFlatMemory(b *testing.B, memory samples) {
	fifth := len(memory) / 5
	early, late := memory[fifth:2*fifth].median(), memory[4*fifth:].median()
	b.ReportMetric(early, "early-MB")
	b.ReportMetric(late, "late-MB")
	b.ReportMetric(slices.Max(memory), "peak-MB")
	if late > 1.25*early {
		b.Errorf("memory grew from %.0f MB to %.0f MB", early, late)
	}
}

// teamServer is a running 'sindexer serve --http' on loopback.
type teamServer struct {
	url, root string
	pid       int
	web       *http.Client
}

func startTeamServer(b *testing.B, root string) teamServer {
	tokens := filepath.Join(b.TempDir(), "tokens")
	must(b, os.WriteFile(tokens, []byte(teamToken), 0o600))
	cmd := isolated(ourIndexer(b).home(b, root), sindexerBinary(b), "serve", "--http", "127.0.0.1:0", "--token-file", tokens, "--root", root)
	stderr, err := cmd.StderrPipe()
	must(b, err)
	must(b, cmd.Start())
	log, web := bufio.NewReader(stderr), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: teamClients + 1}}
	b.Cleanup(func() {
		web.CloseIdleConnections()
		must(b, cmd.Process.Signal(os.Interrupt))
		faults, _ := io.ReadAll(log)
		if err := cmd.Wait(); err != nil || len(faults) > 0 {
			b.Errorf("the server ended with %v, and logged %q", err, faults)
		}
	})
	line, err := log.ReadString('\n')
	must(b, err)
	_, url, _ := strings.Cut(strings.TrimSpace(line), " at ")
	return teamServer{url, root, cmd.Process.Pid, web}
}

func (s teamServer) search(query string) ([]pipeline.Hit, error) {
	call, _ := json.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{
		"name": "search_code", "arguments": object{"path": s.root, "query": query},
	}})
	request, err := http.NewRequest(http.MethodPost, s.url, bytes.NewReader(call))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + teamToken}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	response, err := s.web.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	_, event, _ := bytes.Cut(body, []byte("data: "))
	var reply struct {
		Result struct{ StructuredContent *pipeline.Results }
	}
	err = errors.Join(err, json.Unmarshal(event, &reply))
	if results := reply.Result.StructuredContent; err == nil && results != nil && !results.Partial {
		return results.Hits, nil
	}
	return nil, errors.Join(err, fmt.Errorf("%q got %s: %.500s", query, response.Status, body))
}

func (s teamServer) saveThenFind(path string, text []byte, word string) error {
	if err := os.WriteFile(path, fmt.Appendf(slices.Clip(text), "\n// %s\n", word), 0o600); err != nil {
		return err
	}
	hits, err := s.search(word)
	if err == nil && (len(hits) == 0 || hits[0].FilePath != path) {
		return fmt.Errorf("the save of %s is not in the answer", word)
	}
	return err
}
