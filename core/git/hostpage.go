package git

import (
	"net/url"
	"strings"
)

// PullPage returns the page on which a pull request for a branch is opened, given the remote's address.
// It returns "" for a remote that is a folder. The page never has the address's user name or password.
func PullPage(remote, base, branch string) string {
	if host, path, found := strings.Cut(remote, ":"); found && len(host) > 1 && !strings.Contains(remote, "://") {
		remote = "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
	}
	address, err := url.Parse(remote)
	if err != nil || address.Host == "" {
		return ""
	}
	page := url.URL{Scheme: "https", Host: address.Hostname()}
	if strings.HasPrefix(address.Scheme, "http") {
		page = url.URL{Scheme: address.Scheme, Host: address.Host}
	}
	page.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), ".git")
	query := url.Values{}
	switch {
	case strings.Contains(page.Host, "gitlab"):
		page.Path += "/-/merge_requests/new"
		query.Set("merge_request[source_branch]", branch)
		query.Set("merge_request[target_branch]", base)
	case page.Host == "bitbucket.org":
		page.Path += "/pull-requests/new"
		query.Set("source", branch)
		query.Set("dest", base)
	default: // GitHub's form, which Gitea and Forgejo have too
		page.Path += "/compare/" + base + "..." + branch
		query.Set("expand", "1")
	}
	page.RawQuery = query.Encode()
	return page.String()
}
