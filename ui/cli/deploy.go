package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/remote/deploy"
	"skerry/core/remote/devices"
	"skerry/core/remote/relay/routing"
	"skerry/core/setup/config"
	"skerry/platform/handover"
	"skerry/platform/paths"
	"skerry/ui/present"
	"skerry/ui/web"
)

// resolveTime is how long a new relay's address may take to resolve.
const resolveTime = 2 * time.Minute

// deployGrammar is the command line of skerry-deploy.
type deployGrammar struct {
	Flags  globalFlags   `embed:""`
	Deploy deployCommand `cmd:""`
}

// RunDeploy is [Run] for skerry-deploy, to which "skerry deploy" hands over.
func RunDeploy(args []string, cloud deploy.Cloud) int {
	commands := &deployGrammar{}
	return execute(newParser(commands), &commands.Flags, &run{args: args, cloud: &cloud})
}

type deployCommand struct {
	AWS awsCommand `cmd:"" name:"aws"`
}

type awsCommand struct {
	Region   string
	Template bool `name:"print" about:"template" xor:"job"`
	Destroy  bool `xor:"job"`
	NewToken bool `name:"new-token" xor:"job"`
}

func (c awsCommand) Run(r *run) error {
	if c.Template {
		_, err := io.WriteString(r.out, deploy.Template)
		return err
	}
	if r.cloud == nil {
		return handOverDeploying(r.args)
	}
	if err := r.refuseAgents(); err != nil {
		return err
	}
	progress := func(line string) { fmt.Fprintln(os.Stderr, " ", present.SafeLine(line)) }
	account, err := r.cloud.Open(r.ctx, c.Region, progress)
	if err != nil {
		return err
	}
	if c.Destroy {
		return destroy(r, account)
	}
	return c.deploy(r, account)
}

// deploy creates or updates the relay, and then invites a device through it.
func (c awsCommand) deploy(r *run, account deploy.Account) error {
	files, filesErr := web.Files()
	function, functionErr := r.cloud.Function()
	if filesErr != nil || functionErr != nil {
		return core.NewMessage("deploy.notBuilt")
	}
	// Skerry has to be running, because it will keep the token.
	if err := r.withCore(func(context.Context, core.Client) error { return nil }); err != nil {
		return err
	}
	givenToken := ""
	if !c.NewToken {
		givenToken = strings.TrimSpace(os.Getenv(devices.TokenVariable))
	}
	token := cmp.Or(givenToken, rand.Text())
	if err := checkToken(token); err != nil {
		return err
	}
	r.say("deploy.starting")
	if c.NewToken { // shown first, because AWS goes on with the change after Ctrl+C
		r.say("deploy.token", "Variable", devices.TokenVariable, "Token", token)
	}
	address, tokenSet, err := account.Deploy(r.ctx, deploy.Plan{
		Function:  function,
		Files:     files,
		Policy:    web.Headers["Content-Security-Policy"],
		TokenHash: routing.HashOf(token),
		Rotate:    c.NewToken,
	})
	if err != nil {
		return err
	}
	r.say("deploy.done", "Address", address)
	if !tokenSet { // the relay has kept its earlier token
		token = givenToken
	} else if givenToken == "" && !c.NewToken {
		r.say("deploy.token", "Variable", devices.TokenVariable, "Token", token)
	}
	return inviteThrough(r, address, token)
}

// inviteThrough prints an invitation that uses a new relay, as soon as the relay can be reached.
func inviteThrough(r *run, address, token string) error {
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		deadline := time.Now().Add(resolveTime)
		for {
			invitation, err := core.Ask(ctx, client, core.Invite{Relay: address, Token: token})
			if err == nil {
				printInvitation(r, invitation)
				return nil
			}
			unreachable := errors.Is(err, &core.Message{Key: "link.unreachable"})
			if !unreachable || time.Now().After(deadline) {
				return err
			}
			time.Sleep(2 * time.Second)
		}
	})
}

// handOverDeploying has skerry-deploy carry out the same command line.
func handOverDeploying(args []string) error {
	program, err := paths.Beside(paths.DeployFile)
	if err != nil {
		return err
	}
	if filepath.Base(program) != paths.DeployFile {
		return core.NewMessage("deploy.noProgram", "File", filepath.Join(filepath.Dir(program), paths.DeployFile))
	}
	status, err := handover.To(program, append([]string{program}, args...))
	if err == nil && status != 0 {
		return errReported
	}
	return err
}

// destroy removes the relay, and clears the setting that names it.
func destroy(r *run, account deploy.Account) error {
	address, err := account.Destroy(r.ctx)
	if err != nil {
		return err
	}
	r.say("deploy.destroyed")
	settings, _ := config.Load(r.home.Config())
	if address == "" || settings.Relay != address {
		return nil
	}
	return r.changeConfig(core.SetSetting{Key: "relay"}, func() error { return config.Set(r.home.Config(), "relay", "") })
}
