// Package cli is the command line.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"reflect"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/remote/deploy"
	"skerry/core/remote/socket"
	"skerry/core/setup"
	"skerry/core/setup/config"
	"skerry/platform/notify"
	"skerry/platform/paths"
	"skerry/translations"
	"skerry/ui/present"
)

// How long a running Skerry gets to answer, and to do long work.
const (
	answerTime = 10 * time.Second
	workTime   = 5 * time.Minute
)

// Parts is what the command line is wired to.
type Parts struct {
	Agents   adapter.Agents
	ChatAPIs map[core.ChatFormat]adapter.ChatAPI
	// CheckDisplay says why windows cannot be shown.
	CheckDisplay func() error
	// ShowWindows runs the app until it is quit or ctx ends.
	ShowWindows func(ctx context.Context, client core.Client) error
	// PlayDemo sends scripted sessions through the hook until ctx ends.
	PlayDemo func(ctx context.Context, home paths.Home, projects string) error
}

type globalFlags struct {
	Version kong.VersionFlag
	Home    string `placeholder:"DIR"`
}

type grammar struct {
	Flags globalFlags `embed:""`

	App        appCommand        `cmd:"" default:"1" hidden:""`
	Serve      serveCommand      `cmd:""`
	Demo       demoCommand       `cmd:""`
	Connect    connectCommand    `cmd:""`
	Disconnect disconnectCommand `cmd:""`
	Doctor     doctorCommand     `cmd:""`
	Config     configCommand     `cmd:""`
	Status     statusCommand     `cmd:""`
	Allow      allowCommand      `cmd:""`
	Deny       denyCommand       `cmd:""`
	Answer     answerCommand     `cmd:""`
	Dismiss    dismissCommand    `cmd:""`
	Press      pressCommand      `cmd:""`
	Rule       ruleCommand       `cmd:""`
	Send       sendCommand       `cmd:""`
	Command    agentCommand      `cmd:""`
	Stop       stopCommand       `cmd:""`
	Give       giveCommand       `cmd:""`
	Start      startCommand      `cmd:""`
	Attach     attachCommand     `cmd:""`
	Resume     resumeCommand     `cmd:""`
	End        endCommand        `cmd:""`
	Graph      graphCommand      `cmd:""`
	Handoff    handoffCommand    `cmd:""`
	Review     reviewCommand     `cmd:""`
	Findings   findingsCommand   `cmd:""`
	Changes    changesCommand    `cmd:""`
	Restore    restoreCommand    `cmd:""`
	History    historyCommand    `cmd:""`
	Search     searchCommand     `cmd:""`
	Today      todayCommand      `cmd:""`
	Pair       pairCommand       `cmd:""`
	Join       joinCommand       `cmd:""`
	Devices    devicesCommand    `cmd:""`
	Relay      relayCommand      `cmd:""`
	Deploy     deployCommand     `cmd:""`
	Erase      eraseCommand      `cmd:""`
	Service    serviceCommand    `cmd:""`
	Quit       quitCommand       `cmd:""`
	Uninstall  uninstallCommand  `cmd:""`
	Completion completionCommand `cmd:""`
	Gate       gateCommand       `cmd:"" hidden:""`
	Installer  installerCommands `embed:""`
}

// run is what every command works with.
type run struct {
	Parts
	ctx  context.Context
	home paths.Home
	out  io.Writer
	args []string
	// cloud is nil, except in skerry-deploy.
	cloud *deploy.Cloud
}

type jsonFlag struct {
	JSON bool `name:"json"`
}

// errReported fails a command that has already said why.
var errReported = errors.New("reported")

// Run carries out a command line, and gives the exit status.
func Run(args []string, parts Parts) int {
	given, flags := grammarFor(args)
	parser := newParser(given)
	if len(args) > 0 && args[0] == completeCommand {
		complete(os.Stdout, parser.Model.Node, args[1:], parts)
		return 0
	}
	return execute(parser, flags, &run{Parts: parts, args: args})
}

// grammarFor leaves out the other commands if the first argument names one, since a parser for all is slow to build.
func grammarFor(args []string) (given any, flags *globalFlags) {
	whole := reflect.TypeFor[grammar]()
	for field := range whole.Fields() {
		if len(args) > 0 && field.Tag == `cmd:""` && strings.ToLower(field.Name) == args[0] {
			part := reflect.New(reflect.StructOf([]reflect.StructField{whole.Field(0), field}))
			return part.Interface(), part.Elem().Field(0).Addr().Interface().(*globalFlags)
		}
	}
	all := &grammar{}
	return all, &all.Flags
}

func newParser(grammar any) *kong.Kong {
	translations.FollowSystem()
	useLanguage()
	return kong.Must(grammar, kong.Name("skerry"), kong.Vars{"version": "skerry " + core.Version}, kong.Help(printHelp),
		kong.HelpOptions{Compact: true}, kong.WithHyphenPrefixedParameters(true))
}

// execute parses the arguments of r, which fills in flags, and runs the command that they name.
func execute(parser *kong.Kong, flags *globalFlags, r *run) int {
	command, err := parser.Parse(r.args)
	if err == nil && flags.Home != "" {
		err = os.Setenv(paths.HomeVariable, flags.Home)
		useLanguage()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "skerry:", translations.T("error.usage", "Cause", present.Problem(err)))
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	r.ctx = ctx
	r.out = os.Stdout
	r.home, err = paths.Find()
	if err == nil || command.Command() == "relay" { // which needs no home
		err = command.Run(r)
	}
	if err == nil || errors.Is(err, core.ErrShownElsewhere) {
		return 0
	}
	if !errors.Is(err, errReported) {
		printError(err)
	}
	return 1
}

func useLanguage() {
	if home, err := paths.Find(); err == nil {
		settings, _ := config.Load(home.Config()) // doctor reports a broken file
		translations.Use(settings.Language)
	}
}

func printError(err error) {
	if errors.Is(err, context.DeadlineExceeded) {
		err = core.NewMessage("error.noAnswer")
	}
	if _, unseen := fmt.Fprintln(
		os.Stderr,
		"skerry:",
		present.SafeText(err.Error()),
	); unseen != nil { // as for a Windows program without a console
		if _, failed := notify.Show("Skerry", present.SafeLine(err.Error())); failed == nil {
			time.Sleep(5 * time.Second) // it goes with this process
		}
	}
}

// printHelp takes every help text from the catalogue first, which no other command has to wait for.
func printHelp(options kong.HelpOptions, command *kong.Context) error {
	if err := translateHelp(command.Model); err != nil {
		return err
	}
	return kong.DefaultHelpPrinter(options, command)
}

func translateHelp(model *kong.Application) error {
	if model.DefaultCmd != nil { // which skerry-deploy lacks, so the text is not true of it
		model.Help = translations.T("help.skerry")
	}
	return kong.Visit(model, func(node kong.Visitable, next kong.Next) error {
		switch node := node.(type) {
		case *kong.Node:
			if node.Type == kong.CommandNode && !node.Hidden {
				node.Help = translations.T("help." + strings.ReplaceAll(node.Path(), " ", "."))
			}
		case *kong.Value:
			node.Help = translations.T("help.arg." + node.Name)
			if node.Flag != nil && node.Name == "agent" {
				node.Help = translations.T("help.arg.only-agent")
			} else if node.Tag.Has("about") {
				node.Help = translations.T("help.arg." + node.Tag.Get("about"))
			}
		}
		return next(nil)
	})
}

// say prints a line from the catalogue.
func (r *run) say(key string, pairs ...any) {
	fmt.Fprintln(r.out, present.SafeText(translations.T(key, pairs...)))
}

func (r *run) printJSON(value any) error {
	encoder := json.NewEncoder(r.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// withCore calls use with the running Skerry, or fails with [core.ErrNotRunning].
func (r *run) withCore(use func(context.Context, core.Client) error) error {
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		ctx, cancel := context.WithTimeout(ctx, answerTime)
		defer cancel()
		return use(ctx, client)
	})
}

// withCoreLong is withCore for work that can be long. Ctrl+C cancels it.
func (r *run) withCoreLong(use func(context.Context, core.Client) error) error {
	client, err := socket.Dial(r.home.Socket())
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(r.ctx, workTime)
	defer cancel()
	return use(ctx, client)
}

func (r *run) send(action core.Action) error {
	return r.withCore(func(ctx context.Context, client core.Client) error { return sendAction(ctx, client, action) })
}

func sendAction(ctx context.Context, client core.Client, action core.Action) error {
	return client.Send(ctx, core.Command{ID: core.NewID(), Action: action, Via: core.ViaCommandLine})
}

// changeConfig edits config.toml through a running Skerry, which knows whether an
// agent is asking and puts the change to use at once. Without one it calls alone.
func (r *run) changeConfig(action core.Action, alone func() error) error {
	answered, err := r.ifAnswering(
		func(ctx context.Context, client core.Client) error { return sendAction(ctx, client, action) },
	)
	if answered {
		return err
	}
	if err := r.home.Create(); err != nil {
		return err
	}
	return alone()
}

// ifAnswering calls use with the running Skerry, and reports whether there was one that answered.
// It waits only briefly, since a frozen Skerry must not keep anyone from disconnecting it.
func (r *run) ifAnswering(use func(context.Context, core.Client) error) (answered bool, err error) {
	err = r.withCore(func(ctx context.Context, client core.Client) error {
		ctx, cancel := context.WithTimeout(ctx, answerTime/3)
		defer cancel()
		return use(ctx, client)
	})
	if errors.Is(err, core.ErrNotRunning) || errors.Is(err, context.DeadlineExceeded) {
		return false, nil
	}
	return true, err
}

// refuseAgents stops a change made on an agent's behalf, where a running Skerry can tell.
func (r *run) refuseAgents() error {
	_, err := r.ifAnswering(func(ctx context.Context, client core.Client) error {
		may, err := core.Ask(ctx, client, core.MayChange{})
		if err == nil && !may {
			return core.ErrFromAgent
		}
		return err
	})
	return err
}

// machine is this process's view, since variables such as CODEX_HOME may differ from the app's.
func (r *run) machine() setup.Setup {
	host := setup.ThisHost(r.home)
	settings, _ := config.Load(r.home.Config()) // doctor reports a broken file
	host.Programs = settings.Programs
	host.Approvals = settings.Approvals
	return setup.Setup{Home: r.home, Host: host, Agents: r.Agents}
}
