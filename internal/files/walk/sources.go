package walk

import (
	"bytes"
	"sync"
	"time"
)

// maxRuleFileSize bounds an ignore or configuration file; a larger one counts as empty.
const maxRuleFileSize = 16 << 20

// absent is the stamp of a path at which there is no regular file.
const absent = 1

// sources remembers the files that rules came from and that the watcher does not see: those outside the root or
// in git's folders, present or not. There are about a dozen, so a stat of each is cheap, and unlike a watch it
// holds through symlinks and folders that do not exist yet. It is safe for concurrent use.
type sources struct {
	mu       sync.Mutex
	contents map[string]*source
	presence map[string]bool
}

type source struct {
	stamp uint64
	data  []byte
}

func newSources() *sources {
	return &sources{contents: map[string]*source{}, presence: map[string]bool{}}
}

// read returns a file's content, or nothing if it cannot be read.
func (s *sources) read(path string) []byte {
	if path == "" {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.contents[path] == nil {
		s.contents[path] = new(source)
		s.contents[path].refresh(path)
	}
	return s.contents[path].data
}

// exists reports whether there is a regular file at path.
func (s *sources) exists(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.presence[path]; !known {
		s.presence[path] = stampOf(path) != absent
	}
	return s.presence[path]
}

// changed reports whether read or exists would now answer differently.
func (s *sources) changed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, source := range s.contents {
		if source.refresh(path) {
			return true
		}
	}
	for path, existed := range s.presence {
		if existed != (stampOf(path) != absent) {
			return true
		}
	}
	return false
}

func (s *source) refresh(path string) (changed bool) {
	stamp := stampOf(path)
	if stamp != 0 && stamp == s.stamp {
		return false
	}
	before := s.data
	s.stamp, s.data = stamp, nil
	if stamp != absent {
		s.data, _ = readRegular(path, true, nil, maxRuleFileSize)
	}
	return !bytes.Equal(before, s.data)
}

func stampOf(path string) uint64 {
	now := time.Now()
	s, err := statPath(path, true)
	if err != nil || s.kind != kindFile {
		return absent
	}
	return s.stamp(now)
}
