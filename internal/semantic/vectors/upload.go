package vectors

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/internal/semantic/milvus"
)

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

// mirror makes the collection match a view, and makes the collection if there is none.
func (r *run) mirror(ctx context.Context, v *View) error {
	err := r.upload(ctx, v)
	if errors.Is(err, milvus.ErrNoCollection) {
		r.setUnchecked(true) // it may have been dropped, with rows that are remembered
		// Another checkout may be making it too, so only the second upload decides.
		refusal := r.Mirror.Collection.Create(ctx, v.Dimensions())
		if err = r.upload(ctx, v); err != nil {
			err = cmp.Or(refusal, err)
		}
	}
	if err == nil {
		r.Mirror.outage.Store(nil)
	}
	return err
}

func (r *run) upload(ctx context.Context, v *View) error {
	r.mu.Lock()
	unchecked := r.Mirror.unchecked
	r.mu.Unlock()
	if unchecked {
		if err := r.auditMirror(ctx, v); err != nil {
			return err
		}
		r.setUnchecked(false)
	}
	const rowsPerStep = 512
	for i, p := range v.packs {
		for rows := range slices.Chunk(roaring.AndNot(v.toMirror[i], r.mirroredRows(p)).ToArray(), rowsPerStep) {
			if !r.shouldContinue(ctx) {
				return ctx.Err()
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
		if mirrored.Add(row); IsBlank(vector) {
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
	gone := roaring.AndNot(r.mirroredRows(p), v.toMirror[pack])
	if r.Mirror.Shared || gone.IsEmpty() {
		return nil
	}
	var keys []Key
	for row := range roaring.Values(gone) {
		if key := p.key(int(row)); v.live[pack].Contains(row) || v.ownerOfKey(key) == 0 { // another pack may hold the same vector
			keys = append(keys, key)
		}
	}
	if err := r.Mirror.Collection.Delete(ctx, keys); err != nil {
		return err
	}
	return r.setMirrored(p, roaring.And(r.mirroredRows(p), v.toMirror[pack]))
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
		if !rows.Equals(r.mirroredRows(p)) {
			err = errors.Join(err, r.setMirrored(p, rows))
		}
	}
	return errors.Join(err, r.Mirror.Collection.Delete(ctx, strays))
}
