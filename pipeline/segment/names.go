package segment

import (
	"bytes"

	"github.com/cespare/xxhash/v2"
)

// NameHash identifies a name, case included. Of a qualified name such as Plug.Conn only the last part counts.
func NameHash(name []byte) uint32 { return uint32(xxhash.Sum64(lastPart(name))) }

// OwnerHash is a short NameHash, which is enough to tell the owners of one name apart.
func OwnerHash(name []byte) uint16 { return uint16(NameHash(name)) }

func lastPart(name []byte) []byte {
	for i := len(name) - 2; i >= 0; i-- {
		if c := name[i]; c == '.' || c == ':' || c == '\\' {
			return name[i+1:]
		}
	}
	return name
}

// appendSymbol appends "owner.name", cut to what a length byte can count.
func appendSymbol(dst, owner, name []byte) []byte {
	const most = 255
	start := len(dst)
	if len(owner) > 0 && len(owner)+len(name) < most {
		dst = append(append(dst, owner...), '.')
	}
	if len(name) > most {
		name = bytes.ToValidUTF8(name[:most], nil)
	}
	dst = append(dst, name...)
	for i, c := range dst[start:] {
		if c < ' ' {
			dst[start+i] = ' '
		}
	}
	return dst
}
