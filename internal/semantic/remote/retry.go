package remote

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	longestWait  = 2 * time.Minute
	largestReply = 512 << 20
)

// Verdict says whether a reply is worth trying again, where its status alone would mislead.
type Verdict func(reply *Reply) (retry, decided bool)

// retryPolicy reads each response into reply, and says whether to try again.
func (c *Client) retryPolicy(reply *Reply) retryablehttp.CheckRetry {
	failures := 0
	return func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if err == nil {
			var body []byte
			if body, err = io.ReadAll(io.LimitReader(response.Body, largestReply)); err == nil {
				reply.Status, reply.Body = response.StatusCode, body
			}
		}
		if err != nil { // one more try mends a dropped connection; a service that is down must not hold the caller up
			retry, _ := retryablehttp.DefaultRetryPolicy(ctx, nil, err)
			failures++
			return retry && failures < 2, err
		}
		// A caller that cannot wait as long as the service asks is better served by the reply than by a timeout.
		var wait time.Duration
		wait, reply.AsksToWait = askedWait(response.Header)
		if deadline, ok := ctx.Deadline(); ok && wait > time.Until(deadline) {
			return false, nil
		}
		return c.isPassing(reply, response.Header), nil
	}
}

// isPassing reports whether a reply is a failure that waiting may mend.
func (c *Client) isPassing(reply *Reply, header http.Header) bool {
	if retry, decided := c.verdict(reply); decided {
		return retry
	}
	if retry, err := strconv.ParseBool(header.Get("X-Should-Retry")); err == nil {
		return retry && reply.Status >= http.StatusBadRequest
	}
	switch reply.Status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	}
	return reply.Status >= http.StatusInternalServerError && reply.Status != http.StatusNotImplemented
}

// askedWait reads the pause that a service asks for: in milliseconds, in seconds, or until a date.
func askedWait(header http.Header) (wait time.Duration, asked bool) {
	for _, text := range []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"} {
		if wait, err := time.ParseDuration(text); err == nil && wait >= 0 {
			return wait, true
		}
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	wait = max(time.Until(date), 0)
	return wait, err == nil && wait > 0 // a date that has passed may only show that the clocks differ
}

// backoff waits as long as the service asks, and otherwise twice as long each time.
func backoff(least, most time.Duration, attempt int, response *http.Response) time.Duration {
	if response != nil {
		if wait, asked := askedWait(response.Header); asked {
			return min(wait, longestWait)
		}
	}
	return retryablehttp.DefaultBackoff(least, most, attempt, nil)
}
