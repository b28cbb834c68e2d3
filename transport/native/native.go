package native

import (
	"net/http"
	"os"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/netconn"
)

// Options adjust a [Dialer]. The zero value suits a player.
type Options struct {
	// Only forces one kind of connection. By default WebSocket steps in when
	// WebTransport does not connect.
	Only transport.Kind
	// HTTP makes the requests that find the room and open a WebSocket.
	// It defaults to http.DefaultClient.
	HTTP *http.Client
}

// Dialer dials rooms on the server at a URL such as "https://race.example.com".
// Without a scheme it is taken for http.
func Dialer(server string, options Options) transport.Dial {
	return netconn.Dialer(server, options.Only, options.HTTP)
}

// Flush waits, for three seconds at most, until the connections that have been closed have delivered their last
// messages. Call it before the program ends, or the room may not hear that the player has left, and keep their seat.
func Flush() { netconn.Flush() }

// TuneForSmallPackets sets the two options that quic-go takes only from the
// environment, so it is for a program's main to call before it opens a socket.
// Segmentation offload holds 20 KB for each packet on its way out, and the
// advice to enlarge UDP buffers is meant for bulk transfers.
func TuneForSmallPackets() {
	for _, name := range []string{"QUIC_GO_DISABLE_GSO", "QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING"} {
		if os.Getenv(name) == "" {
			_ = os.Setenv(name, "true") // The name and the value are valid.
		}
	}
}
