package walk

import (
	"testing"
	"time"
)

func TestStampIsUnsureOnlyNearAChange(t *testing.T) {
	now := time.Unix(1_700_000_000, 500_000_001)
	at := func(offset time.Duration) int64 { return now.Add(offset).UnixNano() }
	whole := func(offset time.Duration) int64 { return now.Add(offset).Truncate(time.Second).UnixNano() }
	for name, c := range map[string]struct {
		modified, changed int64
		unsure            bool
	}{
		"just written":          {at(-time.Millisecond), at(-time.Millisecond), true},
		"settled":               {at(-time.Second), at(-time.Second), false},
		"mtime put back":        {at(-time.Hour), at(-time.Millisecond), true},
		"written since":         {at(time.Second), at(time.Second), true},
		"far future":            {at(24 * time.Hour), at(-time.Second), false},
		"coarse clock":          {whole(-time.Second), whole(-time.Second), true},
		"coarse clock, settled": {whole(-3 * time.Second), whole(-3 * time.Second), false},
		"no change time":        {whole(-time.Second), 0, true},
	} {
		s := status{modified: c.modified, changed: c.changed}
		if unsure := s.stamp(now) == 0; unsure != c.unsure {
			t.Errorf("%s: unsure = %v", name, unsure)
		}
	}
}

func TestStampDependsOnEveryField(t *testing.T) {
	stamps := map[uint64]bool{}
	for _, s := range []status{{}, {size: 1}, {modified: 1}, {changed: 1}, {inode: 1}} {
		stamps[s.stamp(time.Now())] = true
	}
	if len(stamps) != 5 || stamps[0] {
		t.Errorf("stamps: %v", stamps)
	}
}
