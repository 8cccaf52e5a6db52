package native

import (
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"sindexer/internal/parse/grammars"
)

const (
	corpusVariable = "SINDEXER_CORPUS" // folders, separated as in PATH
	sampleBytes    = 8 << 20           // per language
	maxFileBytes   = 1 << 20
)

// readSample returns a fair sample of the corpus's files in a language, broken ones included.
func readSample(b *testing.B, grammar string) (files [][]byte, size int) {
	roots := filepath.SplitList(os.Getenv(corpusVariable))
	paths, err := Files(grammar, roots)
	if err != nil {
		b.Fatal(err)
	}
	for i := 0; i < len(paths) && size < sampleBytes; i++ {
		src, err := os.ReadFile(paths[i])
		if err != nil {
			b.Fatal(err)
		}
		if len(src) <= maxFileBytes {
			files, size = append(files, src), size+len(src)
		}
	}
	if size == 0 {
		b.Skipf("no such files under $%s", corpusVariable)
	}
	return files, size
}

// cpuTime returns the processor time that the process spends on work, that of the garbage collector included.
func cpuTime(b *testing.B, work func()) time.Duration {
	now := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	start := now()
	work()
	return now() - start
}

// BenchmarkParse has both parsers build the trees of the same files, and reports megabytes per processor second.
func BenchmarkParse(b *testing.B) {
	for _, name := range grammars.Names() {
		b.Run(name, func(b *testing.B) {
			files, size := readSample(b, name)
			pair := newPair(b, name, Optimized)
			var native, ours time.Duration
			megabytes := 0.0
			for b.Loop() {
				megabytes += float64(size) / 1e6
				native += cpuTime(b, func() {
					for _, src := range files {
						pair.parseNative(src).Close()
					}
				})
				ours += cpuTime(b, func() {
					for _, src := range files {
						if _, err := pair.ours.Parse(pair.lang, src); err != nil {
							b.Error(err)
						}
					}
				})
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(megabytes/native.Seconds(), "native-MB/s")
			b.ReportMetric(megabytes/ours.Seconds(), "ours-MB/s")
			b.ReportMetric(native.Seconds()/ours.Seconds(), "x-native")
		})
	}
}
