package admin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sindexer/internal/config"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/factstore"
	"sindexer/internal/index/live"
	"sindexer/internal/roots"
	"sindexer/internal/semantic/milvus"
	"sindexer/internal/semantic/models"
	"sindexer/internal/semantic/remote"
	"sindexer/internal/semantic/vectors"
)

// Verdict is the outcome of a [Check].
type Verdict string

// The verdicts.
const (
	CheckOK      Verdict = "ok"
	CheckWarning Verdict = "warning" // sindexer works, but not as well as it could
	CheckFailed  Verdict = "failed"
)

// Check is one finding of Engine.Diagnose.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"status"`
	Detail  string  `json:"detail"`
	// Fix is set unless the verdict is CheckOK.
	Fix string `json:"fix,omitempty"`
}

// NewCheck returns a check that passed with a detail, or if there is a fault, one that failed with a fix.
func NewCheck(name, detail string, fault error, fix string) Check {
	if fault != nil {
		return Check{name, CheckFailed, strings.ReplaceAll(fault.Error(), "\n", "; "), fix}
	}
	return Check{Name: name, Verdict: CheckOK, Detail: detail}
}

// servicePatience is how long a service has to answer a check. One that loads its model on demand needs a while.
const servicePatience = 20 * time.Second

// Diagnose checks the cache folder, every page of every stored index, the watching of each root, the local model and
// the engine's services. It repairs nothing, and sends a service no text but a fixed phrase.
func Diagnose(ctx context.Context, registry *roots.Registry) []Check {
	var checks []Check
	for _, notice := range registry.Config.Notices {
		detail, fix, _ := strings.Cut(notice, "; ")
		checks = append(checks, Check{"environment", CheckWarning, detail, fix})
	}
	collections, err := localCollections(registry)
	checks = append(checks, NewCheck("cache", registry.Shared.Home, errors.Join(err, checkWritable(registry.Shared.Home)),
		"free some space and correct its permissions, or set SINDEXER_HOME to a folder of your own"))
	for _, collection := range collections {
		if ctx.Err() == nil {
			checks = append(checks, checkCollection(ctx, registry, collection)...)
		}
	}
	return append(append(checks, checkModel(registry)), checkServices(ctx, registry)...)
}

// checkWritable writes a byte in a folder, or if that is yet to be made, in the nearest one above it.
func checkWritable(dir string) error {
	// Windows says "not found" of a path through a file too, so ask about the folder itself.
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir {
		return checkWritable(filepath.Dir(dir))
	}
	file, err := os.CreateTemp(dir, "sindexer-doctor")
	if err != nil {
		return err
	}
	_, err = file.Write([]byte{0})
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func checkCollection(ctx context.Context, registry *roots.Registry, c Collection) []Check {
	drop := "run 'sindexer drop " + c.Name + "'"
	store := registry.Home.Index(c.Name)
	identity, err := live.ReadIdentity(store)
	if err != nil && store.Exists() {
		return []Check{NewCheck("index", "", err, drop+"; the next search builds it again")}
	}
	if _, err := os.Stat(c.Root); err != nil {
		return []Check{{"index", CheckWarning, "its folder is out of reach: " + err.Error(), drop + " if it is gone for good"}}
	}
	checks := []Check{NewCheck("index", fmt.Sprintf("%s: %d chunks, every page intact", c.Root, c.RowCount),
		live.Verify(store), "run 'sindexer index --force' on "+c.Root)}
	if err := factstore.Verify(registry.Home.FactStore(c.Name)); err != nil {
		checks = append(checks, NewCheck("graph", "", err, "run 'sindexer index --force' on "+c.Root))
	}
	fingerprints, _ := registry.Home.Fingerprints(c.Name) // the cache's check covers permissions
	for _, fingerprint := range fingerprints {
		err := vectors.Verify(registry.Home.VectorStore(c.Name, fingerprint))
		checks = append(checks, NewCheck("vectors", fmt.Sprintf("%s: model %s, every page intact", c.Root, fingerprint),
			err, drop+", then 'sindexer index' on "+c.Root))
	}
	return append(checks, checkWatching(ctx, registry, c.Root, identity.Settings))
}

// checkWatching watches a root as a server would, which tests the limits together with what other programs use.
func checkWatching(ctx context.Context, registry *roots.Registry, root string, settings config.Settings) Check {
	options := registry.Shared.WalkOptions(settings)
	options.Watch = registry.Shared.Watch
	tracker := walk.NewTracker(root, options)
	defer tracker.Close()
	_, err := tracker.Changes(ctx, nil)
	check := NewCheck("freshness", root+": "+tracker.Freshness(), err, "correct the folder's permissions, or ignore more of it")
	if strings.Contains(tracker.Freshness(), "fs.inotify.") {
		check.Verdict = CheckWarning
		check.Fix = "run 'sudo sysctl fs.inotify.max_user_watches=1048576 fs.inotify.max_user_instances=1024'"
	}
	return check
}

func checkModel(registry *roots.Registry) Check {
	const fix = "run 'sindexer model pull', or 'sindexer model off' to do without"
	model, err := registry.Semantic.LocalModel.Get(registry.Shared.Home)
	if model == nil {
		return NewCheck("model", "none; 'sindexer model pull' adds search by meaning", err, fix)
	}
	return NewCheck("model", model.Name(), models.Verify(registry.Shared.Home), fix)
}

func checkServices(ctx context.Context, registry *roots.Registry) (checks []Check) {
	probe := func(name, address, fix string, ask func(context.Context, *roots.Registry) (string, error)) {
		if address == "" {
			return
		}
		ctx, stop := context.WithTimeout(ctx, servicePatience)
		defer stop()
		answer, err := ask(ctx, registry)
		checks = append(checks, NewCheck(name, remote.Public(address)+": "+answer, err, fix))
	}
	probe("embedding", registry.Config.Embedding.URL,
		"start the service, or correct EMBEDDING_URL, EMBEDDING_MODEL and EMBEDDING_API_KEY", askEmbedding)
	probe("milvus", registry.Config.Milvus.URL, "start Milvus, or correct MILVUS_URL and MILVUS_TOKEN", askMilvus)
	return checks
}

func askEmbedding(ctx context.Context, registry *roots.Registry) (string, error) {
	model, err := registry.Semantic.ServiceClient(registry.Config.Embedding)
	if err != nil {
		return "", err
	}
	vector, err := model.EmbedQuery(ctx, "sindexer doctor")
	return fmt.Sprintf("%s gives %d dimensions", model.Name(), len(vector)), err
}

func askMilvus(ctx context.Context, registry *roots.Registry) (string, error) {
	client, err := milvus.New(registry.Config.Milvus.Endpoint)
	if err != nil {
		return "", err
	}
	names, err := client.Collections(ctx)
	return fmt.Sprintf("%d collections", len(names)), err
}
