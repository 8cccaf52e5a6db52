package socket

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"testing"
)

func listen(t *testing.T, dir, root string, handle Handler) (stop func()) {
	t.Helper()
	stop, err := Listen(dir, root, handle)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return stop
}

func saying(answer string) Handler {
	return func(_ context.Context, question []byte, consent func()) []byte {
		consent()
		return append(question, answer...)
	}
}

func TestNearestRootComesFirst(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "sockets")
	listen(t, dir, "/a", saying(" outer"))
	listen(t, dir, "/a/bc", saying(" other"))
	stop := listen(t, dir, "/a/b", saying(" inner"))
	for _, want := range []string{"q inner", "q outer"} {
		if got, err := Ask(t.Context(), Find(dir, "/a/b/c")[0], []byte("q")); string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
		stop()
	}
	if info, _ := os.Stat(dir); info.Mode().Perm() != 0o700 || len(Find(dir, "/b")) > 0 {
		t.Errorf("mode %v; found %v", info.Mode(), Find(dir, "/b"))
	}
}

func TestStuckAndDeadServersAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	folder, _ := os.Open(dir)
	defer folder.Close()
	suspended, err := net.ListenUnix("unix", addressIn(folder, nameOf("/a")+"x"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Ask(t.Context(), Find(dir, "/a")[0], nil); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a suspended server gave %v", err)
	}
	suspended.SetUnlinkOnClose(false)
	suspended.Close()

	left := make(chan struct{})
	listen(t, dir, "/a", func(ctx context.Context, _ []byte, _ func()) []byte {
		<-ctx.Done()
		close(left)
		return nil
	})
	paths := Find(dir, "/a")
	if len(paths) != 1 {
		t.Fatalf("the dead server's socket is still there: %v", paths)
	}
	if _, err := Ask(t.Context(), paths[0], nil); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a stuck server gave %v", err)
	}
	<-left
}
