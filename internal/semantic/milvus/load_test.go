package milvus

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"sindexer/internal/semantic/milvus/milvustest"
	"sindexer/internal/semantic/remote"
)

func TestAReleasedOrHalfMadeCollectionIsLoaded(t *testing.T) {
	server := milvustest.New(t)
	client, _ := New(remote.Endpoint{URL: server.URL})
	c := client.Collection("sindexer_test_load")
	if err := c.Create(t.Context(), 2); err != nil {
		t.Fatal(err)
	}
	if err := c.Upsert(t.Context(), []Row{{ID: 7, Vector: []float32{1, 0}}}); err != nil {
		t.Fatal(err)
	}
	for _, dropIndex := range []bool{false, true} {
		server.Release(c.name, dropIndex)
		if ids, err := c.Search(t.Context(), []float32{1, 0}, 1); err != nil || !slices.Equal(ids, []int64{7}) {
			t.Errorf("without the index %v: %v, %v", dropIndex, ids, err)
		}
	}
}

func TestADeadlineKeepsTheLastAnswer(t *testing.T) {
	server := milvustest.New(t)
	server.Fail(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"code":106,"message":"on recovering"}`) })
	client, _ := New(remote.Endpoint{URL: server.URL})
	ctx, stop := context.WithTimeout(t.Context(), 1500*time.Millisecond)
	defer stop()
	if _, err := client.Collections(ctx); !strings.Contains(fmt.Sprint(err), "on recovering") {
		t.Errorf("got %v", err)
	}
}
