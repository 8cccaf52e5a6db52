package scan

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestWaitingForATurnIsNotHeldAgainstASearch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // its clock is simulated
		defer func(usual chan struct{}) { streams = usual }(streams)
		streams = make(chan struct{}, 1)
		go func() { _ = inTurn(t.Context(), func() error { time.Sleep(time.Minute); return nil }) }()
		synctest.Wait()
		ctx, stop := WithTimeLimit(t.Context(), 10*time.Second)
		defer stop()
		var early, late error
		_ = inTurn(ctx, func() error {
			time.Sleep(9 * time.Second)
			early = ctx.Err()
			time.Sleep(2 * time.Second)
			late = ctx.Err()
			return nil
		})
		if early != nil || late == nil {
			t.Errorf("after 9 seconds of its own: %v; after 11: %v", early, late)
		}
	})
}
