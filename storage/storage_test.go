package storage

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func lockedStore(t *testing.T) (*Store, *Lock) {
	t.Helper()
	store := NewStore(filepath.Join(t.TempDir(), "store"))
	lock, err := store.TryLock()
	if lock == nil {
		t.Fatal("no lock:", err)
	}
	t.Cleanup(lock.Unlock)
	return store, lock
}

func readAll(path string) (sections [][]byte, err error) {
	file, err := OpenFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Release()
	return sections, Guard(func() error {
		for _, pieces := range file.Content() {
			sections = append(sections, slices.Concat(pieces...))
		}
		return nil
	})
}

func TestFilesReadBackAndAnyDamageIsNoticed(t *testing.T) {
	store, _ := lockedStore(t)
	rapid.Check(t, func(t *rapid.T) {
		var content Content
		var want [][]byte
		for i, size := range rapid.SliceOfN(rapid.IntRange(0, 3*pageBytes), 0, 4).Draw(t, "sizes") {
			section := bytes.Repeat([]byte{byte(i + 1)}, size)
			content, want = append(content, [][]byte{section[:size/3], section[size/3:]}), append(want, section)
		}
		file, err := store.WriteFile(content, false)
		if err != nil {
			t.Fatal(err)
		}
		file.Release()
		if got, err := readAll(file.path); err != nil || !slices.EqualFunc(got, want, bytes.Equal) {
			t.Fatalf("read back other sections, or failed: %v", err)
		}

		data, _ := os.ReadFile(file.path)
		at := rapid.IntRange(0, len(data)-1).Draw(t, "at")
		if rapid.Bool().Draw(t, "truncate") {
			data = data[:at]
		} else {
			data[at] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
		}
		if err := os.WriteFile(file.path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := readAll(file.path); !errors.Is(err, ErrDamaged) {
			t.Fatalf("got %v, want ErrDamaged", err)
		}
	})
}

func TestTruncationUnderAMappingIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to truncate a mapped file")
	}
	store, _ := lockedStore(t)
	file, err := store.WriteFile(Content{{make([]byte, 64*pageBytes)}}, false)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Release()
	if err := os.Truncate(file.path, 10); err != nil {
		t.Fatal(err)
	}
	err = Guard(func() error { file.Content(); return nil })
	if !errors.Is(err, ErrDamaged) || file.Intact() {
		t.Errorf("got %v, intact %v", err, file.Intact())
	}
}

func TestRecords(t *testing.T) {
	store, _ := lockedStore(t)
	first, _ := store.Write(Manifest, "one", false)
	second, err := store.Write(Manifest, "two", true)
	var value string
	if read, _ := store.Read(Manifest, &value); err != nil || first == second || read != second || store.Revision(Manifest) != second || value != "two" {
		t.Fatalf("revisions %q, %q, %q; value %q; %v", first, second, read, value, err)
	}
	path := filepath.Join(store.dir, string(Manifest))
	data, _ := os.ReadFile(path)
	if err := os.WriteFile(path, bytes.Replace(data, []byte(`"two"`), []byte(`"twp"`), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Read(Manifest, &value); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v, want ErrDamaged", err)
	}
}

func TestSweepKeepsWhatIsNamed(t *testing.T) {
	store, _ := lockedStore(t)
	kept, _ := store.WriteFile(nil, true)
	dropped, _ := store.WriteFile(nil, true)
	kept.Release()
	dropped.Release()
	store.Sweep([]string{kept.Name()})
	if !kept.Intact() || dropped.Intact() {
		t.Errorf("kept: %v, dropped: %v", kept.Intact(), dropped.Intact())
	}
}

func TestASharedFileIsLinkedOrCopied(t *testing.T) {
	for _, swept := range []bool{false, true} {
		from, _ := lockedStore(t)
		to, _ := lockedStore(t)
		original, err := from.WriteFile(Content{{[]byte("text")}}, false)
		if err != nil {
			t.Fatal(err)
		}
		if swept { // no link can be made, as on some file systems
			from.Sweep(nil)
		}
		isLinked := len(from.Files()) == 1
		shared, err := to.Share(original)
		if err != nil || shared.Shared() != isLinked {
			t.Fatalf("swept %v: %v, or it is not as shared as it says", swept, err)
		}
		original.Release()
		shared.Release()
		from.Sweep(nil)
		if got, err := readAll(filepath.Join(to.dir, original.Name())); err != nil || string(got[0]) != "text" {
			t.Errorf("swept %v: read %q, %v", swept, got, err)
		}
	}
}
