package service

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"skerry/core"
	"skerry/core/setup/config"
	"skerry/translations"
)

// reload keeps the last good settings and rules while the file is broken.
func (s *Service) reload() {
	s.reading.Lock()
	defer s.reading.Unlock()
	loaded, err := config.Load(s.setup.Home.Config())
	if err == nil {
		translations.Use(loaded.Language)
		s.Hub.SetSettings(loaded.Settings)
		if on := loaded.StartAtLogin; !s.Hub.Latest().Demo && (s.atLogin == nil || on != *s.atLogin) {
			s.atLogin = &on
			s.report("login", s.setup.StartAtLogin(context.Background(), on))
		}
	}
	s.report(core.ConfigTopic, withShortName(cmp.Or(s.policy.Load(), err)))
	s.devices.Settle()
}

// withShortName leaves out the file's folder, so that the number of the line and the cause fit on the island.
func withShortName(err error) error {
	if message, ok := errors.AsType[*core.Message](err); ok && message.Values["File"] != "" {
		message.Values["File"] = filepath.Base(message.Values["File"])
	}
	return err
}

// settingsFile is config.toml, as the policy uses it.
type settingsFile struct{ service *Service }

func (f settingsFile) Rules() ([]core.Rule, error) {
	return config.RulesInForce(f.service.setup.Home.Config())
}

func (f settingsFile) ChangeRules(add []core.Rule, remove []string) error {
	return config.ChangeRules(f.service.setup.Home.Config(), add, remove)
}

func (f settingsFile) Reload() { f.service.reload() }
