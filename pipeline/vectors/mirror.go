package vectors

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/hnsw"
	"sindexer/storage/milvus"
)

// Mirror is a Milvus collection that holds a row for each chunk. A row's id is its vector's key, so checkouts at
// different commits share the rows of what they have in common, and each takes from a search only the ids it has.
// The methods of a nil Mirror do nothing.
type Mirror struct {
	Collection *milvus.Collection
	// ID names the server and the collection.
	ID string
	// Shared says that other checkouts use the collection, so that no row may be deleted.
	Shared bool
}

func (m *Mirror) id() string {
	if m == nil {
		return ""
	}
	return m.ID
}

// lags reports whether the collection lacks rows of a view, or has rows to delete. The keeper's mutex is held.
func (m *Mirror) lags(v *View) bool {
	if m == nil {
		return false
	}
	for i, p := range v.packs {
		both := v.live[i].AndCardinality(p.mirrored)
		if both < v.live[i].GetCardinality() || !m.Shared && both < p.mirrored.GetCardinality() {
			return true
		}
	}
	return false
}

// fetch fills in the vectors that another checkout has computed. If Milvus fails, the model computes them.
func (m *Mirror) fetch(ctx context.Context, b *batch) {
	if m == nil || !m.Shared {
		return
	}
	found, _ := m.Collection.Vectors(ctx, b.keys)
	for i, key := range b.keys {
		if b.vectors[i] == nil {
			b.vectors[i] = found[key]
		}
	}
}

func (k *Keeper) mirroredRows(p *pack) *roaring.Bitmap {
	k.mu.Lock()
	defer k.mu.Unlock()
	return p.mirrored
}

func (r *run) setMirrored(p *pack, rows *roaring.Bitmap) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	p.mirrored = rows
	return r.commit()
}

// mirror makes the collection match a view.
func (r *run) mirror(ctx context.Context, v *View, thorough bool) error {
	if thorough {
		if err := r.auditMirror(ctx, v); err != nil {
			return err
		}
	}
	const rowsPerStep = 512
	for i, p := range v.packs {
		for rows := range slices.Chunk(roaring.AndNot(v.live[i], r.mirroredRows(p)).ToArray(), rowsPerStep) {
			if !r.Wanted() {
				return errUnwanted
			}
			if err := r.send(ctx, v, i, rows); err != nil {
				return err
			}
		}
		if err := r.prune(ctx, v, i); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) send(ctx context.Context, v *View, pack int, rows []uint32) error {
	p, texts := v.packs[pack], r.snapshot.Texts()
	mirrored := r.mirroredRows(p).Clone()
	var upserts []milvus.Row
	for _, row := range rows {
		at := v.address(v.owners[pack][row])
		content, vector := string(texts.InOrder(at)), p.index().Vector(row, nil)
		if content == "" { // the file has changed
			continue
		}
		if mirrored.Add(row); !slices.ContainsFunc(vector, func(x float32) bool { return x != 0 }) {
			continue
		}
		file, line := v.set.File(at), v.set.Chunk(at).StartLine
		upserts = append(upserts, milvus.Row{
			ID: p.key(int(row)), Vector: vector, Content: content, Language: file.Language,
			FilePath: filepath.Join(r.snapshot.Reader.Root, file.Path), RelativePath: file.Path,
			StartLine: line, EndLine: line + strings.Count(content, "\n"),
		})
	}
	if err := r.Mirror.Collection.Upsert(ctx, upserts); err != nil {
		return err
	}
	return r.setMirrored(p, mirrored)
}

// prune deletes the rows of chunks that are gone.
func (r *run) prune(ctx context.Context, v *View, pack int) error {
	p := v.packs[pack]
	var keys []Key
	for row := range roaring.Values(roaring.AndNot(r.mirroredRows(p), v.live[pack])) {
		if key := p.key(int(row)); v.ownerOfKey(key) == 0 { // another pack may hold the same vector
			keys = append(keys, key)
		}
	}
	if r.Mirror.Shared || r.mirroredRows(p).Equals(v.live[pack]) {
		return nil
	}
	if err := r.Mirror.Collection.Delete(ctx, keys); err != nil {
		return err
	}
	return r.setMirrored(p, roaring.And(r.mirroredRows(p), v.live[pack]))
}

// auditMirror replaces what is remembered of the collection with what it really holds.
func (r *run) auditMirror(ctx context.Context, v *View) error {
	keys, err := r.Mirror.Collection.IDs(ctx)
	if err != nil {
		return err
	}
	held := map[*pack]*roaring.Bitmap{}
	for _, p := range v.packs {
		held[p] = roaring.New()
	}
	var strays []Key
	for _, key := range keys {
		if at := find(v.packs, key, rowRef{}); at.pack != nil {
			held[at.pack].AddInt(at.row)
		} else if !r.Mirror.Shared {
			strays = append(strays, key)
		}
	}
	for p, rows := range held {
		err = errors.Join(err, r.setMirrored(p, rows))
	}
	return errors.Join(err, r.Mirror.Collection.Delete(ctx, strays))
}

func (v *View) ownerOfKey(key Key) owner {
	for i, p := range v.packs {
		if row, ok := p.find(key); ok && v.owners[i][row] != 0 {
			return v.owners[i][row]
		}
	}
	return 0
}

// Nearest returns the k chunks of a view that are nearest to a vector, as [View.Nearest] does. Milvus answers if it is
// in use and up to date. The local vectors answer under a filter, and when Milvus fails, which the error then says.
func (k *Keeper) Nearest(ctx context.Context, v *View, vector []float32, count int) ([]Neighbour, error) {
	k.mu.Lock()
	remote := k.Mirror != nil && !k.Mirror.lags(v)
	k.mu.Unlock()
	const overfetch = 4 // a shared collection also holds the rows of other commits
	if !remote || overfetch*count > milvus.MaxSearchLimit {
		return v.Nearest(vector, count, nil), nil
	}
	keys, err := k.Mirror.Collection.Search(ctx, vector, overfetch*count)
	if errors.Is(err, milvus.ErrNoCollection) {
		k.forgetMirror()
	}
	var nearest []Neighbour
	query := hnsw.NewQuery(vector)
	for _, key := range keys {
		if o := v.ownerOfKey(key); o != 0 {
			similarity, _ := v.Similarity(query, v.address(o))
			nearest = append(nearest, Neighbour{v.address(o), similarity})
		}
	}
	if len(nearest) < min(count, v.Covered) {
		return v.Nearest(vector, count, nil), err
	}
	return v.best(nearest, count), nil
}

// forgetMirror has every row sent again.
func (k *Keeper) forgetMirror() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, p := range k.packs {
		p.mirrored = roaring.New()
	}
}
