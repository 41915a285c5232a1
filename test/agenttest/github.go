package agenttest

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// PullLink is the address of the one pull request that a [GitHub] can have.
const PullLink = "https://github.com/acme/api/pull/7"

// A GitHub stands in for GitHub's API, for the real gh. It listens on a socket in the box, and its repository is the
// bare repository "origin.git" there.
type GitHub struct {
	box   *Box
	calls atomic.Int32

	mu   sync.Mutex
	pull Fields // nil until one is opened
}

// StartGitHub installs gh, and gives a repository of the box an origin that has its branches.
func (b *Box) StartGitHub(repository string) *GitHub {
	program, err := exec.LookPath("gh")
	Must(b.T, err)
	b.Install("gh", program)
	b.Succeed("git", "clone", "-q", "--bare", repository, "origin.git")
	b.Git(repository, "remote", "add", "origin", b.Path("origin.git"))
	b.Git(repository, "remote", "add", "site", "https://github.com/acme/api.git") // for gh to find; it is never used
	b.Git(repository, "fetch", "-q", "origin")
	b.Git(repository, "branch", "-q", "--set-upstream-to", "origin/main", "main")
	listener, err := net.Listen("unix", b.Path("api.sock"))
	Must(b.T, err)
	b.Write(".config/gh/config.yml", "version: \"1\"\nhttp_unix_socket: "+b.Path("api.sock")+"\n")
	b.Env = append(b.Env, "GH_TOKEN=made-up", "GH_REPO=acme/api")
	g := &GitHub{box: b}
	server := &http.Server{Handler: g, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	b.T.Cleanup(func() { _ = server.Close() })
	return g
}

// Calls counts the requests so far.
func (g *GitHub) Calls() int { return int(g.calls.Load()) }

// Field returns one of the pull request's fields.
func (g *GitHub) Field(name string) any {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.pull[name]
}

// Set changes one of the pull request's fields, and opens the pull request if need be.
func (g *GitHub) Set(name string, value any) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.set(Fields{name: value})
}

func (g *GitHub) set(fields Fields) {
	if g.pull == nil {
		g.pull = Fields{"id": "PR_7", "number": 7, "url": PullLink, "state": "OPEN", "mergeStateStatus": "CLEAN"}
	}
	for name, value := range fields {
		g.pull[name] = value
	}
}

// Check gives the pull request one finished check run, whose log says that an expiry test has failed.
func (g *GitHub) Check(conclusion string) {
	run := Fields{
		"__typename": "CheckRun", "name": "tests", "status": "COMPLETED", "conclusion": conclusion,
		"detailsUrl": "https://github.com/acme/api/actions/runs/11/job/22",
	}
	commit := Fields{"statusCheckRollup": Fields{"contexts": nodes(run)}}
	g.Set("statusCheckRollup", nodes(Fields{"commit": commit}))
}

// Review gives the pull request one review. It also has a comment on a line.
func (g *GitHub) Review(state, body string) {
	g.Set("reviews", nodes(Fields{"author": Fields{"login": "reviewer"}, "state": state, "body": body}))
}

func nodes(all ...Fields) Fields { return Fields{"nodes": all} }

// ServeHTTP implements [http.Handler].
func (g *GitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.calls.Add(1)
	g.mu.Lock()
	defer g.mu.Unlock()
	var answer any
	switch r.URL.Path {
	case "/repos/acme/api/actions/jobs/22/logs":
		fmt.Fprint(w, "2027-01-02T10:00:00.0Z FAIL TestExpiry\n2027-01-02T10:00:01.0Z ##[error]Exit 1\nCleaning up\n")
		return
	case "/repos/acme/api/pulls/7/comments":
		answer = []Fields{{"user": Fields{"login": "reviewer"}, "path": "a", "line": 1, "body": "Name this better."}}
	case "/graphql":
		var call struct {
			Query     string
			Variables struct{ Input Fields }
		}
		_ = json.NewDecoder(r.Body).Decode(&call)
		answer = g.graphQL(call.Query, call.Variables.Input)
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer)
}

func (g *GitHub) graphQL(query string, input Fields) Fields {
	data := func(name string, value Fields) Fields { return Fields{"data": Fields{name: value}} }
	if g.pull["state"] == "OPEN" && g.pull["isCrossRepository"] != true {
		g.pull["headRefOid"] = g.git("rev-parse", fmt.Sprint(g.pull["headRefName"]))
	}
	switch {
	case strings.Contains(query, "__type("):
		return Fields{"data": Fields{}}
	case strings.Contains(query, "createPullRequest"):
		g.set(input)
		return data("createPullRequest", Fields{"pullRequest": Fields{"id": "PR_7", "url": PullLink}})
	case strings.Contains(query, "mergePullRequest"):
		head := fmt.Sprint(g.pull["headRefOid"])
		if input["expectedHeadOid"] != head {
			return Fields{"errors": []Fields{{"message": "Head branch was modified."}}}
		}
		g.git("update-ref", "refs/heads/main", g.git("commit-tree", "-p", "main", "-m", "Squashed", head+"^{tree}"))
		g.pull["state"] = "MERGED"
		return data("mergePullRequest", Fields{"clientMutationId": ""})
	case strings.Contains(query, "pullRequests("):
		if g.pull["state"] != "OPEN" {
			return data("repository", Fields{"pullRequests": nodes()})
		}
		return data("repository", Fields{"pullRequests": nodes(g.pull)})
	case strings.Contains(query, "pullRequest("):
		return data("repository", Fields{"pullRequest": g.pull})
	case strings.Contains(query, "node("):
		return data("node", Fields{"statusCheckRollup": g.pull["statusCheckRollup"]})
	}
	return data("repository", Fields{
		"id": "R_1", "name": "api", "owner": Fields{"login": "acme"}, "viewerPermission": "WRITE",
		"defaultBranchRef": Fields{"name": "main"},
	})
}

func (g *GitHub) git(args ...string) string {
	options := []string{"-C", g.box.Path("origin.git"), "-c", "user.name=Host", "-c", "user.email=host@example.com"}
	output, _ := g.box.Command("git", append(options, args...)...).Output() // a test notices a wrong answer
	return strings.TrimSpace(string(output))
}

// BeCommitter gives the box's user an identity for git.
func (b *Box) BeCommitter() { b.Write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n") }
