package rules

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
)

var (
	// siteRule matches a rule for a site. It is written as in Claude Code, and holds for every agent's fetching tool.
	siteRule  = lazy.Regexp(`^WebFetch\(domain:([\w*.-]+)\)$`)
	authority = lazy.Regexp(`(?i)https?://([^/?#"\s]*)`)
	plainHost = lazy.Regexp(`^[a-z\d.-]+$`)
	port      = lazy.Regexp(`\.?(?::\d*)?$`)
)

func patternForSite(host string) string { return "WebFetch(domain:" + host + ")" }

// hostsOf lists the hosts that a call fetches from.
// isClear says that the call names at least one, and names each in a way that all programs read alike.
func hostsOf(call core.Call) (hosts []string, isClear bool) {
	if call.Kind != core.CallFetch {
		return nil, false
	}
	isClear = authority.MatchString(call.Target)
	for _, match := range authority.FindAllStringSubmatch(call.Target+" "+call.Input, -1) {
		named := port.ReplaceAllString(strings.ToLower(match[1]), "")
		isClear = isClear && plainHost.MatchString(named)
		hosts = append(hosts, strings.FieldsFunc(named, func(r rune) bool { return r == '@' || r == '\\' })...)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts), isClear
}

// coversTool is the narrow reading of a tool's rule.
func (r *rule) coversTool(call core.Call) bool {
	if r.site == nil {
		return r.tool.matches(call.Tool)
	}
	hosts, isClear := hostsOf(call)
	return isClear && !slices.ContainsFunc(hosts, func(host string) bool { return !r.site.matches(host) })
}

// catchesTool is the wide reading of a tool's rule, in which a site also stands for its subdomains.
func (r *rule) catchesTool(call core.Call) bool {
	if r.site == nil {
		return r.tool.matches(call.Tool)
	}
	hosts, _ := hostsOf(call)
	return slices.ContainsFunc(hosts, func(host string) bool {
		return r.site.matches(host) || r.site.exact() && strings.HasSuffix(host, "."+r.site[0])
	})
}
