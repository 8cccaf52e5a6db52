// Package remote posts JSON to an outside service: with a bearer key, a private CA, and retries as the service asks.
// No error of its own holds the key, or the credentials or query of a URL.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

// Storable returns a URL without what may be a key. It keeps the version that Azure wants with every request.
func Storable(address string) string {
	u, err := url.Parse(address)
	if err != nil || !u.Query().Has(versionParameter) {
		return Public(address)
	}
	return Public(address) + "?" + url.Values{versionParameter: {u.Query().Get(versionParameter)}}.Encode()
}

const versionParameter = "api-version"

// Client talks to one endpoint. It is safe for concurrent use.
type Client struct {
	endpoint Endpoint
	http     *http.Client
	verdict  Verdict
	// Authorize, if set, puts a key in a request's header in place of a bearer token.
	Authorize func(header http.Header, key string)
}

const requestTimeout = 120 * time.Second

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
	client := &http.Client{Transport: transport, Timeout: requestTimeout, CheckRedirect: stay}
	return &Client{endpoint: endpoint, http: client, verdict: verdict}, nil
}

// Reply is a service's last answer.
type Reply struct {
	Status int
	Body   []byte
	// AsksToWait says that the service named a time to try again.
	AsksToWait bool
	secrets    []string
}

// Quote makes a service's own words fit for an error: short, on one line, and without the key that it may echo.
func (r Reply) Quote(message string) string {
	const most = 200
	for _, secret := range r.secrets {
		if secret != "" {
			message = strings.ReplaceAll(message, secret, "[key]")
		}
	}
	return strconv.Quote(strings.ToValidUTF8(message[:min(len(message), most)], ""))
}

// secretsOf lists what a request carries that may be a key, with each whole before its parts.
func secretsOf(key string, address *url.URL) []string {
	password, _ := address.User.Password()
	secrets := []string{key, address.RawQuery, cmp.Or(password, address.User.Username())}
	if address.User != nil { // as the Authorization header has them
		secrets = slices.Insert(secrets, 0, base64.StdEncoding.EncodeToString([]byte(address.User.Username()+":"+password)))
	}
	for name, values := range address.Query() {
		if name != versionParameter {
			secrets = append(secrets, values...)
		}
	}
	return secrets
}

// Post sends value to the endpoint's URL with path added. An error means that no reply of the service came.
func (c *Client) Post(ctx context.Context, path string, value any, retries int) (reply Reply, err error) {
	key, err := c.key()
	if err != nil {
		return reply, err
	}
	request, err := c.newRequest(ctx, path, value)
	if err != nil {
		return reply, err
	}
	if key != "" && c.Authorize != nil {
		c.Authorize(request.Header, key)
	} else if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	reply.secrets = secretsOf(key, request.URL)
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
	if errors.Is(err, context.DeadlineExceeded) && reply.Status != 0 {
		return reply, nil // time ran out while trying again, and the last answer says why
	}
	if err == nil && reply.Status >= http.StatusMultipleChoices && reply.Status < http.StatusBadRequest {
		err = fmt.Errorf("a redirect to %s, which is not followed", reply.Quote(Public(response.Header.Get("Location"))))
	}
	return reply, err
}

func (c *Client) newRequest(ctx context.Context, path string, value any) (*retryablehttp.Request, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.URL, body)
	if err != nil {
		return nil, errors.New("the URL is not valid")
	}
	request.URL.Path = cmp.Or(request.URL.Path, "/")
	request.URL = request.URL.JoinPath(path)
	request.Header.Set("Content-Type", "application/json")
	return request, nil
}

func (c *Client) key() (string, error) {
	if c.endpoint.Key != "" || c.endpoint.KeyFile == "" {
		return c.endpoint.Key, nil
	}
	key, err := os.ReadFile(c.endpoint.KeyFile)
	if err == nil { // PowerShell writes UTF-16
		key, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), key)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read the key file: %w", err)
	}
	return string(bytes.TrimSpace(key)), nil
}
