package scan

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// streams bounds how many large files a process reads at once, and so the memory of any number of searches.
var streams = make(chan struct{}, min(2*runtime.GOMAXPROCS(0), 16))

// inTurn calls read when the process has room for another stream, unless ctx is done first.
func inTurn(ctx context.Context, read func() error) error {
	limit, _ := ctx.Value(timeLimitKey{}).(*timeLimit)
	limit.addWaiting(1)
	select {
	case streams <- struct{}{}:
		limit.addWaiting(-1)
		defer func() { <-streams }()
		return unlessGone(read())
	case <-ctx.Done():
		return nil
	}
}

// WithTimeLimit is [context.WithTimeout] with a clock that stands still while a search waits for its turn, so that
// many calls at once get late answers and not partial ones.
func WithTimeLimit(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if d <= 0 {
		cancel()
	}
	limit := &timeLimit{timer: time.AfterFunc(d, cancel), end: time.Now().Add(d)}
	return context.WithValue(ctx, timeLimitKey{}, limit), func() { limit.timer.Stop(); cancel() }
}

// PauseTimeLimit stops the clock of a context from [WithTimeLimit] until resume is called.
func PauseTimeLimit(ctx context.Context) (resume func()) {
	limit, _ := ctx.Value(timeLimitKey{}).(*timeLimit)
	limit.addWaiting(+1)
	return func() { limit.addWaiting(-1) }
}

type timeLimitKey struct{}

type timeLimit struct {
	mu          sync.Mutex
	timer       *time.Timer
	end, paused time.Time
	waiting     int
}

func (l *timeLimit) addWaiting(change int) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting == 0 {
		l.timer.Stop()
		l.paused = time.Now()
	}
	if l.waiting += change; l.waiting == 0 {
		l.end = l.end.Add(time.Since(l.paused))
		l.timer.Reset(time.Until(l.end))
	}
}
