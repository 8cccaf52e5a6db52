package vectors

import (
	"time"

	"sindexer/storage"
)

// rate is how fast a slow model has worked. It is the identity record of that model's store, so that a process which
// only asks for the status can tell the time left.
type rate struct {
	PerSecond float64 `json:"chunks_per_second"`
}

// Underway returns how far the embedding that is going on has come, without looking at any chunk.
func (k *Keeper) Underway() (_ Coverage, ok bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	r := k.run
	if r == nil || r.stage > embedding || r.begun.IsZero() {
		return Coverage{}, false
	}
	done := int(r.embedded.Load() + r.reused.Load())
	return Coverage{Covered: r.found.Covered + done, Missing: r.found.Missing - done}, true
}

// TimeLeft estimates how long some missing vectors will take, or returns 0 if nothing has been timed yet.
func (k *Keeper) TimeLeft(missing int) time.Duration {
	known := k.currentRate()
	if known.PerSecond == 0 && k.IsSlow {
		_, _ = k.Store.Read(storage.Identity, &known)
	}
	if known.PerSecond <= 0 {
		return 0
	}
	return time.Duration(float64(missing) / known.PerSecond * float64(time.Second))
}

func (k *Keeper) currentRate() rate {
	k.mu.Lock()
	defer k.mu.Unlock()
	if r := k.run; r != nil && r.stage == embedding && r.embedded.Load() > fewChunks {
		return rate{float64(r.embedded.Load()) / max(time.Since(r.begun), time.Millisecond).Seconds()}
	}
	return rate{}
}

func (r *run) storeRate() {
	if measured := r.currentRate(); r.IsSlow && r.stores && measured.PerSecond > 0 {
		_, _ = r.Store.Write(storage.Identity, measured, false) // without it, the status only lacks an estimate
	}
}
