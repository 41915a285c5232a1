package risk

import (
	"slices"
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

// unprompted gives the programs, and the subcommands of theirs that change what is live without a question.
var unprompted = []struct{ programs, phrases string }{
	{"terraform tofu terragrunt", "import,taint,untaint,refresh,force-unlock"},
	{"terraform tofu terragrunt", "state mv,state push,state replace-provider"},
	{"pulumi", "import,state delete,stack rm"},
	{"cdk", "deploy,bootstrap"},
	{"sam", "deploy,sync"},
	{"sls sst kamal cap eb copilot", "deploy"},
	{"helm", "install,upgrade,rollback"},
	{"helmfile", "apply,sync"},
	{"argocd", "app sync,app rollback,app set,app delete"},
	{"flux", "bootstrap,reconcile,suspend,resume"},
	{"nomad", "run,stop"},
	{"eksctl", "create,upgrade,scale"},
	{"gcloud az doctl", "create,update,deploy,resize,restart,stop,set-iam-policy,add-iam-policy-binding"},
	{"docker", "stack deploy,stack rm,service update,service scale,service rm"},
	{"fly flyctl", "scale count,scale vm,scale memory,secrets set,secrets unset"},
	{"heroku", "config:set,config:unset,ps:scale,restart,rollback,pg:reset"},
	{"railway", "up"},
	{"vercel", "promote,rollback"},
}

const (
	kubectlChanges = `apply create replace patch scale autoscale set expose run label annotate
		cordon uncordon taint edit`
	kubectlValueOptions = "-n -s --namespace --context --cluster --kubeconfig --server --user --as"
)

var awsChange = lazy.Regexp(`^(?:(?:create|update|put|modify|attach|detach|authorize|revoke|` +
	`reboot|stop|deregister|remove|change)-.+|deploy|run-instances|execute-change-set)$`)

// changesLive reports whether a command changes live infrastructure, and asks nobody first.
func changesLive(c *shell.Command, a arguments) bool {
	program := c.Program()
	if onlyRehearses(a) {
		return false
	}
	for _, entry := range unprompted {
		if oneOf(program, entry.programs) && slices.ContainsFunc(strings.Split(entry.phrases, ","), a.says) {
			return true
		}
	}
	answered := len(c.FedBy) > 0 || c.Input != "" || len(c.Reads) > 0 // as by yes
	switch program {
	case "terraform", "tofu", "terragrunt", "cdktf":
		return (a.says("apply") || a.says("deploy")) && (answered || skipsApproval(c.Words))
	case "pulumi":
		skips := a.has("-y", "-f", "--yes", "--skip-preview")
		return (a.says("up") || a.says("update") || a.says("refresh")) && (answered || skips)
	case "kubectl", "oc":
		verbs := argumentsWithValues(c.Words[1:], kubectlValueOptions).operands
		return len(verbs) > 0 && oneOf(verbs[0].Text, kubectlChanges) || a.says("rollout restart") ||
			a.says("rollout undo")
	case "aws":
		uploads := len(a.operands) > 3 && slices.ContainsFunc(a.operands[3:], func(place shell.Word) bool {
			return strings.HasPrefix(place.Text, "s3://")
		})
		return a.mentions(awsChange.MatchString) && !a.says("update-kubeconfig") || uploads && !a.says("ls")
	case "ansible-playbook":
		return len(a.operands) > 0 && !a.has("-C", "--check", "--syntax-check", "--list-tasks", "--list-hosts",
			"--list-tags")
	case "vercel":
		return slices.Contains(a.options, "--prod") && !a.says("build")
	}
	return false
}

func onlyRehearses(a arguments) bool {
	return slices.ContainsFunc(a.options, func(option string) bool {
		return oneOf(option, `--dry-run --dry-run=client --dry-run=server --dry-run=true --dryrun
			--what-if --help -help`)
	})
}

// skipsApproval reports whether terraform's apply is told not to ask, or is given a saved plan, for which it
// never does.
func skipsApproval(words []shell.Word) bool {
	a := argumentsWithValues(words[1:], "-var -var-file -target -replace --var --var-file --target --replace")
	for _, option := range a.options {
		name := strings.TrimSuffix(strings.TrimLeft(option, "-"), "=true")
		if oneOf(name, "auto-approve non-interactive terragrunt-non-interactive") {
			return true
		}
	}
	return len(a.operands) > 1 && a.operands[len(a.operands)-1].Text != "apply"
}
