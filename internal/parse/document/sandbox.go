package document

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/edsrzf/mmap-go"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// PDFium runs as WebAssembly, with no files, no output and a bound on its memory. Each PDF gets a new instance.
const (
	sandboxMemory = 192 << 20
	// MaxPDFs is how many PDFs are read at once.
	MaxPDFs = 2
	// idleTime is how long the compiled engine, or the failure to start it, is kept after the last PDF.
	idleTime = 30 * time.Second
)

var sandboxes = sandboxSet{turns: make(chan struct{}, MaxPDFs)}

// sandboxSet starts sandboxes when they are needed, and frees them when they are not.
type sandboxSet struct {
	turns chan struct{}

	mu       sync.Mutex
	compiled wazero.CompilationCache
	idle     []*sandbox
	failure  error
	timer    *time.Timer
}

// sandbox runs one instance at a time. Once stopped, it cannot be used again.
type sandbox struct {
	pdfium.Pool
	ctx  context.Context
	stop context.CancelFunc
}

// run lends a new instance of the engine to read, and stops it when ctx is done or the time is up.
func (s *sandboxSet) run(
	ctx context.Context, cache string, limit time.Duration, read func(context.Context, pdfium.Pdfium) error,
) error {
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return ctx.Err()
	}
	box, err := s.take(cache)
	defer s.put(box)
	if err != nil {
		return fmt.Errorf("the PDF engine did not start: %w", err)
	}
	engine, err := box.GetInstanceWithContext(ctx)
	if err != nil {
		box.stop()
		return cmp.Or(ctx.Err(), fmt.Errorf("the PDF engine did not start: %w", err))
	}
	defer engine.Close() // an engine that has aborted fails to close, but frees its memory

	timed, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w: not read within %v", ErrTooLarge, limit))
	defer cancel()
	defer context.AfterFunc(timed, box.stop)()
	if err = read(timed, engine); err != nil && timed.Err() != nil {
		box.stop()
		return context.Cause(timed)
	}
	return err
}

func (s *sandboxSet) take(cache string) (*sandbox, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.idle); n > 0 {
		box := s.idle[n-1]
		s.idle = s.idle[:n-1]
		return box, nil
	}
	if s.failure != nil {
		return nil, s.failure
	}
	if s.compiled == nil {
		s.compiled = openCache(cache)
	}
	box, err := newSandbox(s.compiled)
	if err != nil && cache != "" { // the stored code may be damaged, or the disk full
		_ = os.RemoveAll(cache)
		s.compiled = wazero.NewCompilationCache()
		box, err = newSandbox(s.compiled)
	}
	s.failure = err
	debug.FreeOSMemory() // compiling leaves hundreds of megabytes behind
	return box, err
}

// put returns a sandbox to the set after use.
func (s *sandboxSet) put(box *sandbox) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if box != nil && box.ctx.Err() == nil {
		s.idle = append(s.idle, box)
	} else if box != nil {
		_ = box.Close()
	}
	if s.timer == nil {
		s.timer = time.AfterFunc(idleTime, s.free)
	}
	s.timer.Reset(idleTime)
}

// free releases the sandboxes and the compiled engine, unless a sandbox is in use.
func (s *sandboxSet) free() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.turns) > 0 {
		s.timer.Reset(idleTime)
		return
	}
	for _, box := range s.idle {
		_ = box.Close()
		box.stop()
	}
	if s.compiled != nil {
		_ = s.compiled.Close(context.Background())
	}
	s.compiled, s.idle, s.failure = nil, nil, nil
}

// openCache keeps compiled code in a folder only if nobody else can put code there.
func openCache(dir string) wazero.CompilationCache {
	if dir != "" && os.MkdirAll(dir, 0o700) == nil {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && (info.Mode()&0o077 == 0 || runtime.GOOS == "windows") {
			if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
				return cache
			}
		}
	}
	return wazero.NewCompilationCache()
}

func newSandbox(compiled wazero.CompilationCache) (*sandbox, error) {
	const pageBytes, mostCompilers = 64 << 10, 4
	ctx := experimental.WithMemoryAllocator(context.Background(), experimental.MemoryAllocatorFunc(mapMemory))
	ctx, stop := context.WithCancel(experimental.WithCompilationWorkers(ctx, min(runtime.GOMAXPROCS(0), mostCompilers)))
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(compiled).WithMemoryLimitPages(sandboxMemory / pageBytes).
			WithCloseOnContextDone(true).WithDebugInfoEnabled(false),
	})
	if err != nil {
		stop()
		return nil, err
	}
	return &sandbox{pool, ctx, stop}, nil
}

// memory is an instance's memory, outside Go's heap: it grows without a copy, and is gone when the instance is.
type memory struct {
	mapped mmap.MMap
	bytes  []byte
}

func mapMemory(_, most uint64) experimental.LinearMemory {
	mapped, err := mmap.MapRegion(nil, int(most), mmap.RDWR, mmap.ANON, 0)
	if err != nil {
		return &memory{bytes: make([]byte, most)}
	}
	return &memory{mapped, mapped}
}

func (m *memory) Reallocate(size uint64) []byte { return m.bytes[:size] }

func (m *memory) Free() {
	if m.mapped != nil {
		_ = m.mapped.Unmap()
	}
}
