package service

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

// runQuota sends requests to a service that takes so many in each period, on a simulated clock.
func runQuota(t *testing.T, requests, quota int, period time.Duration) (accepted int, took time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		var p pace
		start, inPeriod := time.Now(), map[time.Duration]int{}
		for accepted < requests {
			sent, _ := p.wait(t.Context())
			if now := time.Since(start) / period; inPeriod[now] < quota {
				inPeriod[now], accepted = inPeriod[now]+1, accepted+1
				p.speedUp()
			} else if !p.slowDown(sent) {
				break
			}
		}
		took = time.Since(start)
	})
	return accepted, took
}

func TestPaceFollowsAQuota(t *testing.T) {
	for _, c := range []struct {
		quota  int
		period time.Duration
	}{{2, time.Minute}, {100, time.Minute}, {5, time.Second}} {
		if accepted, took := runQuota(t, 10*c.quota, c.quota, c.period); accepted != 10*c.quota || took > 20*c.period {
			t.Errorf("%+v: %d accepted in %v", c, accepted, took)
		}
	}
	if accepted, took := runQuota(t, 10, 3, 24*time.Hour); accepted != 3 || took > 3*time.Minute {
		t.Errorf("a daily quota: %d accepted in %v", accepted, took)
	}
}

func TestARequestOutlastsMoreRefusalsThanItsRetries(t *testing.T) {
	refusals := chunkRetries + 2
	client, _ := newMock(t, Config{}, func([]string) (int, string) {
		if refusals--; refusals >= 0 {
			return http.StatusTooManyRequests, "slow down"
		}
		return 0, ""
	})
	if got := embed(t.Context(), client, "a"); got != "[[1]] <nil>" {
		t.Errorf("got %s", got)
	}
}
