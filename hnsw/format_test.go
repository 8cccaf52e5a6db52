package hnsw

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// onCircle returns the direction of row i of the golden file.
func onCircle(i float64) []float32 {
	sin, cos := math.Sincos(i / 7)
	return []float32{float32(cos), float32(sin), 0}
}

// The golden file was written once and must never be regenerated. Rows 0 to 39 are onCircle(id), row 40 is a duplicate
// of row 10 and row 41 is zero. Row 11 was deleted after linking, and onCircle(10.5) then added as row 42.
func TestVersion1StaysReadable(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.hnsw")
	if err != nil {
		t.Fatal(err)
	}
	x := reopen(t, data)
	if x.Len() != 43 || x.Dimensions() != 3 || x.linked() != 42 || x.deletedCount != 2 {
		t.Fatalf("%d rows of %d dimensions, %d linked, %d deleted", x.Len(), x.Dimensions(), x.linked(), x.deletedCount)
	}
	checkGraph(t, x)
	query := onCircle(10.2)
	var ids []uint32
	for _, result := range x.Search(query, 5, nil) {
		ids = append(ids, result.ID)
	}
	if want := []uint32{10, 40, 42, 9, 12}; !slices.Equal(ids, want) {
		t.Errorf("found %v, want %v", ids, want)
	}
	best := new(walker).nearest(x, *NewQuery(query), 2)[0]
	if best.id() != 10 || math.Abs(float64(best.similarity())-math.Cos(0.2/7)) > 0.001 {
		t.Errorf("the walk ended at row %d with a similarity of %v", best.id(), best.similarity())
	}
}

func TestOpenReadsInPlaceAtAnyAlignment(t *testing.T) {
	x, query := openTopicIndex(t), topicRows(seeded(2), 1)[0]
	for _, offset := range []int{0, 1, 2, 7} {
		data := append(make([]byte, offset), encoded(x)...)[offset:]
		opened := reopen(t, data)
		if &bytesOf(opened.codes)[0] != &data[headerSize] {
			t.Error("the rows were copied")
		}
		if !slices.Equal(opened.Search(query, 10, nil), x.Search(query, 10, nil)) || !bytes.Equal(encoded(opened), data) {
			t.Errorf("the index differs at offset %d", offset)
		}
	}
}

func TestChangesLeaveOpenedBytesAlone(t *testing.T) {
	rows := topicRows(seeded(1), 200)
	source := link(t, indexOf(rows[:100]))
	source.Add(rows[0])
	data := encoded(source)
	for name, change := range map[string]func(x *Index){
		"Add":    func(x *Index) { x.Add(make([]float32, x.Dimensions())) },
		"Delete": func(x *Index) { x.Delete(1); x.Delete(2) },
		"Link":   func(x *Index) { link(t, x) },
	} {
		x := reopen(t, data)
		change(x)
		if bytes.Equal(encoded(x), data) || !bytes.Equal(data, encoded(source)) {
			t.Errorf("%s did nothing, or wrote to the caller's bytes", name)
		}
	}
}

func TestOpenRejectsBadHeaders(t *testing.T) {
	data := encoded(link(t, indexOf(topicRows(seeded(1), 50))))
	bad := [][]byte{nil, data[:headerSize-1], data[:len(data)-1], append(slices.Clone(data), 0)}
	for field := range 7 {
		changed := slices.Clone(data)
		binary.LittleEndian.PutUint32(changed[4*field:], math.MaxUint32-1)
		bad = append(bad, changed)
	}
	for i, data := range bad {
		if _, err := Open(data); !errors.Is(err, ErrFormat) {
			t.Errorf("case %d: got %v", i, err)
		}
	}
}

func TestDamagedArraysCauseNoFault(t *testing.T) {
	rows := topicRows(seeded(1), 300)
	source := link(t, indexOf(rows))
	source.Add(rows[0])
	source.Add(topicRows(seeded(2), 1)[0])
	rapid.Check(t, func(r *rapid.T) {
		data, random := encoded(source), seeded(rapid.Uint64().Draw(r, "seed"))
		for range rapid.IntRange(1, 5000).Draw(r, "damaged words") {
			word := []uint32{random.Uint32(), random.Uint32N(320), noRow}[random.IntN(3)]
			binary.LittleEndian.PutUint32(data[headerSize+4*random.IntN((len(data)-headerSize)/4):], word)
		}
		x := reopen(t, data)
		x.entry = random.Uint32N(uint32(x.linked()))
		x.deletedCount = rapid.SampledFrom([]int{0, x.Len()}).Draw(r, "deleted count")
		x.Delete(0)
		for range 2 {
			for _, result := range x.SearchWithEffort(rows[7], 3, 3, nil) {
				if int(result.ID) >= x.Len() {
					r.Fatalf("found row %d of %d", result.ID, x.Len())
				}
			}
			link(t, x)
		}
	})
}
