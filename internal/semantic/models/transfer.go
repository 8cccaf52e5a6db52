package models

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

const (
	// maxFailures is how many tries in a row may bring nothing new.
	maxFailures  = 5
	longestPause = time.Minute
)

// firstPause doubles with each failure in a row.
var firstPause = 500 * time.Millisecond

// passing is a failure that another try may mend, after the pause that the hub asks for, if any.
type passing struct {
	error
	pause time.Duration
}

func (p passing) Unwrap() error { return p.error }

// transfer is the download of one body.
type transfer struct {
	address *url.URL
	limit   int64
	// data is what has arrived so far, of which reported bytes have been counted to received.
	data     []byte
	reported int
	received func(bytes int)
}

// complete tries until it has the whole body, each time from where it stopped.
func (h *hub) complete(ctx context.Context, t *transfer) error {
	for failures := 0; ; failures++ {
		before := max(t.reported, len(t.data))
		err := h.try(ctx, t)
		if t.reported > before {
			failures = 0
		}
		failure, ok := errors.AsType[passing](err)
		if !ok || failures+1 == maxFailures || failure.pause > longestPause {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(max(failure.pause, firstPause<<failures)):
		}
	}
}

func (h *hub) try(ctx context.Context, t *transfer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(h.patience, func() { cancel(fmt.Errorf("the hub sent nothing for %v", h.patience)) })
	defer silence.Stop()
	response, err := h.open(ctx, t.address, len(t.data))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent { // this server always starts from the beginning
		t.data = t.data[:0]
	}
	for {
		t.data = slices.Grow(t.data, readBytes)
		n, err := response.Body.Read(t.data[len(t.data):cap(t.data)])
		if t.data = t.data[:len(t.data)+n]; int64(len(t.data)) > t.limit {
			return fmt.Errorf("the hub sent more than the expected %d bytes", t.limit)
		}
		silence.Reset(h.patience)
		fresh := max(len(t.data)-t.reported, 0)
		t.reported += fresh
		t.received(fresh)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return passing{error: fmt.Errorf("the download broke off: %w", cmp.Or(context.Cause(ctx), err))}
		}
	}
}

// open asks for a body from some offset on.
func (h *hub) open(ctx context.Context, address *url.URL, offset int) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	if h.token != "" {
		request.Header.Set("Authorization", "Bearer "+h.token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := (&http.Client{CheckRedirect: h.redirect}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // the address may hold a signature
	}
	if err != nil {
		return nil, passing{error: fmt.Errorf("cannot download from %s: %w", h.endpoint.Host, err)}
	}
	status := response.StatusCode
	if status == http.StatusOK || status == http.StatusPartialContent {
		return response, nil
	}
	response.Body.Close()
	err = fmt.Errorf("%s answered %s", h.endpoint.Host, response.Status)
	if status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // without one, the pause is our own
		return nil, passing{fmt.Errorf("%w; try again later", err), time.Duration(seconds) * time.Second}
	}
	// The hub answers 401 for a model that does not exist, too.
	return nil, fmt.Errorf("%w; check the name, and HF_TOKEN if the model is private or gated", err)
}

// resume completes a transfer from what an earlier pull kept under that key, and keeps what it has if it fails.
// That is only a saving, so failures to read or write it are ignored. The caller checks the whole against its hash.
func (h *hub) resume(ctx context.Context, t *transfer, key string) error {
	path := filepath.Join(h.unfinished, fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
	t.data, _ = os.ReadFile(path)
	if int64(len(t.data)) >= t.limit {
		t.data = nil
	}
	t.data = slices.Grow(t.data, int(t.limit)-len(t.data)+readBytes)
	err := h.complete(ctx, t)
	if err == nil || len(t.data) == 0 || int64(len(t.data)) >= t.limit {
		_ = os.Remove(path)
	} else if os.MkdirAll(h.unfinished, 0o700) == nil {
		_ = os.WriteFile(path, t.data, 0o600)
	}
	return err
}
