package milvus

import (
	"crypto/rand"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/semantic/milvus/milvustest"
	"sindexer/internal/semantic/remote"
)

func newCollection(t *testing.T) (*Collection, *milvustest.Server) {
	server := milvustest.New(t)
	client, err := New(remote.Endpoint{URL: server.URL})
	must(t, err)
	return client.Collection("sindexer_test_" + rand.Text()), server
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRowsComeAndGo(t *testing.T) {
	c, _ := newCollection(t)
	const large = math.MaxInt64 - 1 // a float would round it
	rows := []Row{{ID: large, Vector: []float32{1, 0}}, {ID: 0, Vector: []float32{0, 1}}, {ID: 7, Vector: []float32{0.6, 0.8}}}
	must(t, c.Create(t.Context(), 2))
	must(t, c.Upsert(t.Context(), rows))
	must(t, c.Upsert(t.Context(), rows))
	if count, err := c.Count(t.Context()); count != 3 || err != nil {
		t.Errorf("counted %d, %v", count, err)
	}
	if ids, err := c.Search(t.Context(), []float32{5, 1}, MaxSearchLimit); !slices.Equal(ids, []int64{large, 7, 0}) || err != nil {
		t.Errorf("found %v, %v", ids, err)
	}
	if got, err := c.Vectors(t.Context(), []int64{large, 8}); !reflect.DeepEqual(got, map[int64][]float32{large: {1, 0}}) || err != nil {
		t.Errorf("fetched %v, %v", got, err)
	}
	must(t, c.Delete(t.Context(), []int64{0, 7, 8}))
	if ids, err := c.IDs(t.Context()); !slices.Equal(ids, []int64{large}) || err != nil {
		t.Errorf("left %v, %v", ids, err)
	}
	if err := c.Upsert(t.Context(), []Row{{Vector: []float32{1, 2, 3}}}); err == nil {
		t.Error("a vector of another length was taken")
	}
	for _, want := range []bool{true, false} {
		if names, err := c.client.Collections(t.Context()); slices.Contains(names, c.name) != want || err != nil {
			t.Errorf("listed %q, %v", names, err)
		}
		must(t, c.Drop(t.Context()))
	}
}

func TestAMissingCollection(t *testing.T) {
	c, _ := newCollection(t)
	_, searched := c.Search(t.Context(), []float32{1, 0}, 1)
	_, counted := c.Count(t.Context())
	for _, err := range []error{searched, counted, c.Upsert(t.Context(), []Row{{Vector: []float32{1, 0}}})} {
		if !errors.Is(err, ErrNoCollection) {
			t.Errorf("got %v", err)
		}
	}
	_, listed := c.IDs(t.Context())
	_, fetched := c.Vectors(t.Context(), []int64{1})
	must(t, errors.Join(listed, fetched, c.Delete(t.Context(), []int64{1}), c.Drop(t.Context())))
}

func TestAnyContentFitsARow(t *testing.T) {
	c, server := newCollection(t)
	must(t, c.Create(t.Context(), 2))
	for _, piece := range []string{"\x01", "<", "x日本", `"'\` + "\r\n", "\xff."} {
		content := strings.Repeat(piece, 70_000)
		must(t, c.Upsert(t.Context(), []Row{{Vector: []float32{1, 0}, Content: content, RelativePath: `a "b"\c`}}))
		row := server.Rows(c.name)[0]
		if !strings.HasPrefix(strings.ToValidUTF8(content, ""), row.Content) || row.Content == "" || row.Metadata["relative_path"] != `a "b"\c` {
			t.Errorf("%q became %.20q with %v", piece, row.Content, row.Metadata)
		}
	}
}

func TestMoreIDsThanOneReplyHolds(t *testing.T) {
	c, _ := newCollection(t)
	rows, want := make([]Row, idsPerCall+100), make([]int64, idsPerCall+100)
	for i := range rows {
		want[i] = int64(i) << 50
		rows[i] = Row{ID: want[i], Vector: []float32{1, float32(i)}}
	}
	must(t, c.Create(t.Context(), 2))
	must(t, c.Upsert(t.Context(), rows))
	ids, err := c.IDs(t.Context())
	if slices.Sort(ids); !slices.Equal(ids, want) || err != nil {
		t.Errorf("listed %d of %d ids, %v", len(ids), len(want), err)
	}
	must(t, c.Delete(t.Context(), want[1:]))
	if count, err := c.Count(t.Context()); count != 1 || err != nil {
		t.Errorf("left %d, %v", count, err)
	}
}
