package main

import (
	"strings"
	"testing"

	"sindexer/pipeline"
)

func TestProgressBar(t *testing.T) {
	var out strings.Builder
	bar := progressBar{out: &out}
	bar.erase()
	for _, p := range []pipeline.Progress{{}, {Files: 5, TotalFiles: 20}, {Files: 21, TotalFiles: 20}} {
		bar.draw(p)
	}
	bar.draw(pipeline.Progress{Files: 20, TotalFiles: 20, Vectors: 1, TotalVectors: 10})
	bar.erase()
	want := eraseLine + "indexing [                    ] 0/0 files" +
		eraseLine + "indexing [#####               ] 5/20 files" +
		eraseLine + "indexing [####################] 21/20 files" +
		eraseLine + "indexing [##                  ] 1/10 vectors" + eraseLine
	if out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}
