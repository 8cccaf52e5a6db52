package unity

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// MetaExtension ends the name of the file that gives the asset beside it a GUID.
const MetaExtension = ".meta"

// ReadMeta returns the GUID in a .meta file, if the text is one.
func ReadMeta(text []byte) (GUID, bool) {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("fileFormatVersion:")) {
		return "", false
	}
	_, rest, _ := bytes.Cut(text, []byte("\nguid:"))
	value, _, _ := bytes.Cut(rest, []byte("\n"))
	text = bytes.Trim(value, " \t\r\"'")
	if guid, ok := ParseGUID(string(text)); ok {
		return guid, true
	}
	if decoded, err := base64.StdEncoding.DecodeString(string(text)); err != nil || len(decoded) < guidLength/2 {
		return "", false
	}
	return GUID(fmt.Sprintf("%s%016x", encryptedPrefix, xxhash.Sum64(text))), true
}

// The keys under which an index finds .meta files. Each starts with a digit, so that the tokenizer keeps it whole
// and it cannot equal a word of a path or a listing.

// AnyMetaKey is a key of every .meta file.
const AnyMetaKey = "0unitymeta"

// Key is the key of the .meta file that has the GUID.
func (g GUID) Key() string { return "0g" + string(g) }

// NameKey is the key of the .meta files of the assets that have a name, in any case.
func NameKey(name string) string {
	return fmt.Sprintf("0n%016x", xxhash.Sum64String(strings.ToLower(name)))
}

// AssetName returns the name of the asset at a path. That of a script is the name of its class.
func AssetName(asset string) string { return strings.TrimSuffix(path.Base(asset), path.Ext(asset)) }

// AppendMetaKeys appends all keys of a .meta file, with spaces between them.
func AppendMetaKeys(dst []byte, file string, guid GUID) []byte {
	return fmt.Append(dst, AnyMetaKey, " ", guid.Key(), " ", NameKey(AssetName(strings.TrimSuffix(file, MetaExtension))))
}
