// Package remote posts JSON to an outside service: with a bearer key, a private CA, and retries as the service asks.
// No error of its own holds the key, or the credentials or query of a URL.
package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// Endpoint says where a service is and how to be let in. Its JSON form leaves the key out.
type Endpoint struct {
	URL string `json:"url,omitempty"`
	Key string `json:"-"`
	// KeyFile holds the key if Key is empty. It is read for each request, so that the key can be rotated.
	KeyFile string `json:"key_file,omitempty"`
	// CAFile holds certificates, in PEM, that are trusted beside the system's.
	CAFile string `json:"ca_file,omitempty"`
}

// Public returns a URL without the credentials and the query, where keys may stand.
func Public(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "an invalid URL"
	}
	u.User, u.RawQuery, u.Fragment = nil, "", ""
	return u.String()
}

// Verdict says whether a reply is worth trying again, where its status alone would mislead.
type Verdict func(status int, body []byte) (retry, decided bool)

// Client talks to one endpoint. It is safe for concurrent use.
type Client struct {
	endpoint Endpoint
	http     *http.Client
	verdict  Verdict
}

const (
	requestTimeout = 120 * time.Second
	longestWait    = 2 * time.Minute
	largestReply   = 512 << 20
)

// NewClient returns a client that keeps up to so many connections open. It does not connect yet.
func NewClient(endpoint Endpoint, connections int, verdict Verdict) (*Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = connections
	if endpoint.CAFile != "" {
		certificates, err := os.ReadFile(endpoint.CAFile)
		if err != nil {
			return nil, fmt.Errorf("cannot read the CA file: %w", err)
		}
		pool, err := x509.SystemCertPool()
		if err != nil {
			return nil, err
		}
		if !pool.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("the CA file %s holds no PEM certificate", endpoint.CAFile)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: pool}
	}
	// Consent is for one URL, so code is never sent on to another.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{endpoint, &http.Client{Transport: transport, Timeout: requestTimeout, CheckRedirect: stay}, verdict}, nil
}

// Reply is a service's last answer.
type Reply struct {
	Status int
	Body   []byte
	key    string
}

// Quote makes a service's own words fit for an error: short, on one line, and without the key that it may echo.
func (r Reply) Quote(message string) string {
	const most = 200
	if r.key != "" {
		message = strings.ReplaceAll(message, r.key, "[key]")
	}
	return strconv.Quote(strings.ToValidUTF8(message[:min(len(message), most)], ""))
}

// Post sends value to the endpoint's URL with path added. An error means that no reply came.
func (c *Client) Post(ctx context.Context, path string, value any, retries int) (reply Reply, err error) {
	if reply.key, err = c.key(); err != nil {
		return reply, err
	}
	address, err := url.JoinPath(c.endpoint.URL, path)
	if err != nil {
		return reply, errors.New("the URL is not valid")
	}
	body, err := json.Marshal(value)
	if err != nil {
		return reply, err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return reply, errors.New("the URL is not valid")
	}
	request.Header.Set("Content-Type", "application/json")
	if reply.key != "" {
		request.Header.Set("Authorization", "Bearer "+reply.key)
	}
	client := &retryablehttp.Client{
		HTTPClient: c.http, RetryMax: retries, RetryWaitMin: 250 * time.Millisecond, RetryWaitMax: 30 * time.Second,
		Backoff: backoff, ErrorHandler: retryablehttp.PassthroughErrorHandler, CheckRetry: c.retryPolicy(&reply),
	}
	response, err := client.Do(request)
	if response != nil {
		defer response.Body.Close()
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // the wrapper repeats the whole URL
	}
	return reply, err
}

func (c *Client) key() (string, error) {
	if c.endpoint.Key != "" || c.endpoint.KeyFile == "" {
		return c.endpoint.Key, nil
	}
	key, err := os.ReadFile(c.endpoint.KeyFile)
	if err != nil {
		return "", fmt.Errorf("cannot read the key file: %w", err)
	}
	return string(bytes.TrimSpace(bytes.TrimPrefix(key, []byte("\uFEFF")))), nil
}

// retryPolicy reads each response into reply, and says whether to try again.
func (c *Client) retryPolicy(reply *Reply) retryablehttp.CheckRetry {
	failures := 0
	return func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if err == nil {
			reply.Status = response.StatusCode
			reply.Body, err = io.ReadAll(io.LimitReader(response.Body, largestReply))
		}
		if err != nil { // one more try mends a dropped connection; a service that is down must not hold the caller up
			retry, _ := retryablehttp.DefaultRetryPolicy(ctx, nil, err)
			failures++
			return retry && failures < 2, err
		}
		if retry, decided := c.verdict(reply.Status, reply.Body); decided {
			return retry, nil
		}
		if retry, err := strconv.ParseBool(response.Header.Get("X-Should-Retry")); err == nil && reply.Status >= http.StatusBadRequest {
			return retry, nil
		}
		switch reply.Status {
		case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
			return true, nil
		}
		return reply.Status >= http.StatusInternalServerError && reply.Status != http.StatusNotImplemented, nil
	}
}

// backoff waits as long as the service asks, and otherwise twice as long each time.
func backoff(least, most time.Duration, attempt int, response *http.Response) time.Duration {
	if response != nil {
		header := response.Header
		for _, text := range []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"} {
			if wait, err := time.ParseDuration(text); err == nil {
				return min(wait, longestWait)
			}
		}
		if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
			return min(time.Until(date), longestWait)
		}
	}
	return retryablehttp.DefaultBackoff(least, most, attempt, nil)
}
