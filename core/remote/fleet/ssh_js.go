package fleet

import (
	"context"

	"skerry/core"
)

func (*Fleet) overSSH(context.Context, string) (*connection, error) {
	return nil, core.NewMessage("fleet.noSSH")
}
