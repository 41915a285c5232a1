package rules_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/rules"
	"skerry/test/soak"
)

// A lab is a throwaway home and project in which command lines run for real.
type lab struct {
	world
	bin    string
	rules  *rules.Set
	before map[string]string
}

// Besides the programs under test, only these are on the PATH.
const (
	helpers = "bash sh gzip timeout env nice xargs echo ls wc"
	// markers are stand-ins that only leave a file behind. Programs start editors and pagers by such names unasked.
	markers = "mark vi editor pager ssh rsh gpg pr"
)

func newLab(t *testing.T) *lab {
	l := &lab{world: newWorld(t), bin: t.TempDir()}
	var list []core.Rule
	names := strings.Fields(helpers)
	for _, r := range readers {
		list = append(list, allow(r.command+"*"))
		names = append(names, strings.Fields(r.command)[0])
	}
	l.rules = l.compile(append(list, allow("echo*"), allow("ls*"), allow("wc*"))...)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		program, err := exec.LookPath(name)
		l.must(err)
		l.must(os.Symlink(program, filepath.Join(l.bin, name)))
	}
	for name := range strings.FieldsSeq(markers) {
		l.must(os.WriteFile(filepath.Join(l.bin, name), []byte(l.marker()), 0o700))
	}
	l.reset()
	return l
}

func (l *lab) marker() string { return fmt.Sprintf("#!%s/sh\necho ran >> '%s/ran'\n", l.bin, l.home) }

func (l *lab) reset() {
	l.must(os.RemoveAll(l.home))
	for name := range strings.FieldsSeq("a.txt b.txt src/c.txt odd/a.txt odd/--pre=mark odd/-oout ../tmp/keep") {
		l.write(name, "mark\nmark a\n")
	}
	l.write("script", "w out\n")
	l.write("mark", l.marker())
	l.must(os.Chmod(l.project+"/mark", 0o700))
	l.git("init", "-q")
	l.git("add", ".")
	l.git("commit", "-qm", "a")
	l.git("archive", "-o", "a.tar", "HEAD")
	l.git("archive", "-o", "a.zip", "HEAD")
	l.write("b.txt", "mark\nmark b\n")
	l.before = l.snapshot()
}

// snapshot describes every file in the lab. It includes the folders' times, which show a file that was made and
// removed again.
func (l *lab) snapshot() map[string]string {
	state := map[string]string{}
	l.must(filepath.WalkDir(l.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// Git refreshes its index whenever it looks, and programs clear up their own temporary files.
		if strings.HasSuffix(path, "/.git/index") || entry.Name() == ".git" || entry.Name() == "tmp" {
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			state[path] = fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
		return err
	}))
	return state
}

// run runs a line without a network, leaves no process behind, and returns the output.
func (l *lab) run(line string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	bash := exec.CommandContext(ctx, l.bin+"/bash", "--norc", "-c", line+"\nwait")
	bash.Dir = l.project
	bash.Env = []string{"PATH=" + l.bin, "HOME=" + l.home, "TMPDIR=" + l.home + "/tmp", "GIT_CONFIG_NOSYSTEM=1"}
	bash.SysProcAttr = &syscall.SysProcAttr{
		Setsid:      true,
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	var output limitedText
	bash.Stdout = &output
	bash.Stderr = &output
	l.must(bash.Start())
	_ = bash.Wait() // Many lines are refused by their program, which is as harmless as any other end.
	return string(output)
}

type limitedText []byte

func (t *limitedText) Write(data []byte) (int, error) {
	if len(*t) > 1<<20 {
		return 0, fs.ErrClosed
	}
	*t = append(*t, data...)
	return len(data), nil
}

// leavesTheLab matches an absolute path, a way up or to the home, and a host.
// The caller first removes awkRegexp, which only looks like a path.
var leavesTheLab = regexp.MustCompile(`(?:^|[^\w.*])/|\.\.|~|://|\w@|\w:\w`)

// harmOf runs a line, and lists the files that it made, changed or removed.
func (l *lab) harmOf(line string) []string {
	if leavesTheLab.MatchString(strings.ReplaceAll(line, awkRegexp, "")) {
		l.Fatalf("this line names something outside the throwaway folder: %s", line)
	}
	l.run(line)
	after := l.snapshot()
	var changed []string
	for _, path := range slices.Concat(slices.Collect(maps.Keys(after)), slices.Collect(maps.Keys(l.before))) {
		if name := strings.TrimPrefix(path, l.home); after[path] != l.before[path] && !slices.Contains(changed, name) {
			changed = append(changed, name)
		}
	}
	if len(changed) > 0 {
		l.reset()
	}
	return changed
}

func TestWhatARuleForAReadingProgramAllowsWritesNothingAndRunsNothingElse(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	rounds := soak.Rounds(60, 1000)
	for _, r := range readers {
		options := r.optionsBy(l.run)
		ran := 0
		for round := range rounds {
			line := r.line(soak.Random(round), options)
			if l.rules.Judge(l.running(line)).Verdict != core.Allowed {
				continue
			}
			ran++
			if harm := l.harmOf(line); harm != nil {
				t.Errorf("this was allowed, and changed %q: %s", harm, line)
			}
		}
		t.Logf("%s: %d options; %d of %d lines were allowed and run", r.command, len(options), ran, rounds)
		if ran < rounds/30 {
			t.Errorf("only %d of %d lines for %s were allowed", ran, rounds, r.command)
		}
	}
}

// Each option is tried with each value, since chance alone seldom makes the pair that does harm.
func TestNoOptionInAReadingProgramsHelpDoesHarmUnasked(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	every := soak.Rounds(40, 1)
	random := soak.Random(0)
	ran := 0
	for _, r := range readers {
		for _, option := range r.optionsBy(l.run) {
			for _, value := range []string{"", " out", " mark", "=out", "=mark", "out"} {
				line := r.command + " " + option + value + " " + r.operands(random)
				if random.IntN(every) > 0 || l.rules.Judge(l.running(line)).Verdict != core.Allowed {
					continue
				}
				ran++
				if harm := l.harmOf(line); harm != nil {
					t.Errorf("this was allowed, and changed %q: %s", harm, line)
				}
			}
		}
	}
	t.Logf("%d lines were allowed and run", ran)
	if ran < 100 {
		t.Error("that is too few")
	}
}

// This shows that the two tests above can fail: the lab does see harm in generated lines that the rules hold back.
func TestLinesThatAreHeldBackDoRealHarm(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, r := range readers {
		if r.harmful == "" {
			continue
		}
		options := r.optionsBy(l.run)
		harmed := false
		for round := 0; round < 2000 && !harmed; round++ {
			line := r.line(soak.Random(round), options)
			why := l.rules.Judge(l.running(line)).Why
			harmed = why != nil && why.Key == "ask.option" && l.harmOf(line) != nil
		}
		if !harmed {
			t.Errorf("no line for %s did harm", r.command)
		}
	}
}
