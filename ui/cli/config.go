package cli

import (
	"context"
	"fmt"

	"skerry/core"
	"skerry/core/config"
	"skerry/ui/plain"
)

type configCommand struct {
	Get configGet `cmd:""`
	Set configSet `cmd:""`
}

type configGet struct {
	jsonFlag
	Key string `arg:""`
}

func (c configGet) Run(r *run) error {
	settings, err := config.Load(r.home.Config())
	if err != nil {
		return err
	}
	value, err := config.Get(settings, c.Key)
	if err != nil {
		return err
	}
	if c.JSON {
		return r.printJSON(value)
	}
	_, err = fmt.Fprintln(r.out, plain.Line(fmt.Sprint(value)))
	return err
}

type configSet struct {
	Key   string `arg:""`
	Value string `arg:""`
}

func (c configSet) Run(r *run) error {
	// A running Skerry knows whether an agent is asking, and puts the setting to use at once.
	answered, err := r.ifAnswering(func(ctx context.Context, client core.Client) error {
		return core.Do(ctx, client, core.SetSetting{Key: c.Key, Value: c.Value})
	})
	if answered {
		return err
	}
	if err := r.home.Create(); err != nil {
		return err
	}
	return config.Set(r.home.Config(), c.Key, c.Value)
}
