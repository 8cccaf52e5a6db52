package live

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"sindexer/internal/files/source"
	"sindexer/internal/parse/document"
)

// purpose is why a job runs.
type purpose uint8

const (
	catchUp purpose = iota // files are new or changed, so queries wait
	rebuild                // the user asked for it, and the old entries answer meanwhile
	tidy                   // segments are merged
)

const (
	// heavyWeight is the size from which a job is heavy: only one runs at a time, and other processes wait for it.
	heavyWeight = 16 << 20
	// workerWeight is the least work that is worth a goroutine and a segment of its own.
	workerWeight = 96 << 10
	maxWorkers   = 16
	// builderMemory is shared by the workers of a job. Each writes a segment when it has used its share.
	builderMemory = 192 << 20
)

// job reads files into segments.
type job struct {
	serial   int
	tasks    []task
	purpose  purpose
	weight   int64
	heavy    bool
	workers  int
	settings Settings
	reader   source.Reader
	// writes says that the lock is held for the job, so that it can put its segments straight on disk.
	writes bool
	// borrows says that the job first looks for its files in other indexes, but not in the unwanted segments.
	borrows  bool
	unwanted []string

	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}

	next, processed, indexed, borrowed, chunks atomic.Int64

	// Under the index's mutex: how many paths the job still claims, how many it has published,
	// and whether it ended before it had published them all.
	claimed, delivered int
	stopped            bool
	// failure may be read once done is closed.
	failure error
}

func (ix *Index) start(p plan, why purpose) *job {
	ix.started++
	j := &job{
		serial: ix.started, tasks: p.tasks, purpose: why, weight: p.weight, heavy: p.weight > heavyWeight, settings: ix.settings, reader: ix.reader(),
		workers: ix.workersFor(p),
		writes:  ix.lock != nil, done: make(chan struct{}), claimed: len(p.tasks),
	}
	if j.borrows = why == catchUp && ix.mayBorrow(p); j.borrows {
		j.unwanted = slices.Clone(ix.rejected)
		for _, held := range ix.parts {
			j.unwanted = append(j.unwanted, held.Storage.Name())
		}
	}
	j.ctx, j.cancel = context.WithCancel(context.Background())
	if len(ix.claims) == 0 {
		ix.claims = make(map[string]claim, len(p.tasks))
	}
	for _, t := range p.tasks {
		next := claim{job: j, stamp: t.Stamp, oldest: j.serial}
		if earlier, ok := ix.claims[t.Path]; ok {
			earlier.job.claimed--
			next.oldest = earlier.oldest
		}
		ix.claims[t.Path] = next
	}
	ix.jobs[j] = struct{}{}
	go ix.run(j)
	return j
}

func (ix *Index) workersFor(p plan) int {
	return min(ix.shared.Workers, maxWorkers, len(p.tasks), int(p.weight/workerWeight)+1)
}

func (ix *Index) run(j *job) {
	began := time.Now()
	j.failure = ix.runWorkers(j)
	ix.logJob(began, j)
	ix.finish(j)
	if j.heavy {
		// An idle server would keep the builders' memory for minutes: 375 MB after indexing Go's source, against 26 MB.
		debug.FreeOSMemory()
	}
}

func (ix *Index) runWorkers(j *job) error {
	if j.heavy {
		select {
		case ix.shared.Heavy <- struct{}{}:
			defer func() { <-ix.shared.Heavy }()
		case <-j.ctx.Done():
			return nil
		}
	}
	tasks := j.tasks
	if j.borrows {
		rest := ix.borrow(j)
		tasks, j.weight, j.workers = rest.tasks, rest.weight, ix.workersFor(rest)
	}
	// PDFs and large scenes come last: the code can be searched sooner, and their memory is not added to the builders'.
	isSlow := func(t task) bool { return j.purpose != tidy && source.IsSlow(t.Path, t.Size) }
	if !slices.ContainsFunc(tasks, isSlow) {
		return ix.share(j, tasks, j.workers)
	}
	if err := ix.share(j, slices.DeleteFunc(slices.Clone(tasks), isSlow), j.workers); err != nil {
		return err
	}
	if j.heavy {
		debug.FreeOSMemory()
	}
	slow := slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return !isSlow(t) })
	return ix.share(j, slow, min(j.workers, document.MaxPDFs))
}

// share has some workers do some of a job's tasks.
func (ix *Index) share(j *job, tasks []task, workers int) error {
	j.next.Store(0)
	var group errgroup.Group
	for range min(workers, len(tasks)) {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("indexing failed unexpectedly: %v", cause)
				}
			}()
			return ix.work(j, tasks)
		})
	}
	return group.Wait()
}

func (ix *Index) finish(j *job) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	j.stopped = j.delivered < len(j.tasks)
	if j.claimed > 0 {
		if j.purpose == catchUp {
			ix.missing += j.claimed
			ix.planned = false
		}
		for _, t := range j.tasks {
			if ix.claims[t.Path].job == j {
				ix.unclaim(t.Path)
			}
		}
	}
	if j.failure != nil {
		ix.failure = j.failure
	}
	delete(ix.jobs, j)
	if len(ix.claims) == 0 {
		ix.claims = map[string]claim{} // a map never shrinks
	}
	ix.commit()
	ix.unlock()
	j.cancel()
	close(j.done)
}

func (ix *Index) runningJobs(wanted func(*job) bool) (jobs []*job) {
	for j := range ix.jobs {
		if wanted(j) {
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// outstanding counts the files that are known to need indexing.
func (ix *Index) outstanding() int {
	count := ix.missing
	for j := range ix.jobs {
		if j.purpose == catchUp {
			count += j.claimed
		}
	}
	return count
}

func progressOf(jobs []*job) (p Progress) {
	for _, j := range jobs {
		p.Files += int(j.processed.Load())
		p.TotalFiles += len(j.tasks)
		p.Chunks += int(j.chunks.Load())
	}
	return p
}
