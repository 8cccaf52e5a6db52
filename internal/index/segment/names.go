package segment

import (
	"bytes"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

// NameHash identifies a name, case included. Of a qualified name such as Plug.Conn only the last part counts.
func NameHash(name []byte) uint32 { return uint32(facts.NameOf(symbol.LastPart(name))) }

// OwnerHash is a short NameHash, which is enough to tell the owners of one name apart.
func OwnerHash(name []byte) uint16 { return uint16(NameHash(name)) }

// fitSymbol puts the label at dst[start:] on one line, and cuts it to what a length byte can count. Its end says most.
func fitSymbol(dst []byte, start int) []byte {
	const most, ellipsis = 255, "…"
	if len(dst)-start > most {
		end := bytes.ToValidUTF8(dst[len(dst)-most+len(ellipsis):], nil)
		dst = append(append(dst[:start], ellipsis...), end...)
	}
	for i, c := range dst[start:] {
		if c < ' ' {
			dst[start+i] = ' '
		}
	}
	return dst
}
