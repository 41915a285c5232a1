// Package quiet silences the standard logger until the program sets up its own.
//
// Under LANG=C, Fyne logs a locale error while it is being initialised, which
// would end up in the output of every command and of a self-installed hook. Go
// initialises ready packages in order of import path, so this one, which needs
// only log, comes before text/template, which Fyne's translations need.
package quiet

import (
	"io"
	"log"
)

func init() { log.SetOutput(io.Discard) }
