// Package service gets vectors from any service that speaks OpenAI's embeddings API.
package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/time/rate"

	"sindexer/internal/semantic/remote"
)

// Defaults of a [Config].
const (
	DefaultModel             = "all-minilm"
	DefaultBatchSize         = 32
	DefaultConcurrency       = 4
	DefaultRequestsPerMinute = 400
	DefaultTokensPerMinute   = 1_600_000
	// Unlimited lifts a rate limit.
	Unlimited = -1
)

// How often a request is tried again after a failure that may pass.
const (
	chunkRetries = 5
	// A text can bring about an internal error every time, so waiting is left to the probe, which has no such text.
	suspectRetries = 1
)

// Config describes a service. The zero value of a field stands for its default.
type Config struct {
	remote.Endpoint
	Model         string `json:"model,omitempty"`
	QueryPrefix   string `json:"query_prefix,omitempty"`
	PassagePrefix string `json:"passage_prefix,omitempty"`
	// Roles tells a model that takes it whether a text is a query or a document. It changes the vectors, so
	// Engine.Index sets it for a service that is new to a folder, and leaves it off where vectors were made without.
	Roles bool `json:"roles,omitempty"`
	// Dimensions, if set, is the length that the vectors must have.
	Dimensions        int `json:"dimensions,omitempty"`
	BatchSize         int `json:"batch_size,omitempty"`
	Concurrency       int `json:"concurrency,omitempty"`
	RequestsPerMinute int `json:"requests_per_minute,omitempty"`
	TokensPerMinute   int `json:"tokens_per_minute,omitempty"`
}

// Client is a model behind a service.
type Client struct {
	config           Config
	remote           *remote.Client
	path             string
	requests, tokens *rate.Limiter
	pace             pace
}

// New returns a client. It does not connect yet.
func New(config Config) (*Client, error) {
	c := &Client{
		config: config, path: pathBelow(config.URL, config.Model),
		requests: perMinute(cmp.Or(config.RequestsPerMinute, DefaultRequestsPerMinute)),
		tokens:   perMinute(cmp.Or(config.TokensPerMinute, DefaultTokensPerMinute)),
	}
	_, concurrency := c.Batch()
	var err error
	if c.remote, err = remote.NewClient(config.Endpoint, concurrency+1, verdict); err == nil && isAzure(config.URL) {
		c.remote.Authorize = authorizeAzure
	}
	return c, err
}

func perMinute(limit int) *rate.Limiter {
	if limit <= Unlimited {
		return rate.NewLimiter(rate.Inf, 1)
	}
	return rate.NewLimiter(rate.Limit(limit)/60, limit)
}

// Name returns the name that the service knows the model by.
func (c *Client) Name() string { return cmp.Or(c.config.Model, DefaultModel) }

// Fingerprint trusts a model's name wherever it is served. Without one, only the URL tells models apart.
func (c *Client) Fingerprint() string {
	base := strings.TrimSuffix(strings.TrimSuffix(remote.Public(c.config.URL), "/embeddings"), "/v1")
	name := cmp.Or(c.config.Model, base)
	if roles := c.roles(); roles.field != "" {
		name += "\x00" + roles.document
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "service\x00%s\x00%s", name, c.config.PassagePrefix))
	return fmt.Sprintf("%x", sum[:6])
}

// Batch returns the size of a request and the number that may run at once.
func (c *Client) Batch() (chunks, concurrency int) {
	return cmp.Or(c.config.BatchSize, DefaultBatchSize), cmp.Or(c.config.Concurrency, DefaultConcurrency)
}

// EmbedChunks embeds texts. A request that is refused is halved until the texts at fault are found; those are
// shortened, in case they were too long, and otherwise get an empty vector.
func (c *Client) EmbedChunks(ctx context.Context, texts [][]byte) ([][]float32, error) {
	// The longest go first. Then those that are too long end up in one half, and a server that works through a request
	// in order refuses it before it has computed the others in vain.
	order, chunks := make([]int, len(texts)), make([]string, len(texts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(texts[b]) - len(texts[a]) })
	for i, original := range order {
		chunks[i] = string(texts[original])
	}
	inOrder, err := c.embedInOrder(ctx, chunks)
	vectors := make([][]float32, len(texts))
	for i, vector := range inOrder {
		vectors[order[i]] = vector
	}
	return vectors, err
}

func (c *Client) embedInOrder(ctx context.Context, chunks []string) ([][]float32, error) {
	vectors, err := c.send(ctx, chunks, suspectRetries)
	if !isRefusal(err) {
		return vectors, err
	}
	if err := c.probe(ctx); err != nil {
		return nil, err
	}
	return c.isolate(ctx, chunks)
}

// send makes one request for chunks, within the rate limits. It is repeated for as long as the service only asks for
// a slower pace.
func (c *Client) send(ctx context.Context, chunks []string, errorRetries int) ([][]float32, error) {
	const bytesPerToken = 4
	inputs, bytes := make([]string, len(chunks)), 0
	for i, chunk := range chunks {
		inputs[i] = c.config.PassagePrefix + chunk
		bytes += len(inputs[i])
	}
	if err := cmp.Or(c.requests.Wait(ctx), c.tokens.WaitN(ctx, min(bytes/bytesPerToken, c.tokens.Burst()))); err != nil {
		return nil, err
	}
	for {
		sent, err := c.pace.wait(ctx)
		if err != nil {
			return nil, err
		}
		vectors, err := c.request(ctx, inputs, c.roles().document, chunkRetries, errorRetries)
		if !errors.As(err, new(tooFastError)) {
			c.pace.speedUp()
			return vectors, err
		}
		if !c.pace.slowDown(sent) {
			return nil, err
		}
	}
}

// probe returns an error if the service refuses even a harmless text. Then no chunk is at fault.
func (c *Client) probe(ctx context.Context) error {
	_, err := c.send(ctx, []string{"test"}, chunkRetries)
	return err
}

// isolate embeds chunks that were refused together. After an error it returns the vectors that it had by then.
func (c *Client) isolate(ctx context.Context, chunks []string) (vectors [][]float32, err error) {
	parts := [][]string{chunks[:len(chunks)/2], chunks[len(chunks)/2:]}
	if len(chunks) == 1 {
		shorter := shorten(chunks[0])
		if shorter == "" { // it is given up for good, so the service must still be sound
			if err := c.probe(ctx); err != nil {
				return nil, err
			}
			return [][]float32{{}}, nil
		}
		parts = [][]string{{shorter}}
	}
	for _, part := range parts {
		more, err := c.send(ctx, part, suspectRetries)
		if isRefusal(err) {
			more, err = c.isolate(ctx, part)
		}
		if vectors = append(vectors, more...); err != nil {
			return vectors, err
		}
	}
	return vectors, nil
}

// shorten returns the first half of a text, or "" if it is too short for its length to be the trouble.
func shorten(text string) string {
	const shortest = 400
	if len(text) < shortest {
		return ""
	}
	return strings.ToValidUTF8(text[:len(text)/2], "")
}

// EmbedQuery embeds a query. Someone is waiting, so it goes ahead of the rate limits and is tried again only once.
func (c *Client) EmbedQuery(ctx context.Context, text string) ([]float32, error) {
	vectors, err := c.request(ctx, []string{c.config.QueryPrefix + text}, c.roles().query, 1, 1)
	if isRefusal(err) && shorten(text) != "" {
		return c.EmbedQuery(ctx, shorten(text))
	}
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}
