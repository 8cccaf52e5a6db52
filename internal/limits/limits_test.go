package limits

import (
	"slices"
	"strings"
	"testing"
)

func TestInRange(t *testing.T) {
	for value, allowed := range map[int]bool{-1: false, 0: true, 5: true, 6: false} {
		if err := InRange("depth", value, 5); (err == nil) != allowed {
			t.Errorf("%d gave %v", value, err)
		}
	}
}

func TestChoose(t *testing.T) {
	known := func() []string { return []string{"code", "test"} }
	if got, err := Choose("kind", []string{" Test", "code"}, known); err != nil || !slices.Equal(got, []int{1, 0}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := Choose("kind", []string{"tset"}, known); err == nil || !strings.Contains(err.Error(), "code, test") {
		t.Errorf("an unknown value gave %v", err)
	}
}
