package vectors

import (
	"fmt"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
)

func TestMergesKeepAnswersRight(t *testing.T) {
	f := newFixture(t)
	f.writeNotes(20, "first")
	f.check(20)
	for i := range 3 * mergeWidth {
		f.writeNotes(2, fmt.Sprint("edit ", i))
		if v := f.check(2); len(v.packs) >= mergeWidth {
			t.Fatalf("%d packs after %d edits", len(v.packs), i)
		}
	}
	f.restart()
	f.writeNotes(20, "first")
	f.check(0)
}

func TestGraphsAndCompactionKeepAnswersRight(t *testing.T) {
	f := newFixture(t)
	f.writeNotes(300, "first")
	f.do(&mergeTask{packs: f.check(300).packs, link: true})
	f.restart()
	if v := f.check(0); len(v.packs) != 1 || !v.packs[0].Linked {
		t.Fatalf("got %+v", v.packs)
	}
	f.writeNotes(200, "second")
	v := f.check(200)
	for _, neighbour := range v.Nearest(directionOf("7.txt\nfirst"), 5, nil) {
		if neighbour.Similarity > 0.99 {
			t.Errorf("the vector of a chunk that is gone was found: %+v", neighbour)
		}
	}
	f.do(&mergeTask{packs: v.packs, only: v})
	f.restart()
	if v := f.check(0); len(v.packs) != 1 || v.packs[0].Rows != 300 {
		t.Fatalf("got %+v", v.packs)
	}
}

func TestWhichChoreIsDue(t *testing.T) {
	for _, c := range []struct {
		rows, live int
		options    Options
		age        time.Duration
		want       string
	}{
		{rows: linkRows - 1, live: linkRows - 1},
		{rows: linkRows, live: linkRows, want: "link"},
		{rows: linkRows, live: linkRows, options: Options{Mirror: new(Mirror)}},
		{rows: spareRows, live: 1},
		{rows: 2 * spareRows, live: 1, want: "compact"},
		{rows: 2 * spareRows, live: 1, options: Options{IsService: true}},
		{rows: 2 * spareRows, live: 1, options: Options{IsService: true}, age: spareTime + time.Hour, want: "compact"},
	} {
		v := &View{
			Coverage: Coverage{Covered: c.live}, live: []*roaring.Bitmap{roaring.New()},
			packs: []*pack{{packInfo: packInfo{Rows: c.rows, Dimensions: 16, Written: time.Now().Add(-c.age)}}},
		}
		v.live[0].AddRange(0, uint64(c.live))
		got := ""
		if due := NewKeeper(c.options).nextMerge(v); due != nil && due.link {
			got = "link"
		} else if due != nil && due.only == v {
			got = "compact"
		}
		if got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}
