package remote

import (
	"context"
	"io"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhichRepliesAreTriedAgain(t *testing.T) {
	for _, c := range []struct {
		status      int
		shouldRetry string
		want        int32
	}{
		{200, "", 1}, {400, "", 1}, {401, "", 1}, {404, "", 1}, {501, "", 1},
		{408, "", 3}, {409, "", 3}, {429, "", 3}, {500, "", 3}, {503, "", 3},
		{400, "true", 3}, {503, "false", 1}, {200, "true", 1},
	} {
		address, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Should-Retry", c.shouldRetry)
			w.Header().Set("Retry-After-Ms", "0")
			body, _ := io.ReadAll(r.Body)
			http.Error(w, string(body), c.status)
		})
		reply, err := newClient(t, Endpoint{URL: address}).Post(t.Context(), "", 42, 2)
		if requests.Load() != c.want || reply.Status != c.status || string(reply.Body) != "42\n" || err != nil {
			t.Errorf("%+v gave %+v, %v after %d requests", c, reply, err, requests.Load())
		}
	}
}

func TestABrokenReplyIsTriedOnceMore(t *testing.T) {
	address, requests := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, "cut short")
	})
	if _, err := newClient(t, Endpoint{URL: address}).Post(t.Context(), "", nil, 5); err == nil || requests.Load() != 2 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}

func TestAWaitBeyondTheDeadlineIsNotBegun(t *testing.T) {
	address, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	defer stop()
	if reply, err := newClient(t, Endpoint{URL: address}).Post(ctx, "", nil, 5); reply.Status != http.StatusTooManyRequests || err != nil {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestBackoffIsAsTheServiceAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // its clock stands still
		const unasked = 4 * time.Second
		date := func(from time.Duration) string { return time.Now().Add(from).UTC().Format(http.TimeFormat) }
		for _, c := range []struct {
			milliseconds, after string
			want                time.Duration
		}{
			{"", "", unasked}, {"", "7", 7 * time.Second}, {"", "0.25", 250 * time.Millisecond}, {"", "0", 0},
			{"1.5", "7", 1500 * time.Microsecond}, {"soon", "7", 7 * time.Second}, {"", "86400", longestWait},
			{"", date(9 * time.Second), 9 * time.Second}, {"", date(-time.Hour), unasked}, {"-1", "-1", unasked}, {"", "later", unasked},
		} {
			response := &http.Response{Header: http.Header{"Retry-After-Ms": {c.milliseconds}, "Retry-After": {c.after}}}
			if got := backoff(time.Second, time.Minute, 2, response); got != c.want {
				t.Errorf("%+v gave %v", c, got)
			}
		}
	})
}
