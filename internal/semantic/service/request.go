package service

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"sindexer/internal/semantic/remote"
)

// refusalError is a failure that one of the inputs may have caused.
type refusalError struct{ error }

func isRefusal(err error) bool { return errors.As(err, new(refusalError)) }

// tooFastError says that the service wants fewer requests for a while.
type tooFastError struct{ error }

func isSpentQuota(reply *remote.Reply) bool {
	return bytes.Contains(reply.Body, []byte("insufficient_quota"))
}

// verdict keeps back the failures that this package deals with itself, and a spent quota, which waiting does not mend.
func verdict(reply *remote.Reply) (retry, decided bool) {
	return false, reply.Status == http.StatusInternalServerError ||
		reply.Status == http.StatusTooManyRequests && (!reply.AsksToWait || isSpentQuota(reply))
}

// post sends a body, and again after an internal error, unless that is llama.cpp's answer to a long input.
func (c *Client) post(ctx context.Context, body any, retries, errorRetries int) (remote.Reply, error) {
	for tries, pause := 0, 250*time.Millisecond; ; tries, pause = tries+1, 2*pause {
		reply, err := c.remote.Post(ctx, c.path, body, retries)
		if err != nil || reply.Status != http.StatusInternalServerError || tries == errorRetries || bytes.Contains(reply.Body, []byte("too large")) {
			return reply, err
		}
		if sleep(ctx, pause) != nil {
			return reply, nil
		}
	}
}

// request embeds texts in a role. Without one, the body has only the two fields that every provider accepts.
func (c *Client) request(ctx context.Context, inputs []string, role string, retries, errorRetries int) ([][]float32, error) {
	body := map[string]any{"model": c.Name(), "input": inputs}
	if role != "" {
		body[c.roles().field] = role
	}
	reply, err := c.post(ctx, body, retries, errorRetries)
	if err != nil {
		return nil, c.fail(fmt.Errorf("no answer (%w); check that it is running and that EMBEDDING_URL is right", err))
	}
	if reply.Status != http.StatusOK {
		return nil, c.failureOf(reply)
	}
	vectors, err := decodeVectors(reply.Body, len(inputs))
	if err != nil { // some gateways report a failure with the status of success
		return nil, c.fail(fmt.Errorf("%w; it said %s", err, reply.Quote(messageOf(reply.Body))))
	}
	if want := c.config.Dimensions; want != 0 && len(vectors[0]) != want {
		return nil, c.fail(fmt.Errorf("its vectors have %d dimensions, but EMBEDDING_DIMENSION is %d; correct or unset that",
			len(vectors[0]), want))
	}
	return vectors, nil
}

func (c *Client) fail(err error) error {
	return fmt.Errorf("embedding service %s: %w", remote.Public(c.config.URL), err)
}

func (c *Client) failureOf(reply remote.Reply) error {
	err := fmt.Errorf("HTTP %d %s", reply.Status, reply.Quote(messageOf(reply.Body)))
	switch reply.Status {
	case http.StatusUnauthorized, http.StatusForbidden: // their messages may quote part of the key
		return c.fail(fmt.Errorf("HTTP %d; check EMBEDDING_API_KEY and the account's balance", reply.Status))
	case http.StatusTooManyRequests:
		if !isSpentQuota(&reply) {
			return tooFastError{c.fail(err)}
		}
	case http.StatusNotFound:
		return c.fail(fmt.Errorf("%w; check EMBEDDING_URL and EMBEDDING_MODEL", err))
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return refusalError{c.fail(err)}
	}
	return c.fail(err)
}

// messageOf finds the message in the error body of any provider.
func messageOf(body []byte) string {
	var failure struct {
		Error           struct{ Message string }
		Message, Detail string
	}
	_ = json.Unmarshal(body, &failure) // fields of other types stay empty
	return cmp.Or(failure.Error.Message, failure.Message, failure.Detail, string(body))
}

// decodeVectors places each vector by its index, if it has one, and checks their number and length.
func decodeVectors(body []byte, count int) ([][]float32, error) {
	var reply struct {
		Data []struct {
			Index     *int
			Embedding []float32
		}
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, errors.New("its reply is not a list of embeddings, so check EMBEDDING_URL")
	}
	if len(reply.Data) != count {
		return nil, fmt.Errorf("it gave %d vectors for %d texts", len(reply.Data), count)
	}
	vectors := make([][]float32, count)
	for original, item := range reply.Data {
		if item.Index != nil {
			original = *item.Index
		}
		if original < 0 || original >= count || vectors[original] != nil {
			return nil, errors.New("its vectors are not numbered once each")
		}
		if len(item.Embedding) == 0 || len(item.Embedding) != len(reply.Data[0].Embedding) {
			return nil, errors.New("its vectors are empty or differ in length")
		}
		vectors[original] = item.Embedding
	}
	return vectors, nil
}
