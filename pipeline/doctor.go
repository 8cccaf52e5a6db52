package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sindexer/internal/files/walk"
	"sindexer/internal/index/live"
	"sindexer/internal/semantic/milvus"
	"sindexer/internal/semantic/models"
	"sindexer/internal/semantic/remote"
	"sindexer/internal/semantic/vectors"
	"sindexer/storage"
)

// Verdict is the outcome of a [Check].
type Verdict string

// The verdicts.
const (
	CheckOK      Verdict = "ok"
	CheckWarning Verdict = "warning" // sindexer works, but not as well as it could
	CheckFailed  Verdict = "failed"
)

// Check is one finding of [Engine.Diagnose].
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
func (e *Engine) Diagnose(ctx context.Context) []Check {
	var checks []Check
	for _, notice := range e.config.Notices {
		detail, fix, _ := strings.Cut(notice, "; ")
		checks = append(checks, Check{"environment", CheckWarning, detail, fix})
	}
	collections, err := e.localCollections()
	checks = append(checks, NewCheck("cache", e.shared.Home, errors.Join(err, checkWritable(e.shared.Home)),
		"free some space and correct its permissions, or set SINDEXER_HOME to a folder of your own"))
	for _, collection := range collections {
		if ctx.Err() == nil {
			checks = append(checks, e.checkCollection(ctx, collection)...)
		}
	}
	return append(append(checks, e.checkModel()), e.checkServices(ctx)...)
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

func (e *Engine) checkCollection(ctx context.Context, c Collection) []Check {
	drop := "run 'sindexer drop " + c.Name + "'"
	store := e.storeNamed(c.Name)
	identity, err := live.ReadIdentity(store)
	if err != nil && store.Exists() {
		return []Check{NewCheck("index", "", err, drop+"; the next search builds it again")}
	}
	if _, err := os.Stat(c.Root); err != nil {
		return []Check{{"index", CheckWarning, "its folder is out of reach: " + err.Error(), drop + " if it is gone for good"}}
	}
	checks := []Check{NewCheck("index", fmt.Sprintf("%s: %d chunks, every page intact", c.Root, c.RowCount),
		live.Verify(store), "run 'sindexer index --force' on "+c.Root)}
	fingerprints, _ := storage.Names(filepath.Join(e.vectorsDir(), c.Name)) // the cache's check covers permissions
	for _, fingerprint := range fingerprints {
		err := vectors.Verify(storage.NewStore(filepath.Join(e.vectorsDir(), c.Name, fingerprint)))
		checks = append(checks, NewCheck("vectors", fmt.Sprintf("%s: model %s, every page intact", c.Root, fingerprint),
			err, drop+", then 'sindexer index' on "+c.Root))
	}
	return append(checks, e.checkWatching(ctx, c.Root, identity.Settings))
}

// checkWatching watches a root as a server would, which tests the limits together with what other programs use.
func (e *Engine) checkWatching(ctx context.Context, root string, settings Settings) Check {
	options := e.shared.WalkOptions(settings)
	options.Watch = e.shared.Watch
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

func (e *Engine) checkModel() Check {
	const fix = "run 'sindexer model pull', or 'sindexer model off' to do without"
	model, err := e.localModel.Get(e.shared.Home)
	if model == nil {
		return NewCheck("model", "none; 'sindexer model pull' adds search by meaning", err, fix)
	}
	return NewCheck("model", model.Name(), models.Verify(e.shared.Home), fix)
}

func (e *Engine) checkServices(ctx context.Context) (checks []Check) {
	probe := func(name, address, fix string, ask func(context.Context) (string, error)) {
		if address == "" {
			return
		}
		ctx, stop := context.WithTimeout(ctx, servicePatience)
		defer stop()
		answer, err := ask(ctx)
		checks = append(checks, NewCheck(name, remote.Public(address)+": "+answer, err, fix))
	}
	probe("embedding", e.config.Embedding.URL,
		"start the service, or correct EMBEDDING_URL, EMBEDDING_MODEL and EMBEDDING_API_KEY", e.askEmbedding)
	probe("milvus", e.config.Milvus.URL, "start Milvus, or correct MILVUS_URL and MILVUS_TOKEN", e.askMilvus)
	return checks
}

func (e *Engine) askEmbedding(ctx context.Context) (string, error) {
	model, err := e.serviceClient(e.config.Embedding)
	if err != nil {
		return "", err
	}
	vector, err := model.EmbedQuery(ctx, "sindexer doctor")
	return fmt.Sprintf("%s gives %d dimensions", model.Name(), len(vector)), err
}

func (e *Engine) askMilvus(ctx context.Context) (string, error) {
	client, err := milvus.New(e.config.Milvus.Endpoint)
	if err != nil {
		return "", err
	}
	names, err := client.Collections(ctx)
	return fmt.Sprintf("%d collections", len(names)), err
}
