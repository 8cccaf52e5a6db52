package factstore

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"sindexer/internal/files/source"
	"sindexer/internal/index/factpack"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
	"sindexer/storage"
)

const (
	// heavyBytes is the text from which a job waits for another process that is at the same work.
	heavyBytes = 16 << 20
	// workerBytes is the least text that is worth a goroutine and a pack of its own.
	workerBytes = 256 << 10
	maxWorkers  = 16
)

// job parses the files that no pack has, and then tidies the store. It outlives the call that started it.
type job struct {
	files  []*segment.File
	reader source.Reader
	// inUse, unless it is nil, lists all the files of the root.
	inUse *Table
	lock  *storage.Lock

	ctx    context.Context
	cancel context.CancelFunc
	// Once filled is closed, the files are dealt with and stale and failure may be read.
	filled, done chan struct{}
	stale        []string
	failure      error
}

func (j *job) hasFilled() bool {
	select {
	case <-j.filled:
		return true
	default:
		return false
	}
}

func (j *job) textBytes() (total int) {
	for _, file := range j.files {
		total += int(file.Size)
	}
	return total
}

func (s *Store) start(t *Table, whole bool) *job {
	j := &job{files: t.missing, reader: t.reader, filled: make(chan struct{}), done: make(chan struct{})}
	if whole {
		j.inUse = t
	}
	j.ctx, j.cancel = context.WithCancel(context.Background())
	s.job = j
	go s.run(j)
	return j
}

func (s *Store) run(j *job) {
	heavy := j.textBytes() > heavyBytes
	j.lock = s.takeLock(j.ctx, heavy)
	s.mu.Lock()
	s.adopt() // another process may have done the work meanwhile
	seen := map[factpack.ID]bool{}
	j.files = slices.DeleteFunc(slices.Clone(j.files), func(file *segment.File) bool {
		id := idOf(file)
		known := seen[id] || s.places[id].pack != nil
		seen[id] = true
		return known
	})
	s.mu.Unlock()

	s.borrow(j)
	j.failure = s.parseAll(j)
	close(j.filled)
	s.tidy(j)
	if j.lock != nil {
		j.lock.Unlock()
	}
	j.cancel()
	s.mu.Lock()
	s.job = nil
	s.mu.Unlock()
	close(j.done)
	if heavy {
		debug.FreeOSMemory() // an idle server would keep it for minutes
	}
}

// takeLock returns nil if the facts cannot be stored now, and so must stay in memory.
func (s *Store) takeLock(ctx context.Context, wait bool) *storage.Lock {
	for s.owner.Exists() {
		lock, err := s.disk.TryLock()
		if lock != nil && !s.owner.Exists() { // it was cleared just now
			lock.Unlock()
			s.disk.RemoveRemains()
			break
		}
		if lock != nil || err != nil || !wait || s.disk.AwaitUnlock(ctx) != nil {
			return lock
		}
	}
	return nil
}

func (s *Store) parseAll(j *job) error {
	var group errgroup.Group
	var next atomic.Int64
	workers := min(s.shared.Workers, maxWorkers, len(j.files), j.textBytes()/workerBytes+1)
	// Neighbours share many names, so they go into one pack.
	stride := int64(min(64, len(j.files)/(16*max(workers, 1))+1))
	take := func() []*segment.File {
		end, total := next.Add(stride), int64(len(j.files))
		return j.files[min(end-stride, total):min(end, total)]
	}
	// Half the workers leave their cores to searches for as long as those keep coming.
	takeWhenQuiet := func() []*segment.File {
		const quiet = 50 * time.Millisecond
		for time.Since(time.Unix(0, s.lastCall.Load())) < quiet && next.Load() < int64(len(j.files)) && j.ctx.Err() == nil {
			time.Sleep(quiet / 5)
		}
		return take()
	}
	for worker := range workers {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("finding references failed unexpectedly: %v", cause)
				}
			}()
			if worker%2 == 1 {
				return s.work(j, takeWhenQuiet)
			}
			return s.work(j, take)
		})
	}
	return group.Wait()
}

// parsers spares an edit the cost of new buffers.
var parsers = sync.Pool{New: func() any { return parse.NewParser(parse.Options{Facts: parse.StoredFacts}) }}

// work parses the files that take gives it. When the job is cancelled it publishes what it has done.
func (s *Store) work(j *job, take func() []*segment.File) error {
	parser, reader := parsers.Get().(*parse.Parser), j.reader
	var builder factpack.Builder
	for files := take(); len(files) > 0 && j.ctx.Err() == nil; files = take() {
		for _, file := range files {
			read := reader.Read
			if file.Verbatim {
				read = reader.ReadVerbatim
			}
			text, err := read(file.Path)
			if err != nil || text.Hash != file.Hash {
				s.mu.Lock()
				j.stale = append(j.stale, file.Path)
				s.mu.Unlock()
				continue
			}
			found := parser.Parse(file.Path, text.Bytes).Facts
			if found == nil {
				found = new(facts.File)
			}
			if builder.Add(idOf(file), found); builder.Full() {
				if err := s.publish(j, &builder); err != nil {
					return err
				}
			}
			runtime.Gosched() // a search would otherwise wait for the end of a time slice
		}
	}
	parsers.Put(parser)
	return s.publish(j, &builder)
}

func (s *Store) publish(j *job, builder *factpack.Builder) error {
	if builder.Files() == 0 {
		return nil
	}
	written, err := s.write(builder, j.lock != nil)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.add(written); j.lock != nil {
		s.commit()
	}
	if j.lock != nil && !s.owner.Exists() { // another process is clearing the index, and waits for the lock
		j.cancel()
	}
	return nil
}
