package milvustest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Milvus's codes and limits.
const (
	noCollection, notLoaded, noIndex, badParameter = 100, 101, 700, 1100
	mostDynamicBytes, mostHits                     = 65_536, 16_384
)

// fake is the part of REST v2 that the client uses. It gives ids as strings, and queries in no order.
type fake struct {
	mu          sync.Mutex
	collections map[string]*collection
}

type collection struct {
	dimension           int
	rows                map[int64]row
	released, unindexed bool
}

type row struct {
	ID     int64
	Vector []float32
	Row
}

type request struct {
	CollectionName, Filter string
	Dimension, Limit       int
	OutputFields           []string
	Data                   json.RawMessage
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	data, code := any(nil), badParameter
	if q := (request{Limit: 100}); json.NewDecoder(r.Body).Decode(&q) == nil && q.Limit <= mostHits {
		data, code = f.answer(strings.TrimPrefix(r.URL.Path, routePrefix), &q)
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"code": code, "data": data}) // the client may have gone
}

func (f *fake) answer(route string, q *request) (data any, code int) {
	c := f.collections[q.CollectionName]
	switch {
	case route == "collections/list":
		return slices.Collect(maps.Keys(f.collections)), 0
	case route == "collections/drop":
		delete(f.collections, q.CollectionName)
		return nil, 0
	case route == "collections/create":
		valid, _ := regexp.MatchString(`^[A-Za-z_]\w{0,254}$`, q.CollectionName)
		if !valid || q.Dimension < 1 {
			return nil, badParameter
		}
		f.collections[q.CollectionName] = cmp.Or(c, &collection{dimension: q.Dimension, rows: map[int64]row{}})
		return nil, 0
	case c == nil:
		return nil, noCollection
	case route == "entities/upsert":
		return nil, c.upsert(q)
	case route == "collections/release":
		c.released = true
		return nil, 0
	case route == "indexes/create", route == "indexes/drop":
		c.unindexed = route == "indexes/drop"
		return nil, 0
	case route == "collections/load" && c.unindexed:
		return nil, noIndex
	case route == "collections/load":
		c.released = false
		return nil, 0
	case c.released:
		return nil, notLoaded
	case route == "entities/search":
		return c.search(q)
	}
	rows, ok := c.filter(q.Filter)
	switch {
	case !ok:
	case route == "entities/delete":
		for _, r := range rows {
			delete(c.rows, r.ID)
		}
		return nil, 0
	case route == "entities/query" && !slices.Contains(q.OutputFields, "count(*)"):
		return q.output(rows), 0
	case route == "entities/query" && q.Limit == 0:
		return []map[string]int{{"count(*)": len(rows)}}, 0
	}
	return nil, badParameter
}

func (c *collection) upsert(q *request) (code int) {
	var rows []row
	isBad := func(r row) bool {
		dynamic, err := json.Marshal(r.Row)
		return err != nil || len(dynamic) > mostDynamicBytes || len(r.Vector) != c.dimension
	}
	if json.Unmarshal(q.Data, &rows) != nil || len(rows) == 0 || slices.ContainsFunc(rows, isBad) {
		return badParameter
	}
	for _, r := range rows {
		c.rows[r.ID] = r
	}
	return 0
}

func (c *collection) search(q *request) (data any, code int) {
	var vectors [][]float32
	if json.Unmarshal(q.Data, &vectors) != nil || len(vectors) != 1 || len(vectors[0]) != c.dimension {
		return nil, badParameter
	}
	nearness := func(r row) float64 {
		var product, square float64
		for i, x := range r.Vector {
			product, square = product+float64(x*vectors[0][i]), square+float64(x*x)
		}
		return product / math.Sqrt(square)
	}
	return q.output(slices.SortedFunc(maps.Values(c.rows), func(a, b row) int { return cmp.Compare(nearness(b), nearness(a)) })), 0
}

// filter understands a list of ids, a lower bound, and both bounds.
func (c *collection) filter(expression string) (rows []row, ok bool) {
	var ids []int64
	low, high := int64(0), int64(math.MaxInt64)
	list, listed := strings.CutPrefix(expression, "id in ")
	bounds, _ := fmt.Sscanf(expression, "id >= %d and id <= %d", &low, &high)
	if bounds == 0 && (!listed || json.Unmarshal([]byte(list), &ids) != nil) {
		return nil, false
	}
	for id, r := range c.rows {
		if !listed && low <= id && id <= high || slices.Contains(ids, id) {
			rows = append(rows, r)
		}
	}
	return rows, true
}

func (q *request) output(rows []row) (entities []map[string]any) {
	for _, r := range rows[:min(len(rows), q.Limit)] {
		entity := map[string]any{"vector": r.Vector, "content": r.Content, "metadata": r.Metadata}
		maps.DeleteFunc(entity, func(field string, _ any) bool { return !slices.Contains(q.OutputFields, field) })
		entity["id"] = strconv.FormatInt(r.ID, 10)
		entities = append(entities, entity)
	}
	return entities
}
