package cli

import (
	"fmt"

	"skerry/core"
	"skerry/core/setup/config"
	"skerry/ui/present"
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
	value, err := config.Get(settings.Settings, c.Key)
	if err != nil {
		return err
	}
	if c.JSON {
		return r.printJSON(value)
	}
	_, err = fmt.Fprintln(r.out, present.SafeLine(fmt.Sprint(value)))
	return err
}

type configSet struct {
	Key   string `arg:""`
	Value string `arg:""`
}

func (c configSet) Run(r *run) error {
	return r.changeConfig(core.SetSetting{Key: c.Key, Value: c.Value}, func() error {
		if err := config.Set(r.home.Config(), c.Key, c.Value); err != nil {
			return err
		}
		if c.Key != "start_at_login" {
			return nil
		}
		return r.machine().StartAtLogin(r.ctx, c.Value == "true")
	})
}
