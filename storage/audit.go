package storage

import "sync"

// Checksums show that a file is as it was written, not that its writer was right. Readers are fast because they trust
// what they read, so a file's structure is examined only after one of them has run out of bounds.

// audits holds, for each mapped file that has one, what examines its structure.
var audits = struct {
	sync.Mutex
	of map[*File]func() bool
}{of: map[*File]func() bool{}}

// SetAudit gives the file a test of whether it is well formed. The test may also fail by a panic.
func (f *File) SetAudit(isSound func() bool) {
	if f.mapping == nil {
		return
	}
	audits.Lock()
	defer audits.Unlock()
	audits.of[f] = sync.OnceValue(func() bool {
		defer func() { _ = recover() }()
		return isSound()
	})
}

func (f *File) dropAudit() {
	audits.Lock()
	defer audits.Unlock()
	delete(audits.of, f)
}

// audit marks the open files that are not well formed as damaged, and returns the error of one.
func audit() (err error) {
	audits.Lock() // which also keeps the files mapped
	defer audits.Unlock()
	for f, isSound := range audits.of {
		if !isSound() {
			err = f.damage()
		}
	}
	return err
}
