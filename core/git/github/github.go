// Package github asks the gh program about pull requests. gh has the user's login, and Skerry never sees it.
package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/git"
	"skerry/platform/lazy"
)

const (
	callTime = time.Minute
	// maxResults bounds the checks that are kept of one pull request.
	maxResults = 100
	pullFields = "number,url,state,headRefOid,headRefName,baseRefName,isCrossRepository," +
		"reviewDecision,statusCheckRollup,reviews,comments"
)

// A Client runs gh in a checkout.
type Client struct{ git.User }

// A Pull is a pull request as gh describes it.
type Pull struct {
	Number                               int
	URL, State                           string
	HeadRefOid, HeadRefName, BaseRefName string
	IsCrossRepository                    bool
	ReviewDecision                       string
	StatusCheckRollup                    []Check
	Reviews, Comments                    []Remark
}

// A Check is a check run, or a status that another service has reported.
type Check struct {
	Name, Status, Conclusion, DetailsURL string // of a check run
	Context, State, TargetURL            string // of a status
}

// A Remark is a review, a comment on the pull request, or a comment on one of its lines.
type Remark struct {
	Author, User struct{ Login string }
	State, Body  string
	Path         string
	Line         int
}

// Installed reports whether there is a gh to run.
func (c Client) Installed() bool { return c.Has("gh") }

func (c Client) run(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	return c.With("NO_COLOR=1", "CLICOLOR_FORCE=0", "GH_FORCE_TTY=").Run(ctx, "gh", args...)
}

// View returns the pull request with a number or an address.
func (c Client) View(ctx context.Context, pull string) (p Pull, err error) {
	output, err := c.run(ctx, "pr", "view", "--json", pullFields, "--", pull)
	if err != nil {
		return p, err
	}
	return p, json.Unmarshal([]byte(output), &p)
}

// OpenFor returns the address of a branch's open pull request, or "". One from a stranger's fork does not count.
func (c Client) OpenFor(ctx context.Context, branch string) (string, error) {
	output, err := c.run(ctx, "pr", "list", "--state=open", "--head="+branch, "--json", "url,isCrossRepository")
	if err != nil {
		return "", err
	}
	var pulls []Pull
	err = json.Unmarshal([]byte(output), &pulls)
	if at := slices.IndexFunc(pulls, func(p Pull) bool { return !p.IsCrossRepository }); at >= 0 {
		return pulls[at].URL, err
	}
	return "", err
}

// Create opens a pull request for a branch that has been pushed, and returns its address.
func (c Client) Create(ctx context.Context, branch, base string, wish core.OpenPull) (string, error) {
	args := []string{"pr", "create", "--head=" + branch, "--base=" + base, "--title=" + wish.Title, "--body-file=-"}
	if wish.Draft {
		args = append(args, "--draft")
	}
	output, err := Client{c.Given(wish.Body)}.run(ctx, args...)
	output = strings.TrimSpace(output)
	return output[strings.LastIndex(output, "\n")+1:], err
}

// Merge merges a pull request, unless it has another commit than head by now.
func (c Client) Merge(ctx context.Context, link, head string, squash bool) error {
	how := "--merge"
	if squash {
		how = "--squash"
	}
	_, err := c.run(ctx, "pr", "merge", how, "--match-head-commit="+head, "--", link)
	return err
}

// api asks for a path under the pull request's own repository.
func (c Client) api(ctx context.Context, p Pull, path string, flags ...string) (string, error) {
	link, err := url.Parse(p.URL)
	if err != nil {
		return "", err
	}
	repository, _, _ := strings.Cut(link.Path, "/pull/")
	return c.run(ctx, append([]string{"api", "--hostname=" + link.Host, "repos" + repository + path}, flags...)...)
}

// LineComments returns the comments on a pull request's lines.
func (c Client) LineComments(ctx context.Context, p Pull) (all []Remark, _ error) {
	output, err := c.api(ctx, p, fmt.Sprintf("/pulls/%d/comments", p.Number), "--paginate")
	pages := json.NewDecoder(strings.NewReader(output))
	for err == nil {
		var page []Remark
		err = pages.Decode(&page)
		all = append(all, page...)
	}
	if errors.Is(err, io.EOF) {
		return all, nil
	}
	return nil, err
}

var (
	jobLink = lazy.Regexp(`/actions/runs/\d+/jobs?/(\d+)`)
	logTime = lazy.Regexp(`(?m)^\x{feff}?\d{4}-\d\d-\d\dT[\d:.]+Z `)
)

// Log returns the log of a check of GitHub Actions, up to its last error. Another service's check has none.
func (c Client) Log(ctx context.Context, p Pull, check core.PullCheck) (string, error) {
	job := jobLink.FindStringSubmatch(check.Link)
	if job == nil {
		return "", nil
	}
	log, err := c.api(ctx, p, "/actions/jobs/"+job[1]+"/logs")
	if at := strings.LastIndex(log, "##[error]"); at >= 0 {
		line, _, _ := strings.Cut(log[at:], "\n")
		log = log[:at] + line
	}
	return logTime.ReplaceAllString(log, ""), err
}

// Remarks returns the reviews that have been submitted, and the comments.
func (p Pull) Remarks() []Remark {
	return slices.DeleteFunc(slices.Concat(p.Reviews, p.Comments), func(r Remark) bool { return r.State == "PENDING" })
}

// Summary returns the pull request in Skerry's terms.
func (p Pull) Summary() core.PullRequest {
	pull := core.PullRequest{Link: p.URL, Head: p.HeadRefOid}
	pull.Number = p.Number
	pull.State = core.PullState(strings.ToLower(p.State))
	pull.Remarks = len(p.Remarks())
	verdict := cmp.Or(p.ReviewDecision, p.verdict())
	pull.Approved = verdict == "APPROVED"
	pull.ChangesRequested = verdict == "CHANGES_REQUESTED"
	for _, check := range p.StatusCheckRollup {
		name := core.FirstLine(cmp.Or(check.Name, check.Context))
		result := core.PullCheck{Name: name, State: check.state(), Link: cmp.Or(check.DetailsURL, check.TargetURL)}
		pull.Results = append(pull.Results, result)
	}
	order := []core.JobState{core.JobFailed, core.JobRunning, core.JobPassed}
	slices.SortStableFunc(pull.Results, func(a, b core.PullCheck) int {
		return slices.Index(order, a.State) - slices.Index(order, b.State)
	})
	if len(pull.Results) > 0 {
		pull.Checks = pull.Results[0].State
	}
	pull.Results = pull.Results[:min(len(pull.Results), maxResults)]
	return pull
}

// verdict stands in for the review decision, which GitHub gives only where reviews are required.
func (p Pull) verdict() (verdict string) {
	latest := map[string]string{}
	for _, review := range p.Reviews {
		if review.State != "COMMENTED" && review.State != "PENDING" {
			latest[review.Author.Login] = review.State
		}
	}
	for _, state := range latest {
		if state == "CHANGES_REQUESTED" || state == "APPROVED" && verdict == "" {
			verdict = state
		}
	}
	return verdict
}

func (c Check) state() core.JobState {
	switch cmp.Or(c.Conclusion, c.State) {
	case "SUCCESS", "NEUTRAL", "SKIPPED":
		return core.JobPassed
	case "", "PENDING", "EXPECTED":
		return core.JobRunning
	}
	return core.JobFailed
}
