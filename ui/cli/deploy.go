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

// A new address can take a while to resolve.
const resolveTime = 2 * time.Minute

// deployGrammar is the command line of skerry-deploy.
type deployGrammar struct {
	Flags  globalFlags   `embed:""`
	Deploy deployCommand `cmd:""`
}

// RunDeploy is [Run] for skerry-deploy, to which "skerry deploy" hands over.
func RunDeploy(args []string, cloud deploy.Cloud) int {
	given := &deployGrammar{}
	return execute(newParser(given), &given.Flags, &run{args: args, cloud: &cloud})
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
	account, err := r.cloud.Open(
		r.ctx,
		c.Region,
		func(line string) { fmt.Fprintln(os.Stderr, " ", present.SafeLine(line)) },
	)
	if err != nil {
		return err
	} else if c.Destroy {
		return destroy(r, account)
	}
	files, missing := web.Files()
	function, err := r.cloud.Function()
	if errors.Join(missing, err) != nil {
		return core.NewMessage("deploy.notBuilt")
	}
	if err := r.withCore(func(context.Context, core.Client) error { return nil }); err != nil { // it is to keep the token
		return err
	}
	given := strings.TrimSpace(os.Getenv(devices.TokenVariable))
	if c.NewToken {
		given = ""
	}
	token := cmp.Or(given, rand.Text())
	if err := checkToken(token); err != nil {
		return err
	}
	r.say("deploy.starting")
	if c.NewToken { // AWS goes on with a change after Ctrl+C
		r.say("deploy.token", "Variable", devices.TokenVariable, "Token", token)
	}
	address, tokenSet, err := account.Deploy(
		r.ctx,
		deploy.Plan{
			Function:  function,
			Files:     files,
			Policy:    web.Headers["Content-Security-Policy"],
			TokenHash: routing.HashOf(token),
			Rotate:    c.NewToken,
		},
	)
	if err != nil {
		return err
	}
	r.say("deploy.done", "Address", address)
	if !tokenSet {
		token = given
	} else if given == "" && !c.NewToken {
		r.say("deploy.token", "Variable", devices.TokenVariable, "Token", token)
	}
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		for deadline := time.Now().Add(resolveTime); ; time.Sleep(2 * time.Second) {
			made, err := core.Ask(ctx, client, core.Invite{Relay: address, Token: token})
			if err == nil {
				printInvitation(r, made)
				return nil
			} else if !errors.Is(err, &core.Message{Key: "link.unreachable"}) || time.Now().After(deadline) {
				return err
			}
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

func destroy(r *run, account deploy.Account) error {
	address, err := account.Destroy(r.ctx)
	if err != nil {
		return err
	}
	r.say("deploy.destroyed")
	if loaded, _ := config.Load(r.home.Config()); loaded.Relay != address || address == "" {
		return nil
	}
	return r.changeConfig(core.SetSetting{Key: "relay"}, func() error { return config.Set(r.home.Config(), "relay", "") })
}
