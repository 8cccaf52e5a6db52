package vectors

import (
	"errors"
	"testing"
	"time"

	"sindexer/storage"
)

func TestQueriesCheckTheModelOnceTheLastCheckIsOld(t *testing.T) {
	f := newFixture(t)
	restart := func(seen time.Time) {
		f.restart()
		f.IsService = true
		_, err := f.Store.Write(storage.Identity, probe{directionOf(probeText), seen}, false)
		f.must(err)
	}
	expect := func(want error, requests int32) {
		t.Helper()
		if err, got := f.CheckModel(t.Context()), f.model.embedded.Swap(0); !errors.Is(err, want) || got != requests {
			t.Errorf("got %v after %d requests, want %v after %d", err, got, want, requests)
		}
	}
	restart(time.Now())
	expect(nil, 0)
	restart(time.Now().Add(-2 * trustTime))
	f.model.edition = "next"
	expect(ErrOtherModel, 1)
	expect(ErrOtherModel, 1)
	f.model.edition = ""
	expect(nil, 1)
	expect(nil, 0)
}
