package service

import (
	"cmp"
	"context"

	"skerry/core"
	"skerry/core/config"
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
	s.report(core.ConfigTopic, cmp.Or(s.policy.Load(), err))
	s.devices.Settle()
}
