// Package milvus is a client of Milvus and Zilliz Cloud over REST v2, for rows in the Rust sindexer's layout:
// an Int64 id, a vector, and the dynamic fields content and metadata.
package milvus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"sindexer/internal/semantic/remote"
)

// ErrNoCollection says that a collection does not exist.
var ErrNoCollection = errors.New("no such collection")

const noCollectionCode, notLoadedCode, noIndexCode, badTokenCode = 100, 101, 700, 1800

// passingCodes are those of failures that waiting mends: not ready, unavailable, queue full, rate limits, short of
// resources, loading and recovering.
var passingCodes = []int{1, 2, 4, 8, 12, 103, 106, 1807}

// refusal is a failure that the server reported.
type refusal struct {
	code    int
	message string
}

func (r refusal) Error() string { return fmt.Sprintf("code %d %s", r.code, r.message) }

// lacks reports whether err says that a collection is not loaded or has no index, by one of those codes.
// Some releases wrap these failures in another code, and keep only their words.
func lacks(err error, code int) bool {
	words := map[int]string{notLoadedCode: "collection not loaded", noIndexCode: "index not found"}[code]
	r, ok := errors.AsType[refusal](err)
	return ok && (r.code == code || strings.Contains(r.message, words))
}

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	remote *remote.Client
	url    string
}

// envelope wraps every reply. A failure usually comes with HTTP 200 and a code.
type envelope struct {
	Code    *int
	Message string
	Data    json.RawMessage
}

// New returns a client. It does not connect yet.
func New(endpoint remote.Endpoint) (*Client, error) {
	client, err := remote.NewClient(endpoint, 4, func(reply *remote.Reply) (retry, decided bool) {
		var body struct{ Code int }
		retry = json.Unmarshal(reply.Body, &body) == nil && slices.Contains(passingCodes, body.Code)
		return retry, reply.Status == http.StatusOK
	})
	return &Client{client, remote.Public(endpoint.URL)}, err
}

type fields = map[string]any

// call makes a request and decodes its data into result, if that is set.
func (c *Client) call(ctx context.Context, operation string, request fields, result any) error {
	const retries, patience = 5, time.Minute // the server itself ends a request after half of that
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	reply, err := c.remote.Post(ctx, "v2/vectordb/"+operation, request, retries)
	var body envelope
	switch {
	case err != nil:
		err = fmt.Errorf("no answer (%w); check that it is running and that MILVUS_URL is right", err)
	case reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden:
		err = fmt.Errorf("HTTP %d; check MILVUS_TOKEN", reply.Status)
	case json.Unmarshal(reply.Body, &body) != nil || body.Code == nil:
		err = fmt.Errorf("HTTP %d %s; check MILVUS_URL", reply.Status, reply.Quote(string(reply.Body)))
	case *body.Code == badTokenCode:
		err = errors.New("not authenticated; check MILVUS_TOKEN")
	case *body.Code == noCollectionCode:
		err = ErrNoCollection
	case *body.Code != 0 && *body.Code != http.StatusOK: // early releases of v2 said 200
		err = refusal{*body.Code, reply.Quote(body.Message)}
	case result != nil && len(body.Data) > 0:
		err = json.Unmarshal(body.Data, result)
	}
	if err != nil {
		return fmt.Errorf("Milvus %s: %w", c.url, err) //nolint:staticcheck // a proper name
	}
	return nil
}

// Collections returns the names of all collections, other programs' too.
func (c *Client) Collections(ctx context.Context) (names []string, err error) {
	err = c.call(ctx, "collections/list", fields{}, &names)
	return names, err
}
