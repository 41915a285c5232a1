package risk

import (
	"slices"
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

// riskySubcommands lists programs, and the subcommands of theirs that carry a risk.
// Spaces separate the programs, and commas separate the phrases.
var riskySubcommands = []struct{ risk, programs, phrases string }{
	{"risk.publish", "npm pnpm yarn bun", "publish,unpublish,deprecate"},
	{
		"risk.publish",
		"cargo poetry uv flit hatch pdm vsce ovsx lerna changeset jsr deno dart flutter gradle gradlew",
		"publish,yank",
	},
	{"risk.publish", "twine", "upload"},
	{"risk.publish", "gem docker podman helm nuget dotnet pod", "push,yank"},
	{"risk.publish", "mvn mvnw firebase wrangler netlify fly flyctl serverless", "deploy"},
	{"risk.publish", "gh", "release create,release upload,gist create"},
	{"risk.publish", "goreleaser", "release"},
	{
		"risk.infrastructure", "terraform tofu terragrunt pulumi cdk cdktf vagrant fly flyctl heroku",
		"destroy,down,apps:destroy,state rm,workspace delete",
	},
	{"risk.infrastructure", "kubectl oc eksctl gcloud az doctl kind minikube", "delete,drain"},
	{"risk.infrastructure", "helm", "uninstall,delete"},
	{"risk.infrastructure", "docker podman", "system prune,volume prune,volume rm"},
	{"risk.infrastructure", "gh", "repo delete,release delete"},
	{"risk.infrastructure", "aws gsutil", "rb,s3 rm,rm"},
	{"risk.infrastructure", "serverless sls sam", "remove,delete"},
	{"risk.database", "prisma", "migrate reset"},
	{"risk.database", "rails rake", "db:drop,db:reset,db:purge"},
	{"risk.database", "mysqladmin", "drop"},
	{"risk.database", "supabase", "db reset"},
	{"risk.database", "python python3 php", "manage.py flush,artisan migrate:fresh,artisan db:wipe"},
	{
		"risk.settingsCommand",
		"skerry",
		"allow,deny,answer,dismiss,press,connect,disconnect,rule add,rule remove,config set",
	},
	{"risk.settingsCommand", "claude codex", "config set,mcp add,mcp add-json,mcp remove,plugin install"},
	{"risk.disk", "diskutil", "eraseDisk,eraseVolume,partitionDisk,zeroDisk,secureErase"},
	{"risk.disk", "zfs zpool", "destroy"},
}

var (
	// openMode matches the modes that let anyone write, or that lend the owner's rights.
	openMode  = lazy.Regexp(`^([0-7]?[0-7]{2}[2367]|[2467][0-7]{3})$|(^|,)[ugo]*[oa][ugo]*[+=][rxX]*w|[+=][rwxX]*s`)
	awsDelete = lazy.Regexp(`^(delete|terminate)-`)
	// dropping matches the statements that destroy data in a database.
	dropping = lazy.Regexp(`(?i)\b(drop\s+` +
		`(table|database|schema|index|view|materialized|column|role|user|function|type|keyspace|trigger|sequence)|` +
		`truncate\s+\w|flush(all|db)\b|dropDatabase\s*\(|delete\s+from\s+[\w."]+\s*(;|$))|\.drop\s*\(`)
)

const (
	diskPrograms = `mke2fs mkswap fdisk sfdisk gdisk sgdisk parted wipefs blkdiscard cryptsetup lvremove diskpart
		format-volume`
	databaseClients = `psql pgcli mysql mariadb sqlite3 sqlite duckdb mongo mongosh redis-cli valkey-cli cqlsh sqlcmd
		clickhouse-client`
)

// programRisk returns the catalogue key of the risk in a command's own program and options, or "".
func programRisk(c *shell.Command) string {
	if len(c.Words) == 0 {
		return ""
	}
	program := c.Program()
	a := argumentsOf(c.Words[1:])
	switch {
	case oneOf(program, "sudo doas su pkexec run0 runas"):
		return "risk.root"
	case program == "git":
		return gitRisk(c)
	case deletes(c.Family(), a):
		return "risk.delete"
	case strings.HasPrefix(program, "mkfs") || oneOf(program, diskPrograms):
		return "risk.disk"
	case changesPermissionsWidely(program, a):
		return "risk.permissions"
	case program == "docker" && slices.Contains(a.options, "--push"):
		return "risk.publish"
	case oneOf(program, "dropdb dropuser"):
		return "risk.database"
	case destroysInfrastructure(program, a):
		return "risk.infrastructure"
	}
	for _, entry := range riskySubcommands {
		if oneOf(program, entry.programs) && a.saysAny(entry.phrases) && !onlyRehearses(a) {
			return entry.risk
		}
	}
	if changesLive(c, a) {
		return "risk.liveInfrastructure"
	}
	return ""
}

// changesPermissionsWidely reports whether a command changes the permissions of a whole tree, or sets an open mode.
func changesPermissionsWidely(program string, a arguments) bool {
	if oneOf(program, "chmod chown chgrp setfacl") && a.has("-R", "--recursive") {
		return true
	}
	return program == "chmod" && len(a.operands) > 0 && openMode.MatchString(a.operands[0].Text)
}

// destroysInfrastructure finds the destructive commands that a phrase of riskySubcommands cannot describe.
func destroysInfrastructure(program string, a arguments) bool {
	switch program {
	case "terraform", "tofu", "terragrunt":
		return a.says("apply") && a.has("-destroy")
	case "aws":
		return a.mentions(awsDelete.MatchString) || slices.Contains(a.options, "--delete")
	case "docker", "docker-compose", "podman":
		return a.says("down") && a.has("-v", "--volumes")
	}
	return false
}

// deletes reports whether a command deletes recursively or by force.
func deletes(program string, a arguments) bool {
	switch program {
	case "rm":
		return a.has("-r", "-R", "-f", "--recursive", "--force")
	case "remove-item", "ri", "del", "erase", "rd", "rmdir":
		isCmdSwitch := func(text string) bool { return oneOf(strings.ToLower(text), "/s /f /q") }
		return a.has("-recurse", "-force", "-r") || a.mentions(isCmdSwitch)
	case "find":
		return slices.Contains(a.options, "-delete")
	case "rsync":
		return slices.ContainsFunc(a.options, func(option string) bool { return strings.HasPrefix(option, "--del") })
	}
	return oneOf(program, "shred rimraf")
}

// dropsData reports whether a database client is told to destroy data, and whether its input tells it so.
func dropsData(c *shell.Command) (drops, byInput bool) {
	if !oneOf(c.Program(), databaseClients) {
		return false, false
	}
	inWords := func(c *shell.Command) bool {
		return slices.ContainsFunc(c.Words, func(word shell.Word) bool { return dropping.MatchString(word.Text) })
	}
	inSource := func(source *shell.Command) bool { return inWords(source) || dropping.MatchString(source.Input) }
	byInput = dropping.MatchString(c.Input) || slices.ContainsFunc(c.FedBy, inSource)
	return byInput || inWords(c), byInput
}
