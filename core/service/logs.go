package service

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"

	"gopkg.in/natefinch/lumberjack.v2"

	"skerry/platform/paths"
)

// maxCrashLog is the size above which the file of crash traces is emptied at the start.
const maxCrashLog = 1 << 20

// LogTo sends the process's log to rotating files in home, and the trace of any crash to a file beside them.
func LogTo(home paths.Home) error {
	if err := os.MkdirAll(filepath.Dir(home.Log()), 0o700); err != nil {
		return err
	}
	logFile := &lumberjack.Logger{Filename: home.Log(), MaxSize: 5, MaxBackups: 3, MaxAge: 30}
	slog.SetDefault(slog.New(slog.NewTextHandler(logFile, nil)))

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
