package server

import (
	"errors"
	"fmt"
	"hash/maphash"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/time/rate"

	"github.com/retick/retick/transport/internal/meeting"
)

const (
	// A device asks once for each of its network interfaces and each other device, and again if the answer is lost.
	stunPerSecond, stunBurst = 20, 200
	// stunBuckets are shared out by address. A request's can be forged, so there cannot be one for each.
	stunBuckets = 256
)

// newSTUN returns what answers STUN on the server's own UDP port, or nil if it has no direct play.
func (s *Server) newSTUN() func(dst, request []byte, from netip.AddrPort) []byte {
	if !s.config.Direct {
		return nil
	}
	var buckets [stunBuckets]*rate.Limiter
	for i := range buckets {
		buckets[i] = rate.NewLimiter(stunPerSecond, stunBurst)
	}
	seed := maphash.MakeSeed()
	return func(dst, request []byte, from netip.AddrPort) []byte {
		if !buckets[maphash.Comparable(seed, network(from.Addr().Unmap()))%stunBuckets].Allow() {
			return dst
		}
		return meeting.AnswerSTUN(dst, request, from)
	}
}

// iceServers are those for a device: this server, if its UDP can be reached, and the operator's.
func (s *Server) iceServers(r *http.Request) (servers []meeting.ICEServer) {
	if host, ok := strings.CutPrefix(s.webTransportOrigin(r), "https://"); ok {
		servers = append(servers, meeting.ICEServer{URL: "stun:" + host})
	}
	for _, text := range s.config.ICEServers {
		parsed, _ := parseICEServer(text) // New has checked it.
		servers = append(servers, parsed)
	}
	return servers
}

var iceURL = regexp.MustCompile(`^(stun|turns?):(?:([^:@]+):([^@]+)@)?((?:[\w.-]+|\[[[:xdigit:]:.]+\])(?::\d+)?)(\?transport=(?:udp|tcp))?$`)

// parseICEServer keeps the text out of its errors, since it may have a password.
func parseICEServer(text string) (server meeting.ICEServer, err error) {
	parts := iceURL.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || (parts[1] == "stun") != (parts[2] == "") || parts[1] == "stun" && parts[5] != "" {
		return server, errors.New("an ICE server must be like stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT")
	}
	server.URL = parts[1] + ":" + parts[4] + parts[5]
	if server.Username, err = url.PathUnescape(parts[2]); err == nil {
		server.Password, err = url.PathUnescape(parts[3])
	}
	if err != nil {
		return server, fmt.Errorf("the user or the password of %s has a %% that is not written as %%25", server.URL)
	}
	return server, nil
}
