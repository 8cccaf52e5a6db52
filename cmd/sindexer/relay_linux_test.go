package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"sindexer/internal/relay"
	"sindexer/pipeline"
)

// servedRoot is a project that an engine of this process has open, as a server would.
type servedRoot struct {
	t    *testing.T
	dir  string
	runs atomic.Int32
}

func serveRoot(t *testing.T) *servedRoot {
	s := &servedRoot{t: t, dir: t.TempDir()}
	t.Setenv("SINDEXER_HOME", filepath.Join(t.TempDir(), strings.Repeat("long", 40)))
	s.write("src/retry.go", "package src\n\n// Retry tries again.\nfunc Retry() { wait() }\n\nfunc wait() {}\n")
	s.write("caf\xe9/b.py", "def brew():\n    pass\n")
	config, _ := pipeline.ConfigFromEnv(os.Getenv)
	engine, err := pipeline.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	engine.AnswerCommands(func(ctx context.Context, folder string, call relay.Call) ([]byte, error) {
		s.runs.Add(1)
		return runnerOf(engine)(ctx, folder, call)
	})
	if _, err := engine.Search(t.Context(), s.dir, pipeline.Query{Text: "retry"}); err != nil {
		t.Fatal(err)
	}
	if status, _ := engine.Status(t.Context(), s.dir, pipeline.StatusOptions{}); status.Freshness != "watching" {
		t.Skip(status.Freshness)
	}
	return s
}

func (s *servedRoot) write(path, text string) {
	path = filepath.Join(s.dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		s.t.Fatal(err)
	}
}

// run returns a command's output and exit code, and whether the server ran it.
func (s *servedRoot) run(variable, line string) (output string, relayed bool) {
	before := s.runs.Load()
	command := exec.CommandContext(s.t.Context(), "sindexer", strings.Fields(line)...)
	command.Dir, command.Env = filepath.Join(s.dir, "src"), append(os.Environ(), variable)
	command.Stdin = strings.NewReader("--- a/src/retry.go\n+++ b/src/retry.go\n@@ -6 +6 @@\n-func wait() { }\n+func wait() {}\n")
	printed, err := command.CombinedOutput()
	return fmt.Sprint(string(printed), err), s.runs.Load() > before
}

func TestServerGivesWhatTheCommandWould(t *testing.T) {
	s := serveRoot(t)
	for line, want := range map[string]string{
		"search . tries again":                   "Retry",
		"search .. brew --mode exact --limit 1":  "brew",
		"search ../caf\xe9 brew":                 "brew",
		"symbol retry.go wait":                   "wait",
		"refs .. wait --relation callers":        "Retry",
		"refs .. wait --relation nothing":        "exit status 1",
		"refs .. wait --depth 0 --max-tokens 99": "wait",
		"overview ..":                            "retry.go",
		"chunk retry.go:4":                       "Retry",
		"changes .. --diff -":                    "wait",
	} {
		for _, line := range []string{line + " --human", line + " --json"} {
			alone, relayedAlone := s.run("SINDEXER_WATCH=0", line)
			if got, relayed := s.run("A=1", line); got != alone || !strings.Contains(got, want) || !relayed || relayedAlone {
				t.Errorf("%s: relayed %v, and %v without watching; got\n%s\nand alone\n%s", line, relayed, relayedAlone, got, alone)
			}
		}
	}
}

func TestServerSeesAnEditMadeJustBefore(t *testing.T) {
	s := serveRoot(t)
	for i := range 5 {
		name := fmt.Sprint("fresh", i)
		s.write("src/"+name+"/new.go", "package src\n\nfunc "+name+"() {}\n")
		if got, relayed := s.run("A=1", "symbol "+name); !strings.Contains(got, "func "+name) || !relayed {
			t.Errorf("relayed %v: %s", relayed, got)
		}
	}
}

func TestCommandWithOtherSettingsWorksAlone(t *testing.T) {
	s := serveRoot(t)
	if got, _ := s.run("A=1", "status"); !strings.Contains(got, "watching") {
		t.Errorf("the server did not answer: %s", got)
	}
	for _, variable := range []string{"EMBEDDING_URL=http://127.0.0.1:1", "XDG_CONFIG_HOME=" + t.TempDir(), "HOME=" + t.TempDir()} {
		if got, _ := s.run(variable, "status"); !strings.Contains(got, "completed") || strings.Contains(got, `"watching"`) {
			t.Errorf("with %s: %s", variable, got)
		}
	}
	for _, line := range []string{"status --drift", "search wait --also ..", "update .."} {
		if _, relayed := s.run("A=1", line); relayed {
			t.Errorf("%s went to the server", line)
		}
	}
}
