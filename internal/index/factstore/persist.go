package factstore

import (
	"context"
	"slices"

	"sindexer/internal/index/factpack"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse/facts"
	"sindexer/storage"
)

// format covers all that decides a pack's bytes: its layout, the facts, and the text and definitions behind them.
type format [3]int

var currentFormat = format{factpack.Format, facts.Version, segment.Format}

// manifest names the packs that are whole.
type manifest struct {
	Format format   `json:"format"`
	Packs  []string `json:"packs"`
}

// Verify checks every page of a root's stored facts.
func Verify(disk *storage.Store) error {
	return storage.Verify(disk, func(m manifest) []string { return m.Packs })
}

// adopt drops the packs that are damaged or swept, and takes over those that other processes have stored.
func (s *Store) adopt() {
	held := len(s.packs)
	s.retire(func(p *pack) bool {
		if p.Storage.Damaged() {
			s.rejected = append(s.rejected, p.Storage.Name())
		}
		return !p.Storage.Intact()
	})
	if s.disk.Revision(storage.Manifest) != s.revision {
		s.reload()
	} else if len(s.packs) == held {
		return
	}
	for _, p := range s.packs { // a pack that is gone may have hidden another's copy of a file
		s.enter(p)
	}
}

func (s *Store) reload() {
	var m manifest
	revision, err := s.disk.Read(storage.Manifest, &m)
	if s.revision = revision; err != nil || m.Format != currentFormat {
		m.Packs = nil
	}
	s.retire(func(p *pack) bool { return p.Storage.Name() != "" && !slices.Contains(m.Packs, p.Storage.Name()) })
	held := s.names()
	for _, name := range m.Packs {
		if slices.Contains(held, name) {
			continue
		}
		// The files of a pack that cannot be opened are parsed again.
		if file, err := s.disk.OpenFile(name); err == nil {
			if opened, err := factpack.Open(file); err == nil {
				s.packs = append(s.packs, &pack{Pack: opened})
			}
		}
	}
}

// names returns those of the packs that are on disk.
func (s *Store) names() (names []string) {
	for _, p := range s.packs {
		if name := p.Storage.Name(); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// commit records the packs, under the lock, and reports whether it could. If not, they go on answering this process.
func (s *Store) commit() bool {
	revision, err := s.disk.Write(storage.Manifest, manifest{currentFormat, s.names()}, false)
	if err == nil {
		s.revision = revision
	}
	return err == nil
}

// write turns what a builder holds into a pack, which stays in memory unless it may and can go to disk.
func (s *Store) write(builder *factpack.Builder, toDisk bool) (*factpack.Pack, error) {
	defer builder.Reset()
	content := builder.Encode()
	if toDisk {
		if file, err := s.disk.WriteFile(content, false); err == nil {
			return factpack.Open(file)
		}
	}
	return factpack.Open(storage.InMemory(content))
}

// Forget deletes the stored facts, so that they are made again. It leaves them if another process is slow to finish
// with them.
func (s *Store) Forget(ctx context.Context) {
	s.forgetting.Lock()
	defer s.forgetting.Unlock()
	s.forgets++
	s.Cancel()
	_ = s.disk.Remove(ctx)
}
