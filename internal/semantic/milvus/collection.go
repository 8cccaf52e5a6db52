package milvus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// MaxSearchLimit is the most hits that every edition gives.
	MaxSearchLimit = 1024
	// maxContentBytes keeps a row's dynamic fields within their 64 KiB even if every byte is escaped.
	maxContentBytes = 9000
	idsPerCall      = 4096
	rowsPerCall     = 128
)

// Collection is one collection, which need not exist.
type Collection struct {
	client *Client
	name   string
}

// Collection returns the collection of that name.
func (c *Client) Collection(name string) *Collection { return &Collection{c, name} }

func (c *Collection) send(ctx context.Context, operation string, request fields, result any) error {
	request["collectionName"] = c.name
	return c.client.call(ctx, operation, request, result)
}

// call is send for a request that needs the collection loaded. Someone may have released it, or its creation may have
// been cut short.
func (c *Collection) call(ctx context.Context, operation string, request fields, result any) error {
	err := c.send(ctx, operation, request, result)
	if !lacks(err, notLoadedCode) && !lacks(err, noIndexCode) {
		return err
	}
	if err := c.load(ctx); err != nil {
		return err
	}
	const patience = time.Minute
	for start, pause := time.Now(), 50*time.Millisecond; ; pause = min(2*pause, 2*time.Second) { // loading goes on behind its reply
		if err = c.send(ctx, operation, request, result); !lacks(err, notLoadedCode) || time.Since(start) > patience {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

// load starts loading the collection, and first makes the index that this needs if there is none.
func (c *Collection) load(ctx context.Context) error {
	err := c.send(ctx, "collections/load", fields{}, nil)
	if !lacks(err, noIndexCode) {
		return err
	}
	index := fields{"fieldName": "vector", "indexName": "vector", "indexType": "AUTOINDEX", "metricType": "COSINE"}
	if err := c.send(ctx, "indexes/create", fields{"indexParams": []fields{index}}, nil); err != nil {
		return err
	}
	return c.send(ctx, "collections/load", fields{}, nil)
}

func ignoreAbsence(err error) error {
	if errors.Is(err, ErrNoCollection) {
		return nil
	}
	return err
}

// Row is a chunk and its vector.
type Row struct {
	ID                                        int64
	Vector                                    []float32
	Content, FilePath, RelativePath, Language string
	StartLine, EndLine                        int
}

func (r *Row) fields() fields {
	return fields{
		"id": r.ID, "vector": r.Vector,
		"content": strings.ToValidUTF8(r.Content[:min(len(r.Content), maxContentBytes)], ""),
		"metadata": fields{
			"file_path": r.FilePath, "relative_path": r.RelativePath, "language": r.Language,
			"start_line": r.StartLine, "end_line": r.EndLine,
		},
	}
}

// Upsert writes rows. Unlike an insert, it is safe to repeat.
func (c *Collection) Upsert(ctx context.Context, rows []Row) error {
	for some := range slices.Chunk(rows, rowsPerCall) {
		data := make([]fields, len(some))
		for i := range some {
			data[i] = some[i].fields()
		}
		if err := c.call(ctx, "entities/upsert", fields{"data": data}, nil); err != nil {
			return err
		}
	}
	return nil
}

// Create makes the collection by the quick set-up, which also builds its index and loads it.
// At the default consistency, reads could miss recent writes.
func (c *Collection) Create(ctx context.Context, dimensions int) error {
	return c.send(ctx, "collections/create", fields{
		"dimension": dimensions, "metricType": "COSINE", "primaryFieldName": "id", "vectorFieldName": "vector",
		"params": fields{"consistencyLevel": "Strong"},
	}, nil)
}

// entity is a row in a reply. Its id comes as a number or as a string, and is too large for a float.
type entity struct {
	ID     json.Number
	Vector []float32
}

func idsOf(entities []entity) []int64 {
	ids := make([]int64, 0, len(entities))
	for _, e := range entities {
		if id, err := e.ID.Int64(); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

func amongIDs(ids []int64) string {
	list, _ := json.Marshal(ids) // numbers always encode
	return "id in " + string(list)
}

func (c *Collection) query(ctx context.Context, filter string, limit int, result any, outputs ...string) error {
	return c.call(ctx, "entities/query", fields{"filter": filter, "outputFields": outputs, "limit": limit}, result)
}

// Vectors returns the vectors of those of the ids that have a row.
func (c *Collection) Vectors(ctx context.Context, ids []int64) (map[int64][]float32, error) {
	var found []entity
	err := c.query(ctx, amongIDs(ids), len(ids), &found, "id", "vector")
	vectors := map[int64][]float32{}
	for _, e := range found {
		if id, err := e.ID.Int64(); err == nil && len(e.Vector) > 0 {
			vectors[id] = e.Vector
		}
	}
	return vectors, ignoreAbsence(err)
}

// IDs returns the ids of all rows that are not negative.
func (c *Collection) IDs(ctx context.Context) ([]int64, error) {
	ids, err := c.idsBetween(ctx, 0, 1<<63-1)
	return ids, ignoreAbsence(err)
}

// idsBetween halves the range until a reply holds it all, since a query promises no order to page by.
func (c *Collection) idsBetween(ctx context.Context, low, high int64) ([]int64, error) {
	var found []entity
	filter := fmt.Sprintf("id >= %d and id <= %d", low, high)
	err := c.query(ctx, filter, idsPerCall, &found, "id")
	if err != nil || len(found) < idsPerCall || low == high {
		return idsOf(found), err
	}
	middle := low + (high-low)/2
	first, err := c.idsBetween(ctx, low, middle)
	if err != nil {
		return nil, err
	}
	second, err := c.idsBetween(ctx, middle+1, high)
	return append(first, second...), err
}

// Delete removes rows.
func (c *Collection) Delete(ctx context.Context, ids []int64) error {
	for some := range slices.Chunk(ids, idsPerCall) {
		if err := c.call(ctx, "entities/delete", fields{"filter": amongIDs(some)}, nil); err != nil {
			return ignoreAbsence(err)
		}
	}
	return nil
}

// Search returns the ids of the rows nearest to a vector.
func (c *Collection) Search(ctx context.Context, vector []float32, limit int) ([]int64, error) {
	var found []entity
	request := fields{"data": [][]float32{vector}, "annsField": "vector", "limit": limit, "outputFields": []string{"id"}}
	err := c.call(ctx, "entities/search", request, &found)
	return idsOf(found), err
}

// Count returns the exact number of rows, which the collection's statistics do not.
func (c *Collection) Count(ctx context.Context) (int, error) {
	var counts []map[string]json.Number
	// Early releases of v2 require a filter, and refuse a count unless their default limit is lifted.
	// A listing counts every collection, and must not load them all.
	err := c.send(ctx, "entities/query", fields{"filter": "id >= 0", "outputFields": []string{"count(*)"}, "limit": 0}, &counts)
	if err != nil || len(counts) == 0 {
		return 0, err
	}
	count, err := counts[0]["count(*)"].Int64()
	return int(count), err
}

// Drop deletes the collection.
func (c *Collection) Drop(ctx context.Context) error {
	return ignoreAbsence(c.send(ctx, "collections/drop", fields{}, nil))
}
