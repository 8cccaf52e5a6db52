package pipeline_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sindexer/internal/index/home"
	"sindexer/pipeline"
)

var (
	kills = flag.Int("kills", 8, "how many times TestKilledWriter kills a process")
	soak  = flag.Duration("soak", time.Second, "how long TestManyProcesses runs")
)

// The test binary doubles as the other processes.
const childVariable = "SINDEXER_TEST_CHILD"

var children = map[string]func(f *fixture, name string){"churn": churn, "edit": editAndSearch, "embed": embed}

func TestMain(m *testing.M) {
	flag.Parse()
	if child := children[os.Getenv(childVariable)]; child != nil {
		child(&fixture{childReporter{}, flag.Arg(0), flag.Arg(1)}, flag.Arg(2))
		return
	}
	os.Exit(m.Run())
}

type childReporter struct{}

func (childReporter) Helper()                                {}
func (childReporter) Cleanup(func())                         {}
func (childReporter) Fatalf(format string, arguments ...any) { log.Fatalf(format, arguments...) }

func child(f *fixture, job, name string) *exec.Cmd {
	command := exec.Command(os.Args[0], "-soak", soak.String(), f.root, f.home, name)
	command.Env, command.Stderr = append(os.Environ(), childVariable+"="+job), os.Stderr
	return command
}

// churn writes to the stores of two checkouts in every way until it is killed.
func churn(f *fixture, otherRoot string) {
	engine, other := f.serve(pipeline.Config{}), &fixture{f.t, otherRoot, f.home}
	fmt.Println("ready")
	for start := time.Now(); time.Since(start) < time.Minute; {
		if rand.IntN(2) == 0 {
			f, other = other, f
		}
		for range rand.IntN(20) {
			f.write(fmt.Sprintf("d1/f%d.go", rand.IntN(30)), goFile(fmt.Sprint("first", rand.IntN(100))))
		}
		switch rand.IntN(8) {
		case 0, 1: // what follows takes over the other's files
			f.must(engine.Clear(context.Background(), f.root))
			f.callers(engine, "d1")
		case 2:
			f.index(engine, pipeline.IndexOptions{Force: true, Graph: true})
		case 3, 4:
			f.callers(engine, "d1")
		case 5, 6:
			f.search(engine, report("step"))
		default:
			f.search(engine, text("step"))
		}
	}
}

// callers returns the definitions that call step in a file or folder.
func (f *fixture) callers(engine *pipeline.Engine, in string) string {
	q := pipeline.ReferenceQuery{Name: "step", Relation: "callers", Include: []string{in}}
	reply, err := engine.FindReferences(context.Background(), f.root, q)
	f.must(err)
	return strings.ReplaceAll(related(reply), "?", "")
}

func TestRebuildDoesNotCutAQuestionShort(t *testing.T) {
	f := newFixture(t, manyFiles(300))
	engine := f.open(pipeline.Config{NoWatch: true})
	want := f.callers(engine, "d1")
	var rebuilds sync.WaitGroup
	defer rebuilds.Wait()
	for round := range 20 {
		for range 2 {
			rebuilds.Go(func() { f.index(engine, pipeline.IndexOptions{Force: true}) })
		}
		for range 5 {
			if got := f.callers(engine, "d1"); got != want || want == "" {
				t.Fatalf("in round %d the callers are %q, not %q", round, got, want)
			}
		}
		rebuilds.Wait()
	}
}

func TestKilledWriter(t *testing.T) {
	f := newFixture(t, manyFiles(300))
	commit := committer(t)
	commit(f, "Begin")
	survivor, other := f.serve(pipeline.Config{}), f.sibling("other")
	for i := range *kills {
		f, other = other, f
		commit(f, fmt.Sprint("Mend first", i%100))
		command := child(f, "churn", other.root)
		output, err := command.StdoutPipe()
		f.must(err)
		f.must(command.Start())
		bufio.NewScanner(output).Scan()
		time.Sleep(rand.N(80 * time.Millisecond))
		f.must(command.Process.Kill())
		_ = command.Wait()

		f.write("after.go", goFile(fmt.Sprint("after", i)))
		f.expectFromCommands(fmt.Sprint("after", i, "("), "after.go")
		q, next := report(fmt.Sprint("first", i%100)), f.open(pipeline.Config{})
		engines := []*pipeline.Engine{survivor, next}
		f.expectFresh(engines[i%2], q)
		f.expectFresh(engines[1-i%2], q)
		fresh := (&fixture{t, f.root, t.TempDir()}).open(pipeline.Config{NoWatch: true})
		for _, engine := range engines {
			if got, want := f.callers(engine, "d1"), f.callers(fresh, "d1"); got != want || want == "" {
				t.Fatalf("after kill %d the callers are %s, not %s", i, got, want)
			}
		}
		if status := f.status(next); status.State != pipeline.Completed {
			t.Fatalf("after kill %d: %+v", i, status)
		}
		f.must(next.Close())
	}
}

// editAndSearch has two goroutines edit files of their own, and checks that each edit is in the next answer.
// Each also has a checkout that nobody edits.
func editAndSearch(f *fixture, name string) {
	engine := f.serve(pipeline.Config{NoWatch: name[0]%2 == 0, Patience: time.Duration(name[0]/2%2) * time.Minute})
	defer engine.Close()
	var group sync.WaitGroup
	for _, owner := range []string{name + "x", name + "y"} {
		still := &fixture{f.t, filepath.Join(filepath.Dir(f.root), owner), f.home}
		group.Go(func() {
			for start, round := time.Now(), 0; time.Since(start) < *soak; round++ {
				file := fmt.Sprintf("%s/f%d.go", owner, round%3)
				f.write(file, goFile(fmt.Sprint("mark", owner, round)))
				if round%4 == 3 { // any of the other processes may answer
					f.expectFromCommands(fmt.Sprint("mark", owner, round, "("), file)
				}
				f.expect(engine, text(fmt.Sprint("+mark", owner, round)), file)
				if got := f.callers(engine, file); got != fmt.Sprint("mark", owner, round) {
					f.t.Fatalf("in round %d the caller in %s is %q", round, file, got)
				}
				if round >= 3 {
					f.expect(engine, text(fmt.Sprint("+mark", owner, round-3)))
				}
				f.expect(engine, text("+second7"), "d7/f7.go")
				switch rand.IntN(200) {
				case 0:
					f.index(engine, pipeline.IndexOptions{Force: true})
				case 1, 2, 3, 4: // it takes over files from stores that others are writing and sweeping
					f.must(engine.Clear(context.Background(), still.root))
					if got := still.callers(engine, "d7/f7.go"); got != "first7 second7" {
						f.t.Fatalf("in round %d the callers in the other checkout are %q", round, got)
					}
					still.expect(engine, exact("mark"))
				case 5, 6, 7, 8:
					if got := f.search(engine, report("second7")); !slices.Contains(filesOf(got), "d7/f7.go") {
						f.t.Fatalf("in round %d a report found %q", round, filesOf(got))
					}
				}
			}
		})
	}
	group.Wait()
}

func TestManyProcesses(t *testing.T) {
	f := newFixture(t, manyFiles(100))
	committer(t)(f, "Begin")
	const names = "abcdefgh"
	for _, name := range names {
		f.sibling(string(name) + "x")
		f.sibling(string(name) + "y")
	}
	var commands []*exec.Cmd
	for _, name := range names {
		command := child(f, "edit", string(name))
		f.must(command.Start())
		commands = append(commands, command)
	}
	for _, command := range commands {
		if err := command.Wait(); err != nil {
			t.Errorf("%v: %v", command.Args, err)
		}
	}
	f.expectFresh(f.open(pipeline.Config{}), pipeline.Query{Text: "step", Limit: 300})
	f.expectFresh(f.open(pipeline.Config{}), report("second7"))
	if _, err := os.Stat(f.path(".git")); err == nil && !home.Dir(f.home).HistoryStore(f.storeName()).Exists() {
		t.Error("no query used the history")
	}
}
