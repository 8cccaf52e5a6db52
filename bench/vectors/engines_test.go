//go:build unix

package vectors

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/edsrzf/mmap-go"

	"sindexer/hnsw"
)

// cost is in seconds.
type cost struct{ Wall, CPU float64 }

// outcome is the result of a build (Bytes) or of all queries (IDs), in the form that rivals.py prints.
type outcome struct {
	cost
	Bytes int
	IDs   [][]uint32
}

// engine is a built index.
type engine struct {
	name   string
	build  outcome
	search func(effort int) outcome
}

func timed(b *testing.B, work func()) cost {
	cpuSeconds := func() float64 {
		var usage syscall.Rusage
		check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	runtime.GC()
	cpu, start := cpuSeconds(), time.Now()
	work()
	return cost{time.Since(start).Seconds(), cpuSeconds() - cpu}
}

// buildIndex indexes the rows, and returns the index as it is used: mapped from a file.
func buildIndex(b *testing.B, rows [][]float32) (*hnsw.Index, outcome) {
	x := hnsw.New(len(rows[0]))
	spent := timed(b, func() {
		x.Grow(len(rows))
		for _, row := range rows {
			x.Add(row)
		}
		check(b, x.Link(b.Context(), runtime.GOMAXPROCS(0)))
	})
	file, err := os.Create(filepath.Join(b.TempDir(), "index"))
	check(b, err)
	defer file.Close()
	_, err = file.Write(slices.Concat(x.Encode()...))
	check(b, err)
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	check(b, err)
	b.Cleanup(func() { check(b, data.Unmap()) })
	x, err = hnsw.Open(data)
	check(b, err)
	return x, outcome{cost: spent, Bytes: len(data)}
}

// searchAll runs every query, on all processors.
func searchAll(b *testing.B, queries [][]float32, search func(query []float32) []hnsw.Result) outcome {
	results := make([][]hnsw.Result, len(queries))
	spent := timed(b, func() {
		var taken atomic.Int64
		var group sync.WaitGroup
		for range runtime.GOMAXPROCS(0) {
			group.Go(func() {
				for i := int(taken.Add(1)) - 1; i < len(queries); i = int(taken.Add(1)) - 1 {
					results[i] = search(queries[i])
				}
			})
		}
		group.Wait()
	})
	ids := make([][]uint32, len(queries))
	for i := range results {
		for _, result := range results[i] {
			ids[i] = append(ids[i], result.ID)
		}
	}
	return outcome{cost: spent, IDs: ids}
}

func startOurs(b *testing.B, d dataset, k int) engine {
	x, build := buildIndex(b, d.rows)
	return engine{"sindexer", build, func(effort int) outcome {
		return searchAll(b, d.queries, func(q []float32) []hnsw.Result { return x.SearchWithEffort(q, k, effort, nil) })
	}}
}

// driver starts engines through rivals.py.
type driver struct{ python, rowsPath, queriesPath string }

func newDriver(b *testing.B, d dataset) driver {
	return driver{requiredEnv(b, "BENCH_PYTHON"), writeFvecs(b, d.rows), writeFvecs(b, d.queries)}
}

func (d driver) start(b *testing.B, name string, k int) engine {
	threads := strconv.Itoa(runtime.GOMAXPROCS(0))
	command := exec.Command(d.python, "rivals.py", name, d.rowsPath, d.queriesPath, strconv.Itoa(k), threads)
	command.Stderr = os.Stderr
	requests, err := command.StdinPipe()
	check(b, err)
	stdout, err := command.StdoutPipe()
	check(b, err)
	check(b, command.Start())
	b.Cleanup(func() {
		check(b, requests.Close())
		check(b, command.Wait())
	})
	replies := json.NewDecoder(stdout)
	reply := func() (o outcome) {
		check(b, replies.Decode(&o))
		return o
	}
	return engine{name, reply(), func(effort int) outcome {
		_, err := fmt.Fprintln(requests, effort)
		check(b, err)
		return reply()
	}}
}
