package server

import (
	"log/slog"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/retick/retick/transport/internal/link"
)

// forwardingHeaders give a proxy away. Only the first is ever believed.
var forwardingHeaders = []string{"X-Forwarded-For", "Forwarded", "X-Real-Ip", "X-Forwarded-Proto", "Via"}

// client is the address that a request's limits are charged to.
func (s *Server) client(r *http.Request) netip.Prefix {
	ip, _ := s.sender(r)
	return network(ip)
}

// sender also says whether the sender claims to pass the request on for somebody else.
func (s *Server) sender(r *http.Request) (ip netip.Addr, forwards bool) {
	ip = parseIP(r.RemoteAddr)
	if r.ProtoMajor == 3 {
		return ip, false // Whatever relays UDP cannot touch the headers, so they are the client's own.
	}
	if !s.isProxy(ip) {
		return ip, saysForwarded(r)
	}
	if s.guard.passThroughs.has(ip) {
		return ip, false
	}
	// Each proxy appends the address that it saw, so only the end of the list can be believed.
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		forwarded := parseIP(strings.TrimSpace(hop))
		if !s.isProxy(ip) || !forwarded.IsValid() {
			return ip, forwarded.IsValid()
		}
		ip = forwarded
	}
	return ip, false
}

func (s *Server) isProxy(ip netip.Addr) bool {
	return slices.ContainsFunc(s.config.Proxies, func(proxy netip.Prefix) bool { return proxy.Contains(ip) })
}

// noticeProxy tells the operator of a proxy behind which all visitors have one address, and so one set of limits.
func (s *Server) noticeProxy(r *http.Request) {
	ip, forwards := s.sender(r)
	namesNobody := s.namesNobody(r)
	// Only a player's dial is proof. A monitor that fetches a page may well go round the proxy.
	if namesNobody && (r.URL.Path == link.ConnectPath || r.URL.Path == playPath) {
		s.guard.passThroughs.add(ip)
	}
	switch {
	case !forwards && !namesNobody || !s.proxies.due(network(ip).String()):
	case forwards:
		s.logLater(slog.LevelWarn, "a request was forwarded by an address that is not a named proxy, so all who come through it share "+
			"one visitor's limits: if the proxy is yours, name it with --proxy", "proxy", ip)
	default:
		s.logLater(slog.LevelWarn, "a proxy sent no X-Forwarded-For, so all who come through it share one visitor's limits: "+
			"have it set that header", "proxy", ip)
	}
}

// namesNobody tells a named proxy that leaves out its visitor's address from an operator who is on that machine.
func (s *Server) namesNobody(r *http.Request) bool {
	if r.ProtoMajor == 3 || r.Header["X-Forwarded-For"] != nil || !s.isProxy(parseIP(r.RemoteAddr)) {
		return false
	}
	// Unless told otherwise nginx changes Host too, but a browser's Origin and Referer still name the public address.
	public := hostname(s.config.PublicURL)
	named := []string{hostname(requestOrigin(r)), hostname(r.Header.Get("Origin")), hostname(r.Referer())}
	return saysForwarded(r) || public != "" && !isLoopback(public) && slices.Contains(named, public)
}

func saysForwarded(r *http.Request) bool {
	return slices.ContainsFunc(forwardingHeaders, func(name string) bool { return r.Header[name] != nil })
}

// passThroughs are named proxies that have been seen not to set X-Forwarded-For. Any that comes through them is their
// visitor's own invention, so they are not believed until an hour after the last such request.
type passThroughs struct {
	mu   sync.Mutex
	seen map[netip.Addr]time.Time
}

func (p *passThroughs) add(proxy netip.Addr) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen[proxy] = time.Now()
}

func (p *passThroughs) has(proxy netip.Addr) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, seen := p.seen[proxy]
	return seen
}

func (p *passThroughs) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.seen, func(_ netip.Addr, at time.Time) bool { return time.Since(at) >= time.Hour })
}
