package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
)

// WriterOptions are the options of a connection that writes.
const WriterOptions = "_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=secure_delete(1)" +
	"&_pragma=journal_size_limit(8388608)"

// Connect returns a database with a single connection, which is made when it is first used.
func Connect(path, options string) *sql.DB {
	return ConnectWith(path, func() (string, error) { return options, nil })
}

// ConnectWith is [Connect] with options that are asked for each time that a connection is made.
func ConnectWith(path string, options func() (string, error)) *sql.DB {
	db := sql.OpenDB(connector{path: path, options: options})
	db.SetMaxOpenConns(1)
	return db
}

type connector struct {
	path    string
	options func() (string, error)
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	options, err := c.options()
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(c.path), "/"),
		RawQuery: "_pragma=busy_timeout(500)&" + options,
	}
	file, err := sqlite.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	return file.Connect(ctx)
}

func (connector) Driver() driver.Driver { return &sqlite.Driver{} }
