package statictest

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Hub serves the model under a name, as the Hugging Face Hub would: tensors are in large file storage, behind a
// redirect to /large/PATH.
func (m Model) Hub(name string) http.Handler {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	hub := http.NewServeMux()
	serve := func(path string, data []byte) {
		hub.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
		})
	}
	var tree []map[string]any
	for path, data := range m {
		blob := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data))
		entry := map[string]any{"type": "file", "path": path, "size": len(data), "oid": fmt.Sprintf("%x", blob)}
		tree = append(tree, entry)
		address := "/" + name + "/resolve/{commit}/" + path
		if strings.HasSuffix(path, ".safetensors") {
			entry["oid"], entry["lfs"] = commit, map[string]any{"oid": fmt.Sprintf("%x", sha256.Sum256(data))}
			hub.Handle("GET "+address, http.RedirectHandler("/large/"+path, http.StatusFound))
			address = "/large/" + path
		}
		serve(address, data)
	}
	serve("/api/models/"+name+"/revision/main", []byte(`{"sha": "`+commit+`"}`))
	hub.HandleFunc("GET /api/models/"+name+"/revision/{commit}", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]string{"sha": r.PathValue("commit")})
	})
	serve("/api/models/"+name+"/tree/{commit}", must(json.Marshal(tree)))
	return hub
}
