package service

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"

	"gopkg.in/natefinch/lumberjack.v2"

	"skerry/platform/paths"
)

const maxCrashLog = 1 << 20

// LogTo sends the process's log to rotating files in home, and any crash's trace to one beside them.
func LogTo(home paths.Home) error {
	if err := os.MkdirAll(filepath.Dir(home.Log()), 0o700); err != nil {
		return err
	}
	slog.SetDefault(
		slog.New(slog.NewTextHandler(&lumberjack.Logger{Filename: home.Log(), MaxSize: 5, MaxBackups: 3, MaxAge: 30}, nil)),
	)

	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(home.CrashLog()); err == nil && info.Size() > maxCrashLog {
		flags |= os.O_TRUNC
	}
	crashes, err := os.OpenFile(home.CrashLog(), flags, 0o600)
	if err != nil {
		return err
	}
	defer crashes.Close()
	return debug.SetCrashOutput(crashes, debug.CrashOptions{})
}
