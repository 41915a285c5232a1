//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"skerry/core"
	"skerry/test/agenttest"
)

const (
	// noticeable is the wait above which a row is marked.
	noticeable = 100 * time.Millisecond
	// A call that only reads is timed this many times, unless it takes longer than tooSlowToRepeat.
	repeats         = 3
	tooSlowToRepeat = time.Second
)

// untimed has the reason for each command, query and action that the sweep leaves out.
var untimed = map[string]string{
	"skerry demo":              "runs until it is closed, on a home of its own",
	"skerry relay":             "runs until it is stopped, and reads no home",
	"skerry attach":            "lasts until the person leaves; opening its terminal is timed",
	"skerry command":           "waits for a real agent's screen",
	"do run-command":           "waits for a real agent's screen",
	"skerry switch":            "waits for a real agent's screen or server",
	"do switch":                "waits for a real agent's screen or server",
	"ask switch-options":       "needs a real agent's screen or server",
	"skerry service install":   "waits for the system's service manager",
	"skerry service uninstall": "waits for the system's service manager",
	"do set-key":               "waits for the system's keyring",
	"do check-for-update":      "waits for the server with the releases",
	"do install-update":        "waits for a download",
}

// BenchmarkSweep prints one table of what a person waits for each command, query and action, on both homes.
func BenchmarkSweep(b *testing.B) {
	var all []*sweeper
	for _, size := range homeSizes {
		s := &sweeper{usedHome: openHome(b, size), times: map[string][]time.Duration{}, covered: map[string]bool{}}
		s.sweep()
		s.checkCoverage()
		all = append(all, s)
	}
	slow := printSweep(all[0], all[1])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(all[0].rows)), "rows")
	b.ReportMetric(float64(slow), "rows-over-100-ms")
}

// A sweeper times every command, query and action on one home.
type sweeper struct {
	usedHome
	client  core.Client
	host    *agenttest.GitHub
	rows    []string
	times   map[string][]time.Duration // by row
	covered map[string]bool            // the subjects that have been timed
}

// measure times work, and adds the time to a row of the table.
// The row's name is a subject, such as "ask day", followed by the remark if there is one.
func (s *sweeper) measure(subject, remark string, work func() error) time.Duration {
	s.T.Helper()
	row := strings.TrimSuffix(subject+", "+remark, ", ")
	start := time.Now()
	err := work()
	took := time.Since(start)
	if err != nil {
		s.T.Errorf("%s, on the %s home: %v", row, s.size.name, err)
	}
	if s.times[row] == nil {
		s.rows = append(s.rows, row)
	}
	s.times[row] = append(s.times[row], took)
	s.covered[subject] = true
	return took
}

// measureOften is like measure, but repeats work that is quick enough.
func (s *sweeper) measureOften(subject, remark string, work func() error) {
	s.T.Helper()
	for range repeats {
		if s.measure(subject, remark, work) > tooSlowToRepeat {
			return
		}
	}
}

// runner returns work that runs a command of the built program, and stores its output in printed.
// The work fails unless the output contains expected.
func (s *sweeper) runner(command, expected string, args []string, printed *string) func() error {
	return func() error {
		output, err := s.Command("skerry", slices.Concat(strings.Fields(command), args)...).CombinedOutput()
		*printed = string(output)
		if err != nil {
			return fmt.Errorf("%w: %.500s", err, output)
		}
		if !strings.Contains(*printed, expected) {
			return fmt.Errorf("%q is not in %.500q", expected, output)
		}
		return nil
	}
}

// run times a command that changes something, and returns what it prints.
func (s *sweeper) run(command, remark string, args ...string) (printed string) {
	s.T.Helper()
	s.measure("skerry "+command, remark, s.runner(command, "", args, &printed))
	return strings.TrimSpace(printed)
}

// read times a command that changes nothing. Its output has to contain expected.
func (s *sweeper) read(command, remark, expected string, args ...string) {
	s.T.Helper()
	s.measureOften("skerry "+command, remark, s.runner(command, expected, args, new(string)))
}

// do times an action.
func (s *sweeper) do(action core.Action, remark string) {
	s.T.Helper()
	s.doFrom(s.client, action, remark)
}

func (s *sweeper) doFrom(client core.Client, action core.Action, remark string) {
	s.T.Helper()
	s.measure("do "+action.ActionName(), remark, func() error { return core.Do(s.T.Context(), client, action) })
}

// timeQuery times a query and returns its answer. The function right says whether that answer is acceptable.
func timeQuery[A any](s *sweeper, query core.QueryFor[A], remark string, right func(A) bool) (answer A) {
	s.T.Helper()
	s.measureOften("ask "+query.QueryName(), remark, func() (err error) {
		answer, err = core.Ask(s.T.Context(), s.client, query)
		if err == nil && !right(answer) {
			return fmt.Errorf("the answer was %.500s", fmt.Sprintf("%+v", answer))
		}
		return err
	})
	return answer
}

func hasItems[T any](items []T) bool { return len(items) > 0 }

func hasNoItems[T any](items []T) bool { return len(items) == 0 }

// helpedCommand matches a command's line in the program's help.
var helpedCommand = regexp.MustCompile(`(?m)^  ([a-z]+(?: [a-z]+)?)  `)

// checkCoverage fails for each subject that is neither timed nor in untimed, and for each needless entry in untimed.
func (s *sweeper) checkCoverage() {
	var subjects []string
	for _, match := range helpedCommand.FindAllStringSubmatch(s.Succeed("skerry", "--help"), -1) {
		subjects = append(subjects, "skerry "+match[1])
	}
	for _, query := range core.Queries() {
		subjects = append(subjects, "ask "+query.QueryName())
	}
	for _, action := range core.Actions() {
		subjects = append(subjects, "do "+action.ActionName())
	}
	for _, subject := range subjects {
		if !s.covered[subject] && untimed[subject] == "" {
			s.T.Errorf("%q is not timed, and has no reason for that", subject)
		}
	}
	for subject := range untimed {
		if s.covered[subject] || !slices.Contains(subjects, subject) {
			s.T.Errorf("%q has a reason for not being timed, but is timed or gone", subject)
		}
	}
}

// printSweep prints the table, and returns the number of rows with a noticeable wait.
// It writes to stdout, because the benchmark's log would cut the table short.
func printSweep(small, year *sweeper) (slow int) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "small: first\tmedian\tyear: first\tmedian\t\t  in milliseconds")
	for _, row := range small.rows {
		mark := ""
		for _, s := range []*sweeper{small, year} {
			first := s.times[row][0]
			usual := medianMicros(slices.Clone(s.times[row])) / 1000
			fmt.Fprintf(table, "%.1f\t%.1f\t", first.Seconds()*1000, usual)
			if usual > float64(noticeable.Milliseconds()) {
				mark = "!"
			}
		}
		if mark != "" {
			slow++
		}
		fmt.Fprintf(table, "%s\t  %s\n", mark, row)
	}
	agenttest.Must(small.T, table.Flush())
	return slow
}
