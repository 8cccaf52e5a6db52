package server

import (
	"context"
	"slices"
	"strings"
	"testing"

	"sindexer/pipeline"
)

func TestProgressIncreasesAndEndsWithTheReply(t *testing.T) {
	build := testTool("build", func(ctx context.Context, c call, _ *struct{}) (plainText, error) {
		notify := c.progressNotifier(ctx)
		if notify == nil {
			return "unasked", nil
		}
		for _, files := range []int{0, 0, 4, 4, 2, 9} {
			notify(pipeline.Progress{Files: files, TotalFiles: 9})
		}
		return "done", nil
	})
	r := startWith(t, grace, testOptions(t), build)
	r.send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"build","_meta":{"progressToken":"p"}}}`)
	var got []float64
	for m := r.receive(); m.ID == nil; m = r.receive() {
		if m.Method != "notifications/progress" || m.Params.ProgressToken != "p" || m.Params.Total != 9 {
			t.Errorf("notification = %+v", m)
		}
		got = append(got, m.Params.Progress)
	}
	if want := []float64{0, 4, 9}; !slices.Equal(got, want) {
		t.Errorf("progress = %v, want %v", got, want)
	}
	r.send(callLine(2, "build", nil))
	if m := r.receive(); string(m.ID) != "2" || m.Result.Content[0].Text != "unasked" {
		t.Errorf("without a token: %+v", m)
	}
}

func TestACancelledRunIsNoSuccess(t *testing.T) {
	got := NewIndexReply("Indexed", pipeline.IndexResult{Path: "/p", Cancelled: true})
	if got.Success || !strings.HasPrefix(got.Message, "Indexing /p was cancelled") || len(got.Warnings) > 0 {
		t.Errorf("got %+v", got)
	}
}
