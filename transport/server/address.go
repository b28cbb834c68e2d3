package server

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// plainHost is a name in ASCII, as browsers send it, or an IP address, and perhaps a port.
var plainHost = regexp.MustCompile(`^([\w.-]+|\[[[:xdigit:]:.]+\])(:\d+)?$`)

// ParseOrigin reads a site's address as people type it, such as
// "https://Race.Example.com/", and returns it as a browser would give it.
// Without a scheme it is taken for https.
func ParseOrigin(text string) (string, error) {
	address := strings.TrimSpace(text)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || !plainHost.MatchString(u.Host) || u.Scheme != "http" && u.Scheme != "https" {
		return "", fmt.Errorf("%q is not an address such as https://race.example.com", text)
	}
	if strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" || u.User != nil {
		return "", fmt.Errorf("%q must be only a scheme and a host: the game is served from the root", text)
	}
	return origin(u.Scheme, u.Host), nil
}

func origin(scheme, host string) string {
	return scheme + "://" + strings.TrimSuffix(strings.ToLower(host), ":"+defaultPort(scheme))
}

func defaultPort(scheme string) string {
	if scheme == "https" {
		return "443"
	}
	return "80"
}

func hostname(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return host == "localhost" || ip.IsLoopback()
}

func requestOrigin(r *http.Request) string {
	if r.TLS != nil {
		return origin("https", r.Host)
	}
	return origin("http", r.Host)
}

// linkOrigin is what a link to this server should start with, for others to open.
func (s *Server) linkOrigin(r *http.Request) string {
	own := requestOrigin(r)
	if s.config.LANURL != "" && isLoopback(hostname(own)) {
		own = s.config.LANURL
	}
	return cmp.Or(s.config.PublicURL, own)
}

// webTransportOrigin is where a client's UDP can reach this server, or empty if nowhere.
func (s *Server) webTransportOrigin(r *http.Request) string {
	named := cmp.Or(s.config.NodeURL, s.config.PublicURL)
	if named == "" {
		// The page's own port, which a container or a router may be mapping to ours.
		own, err := url.Parse(requestOrigin(r))
		if err != nil {
			return ""
		}
		return "https://" + net.JoinHostPort(own.Hostname(), cmp.Or(own.Port(), defaultPort(own.Scheme)))
	}
	if s.sockets.loopbackOnly() && !isLoopback(hostname(named)) {
		return ""
	}
	return "https://" + net.JoinHostPort(hostname(named), strconv.Itoa(s.sockets.Port()))
}

// localSuffixes end the names that the public DNS cannot give out.
var localSuffixes = []string{".localhost", ".local", ".lan", ".home", ".home.arpa", ".internal"}

// answersTo keeps a site from reaching a private server by pointing its own name at it, which would pass for the same origin.
func (s *Server) answersTo(r *http.Request) bool {
	private := s.config.PublicURL == "" && (s.sockets.loopbackOnly() || s.config.LANURL != "")
	if !private || r.TLS != nil {
		return true
	}
	name := hostname(requestOrigin(r))
	return parseIP(name).IsValid() || !strings.Contains(name, ".") || name == hostname(s.config.NodeURL) || name == s.sockets.host ||
		slices.ContainsFunc(localSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// fromOurPages keeps other sites' pages from using their visitors' browsers against this server.
func (s *Server) fromOurPages(r *http.Request) bool {
	page := strings.ToLower(r.Header.Get("Origin"))
	if page == "" {
		// A browser names no origin for its own site's requests, nor for another site's images.
		return r.Header.Get("Sec-Fetch-Site") != "cross-site"
	}
	known := func(origins ...string) bool { return slices.Contains(origins, page) }
	if known(origin("http", r.Host), origin("https", r.Host), s.config.PublicURL, s.config.NodeURL) || known(s.config.Origins...) {
		return true
	}
	// Opened on the machine itself, under a name other than the one that WebTransport was given.
	if u, err := url.Parse(page); err == nil && isLoopback(u.Hostname()) && u.Port() == strconv.Itoa(s.sockets.Port()) {
		return true
	}
	ctx, cancel := context.WithTimeout(r.Context(), lookupTime)
	defer cancel()
	nodes, _ := s.config.Store.Nodes(ctx) // A store that cannot say vouches for nobody.
	return known(nodes...)
}

// admitSocket counts a TCP or QUIC connection. A proxy's carry many people, and count towards the total alone.
func (s *Server) admitSocket(remote net.Addr) (release func(), ok bool) {
	ip := parseIP(remote.String())
	if s.isProxy(ip) {
		ip = netip.Addr{}
	}
	release, refusal := s.guard.sockets.take(network(ip))
	return release, refusal == nil
}

func parseIP(text string) netip.Addr {
	ip, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		ip = withPort.Addr()
	}
	return ip.Unmap().WithZone("")
}

// network is the whole of an IPv4 address, or the /64 that one IPv6 subscriber is given.
func network(ip netip.Addr) netip.Prefix {
	prefix, _ := ip.Prefix(min(ip.BitLen(), 64))
	return prefix
}
