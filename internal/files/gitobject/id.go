package gitobject

import (
	"crypto/sha1" //nolint:gosec // git's format, not a safeguard
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// ID names an object. The zero ID stands for no object, or for the empty tree.
type ID struct {
	sum  [sha256.Size]byte
	size uint8
}

func newID(sum []byte) (id ID) {
	id.size = uint8(copy(id.sum[:], sum))
	return id
}

// IsZero reports whether id names no object.
func (id ID) IsZero() bool { return id.size == 0 }

func (id ID) String() string { return hex.EncodeToString(id.bytes()) }

func (id *ID) bytes() []byte { return id.sum[:id.size] }

func (r *Repository) parseID(text string) (ID, bool) {
	if len(text) != 2*r.hashSize {
		return ID{}, false
	}
	sum, err := hex.DecodeString(text)
	return newID(sum), err == nil
}

// BlobID returns the name that the repository would give to a file's content.
func (r *Repository) BlobID(content []byte) ID { return r.hash(blobKind, content) }

func (r *Repository) hash(of kind, content []byte) ID {
	hash := sha256.New()
	if r.hashSize == sha1.Size {
		hash = sha1.New() //nolint:gosec // as above
	}
	fmt.Fprintf(hash, "%s %d\x00", kindNames[of], len(content))
	hash.Write(content)
	return newID(hash.Sum(nil))
}
