package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sindexer": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("SINDEXER_HOME", t.TempDir())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "setfield": setField, "expand": expand, "sameresult": sameResult,
		},
	})
}

// exits CODE ARG... runs sindexer and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("sindexer", args[1:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// setfield VARIABLE FIELD sets a variable to the first string of that name in the last JSON output.
func setField(ts *testscript.TestScript, _ bool, args []string) {
	_, rest, _ := strings.Cut(ts.ReadFile("stdout"), `"`+args[1]+`":`)
	var value string
	ts.Check(json.NewDecoder(strings.NewReader(rest)).Decode(&value))
	ts.Setenv(args[0], value)
}

// expand FILE replaces "$REPO" in a file of JSON with the absolute path of the folder repo.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	text := strings.ReplaceAll(ts.ReadFile(args[0]), `"$REPO"`, strconv.Quote(ts.MkAbs("repo")))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}

// sameresult FILE checks that the last output is the structured content of one of the MCP replies in a file.
func sameResult(ts *testscript.TestScript, _ bool, args []string) {
	want := `"structuredContent":` + strings.TrimSuffix(ts.ReadFile("stdout"), "\n") + `,"content"`
	if replies := ts.ReadFile(args[0]); !strings.Contains(replies, want) {
		ts.Fatalf("no such result in %s", replies)
	}
}

// startServer runs the server until it has answered a ping.
func startServer(t *testing.T) (server *exec.Cmd, ping func(), out io.Closer) {
	if runtime.GOOS == "windows" {
		t.Skip("no signals")
	}
	t.Setenv("SINDEXER_HOME", t.TempDir())
	server = exec.CommandContext(t.Context(), "sindexer")
	stdin, inErr := server.StdinPipe()
	stdout, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		t.Fatal(err)
	}
	ping = func() {
		if _, err := io.WriteString(stdin, `{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n"); err != nil {
			t.Fatal(err)
		}
	}
	ping()
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return server, ping, stdout
}

func TestSignalClosesTheServerCleanly(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		server, _, _ := startServer(t)
		if err := errors.Join(server.Process.Signal(signal), server.Wait()); err != nil {
			t.Errorf("after %v: %v", signal, err)
		}
	}
}

func TestServerIsNotKilledWhenItsClientGoes(t *testing.T) {
	server, ping, out := startServer(t)
	out.Close()
	ping()
	if err := server.Wait(); server.ProcessState.ExitCode() != exitFailure {
		t.Errorf("server ended with %v", err)
	}
}
