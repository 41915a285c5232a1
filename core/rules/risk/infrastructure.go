package risk

import (
	"slices"
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

// unprompted lists programs, and the subcommands of theirs that change live infrastructure without asking first.
// Spaces separate the programs, and commas separate the phrases.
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
		if oneOf(program, entry.programs) && a.saysAny(entry.phrases) {
			return true
		}
	}
	answered := len(c.FedBy) > 0 || c.Input != "" || len(c.Reads) > 0 // Its input, as from yes, answers its prompt.
	switch program {
	case "terraform", "tofu", "terragrunt", "cdktf":
		return a.saysAny("apply,deploy") && (answered || skipsApproval(c.Words))
	case "pulumi":
		skipsPrompt := a.has("-y", "-f", "--yes", "--skip-preview")
		return a.saysAny("up,update,refresh") && (answered || skipsPrompt)
	case "kubectl", "oc":
		changes := argumentsWithValues(c.Words[1:], kubectlValueOptions).startsWith(kubectlChanges)
		return changes || a.saysAny("rollout restart,rollout undo")
	case "aws":
		return awsChangesLive(a)
	case "ansible-playbook":
		onlyChecks := a.has("-C", "--check", "--syntax-check", "--list-tasks", "--list-hosts", "--list-tags")
		return len(a.operands) > 0 && !onlyChecks
	case "vercel":
		return slices.Contains(a.options, "--prod") && !a.says("build")
	}
	return false
}

func awsChangesLive(a arguments) bool {
	if a.mentions(awsChange.MatchString) && !a.says("update-kubeconfig") {
		return true
	}
	const firstDestination = 3 // As in "s3 cp SOURCE DESTINATION".
	isBucket := func(place shell.Word) bool { return strings.HasPrefix(place.Text, "s3://") }
	uploads := len(a.operands) > firstDestination && slices.ContainsFunc(a.operands[firstDestination:], isBucket)
	return uploads && !a.says("ls")
}

// onlyRehearses reports whether a command is a dry run, or only asks for help.
func onlyRehearses(a arguments) bool {
	return slices.ContainsFunc(a.options, func(option string) bool {
		return oneOf(option, `--dry-run --dry-run=client --dry-run=server --dry-run=true --dryrun
			--what-if --help -help`)
	})
}

// skipsApproval reports whether terraform's apply is told not to ask, or is given a saved plan, which it applies
// without asking.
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
