package vectors

import (
	"context"
	"errors"
	"time"

	"sindexer/hnsw"
	"sindexer/storage"
)

// A service's model is known only by a name, and a server such as llama.cpp answers to any name with whatever it has
// loaded. So a store also keeps the vector of one fixed text, which the service must go on giving.
const (
	// probeText must be the same in every release.
	probeText = "sindexer checks that this is still the same model: 0 1 2 {x}"
	// minProbeSimilarity is a cosine that lets a model through in another precision or on other hardware.
	minProbeSimilarity = 0.95
	// trustTime is how long queries rely on a passed check. Before vectors are added, the model is always checked.
	trustTime = time.Minute
)

// ErrOtherModel says that a service's vectors cannot be compared with those stored under its model's name.
var ErrOtherModel = errors.New("the service now runs another model than the one whose vectors are stored under that name; " +
	"set EMBEDDING_MODEL to the new model's own name and index again, or clear the index")

// probe is the vector that a service gave for probeText. It is the identity record of the service's store.
type probe struct {
	Vector []float32 `json:"vector"`
	Seen   time.Time `json:"seen"`
}

// storedProbe returns a store's probe. A lost one has no vector, and every check against it passes.
func storedProbe(store *storage.Store) (w probe) {
	_, _ = store.Read(storage.Identity, &w)
	return w
}

func (w probe) check(given []float32) error {
	if IsBlank(w.Vector) || IsBlank(given) {
		return nil
	}
	if err := CheckDimensions(len(given), len(w.Vector)); err != nil {
		return err
	}
	stored := hnsw.New(len(w.Vector))
	if row := stored.Add(w.Vector); stored.Similarity(hnsw.NewQuery(given), row) < minProbeSimilarity {
		return ErrOtherModel
	}
	return nil
}

func (k *Keeper) embedProbe(ctx context.Context) ([]float32, error) {
	vectors, err := k.Model.EmbedChunks(ctx, [][]byte{[]byte(probeText)})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// compareProbe compares the service's answer with the stored one, and remembers how long the verdict may stand.
func (k *Keeper) compareProbe(stored probe, given []float32) error {
	err := stored.check(given)
	until := time.Now()
	if err == nil {
		until = until.Add(trustTime)
	}
	k.trustedUntil.Store(&until)
	return err
}

// CheckModel returns an error if the service has changed its model. A service that does not answer passes,
// since whatever else is asked of it reports that.
func (k *Keeper) CheckModel(ctx context.Context) error {
	const patience = 5 * time.Second
	until := k.trustedUntil.Load()
	if !k.IsService || until != nil && time.Now().Before(*until) {
		return nil
	}
	stored := storedProbe(k.Store)
	if stored.Vector == nil || until == nil && time.Since(stored.Seen).Abs() < trustTime {
		return nil
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	given, _ := k.embedProbe(ctx)
	if len(given) == 0 {
		return nil
	}
	return k.compareProbe(stored, given)
}

// verifyModel checks the service before its vectors join a view's, and returns its vector of the probe text.
func (r *run) verifyModel(ctx context.Context, v *View) ([]float32, error) {
	given, err := r.embedProbe(ctx)
	if err != nil {
		return nil, err
	}
	stored := storedProbe(r.Store)
	first := len(v.packs) == 0 || stored.Vector == nil
	if first {
		stored.Vector = given
	}
	if err := r.compareProbe(stored, given); err != nil {
		return nil, err
	}
	if stored.Seen = time.Now().UTC(); r.stores {
		_, _ = r.Store.Write(storage.Identity, stored, first) // storing the vectors reports the same failure
	}
	return given, nil
}
