package pipeline

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// collectionName names the index of a root.
func collectionName(root string) string {
	if root == filepath.Dir(root) {
		return nameOfKey(root, "collection")
	}
	return nameOfKey(root, filepath.Base(root))
}

// nameOfKey makes a name as the Rust sindexer does: a label for people, and a hash of the key.
func nameOfKey(key, label string) string {
	const longestLabel = 238
	label = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, label)
	if label == "" || label[0] <= '9' {
		label = "_" + label
	}
	hash := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s_%x", label[:min(len(label), longestLabel)], hash[:8])
}

// milvusName names a root's Milvus collection, and reports whether other checkouts share it. The name is the Rust
// sindexer's plus the model's fingerprint, so that neither that tool's collections nor those of other models are touched.
func milvusName(root string, settings MilvusService, fingerprint string) (name string, shared bool) {
	name = collectionName(root)
	if settings.Identity != "" && settings.IdentityRoot != "" {
		if below, inside := pathBelow(resolveExisting(settings.IdentityRoot), root); inside {
			key := strings.TrimSuffix(settings.Identity+"/"+below, "/.")
			name, shared = nameOfKey(key, strings.TrimSpace(path.Base(key))), true
		}
	}
	const longestName, hashLength = 255, 17
	if excess := len(name) + 1 + len(fingerprint) - longestName; excess > 0 {
		name = name[:len(name)-hashLength-excess] + name[len(name)-hashLength:]
	}
	return name + "_" + fingerprint, shared
}

// isMilvusName reports whether a name has the form that milvusName gives, which no other program's has.
func isMilvusName(name string) bool {
	matched, _ := regexp.MatchString(`^\w+_[0-9a-f]{16}_[0-9a-f]{12}$`, name)
	return matched
}
