package vectors

import "testing"

func TestALocalModelDoesNotWaitForAnotherWriter(t *testing.T) {
	f := newFixture(t)
	lock, err := f.Store.Lock(t.Context())
	f.must(err)
	defer lock.Unlock()
	f.writeNotes(3, "text")
	f.check(3)
	if files := f.Store.Files(); len(files) > 0 {
		t.Errorf("wrote %q without the lock", files)
	}
}
