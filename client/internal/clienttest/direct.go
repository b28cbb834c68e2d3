package clienttest

import (
	"context"
	"strings"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/direct/testdata/directtest"
)

// dialDirect reports whether a code is for the server's one direct room.
func (w *World) dialDirect(ctx context.Context, code string) (_ transport.Conn, isDirect bool, _ error) {
	if code != directtest.Code && !strings.HasPrefix(code, "direct:") {
		return nil, false, nil
	}
	conn, err := w.Direct.NewDevice().Dial(ctx, code)
	return conn, true, err
}

// JoinDirect is a [direct.Joiner].
func (w *World) JoinDirect(config direct.Config) direct.Room {
	config.Play.DialInPlace = true
	return w.Direct.NewDevice().Join(config)
}
