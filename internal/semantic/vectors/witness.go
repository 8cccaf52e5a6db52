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
	// witnessText must be the same in every release.
	witnessText = "sindexer checks that this is still the same model: 0 1 2 {x}"
	// leastAgreement is a cosine that lets a model through in another precision or on other hardware.
	leastAgreement = 0.95
	// trustTime is how long a check spares queries the next one. New vectors always get their own.
	trustTime = time.Minute
)

// ErrOtherModel says that a service's vectors cannot be compared with those stored under its model's name.
var ErrOtherModel = errors.New("the service now runs another model than the one whose vectors are stored under that name; " +
	"set EMBEDDING_MODEL to the new model's own name and index again, or clear the index")

// witness is the identity record of a service's store.
type witness struct {
	Vector []float32 `json:"vector"`
	Seen   time.Time `json:"seen"`
}

// witnessOf returns a store's witness. One that is lost has no vector, and contradicts nothing.
func witnessOf(store *storage.Store) (w witness) {
	_, _ = store.Read(storage.Identity, &w)
	return w
}

func (w witness) check(given []float32) error {
	if IsBlank(w.Vector) || IsBlank(given) {
		return nil
	}
	if err := CheckDimensions(len(given), len(w.Vector)); err != nil {
		return err
	}
	stored := hnsw.New(len(w.Vector))
	if row := stored.Add(w.Vector); stored.Similarity(hnsw.NewQuery(given), row) < leastAgreement {
		return ErrOtherModel
	}
	return nil
}

func (k *Keeper) embedWitness(ctx context.Context) ([]float32, error) {
	vectors, err := k.Model.EmbedChunks(ctx, [][]byte{[]byte(witnessText)})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// judge compares the service's answer with the stored one, and remembers how long the verdict may stand.
func (k *Keeper) judge(stored witness, given []float32) error {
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
	if !k.Costly || until != nil && time.Now().Before(*until) {
		return nil
	}
	stored := witnessOf(k.Store)
	if stored.Vector == nil || until == nil && time.Since(stored.Seen).Abs() < trustTime {
		return nil
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	given, _ := k.embedWitness(ctx)
	if len(given) == 0 {
		return nil
	}
	return k.judge(stored, given)
}

// vouch checks the service before its vectors join a view's, and returns its vector of the witness text.
func (r *run) vouch(ctx context.Context, v *View) ([]float32, error) {
	given, err := r.embedWitness(ctx)
	if err != nil {
		return nil, err
	}
	stored := witnessOf(r.Store)
	first := len(v.packs) == 0 || stored.Vector == nil
	if first {
		stored.Vector = given
	}
	if err := r.judge(stored, given); err != nil {
		return nil, err
	}
	if stored.Seen = time.Now().UTC(); r.stores {
		_, _ = r.Store.Write(storage.Identity, stored, first) // storing the vectors meets the fault too
	}
	return given, nil
}
