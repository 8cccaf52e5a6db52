package service

import (
	"context"
	"sync"
	"time"
)

const (
	shortestGap, longestGap = 250 * time.Millisecond, 8 * time.Second
	// longestRefusal outlasts a quota per minute twice over. One that lasts longer is for the hour or the day.
	longestRefusal = 150 * time.Second
)

// pace finds the rate that a service accepts: the gap between requests doubles when one is refused, and shrinks when
// one is not. The zero value holds nothing back.
type pace struct {
	mu  sync.Mutex
	gap time.Duration
	// last is when the last request went, slowed when the gap last grew, and refusing when the present refusals began.
	last, slowed, refusing time.Time
}

// wait returns when a request may go, and that time.
func (p *pace) wait(ctx context.Context) (time.Time, error) {
	for {
		p.mu.Lock()
		now := time.Now()
		pause := p.last.Add(p.gap).Sub(now)
		if pause <= 0 {
			p.last = now
			p.mu.Unlock()
			return now, nil
		}
		p.mu.Unlock()
		if err := sleep(ctx, pause); err != nil {
			return now, err
		}
	}
}

func (p *pace) speedUp() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.gap, p.refusing = p.gap*2/3, time.Time{}
}

// slowDown notes that the request sent at some time was refused, and reports whether it is worth sending again.
func (p *pace) slowDown(sent time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if p.refusing.IsZero() || now.Sub(p.slowed) > longestRefusal { // a later run has its own patience
		p.refusing = now
	}
	if !sent.Before(p.slowed) { // requests that went together count once
		p.gap, p.slowed = min(max(2*p.gap, shortestGap), longestGap), now
	}
	return now.Sub(p.refusing) < longestRefusal
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
