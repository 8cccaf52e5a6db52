package semantic

import (
	"path"
	"regexp"
	"strings"

	"sindexer/internal/config"
	"sindexer/internal/files/paths"
	"sindexer/internal/index/home"
	"sindexer/internal/semantic/milvus"
	"sindexer/internal/semantic/remote"
	"sindexer/internal/semantic/vectors"
)

// MirrorOf returns a root's Milvus collection.
func MirrorOf(root string, settings config.MilvusService, fingerprint string) (*vectors.Mirror, error) {
	client, err := milvus.New(settings.Endpoint)
	if err != nil {
		return nil, err
	}
	name, shared := milvusName(root, settings, fingerprint)
	return &vectors.Mirror{Collection: client.Collection(name), ID: remote.Public(settings.URL) + " " + name, Shared: shared}, nil
}

// milvusName names a root's Milvus collection, and reports whether other checkouts share it. The name is the Rust
// sindexer's plus the model's fingerprint, so that neither that tool's collections nor those of other models are touched.
func milvusName(root string, settings config.MilvusService, fingerprint string) (name string, shared bool) {
	name = home.NameOf(root)
	if settings.Identity != "" && settings.IdentityRoot != "" {
		if below, inside := paths.Below(paths.Resolve(settings.IdentityRoot), root); inside {
			key := strings.TrimSuffix(settings.Identity+"/"+below, "/.")
			name, shared = home.NameOfKey(key, strings.TrimSpace(path.Base(key))), true
		}
	}
	const longestName, hashLength = 255, 17
	if excess := len(name) + 1 + len(fingerprint) - longestName; excess > 0 {
		name = name[:len(name)-hashLength-excess] + name[len(name)-hashLength:]
	}
	return name + "_" + fingerprint, shared
}

// IsMilvusName reports whether a name has the form that milvusName gives, which no other program's has.
func IsMilvusName(name string) bool {
	matched, _ := regexp.MatchString(`^\w+_[0-9a-f]{16}_[0-9a-f]{12}$`, name)
	return matched
}
